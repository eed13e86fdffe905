package lineage

import (
	"os"
	"runtime"

	"goshell/engine/task"
)

// Block is one computed partition, in a file that is removed once nothing can reach it.
type Block[T any] struct {
	Path    string // empty if there is no file
	Size    int64
	Content T
	// Remove, if not nil, frees the block: Path is then its name on a cluster.
	Remove func(path string)
}

// Blocks is the computed partitions of a shuffle or a cache.
type Blocks[T any] struct {
	Partitions map[int]*Block[T]
	lost       map[int]bool
}

// Put records a partition.
func (b *Blocks[T]) Put(partition int, block *Block[T]) {
	if b.Partitions == nil {
		b.Partitions, b.lost = map[int]*Block[T]{}, map[int]bool{}
	}
	b.Partitions[partition] = block
	if block.Remove == nil {
		block.Remove = remove
	}
	runtime.AddCleanup(block, block.Remove, block.Path)
}

func remove(path string) { _ = os.Remove(path) } // else it goes with the session's folder

// Drop removes a partition. Computing it again is not new work.
func (b *Blocks[T]) Drop(partition int) {
	if block := b.Partitions[partition]; block != nil {
		block.Remove(block.Path)
		delete(b.Partitions, partition)
		b.lost[partition] = true
	}
}

// DropAll drops every partition.
func (b *Blocks[T]) DropAll() {
	for partition := range b.Partitions {
		b.Drop(partition)
	}
}

// DropLost drops the partition in a damaged file, and any whose file is gone.
// It reports whether there were any.
func (b *Blocks[T]) DropLost(damaged string) bool {
	before := len(b.Partitions)
	for partition, block := range b.Partitions {
		if _, err := os.Stat(block.Path); block.Path == damaged || block.Path != "" && err != nil {
			b.Drop(partition)
		}
	}
	return len(b.Partitions) < before
}

// WasLost reports whether a partition has been computed once, and dropped.
func (b *Blocks[T]) WasLost(partition int) bool { return b.lost[partition] }

// Size gives the bytes in all partitions.
func (b *Blocks[T]) Size() int64 {
	var size int64
	for _, block := range b.Partitions {
		size += block.Size
	}
	return size
}

// Cache keeps the partitions of a node as they are computed. Every level keeps
// them in files, and the operating system holds those in memory while it can.
type Cache struct {
	Blocks[task.Stored]
	Level     string
	Dir       string // if not the session's
	Transient bool   // it is dropped once the shuffle that reads it is complete
	Final     bool   // it is a checkpoint, and cannot be computed again
}

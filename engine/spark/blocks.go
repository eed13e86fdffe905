package spark

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"goshell/engine/task"
	"goshell/engine/task/block"
	"goshell/engine/task/frame"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// blocks moves one task's blocks between Spark and local files, which are all
// that a worker knows. Its failures are record.Faults.
type blocks struct {
	*agent
	dir     string
	fetched map[share][]block.Extent
	loaded  map[string]block.Extent // by name
}

// share is one reduce partition of a shuffle.
type share struct {
	shuffle   string
	partition int
}

// localise makes an operator read and write local files.
func (b *blocks) localise(p task.Plan) task.Plan {
	switch op := p.Operator.(type) {
	case task.Fetch:
		op.Extents = b.fetch(share{op.Shuffle, op.Partition})
		p.Operator = op
	case task.Load:
		extent, found := b.load(op.Extent.Path)
		if !found {
			record.Check(&block.LostError{Path: op.Extent.Path})
		}
		op.Extent = extent
		p.Operator = op
	case task.Store:
		if op.Shared {
			if extent, found := b.load(op.Name); found {
				return task.Plan{Operator: task.Load{Extent: extent}, Label: p.Label}
			}
		}
		op.Dir = ""
		p.Operator = op
	}
	return p
}

func (b *blocks) newPath() string {
	return filepath.Join(b.dir, "input-"+strconv.Itoa(len(b.fetched)+len(b.loaded)))
}

func (b *blocks) fetch(s share) []block.Extent {
	if _, ok := b.fetched[s]; !ok {
		var extents []block.Extent
		path := b.newPath()
		for reply := b.ask(frame.Of("fetch", s.shuffle).Int(int64(s.partition)).Text(path)); len(reply) > 0; {
			extents = append(extents, block.Extent{Path: path, Offset: reply.NextInt(), Size: reply.NextInt()})
		}
		b.fetched[s] = extents
	}
	return b.fetched[s]
}

func (b *blocks) load(name string) (extent block.Extent, found bool) {
	if known, ok := b.loaded[name]; ok {
		return known, true
	}
	path := b.newPath()
	var err error
	if isFile(name) {
		err = copyFile(b.files, name, source.Local(), path)
	} else {
		var reply frame.Frame
		reply, err = b.call(frame.Of("load", name, path)).Outcome()
		path = reply.NextText()
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return extent, false
	}
	record.Check(err)
	extent = block.Extent{Path: path, Size: info.Size()}
	b.loaded[name] = extent
	return extent, true
}

// nameOf gives the stored block that a local file holds, or "".
func (b *blocks) nameOf(path string) string {
	for name, extent := range b.loaded {
		if extent.Path == path {
			return name
		}
	}
	return ""
}

// handOver gives Spark a stored partition, which is a whole file, and leaves its name in place of its path.
func (b *blocks) handOver(stored *task.Stored) {
	name := stored.Store.Name
	if !isFile(name) {
		b.ask(frame.Of("store", name, stored.Extent.Path))
	} else if err := b.saveCheckpoint(stored.Extent.Path, name); err != nil {
		record.Check(fmt.Errorf("cannot write the checkpoint %s, whose folder every executor must reach: %w", name, source.Cause(err)))
	}
	stored.Extent.Path = name
}

// saveCheckpoint makes a file appear whole or not at all, however many attempts run.
func (b *blocks) saveCheckpoint(path, name string) error {
	attempt := name + "." + rand.Text()
	err := copyFile(source.Local(), path, b.files, attempt)
	if err == nil {
		err = b.files.Rename(attempt, name)
	}
	if err != nil {
		_ = b.files.RemoveAll(attempt) // else it goes with the session's folder
		if _, missing := b.files.Stat(name); missing == nil {
			return nil
		}
	}
	return err
}

func copyFile(fromFiles source.FS, from string, toFiles source.FS, to string) error {
	in, err := fromFiles.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }() // it was only read
	out, err := toFiles.Create(to)
	if err != nil {
		return err
	}
	// The wrapper hides a file's ReadFrom, which would choose a smaller buffer.
	_, err = io.CopyBuffer(struct{ io.Writer }{out}, io.NewSectionReader(in, 0, 1<<62), make([]byte, 1<<20))
	return errors.Join(err, out.Close())
}

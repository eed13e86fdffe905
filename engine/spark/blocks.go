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
	dir   string
	local map[any][]block.Extent // what has been brought, by its name or share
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
		name, found := op.Extent.Path, false
		if op.Extent, found = b.load(name); !found {
			record.Check(&block.LostError{Path: name})
		}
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

func (b *blocks) newPath() string { return filepath.Join(b.dir, "input-"+strconv.Itoa(len(b.local))) }

func (b *blocks) fetch(s share) []block.Extent {
	if _, ok := b.local[s]; !ok {
		var extents []block.Extent
		path := b.newPath()
		for reply := b.ask(frame.Of("fetch", s.shuffle).Int(int64(s.partition)).Text(path)); len(reply) > 0; {
			extents = append(extents, block.Extent{Path: path, Offset: reply.NextInt(), Size: reply.NextInt()})
		}
		b.local[s] = extents
	}
	return b.local[s]
}

func (b *blocks) load(name string) (extent block.Extent, found bool) {
	if known := b.local[name]; known != nil {
		return known[0], true
	}
	path := b.newPath()
	var err error
	if isFile(name) {
		err = copyFile(b.files, name, source.Local(), path)
	} else {
		_, err = b.call(frame.Of("load", name, path)).Outcome()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return extent, false
	}
	record.Check(err)
	info, err := os.Stat(path)
	record.Check(err)
	extent = block.Extent{Path: path, Size: info.Size()}
	b.local[name] = []block.Extent{extent}
	return extent, true
}

// handOver gives Spark a stored partition, which is a whole file, and leaves its name in place of its path.
func (b *blocks) handOver(stored *task.Stored) {
	name := stored.Store.Name
	if !isFile(name) {
		b.ask(withExtent(frame.Of("store", name, stored.Store.Level), stored.Extent))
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

package input

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"goshell/engine/task/source"
)

// maxInline is the size up to which a spooled stream travels inside its splits.
const maxInline = 64 << 10

// spool is a copy of a stream that can be read only once. Copying goes on if
// the job that began it is interrupted, so a later job loses nothing.
type spool struct {
	done chan struct{}
	file source.File
	err  error
}

func (f *finder) addStdin() error {
	if f.Stdin == nil {
		return errors.New("standard input is where goshell reads this code; to pipe data in, pass the code with -e or as a script file")
	}
	return f.addStream("-", "standard input", func() (io.ReadCloser, error) { return io.NopCloser(f.Stdin), nil })
}

func (f *finder) addPipe(at place) error {
	return f.addStream(at.path, at.name, func() (io.ReadCloser, error) { return os.Open(at.path) })
}

// addStream adds the session's one copy of a stream.
func (f *finder) addStream(key, name string, open func() (io.ReadCloser, error)) error {
	f.mutex.Lock()
	s := f.spools[key]
	if s == nil {
		s = &spool{done: make(chan struct{})}
		f.spools[key] = s
		go func() {
			defer close(s.done)
			s.file, s.err = f.copyStream(name, open)
		}()
	}
	f.mutex.Unlock()
	select {
	case <-s.done:
		f.found = append(f.found, s.file)
		return s.err
	case <-f.ctx.Done():
		return f.ctx.Err()
	}
}

// isGenerated reports whether a file's size says nothing of its content, as under /proc and /sys.
func (f *finder) isGenerated(at place, info source.Info) bool {
	if info.Size != 0 && info.Size != int64(os.Getpagesize()) {
		return false
	}
	handle, err := f.files.Open(at.path)
	if err != nil {
		return false
	}
	n, err := handle.ReadAt(make([]byte, info.Size+1), 0)
	_ = handle.Close() // it was only read
	return int64(n) != info.Size && (err == nil || err == io.EOF)
}

func (f *finder) addGenerated(at place) error {
	file, err := f.copyStream(at.name, func() (io.ReadCloser, error) { return os.Open(at.path) })
	f.found = append(f.found, file)
	return err
}

func (c *Catalog) copyStream(name string, open func() (io.ReadCloser, error)) (file source.File, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot keep a copy of %s: %w", name, source.Cause(err))
		}
	}()
	stream, err := open()
	if err != nil {
		return file, err
	}
	defer func() { _ = stream.Close() }() // it was only read
	head, err := io.ReadAll(io.LimitReader(stream, maxInline+1))
	if err != nil || len(head) <= maxInline {
		return inline(name, string(head)), err
	}
	dir, err := c.scratch()
	if err != nil {
		return file, err
	}
	kept, err := os.CreateTemp(dir, "stream-")
	if err != nil {
		return file, err
	}
	_, err = io.Copy(kept, io.MultiReader(bytes.NewReader(head), stream))
	if err := cmp.Or(err, kept.Close()); err != nil {
		_ = os.Remove(kept.Name()) // the scratch folder goes with the session anyway
		return file, err
	}
	path, err := source.Local().Abs(kept.Name())
	if err != nil {
		return file, err
	}
	info, err := c.files.Stat(path)
	return stored(place{name, path}, info), err
}

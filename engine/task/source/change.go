package source

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
)

// A checksum covers this many evenly spread blocks, the first and last among
// them, which is the whole of a small file.
const (
	sumBlocks    = 16
	sumBlockSize = 4 << 10
	smallFile    = sumBlocks * sumBlockSize
)

// Checksum sums a sample of a file's first size bytes. It tells a file that
// has grown from one that was rewritten.
func Checksum(r io.ReaderAt, size int64) (uint32, error) {
	blocks, block := int64(sumBlocks), make([]byte, sumBlockSize)
	if size <= smallFile {
		blocks, block = 1, make([]byte, size)
	}
	var sum uint32
	for i := range blocks {
		offset := (size - int64(len(block))) * i / (sumBlocks - 1)
		if n, err := r.ReadAt(block, offset); n < len(block) {
			return 0, err
		}
		sum = crc32.Update(sum, crc32.IEEETable, block)
	}
	return sum, nil
}

// Verify reports whether the file at f's path has grown since it was listed,
// and fails if it no longer starts with the same bytes.
func (f *File) Verify(files FS) (grown bool, err error) {
	if f.Path == "" {
		return false, nil
	}
	now, err := files.Stat(f.Path)
	if err != nil {
		return false, f.unreadable(err)
	}
	if !f.Summed && f.Matches(now) {
		return false, nil
	}
	handle, err := files.Open(f.Path)
	if err != nil {
		return false, f.unreadable(err)
	}
	defer closeQuietly(handle)
	return now.Size > f.Size, f.checkIntact(handle, now)
}

// Matches reports whether a file looks as it did when it was listed.
func (f *File) Matches(now Info) bool {
	return now.Size == f.Size && now.Modified == f.Modified && now.ID == f.ID
}

// checkIntact fails unless the listed bytes are still there. A sample is
// trusted only for the very same file, untouched or longer.
func (f *File) checkIntact(r io.ReaderAt, now Info) error {
	plausible := f.Size <= smallFile || f.Matches(now) || now.ID == f.ID && now.Size > f.Size
	if !f.Summed || !plausible || now.Size < f.Size {
		return f.changed("rewritten")
	}
	sum, err := Checksum(r, f.Size)
	if err != nil && err != io.EOF {
		return f.unreadable(err)
	}
	if err != nil || sum != f.Sum {
		return f.changed("rewritten")
	}
	return nil
}

func (f *File) changed(how string) error {
	return fmt.Errorf("%s was %s after this RDD first read it; call the reader again to see the files as they are now", f.Name, how)
}

func (f *File) unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return f.changed("removed or renamed")
	}
	return fmt.Errorf("cannot read %s: %w", f.Path, Cause(err))
}

// snapshot reads a file as it was listed, or fails.
type snapshot struct {
	file   *File
	handle Handle
	seen   Info // the last state that was found intact
}

type readerAtCloser interface {
	io.ReaderAt
	io.Closer
}

type inMemory struct{ io.ReaderAt }

func (inMemory) Close() error { return nil }

// open follows a file that was renamed within its folder, as logs are.
func (f *File) open(files FS) (readerAtCloser, error) {
	if f.Path == "" {
		return inMemory{strings.NewReader(f.Content)}, nil
	}
	handle, now, err := openAndStat(files, f.Path)
	if f.ID != 0 && (err != nil || now.ID != f.ID) {
		if moved := f.openRenamed(files); moved != nil {
			if err == nil {
				closeQuietly(handle)
			}
			handle, err = moved, nil
		}
	}
	if err != nil {
		return nil, f.unreadable(err)
	}
	return &snapshot{file: f, handle: handle, seen: Info{Size: f.Size, Modified: f.Modified, ID: f.ID}}, nil
}

func (f *File) openRenamed(files FS) Handle {
	dir, _ := Parent(f.Path)
	entries, _ := files.List(dir) // without them, the caller reports the file as gone
	for _, entry := range entries {
		if entry.ID == f.ID && entry.Kind == Regular {
			if handle, err := files.Open(Join(dir, entry.Name)); err == nil {
				return handle
			}
		}
	}
	return nil
}

func openAndStat(files FS, path string) (Handle, Info, error) {
	handle, err := files.Open(path)
	if err != nil {
		return nil, Info{}, err
	}
	info, err := handle.Stat()
	if err != nil {
		closeQuietly(handle)
		return nil, Info{}, err
	}
	return handle, info, nil
}

// ReadAt checks the file after reading, so no changed byte is ever passed on.
// The range must lie within the listed size.
func (s *snapshot) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.handle.ReadAt(p, offset)
	if err != nil && err != io.EOF {
		return 0, s.file.unreadable(err)
	}
	if n < len(p) {
		return 0, s.file.changed("rewritten")
	}
	now, err := s.handle.Stat()
	if err != nil {
		return 0, s.file.unreadable(err)
	}
	if now.Name = ""; now != s.seen {
		if err := s.file.checkIntact(s.handle, now); err != nil {
			return 0, err
		}
		s.seen = now
	}
	return n, nil
}

func (s *snapshot) Close() error { return s.handle.Close() }

// closeQuietly closes what was only read, where failing to loses nothing.
func closeQuietly(c io.Closer) { _ = c.Close() }

package source

import (
	"errors"
	"io"
	"io/fs"
	"strings"
)

// FS is the one file interface, so that files are listed, split, decoded and
// saved the same way on every back end. Paths are separated by "/". An error
// about a missing file matches fs.ErrNotExist. It is safe for concurrent use.
type FS interface {
	// Abs gives the form of a typed path that means the same in any process,
	// with no final slash, or says why this file system cannot reach it. The
	// other methods take that form.
	Abs(path string) (string, error)
	// Stat follows symbolic links.
	Stat(path string) (Info, error)
	// List gives a folder's entries, sorted by name.
	List(dir string) ([]Info, error)
	Open(path string) (Handle, error)
	// Create makes a new file in a folder that exists.
	Create(path string) (io.WriteCloser, error)
	MkdirAll(dir string) error
	// Rename moves a file or folder in one step. It may replace a file, never a folder.
	Rename(from, to string) error
	RemoveAll(path string) error
}

// Handle is an open file.
type Handle interface {
	io.ReaderAt
	io.Closer
	// Stat is called after every read. Where open files cannot change, it may
	// give the same answer each time.
	Stat() (Info, error)
}

// Kind says what a name in a folder stands for.
type Kind uint8

// The kinds.
const (
	Regular Kind = iota
	Folder
	Pipe
	Other // a device, a socket or a broken link
)

// Info describes a file or folder.
type Info struct {
	Name     string // within its folder
	Kind     Kind
	Link     bool // List reached it through a symbolic link
	Size     int64
	Modified int64  // Unix nanoseconds
	ID       uint64 // survives a rename; 0 if the file system has no such thing
}

// Join gives the path of name in dir. Unlike path.Join it keeps a URL's "//".
func Join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// Parent splits an absolute path into its folder, which ends in "/", and its last name.
func Parent(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:slash+1], path[slash+1:]
}

// Cause strips the operation and path from a file error, for a message that names the file itself.
func Cause(err error) error {
	if wrapper, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapper.Err
	}
	return err
}

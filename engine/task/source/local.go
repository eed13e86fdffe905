package source

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Local gives this machine's file system.
func Local() FS { return local{} }

type local struct{}

func (local) Abs(path string) (string, error) {
	if scheme, _, ok := strings.Cut(path, "://"); ok && !strings.Contains(scheme, "/") {
		if scheme == "http" || scheme == "https" {
			return "", fmt.Errorf("%s is a web address; download it first", path)
		}
		return "", fmt.Errorf("%s is not on this machine; to reach %s:// paths, start goshell with a Spark master (--master spark://HOST:7077)", path, scheme)
	}
	abs, err := filepath.Abs(path)
	return filepath.ToSlash(abs), err
}

func (local) Stat(path string) (Info, error) { return describe(os.Stat(path)) }

func (l local) List(dir string) ([]Info, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	infos := make([]Info, len(entries))
	for i, entry := range entries {
		info, err := l.Stat(Join(dir, entry.Name()))
		if err != nil {
			info = Info{Name: entry.Name(), Kind: Other}
		}
		info.Link = entry.Type()&fs.ModeSymlink != 0
		infos[i] = info
	}
	return infos, nil
}

func (local) Open(path string) (Handle, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil, err
	}
	return localHandle{file}, nil
}

func (local) Create(path string) (io.WriteCloser, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (local) MkdirAll(dir string) error    { return os.MkdirAll(dir, 0o777) }
func (local) Rename(from, to string) error { return os.Rename(from, to) }
func (local) RemoveAll(path string) error  { return os.RemoveAll(path) }

type localHandle struct{ *os.File }

func (h localHandle) Stat() (Info, error) { return describe(h.File.Stat()) }

func describe(stat fs.FileInfo, err error) (Info, error) {
	if err != nil {
		return Info{}, err
	}
	info := Info{Name: stat.Name(), Kind: Other, Size: stat.Size(), Modified: stat.ModTime().UnixNano(), ID: fileID(stat)}
	switch stat.Mode().Type() {
	case 0, fs.ModeIrregular: // Windows calls files in synced folders irregular
		info.Kind = Regular
	case fs.ModeDir:
		info.Kind = Folder
	case fs.ModeNamedPipe:
		info.Kind = Pipe
	}
	return info, nil
}

package source

import (
	"io"
	"slices"
	"strings"

	"goshell/engine/task/frame"
)

// IsURL reports whether a path starts with a scheme, as in "hdfs://" or "viewfs:/".
func IsURL(path string) bool {
	scheme, _, ok := strings.Cut(path, ":/")
	return ok && len(scheme) > len("C") && !strings.Contains(scheme, "/")
}

// Hadoop gives the files as a Spark JVM sees them. It asks that JVM about URLs,
// and opens this machine's files itself. If remoteByDefault is set, a typed path
// without a scheme is on the JVM's default file system.
func Hadoop(call frame.Caller, remoteByDefault bool) FS { return &hadoop{call, remoteByDefault} }

type hadoop struct {
	call            frame.Caller
	remoteByDefault bool
}

func (h *hadoop) Abs(path string) (string, error) {
	if web := strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://"); web || !IsURL(path) && !h.remoteByDefault {
		return local{}.Abs(path)
	}
	reply, err := h.call.Do(frame.Of("qualify", path))
	return reply.NextText(), err
}

func (h *hadoop) Stat(path string) (Info, error) {
	if !IsURL(path) {
		return local{}.Stat(path)
	}
	reply, err := h.call.Do(frame.Of("stat", path))
	return nextInfo(&reply), err
}

func nextInfo(reply *frame.Frame) Info {
	info := Info{Name: reply.NextText(), Size: reply.NextInt(), Modified: reply.NextInt() * 1e6}
	if reply.NextText() == "true" {
		info.Kind = Folder
	}
	return info
}

func (h *hadoop) List(dir string) ([]Info, error) {
	if !IsURL(dir) {
		return local{}.List(dir)
	}
	reply, err := h.call.Do(frame.Of("list", dir))
	var infos []Info
	for len(reply) > 0 {
		infos = append(infos, nextInfo(&reply))
	}
	slices.SortFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, err
}

func (h *hadoop) Open(path string) (Handle, error) {
	if !IsURL(path) {
		return local{}.Open(path)
	}
	reply, err := h.call.Do(frame.Of("open", path))
	if err != nil {
		return nil, err
	}
	return &hadoopFile{h.call, reply.NextText(), nextInfo(&reply)}, nil
}

func (h *hadoop) Create(path string) (io.WriteCloser, error) {
	if !IsURL(path) {
		return local{}.Create(path)
	}
	reply, err := h.call.Do(frame.Of("create", path))
	if err != nil {
		return nil, err
	}
	return &hadoopFile{call: h.call, handle: reply.NextText()}, nil
}

func (h *hadoop) MkdirAll(dir string) error {
	if !IsURL(dir) {
		return local{}.MkdirAll(dir)
	}
	_, err := h.call.Do(frame.Of("mkdirs", dir))
	return err
}

func (h *hadoop) Rename(from, to string) error {
	if !IsURL(from) {
		return local{}.Rename(from, to)
	}
	_, err := h.call.Do(frame.Of("rename", from, to))
	return err
}

func (h *hadoop) RemoveAll(path string) error {
	if !IsURL(path) {
		return local{}.RemoveAll(path)
	}
	_, err := h.call.Do(frame.Of("delete", path))
	return err
}

// hadoopFile is a file that the JVM holds open, to read or to write.
type hadoopFile struct {
	call   frame.Caller
	handle string
	info   Info
}

// maxTransfer bounds the bytes in one request, and so the JVM's memory.
const maxTransfer = 4 << 20

func (f *hadoopFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		size := min(int64(len(p)-n), f.info.Size-at, maxTransfer)
		if size <= 0 {
			return n, io.EOF
		}
		reply, err := f.call.Do(frame.Of("read", f.handle).Int(at, size))
		if err != nil {
			return n, err
		}
		n += copy(p[n:], reply.NextBytes())
	}
	return n, nil
}

func (f *hadoopFile) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, maxTransfer) {
		if _, err := f.call.Do(frame.Of("write", f.handle).Bytes(piece)); err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}

func (f *hadoopFile) Stat() (Info, error) { return f.info, nil }

func (f *hadoopFile) Close() error {
	_, err := f.call.Do(frame.Of("close", f.handle))
	return err
}

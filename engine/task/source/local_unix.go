//go:build unix

package source

import (
	"io/fs"
	"syscall"
)

// openFlags keep a file that was replaced by a named pipe from hanging its
// reader, and save package os from switching each file's mode twice.
const openFlags = syscall.O_NONBLOCK

func fileID(stat fs.FileInfo) uint64 {
	if sys, ok := stat.Sys().(*syscall.Stat_t); ok {
		return sys.Ino
	}
	return 0
}

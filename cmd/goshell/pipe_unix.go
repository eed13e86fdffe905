//go:build unix

package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

func isBrokenPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// stdoutIsBroken tells a SIGPIPE for standard output, which a snippet may write
// to directly, from one for a worker's pipe.
func stdoutIsBroken() bool {
	fds := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLOUT}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}

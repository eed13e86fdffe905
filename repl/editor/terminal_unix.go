//go:build unix

package editor

import (
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/chzyer/readline"
	"golang.org/x/sys/unix"
)

// MakeRaw uses readline's raw mode, which still turns \n into \r\n, so what a
// background goroutine prints stays readable.
func (d device) MakeRaw() (restore func() error, err error) {
	fd := int(d.in.Fd())
	state, err := readline.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	return func() error { return readline.Restore(fd, state) }, nil
}

// InputWithin uses select, because poll does not work on macOS's terminals.
func (d device) InputWithin(wait time.Duration) bool {
	fd := int(d.in.Fd())
	for {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(wait.Nanoseconds())
		n, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func (d device) Suspend() {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	if unix.Kill(0, unix.SIGTSTP) != nil {
		return
	}
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond): // without job control the signal is dropped
	}
}

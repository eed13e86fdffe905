package editor

import (
	"time"

	"golang.org/x/term"
)

// MakeRaw also has the console send keys and pastes as escape sequences, which
// readline's raw mode does not.
func (d device) MakeRaw() (restore func() error, err error) {
	fd := int(d.in.Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	return func() error { return term.Restore(fd, state) }, nil
}

// InputWithin cannot tell: a console is also signalled by events that Read skips.
func (d device) InputWithin(time.Duration) bool { return false }

// Suspend does nothing: Windows has no job control.
func (d device) Suspend() {}

package repl

import (
	"context"
	"os"
	"time"

	"golang.org/x/term"
)

// stdin shares the terminal's input between the editor and snippets.
//
// A snippet that Ctrl-C stops in fmt.Scan would go on waiting, and swallow the
// next line typed. So snippets get the terminal opened anew as os.Stdin, whose
// reads a deadline can end. Where that cannot be done they get the original.
type stdin struct {
	terminal *os.File // the process's own standard input
	lent     *os.File // nil if the terminal could not be opened anew
}

func takeStdin() *stdin {
	s := &stdin{terminal: os.Stdin}
	if lent, err := os.Open("/dev/tty"); err == nil {
		if lent.SetReadDeadline(time.Now()) == nil {
			s.lent, os.Stdin = lent, lent
		} else {
			_ = lent.Close()
		}
	}
	return s
}

// lend lets snippets read until ctx ends or takeBack is called. takeBack also
// undoes any change to the terminal's mode, such as a crashed program leaves.
func (s *stdin) lend(ctx context.Context) (takeBack func()) {
	fd := int(s.terminal.Fd())
	mode, err := term.GetState(fd)
	// A nil or closed file refuses deadlines, and then has no reads to end.
	_ = s.lent.SetReadDeadline(time.Time{})
	endReads := func() { _ = s.lent.SetReadDeadline(time.Now()) }
	stop := context.AfterFunc(ctx, endReads)
	return func() {
		stop()
		endReads()
		if err == nil {
			_ = term.Restore(fd, mode) // a lost terminal shows at the next prompt
		}
	}
}

func (s *stdin) close() {
	os.Stdin = s.terminal
	_ = s.lent.Close() // only read from
}

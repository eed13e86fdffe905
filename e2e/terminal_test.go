//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"goshell/internal/termtest"
)

const (
	keyUp, keyLeft            = "\x1b[A", "\x1b[D"
	ctrlC, ctrlD, ctrlR       = "\x03", "\x04", "\x12"
	pasteStart, pasteEnd      = "\x1b[200~", "\x1b[201~"
	promptOpens, promptCloses = "\x1b[?2004h", "\x1b[?2004l"

	patience = 2 * time.Minute // only a failing test waits this long
)

// terminal is a goshell on a pseudo-terminal of 80 columns, and what its user sees.
type terminal struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	tty      *os.File
	mode     *term.State // before goshell started

	mu      sync.Mutex
	raw     strings.Builder
	screen  *termtest.Screen
	changed chan struct{}
}

// startTerminal starts goshell in dir, with its history there, and waits for the prompt.
func startTerminal(t *testing.T, dir string, env ...string) *terminal {
	t.Helper()
	return startTerminalWith(t, dir, nil, env...)
}

func startTerminalWith(t *testing.T, dir string, flags []string, env ...string) *terminal {
	t.Helper()
	s := &terminal{t: t, cmd: command(t, dir, append(flags, "--ui", "off")...), screen: termtest.New(80, 24), changed: make(chan struct{}, 1)}
	s.cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "VISUAL=", "GOSHELL_HISTORY="+filepath.Join(dir, "history"))
	s.cmd.Env = append(s.cmd.Env, env...)
	var err error
	if s.keyboard, s.tty, err = pty.Open(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = s.cmd.Wait(), s.tty.Close(), s.keyboard.Close() })
	s.must(pty.Setsize(s.tty, &pty.Winsize{Cols: 80, Rows: 24}))
	s.mode, err = term.GetState(int(s.tty.Fd()))
	s.must(err)
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = s.tty, s.tty, s.tty
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.cmd.Cancel = func() error { return s.cmd.Process.Signal(syscall.SIGTERM) } // so that it cleans up
	s.cmd.WaitDelay = patience
	s.must(s.cmd.Start())
	go s.watch()
	s.waitForPrompt(1)
	return s
}

func (s *terminal) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *terminal) watch() {
	piece := make([]byte, 4096)
	for {
		n, err := s.keyboard.Read(piece)
		s.mu.Lock()
		s.raw.Write(piece[:n])
		_, _ = s.screen.Write(piece[:n])
		s.mu.Unlock()
		select {
		case s.changed <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

// seen gives the screen with all that has scrolled off it, and the bytes that drew it.
func (s *terminal) seen() (text, raw string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.screen.Text(), s.raw.String()
}

func (s *terminal) cursorColumn() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	x, _ := s.screen.Cursor()
	return x
}

func (s *terminal) waitUntil(what string, done func(text, raw string) bool) {
	s.t.Helper()
	deadline := time.After(patience)
	for !done(s.seen()) {
		select {
		case <-s.changed:
		case <-deadline:
			text, _ := s.seen()
			s.t.Fatalf("gave up waiting for %s; the screen shows\n%s", what, text)
		}
	}
}

func (s *terminal) waitFor(want string) {
	s.t.Helper()
	s.waitUntil(want, func(text, _ string) bool { return strings.Contains(text, want) })
}

// waitForEnd waits until the screen ends with want.
func (s *terminal) waitForEnd(want string) {
	s.t.Helper()
	s.waitUntil(want, func(text, _ string) bool { return strings.HasSuffix(text, want) })
}

func (s *terminal) waitForPrompt(number int) {
	s.t.Helper()
	s.waitUntil("a prompt", func(_, raw string) bool {
		return strings.Count(raw, promptOpens) >= number && strings.Contains(raw[strings.LastIndex(raw, promptOpens):], "goshell> ")
	})
}

func (s *terminal) send(keys string) {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	s.must(err)
}

// press sends keys that lead to a new prompt, and gives what the screen has
// gained, from the line of the old prompt on. It also waits for the texts, since
// what the prompt offers is drawn after it.
func (s *terminal) press(keys string, wants ...string) (shown string) {
	s.t.Helper()
	text, raw := s.seen()
	s.send(keys)
	s.waitForPrompt(strings.Count(raw, promptOpens) + 1)
	s.waitUntil(strings.Join(wants, " and "), func(now, _ string) bool {
		shown = now[min(strings.LastIndex(text, "\ngoshell>")+1, len(now)):]
		return !slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(shown, want) })
	})
	return shown
}

// enter types a line, and wants each text in what follows.
func (s *terminal) enter(line string, wants ...string) string {
	s.t.Helper()
	shown := s.press(line+"\r", wants...)
	s.expect(shown, wants...)
	return shown
}

// expect wants each text in shown, and no error unless one is wanted.
func (s *terminal) expect(shown string, wants ...string) {
	s.t.Helper()
	if strings.Contains(shown, "error: ") && !strings.Contains(strings.Join(wants, ""), "error: ") {
		s.t.Fatalf("an error:\n%s", shown)
	}
	for _, want := range wants {
		if !strings.Contains(shown, want) {
			s.t.Fatalf("%q is missing from\n%s", want, shown)
		}
	}
}

// wantExit waits for goshell to end, with the terminal as it found it.
func (s *terminal) wantExit(code int) {
	s.t.Helper()
	giveUp := time.AfterFunc(patience, func() { _ = s.cmd.Process.Kill() })
	defer giveUp.Stop()
	_ = s.cmd.Wait()
	if got := s.cmd.ProcessState.ExitCode(); got != code {
		text, _ := s.seen()
		s.t.Fatalf("exit status %d, want %d\n%s", got, code, text)
	}
	if mode, err := term.GetState(int(s.keyboard.Fd())); err != nil || !reflect.DeepEqual(mode, s.mode) {
		s.t.Errorf("the terminal's mode is %v (%v), and was %v", mode, err, s.mode)
	}
	s.waitUntil("bracketed paste to be turned off", func(_, raw string) bool {
		return strings.LastIndex(raw, promptCloses) > strings.LastIndex(raw, promptOpens)
	})
}

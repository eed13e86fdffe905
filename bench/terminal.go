package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
)

// terminal is goshell's prompt, as a person sees it.
type terminal struct {
	cmd   *exec.Cmd
	pty   *os.File
	shown []byte // since the last snippet was entered
}

const prompt = "goshell> "

func (b *bench) openTerminal() (*terminal, error) {
	t := &terminal{cmd: exec.Command(b.goshell, "--exec", b.exec, "--ui", "off")}
	// The snippets must stay out of the user's own history.
	t.cmd.Env = append(os.Environ(), "TERM=xterm-256color", "NO_COLOR=1", "GOSHELL_HISTORY="+b.newPath(".history"))
	var err error
	if t.pty, err = pty.StartWithSize(t.cmd, &pty.Winsize{Rows: 50, Cols: 200}); err != nil {
		return nil, err
	}
	if err := t.await(""); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *terminal) close() {
	_ = t.pty.Close() // which hangs up on the shell
	_ = t.cmd.Wait()
}

// enter pastes a snippet and presses Enter. It gives the time until want, and then a new prompt, are shown.
func (t *terminal) enter(snippet, want string) (time.Duration, error) {
	t.shown = nil
	start := time.Now()
	if _, err := t.pty.WriteString("\x1b[200~" + snippet + "\x1b[201~\r"); err != nil {
		return 0, err
	}
	err := t.await(want)
	return time.Since(start), err
}

func (t *terminal) await(want string) error {
	defer time.AfterFunc(2*time.Minute, func() { _ = t.cmd.Process.Kill() }).Stop()
	buffer := make([]byte, 64<<10)
	for {
		if _, after, ok := bytes.Cut(t.shown, []byte(want)); ok && bytes.Contains(after, []byte(prompt)) {
			return nil
		}
		n, err := t.pty.Read(buffer)
		if t.shown = append(t.shown, buffer[:n]...); err != nil || bytes.Contains(t.shown, []byte("error:")) {
			return fmt.Errorf("the prompt showed %q, and not %q", t.shown, want)
		}
	}
}

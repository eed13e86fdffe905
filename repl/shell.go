// Package repl is goshell's prompt and its :commands. Run is the interactive
// loop; RunScript gives scripts, -e and piped input the same commands. The code
// itself is evaluated by package session.
package repl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl/session"
	"goshell/ui"
)

// Config is what a shell works with.
type Config struct {
	UI         *ui.UI
	NewSession func() (*session.Session, error) // called again by :reset
	Version    string
	SparkURL   string     // of Spark's own UI, if there is one
	Translator Translator // may be nil
}

// Translator turns input in another language into Go. The prompt asks it about
// every input, before any of it runs.
type Translator interface {
	// Unfinished reports whether text is in its language, and if so whether it needs another line.
	Unfinished(text string) (unfinished, recognised bool)
	// Translate gives text as Go, for the names that s has. It gives "" and no
	// error if text is not in its language. name is what errors call text.
	Translate(s *session.Session, name, text string) (code string, err error)
}

// shell is a session and its commands.
type shell struct {
	config  Config
	ui      *ui.UI
	session *session.Session
	prompt  *prompt         // nil in a script
	loading []string        // the files that :load is in the middle of
	saved   map[string]bool // the files that :save has written
}

func newShell(config Config) (*shell, error) {
	sh := &shell{config: config, ui: config.UI, saved: map[string]bool{}}
	return sh, sh.startSession()
}

func (sh *shell) startSession() error {
	s, err := sh.config.NewSession()
	if err != nil {
		return err
	}
	s.Command, sh.session = sh.runCommand, s
	return nil
}

// RunScript runs text, which errors call name, up to its first error, and
// returns that unprinted. After os.Exit, it is an *interp.ExitError.
func RunScript(ctx context.Context, config Config, name, text string) error {
	sh, err := newShell(config)
	if err != nil {
		return err
	}
	return unlessQuit(sh.eval(ctx, name, text))
}

// errQuit ends the shell without a failure.
var errQuit = errors.New("quit")

func unlessQuit(err error) error {
	if errors.Is(err, errQuit) {
		return nil
	}
	return err
}

func endsShell(err error) bool {
	var exit *interp.ExitError
	return errors.Is(err, errQuit) || errors.As(err, &exit)
}

// sessionReplaced stops a snippet in the session that :reset has just ended.
type sessionReplaced struct{ linesDone int }

func (sessionReplaced) Error() string { return "the session was reset" }

// eval runs code and commands. What follows a :reset runs in the new session.
func (sh *shell) eval(ctx context.Context, name, text string) error {
	for {
		err := sh.session.Eval(ctx, name, sh.addColons(text))
		var replaced sessionReplaced
		if !errors.As(err, &replaced) {
			return err
		}
		text = blankLines(text, replaced.linesDone)
	}
}

// runCommand is the session's hook for a line that starts with a colon.
func (sh *shell) runCommand(ctx context.Context, line string, pos diag.Pos) error {
	before := sh.session
	err := sh.dispatch(ctx, line, pos)
	var failed *diag.Error
	switch {
	case err == nil && sh.session != before:
		return sessionReplaced{pos.Line + strings.Count(line, "\n")}
	case err == nil || endsShell(err) || errors.Is(err, context.Canceled) || errors.As(err, &failed):
		return err
	}
	return diag.Errorf(pos, "%v", err)
}

func (sh *shell) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(sh.ui.Stdout(), format, args...) // there is nowhere to report that output fails
}

// remark tells what a command did. It is no result, so it goes to standard error.
func (sh *shell) remark(format string, args ...any) {
	_, _ = fmt.Fprintf(sh.ui.Stderr(), format+"\n", args...)
}

// Package ui is everything that a person sees in the terminal: values, errors,
// progress, tables, charts and the pictures of RDDs. Results go to standard
// output; progress, notes and errors go to standard error.
package ui

import (
	"io"
	"sync"

	"goshell/engine/event"
	"goshell/ui/history"
)

// UI writes to one pair of output streams. It is safe for concurrent use.
type UI struct {
	history *history.History

	mu       sync.Mutex // guards the fields below, and orders all writes
	screen   screen
	level    level
	progress progress
	webURL   string
}

// New makes a UI. Its log level is info if stderr is a terminal, and warn if not.
func New(stdout, stderr Stream) *UI {
	u := &UI{history: history.New(), screen: screen{stdout: stdout, stderr: stderr}, level: levelWarn}
	if stderr.isTerminal() {
		u.level = levelInfo
	}
	return u
}

// Stdout gives a writer to standard output that steps around live progress.
func (u *UI) Stdout() io.Writer { return writer{u, u.screen.stdout} }

// Stderr gives a writer to standard error that steps around live progress.
func (u *UI) Stderr() io.Writer { return writer{u, u.screen.stderr} }

type writer struct {
	ui *UI
	to Stream
}

func (w writer) Write(p []byte) (int, error) {
	w.ui.mu.Lock()
	defer w.ui.mu.Unlock()
	return w.ui.screen.write(w.to, p)
}

// IsTerminal reports whether standard output is a terminal.
func (u *UI) IsTerminal() bool { return u.screen.stdout.isTerminal() }

// Width gives the columns that standard output should fit.
func (u *UI) Width() int { return u.screen.stdout.width() }

// Paint styles text for standard output, if that takes colours.
func (u *UI) Paint(s Style, text string) string { return u.screen.stdout.paint(s, text) }

// History gives the record of the events that Listen has heard.
func (u *UI) History() *history.History { return u.history }

// Listen is the engine's event.Listener: it records e and shows progress.
func (u *UI) Listen(e event.Event) {
	u.history.Record(e)
	if note, ok := e.(event.Note); ok {
		u.Note(note.Pos, note.Message)
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.follow(e)
}

// Settle leaves the cursor at the start of a fresh line, with nothing left to
// say about earlier jobs. Call it before each prompt and before exiting.
func (u *UI) Settle() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.sumUpLoops()
	u.screen.eraseLive()
	u.screen.endLine()
}

// SetWebURL sets what UIWebURL gives.
func (u *UI) SetWebURL(url string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.webURL = url
}

// UIWebURL gives the address of the web UI, or "" if there is none.
func (u *UI) UIWebURL() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.webURL
}

// print writes whole lines to standard output.
func (u *UI) print(lines ...line) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.screen.print(u.screen.stdout, lines...)
}

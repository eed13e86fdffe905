// Package editor reads snippets from a terminal, with editing over several
// lines, colours, completion, history and exact pasting.
//
// chzyer/readline edits the cursor's line and sets the terminal's mode. Reading
// and drawing are done here, because readline knows neither pastes, nor line
// breaks in a buffer, nor wide characters. The editor touches the terminal only
// during Read, so between calls standard input belongs to whatever runs.
package editor

import (
	"context"
	"errors"
	"io"
	"strings"

	"goshell/ui"
)

// ErrInterrupt is Read's result when the user drops the input with Ctrl-C.
var ErrInterrupt = errors.New("interrupted")

// Language is what the editor needs to know about the text that it edits.
type Language interface {
	// Unfinished reports whether Enter should start another line of text.
	Unfinished(text string) bool
	// Indent gives the number of tabs that suits a line that follows text.
	Indent(text string) int
	// Highlight gives the coloured parts of text, in order.
	Highlight(text string) []Span
	// Complete gives what can replace before[start:], the text left of the cursor.
	Complete(before string) (start int, candidates []Candidate)
}

// Span colours the bytes from Start up to End.
type Span struct {
	Start, End int
	Style      ui.Style
}

// Candidate is a completion. Detail, such as a signature, may be empty.
type Candidate struct{ Text, Detail string }

// Config sets up an Editor.
type Config struct {
	Terminal             Terminal
	Language             Language
	History              *History
	Prompt, Continuation string
	Paint                func(ui.Style, string) string
}

// Draft is what a Read starts with. It gives way if the first key is Ctrl-D or
// the colon that starts a command, so that it never stands in the user's way.
type Draft struct {
	Text string // ready to edit
	Note string // shown under it
}

// Editor reads snippets. It is not safe for concurrent use.
type Editor struct {
	config    Config
	keyboard  keyboard
	keptDraft bool
}

// New makes an Editor. It leaves the terminal alone until Read.
func New(config Config) *Editor {
	return &Editor{config: config, keyboard: keyboard{terminal: config.Terminal}}
}

// KeptDraft reports whether the last snippet read grew out of its Draft: the
// input was never emptied, or replaced from the history, on the way.
func (e *Editor) KeptDraft() bool { return e.keptDraft }

// Read gives the next finished snippet. Its error is io.EOF for Ctrl-D, and
// ErrInterrupt for Ctrl-C or the end of ctx; after the latter, call Read again
// before anything else reads the terminal. The terminal's mode is as it was.
func (e *Editor) Read(ctx context.Context, draft Draft) (text string, err error) {
	ed := newEdit(e.config, draft)
	if err := ed.screen.open(); err != nil {
		return "", err
	}
	defer func() {
		if closeErr := ed.screen.close(); err == nil {
			err = closeErr
		}
	}()
	ed.draw()
	for {
		k, err := e.keyboard.next(ctx)
		if err == nil {
			err = ed.press(k)
		}
		switch {
		case errors.Is(err, ErrInterrupt):
			ed.screen.finish(ed.view(), "^C")
			return "", err
		case err != nil:
			ed.screen.finish(ed.view(), "")
			return "", err
		case ed.accepted:
			ed.screen.finish(ed.view(), "")
			e.keptDraft = !ed.emptied && ed.recall.at == len(ed.recall.entries)
			return ed.buffer.text(), nil
		case !e.keyboard.waiting():
			ed.draw()
		}
	}
}

// edit is the state of one Read.
type edit struct {
	Config
	screen   *screen
	buffer   *buffer
	recall   recall
	menu     *menu   // nil unless completions are listed
	search   *search // nil outside Ctrl-R
	note     string
	touched  bool // a key has been pressed
	emptied  bool // the draft is gone
	accepted bool
}

func newEdit(config Config, draft Draft) *edit {
	ed := &edit{
		Config: config,
		screen: &screen{terminal: config.Terminal, paint: config.Paint},
		buffer: newBuffer(),
		recall: recall{entries: config.History.entries, at: len(config.History.entries)},
		note:   draft.Note,
	}
	ed.buffer.set(draft.Text, len(draft.Text))
	return ed
}

func (ed *edit) view() view {
	text := ed.buffer.text()
	return view{
		prompt: ed.Prompt, continuation: ed.Continuation,
		text: text, cursor: len(ed.buffer.before()), spans: ed.Language.Highlight(text),
	}
}

func (ed *edit) draw() {
	v := ed.view()
	width, height := ed.screen.size()
	switch {
	case ed.search != nil:
		v.footer = []row{plainRow(ed.search.status(), ui.Plain)}
	case ed.menu != nil:
		v.footer = ed.menu.rows(width-1, height*2/3)
	case ed.note != "":
		v.footer = []row{plainRow(ed.note, ui.Faint)}
	}
	ed.screen.draw(v)
}

// press acts on one key. An error ends the Read.
func (ed *edit) press(k key) error {
	if ed.search != nil && ed.pressInSearch(k) {
		return nil
	}
	if ed.menu != nil && ed.pressInMenu(k) {
		return nil
	}
	if !ed.touched && (k.code == keyEOF || strings.HasPrefix(k.text, ":")) {
		ed.buffer.set("", 0)
	}
	ed.note, ed.touched = "", true
	ed.emptied = ed.emptied || ed.buffer.text() == ""
	browsing := ed.recall.browsing
	ed.recall.browsing = false
	switch k.code {
	case keyText:
		ed.insert(k.text)
	case keyPaste, keyLine:
		ed.paste(k)
	case keyEnter:
		ed.enter()
	case keyNewline:
		ed.breakLine()
	case keyTab:
		ed.complete()
	case keyUp:
		if browsing || !ed.buffer.moveLine(-1) {
			ed.recall.step(-1, ed.buffer)
		}
	case keyDown:
		if browsing || !ed.buffer.moveLine(+1) {
			ed.recall.step(+1, ed.buffer)
		}
	case keySearch:
		ed.search = newSearch(ed.recall.entries, ed.buffer.text())
	case keyClear:
		ed.screen.clear()
	case keySuspend:
		return ed.screen.suspend(ed.view())
	case keyInterrupt:
		return ErrInterrupt
	case keyEOF:
		if ed.buffer.text() == "" {
			return io.EOF
		}
		ed.buffer.apply(keyDelete)
	default:
		ed.buffer.apply(k.code)
	}
	return nil
}

// insert inserts text. On a line that holds only the tabs that Enter gave it, a
// closing bracket takes one back, and text with its own indentation takes them all.
func (ed *edit) insert(text string) {
	line, before := ed.buffer.lineBefore(), ed.buffer.before()
	if text != "" && line != "" && strings.Trim(line, "\t") == "" && len(line) == ed.Language.Indent(before) {
		switch text[0] {
		case '}', ')':
			ed.buffer.replace(len(before)-1, "")
		case ' ', '\t':
			ed.buffer.replace(len(before)-len(line), "")
		}
	}
	ed.buffer.insert(text)
}

// paste inserts text exactly. A last line break is Enter, without its indenting.
func (ed *edit) paste(k key) {
	text, entered := strings.CutSuffix(k.text, "\n")
	ed.insert(text)
	if !entered {
		return
	}
	intoEarlierLine := k.code == keyPaste && strings.Contains(ed.buffer.after(), "\n")
	if intoEarlierLine || ed.Language.Unfinished(ed.buffer.text()) {
		ed.buffer.insert("\n")
		return
	}
	ed.accepted = true
}

func (ed *edit) enter() {
	if !ed.Language.Unfinished(ed.buffer.text()) {
		ed.accepted = true
		return
	}
	if strings.TrimSpace(ed.buffer.lineBefore()) == "" {
		ed.note = "This snippet is unfinished. Finish it, or press Ctrl-C to drop it."
	}
	ed.breakLine()
}

func (ed *edit) breakLine() {
	ed.buffer.insert("\n" + strings.Repeat("\t", ed.Language.Indent(ed.buffer.before())))
}

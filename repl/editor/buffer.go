package editor

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"
)

// buffer is the text being edited, as lines. The cursor's line lives in
// readline's buffer, so readline's editing commands act on that line alone.
type buffer struct {
	above, below []string
	line         *readline.RuneBuffer
}

func newBuffer() *buffer {
	neverDraw := &readline.Config{FuncIsTerminal: func() bool { return false }}
	return &buffer{line: readline.NewRuneBuffer(io.Discard, "", neverDraw, 0)}
}

func (b *buffer) lineBefore() string { return string(b.line.Runes()[:b.line.Pos()]) }
func (b *buffer) lineAfter() string  { return string(b.line.Runes()[b.line.Pos():]) }
func (b *buffer) text() string       { return b.before() + b.after() }

// before gives all the text left of the cursor.
func (b *buffer) before() string {
	if len(b.above) == 0 {
		return b.lineBefore()
	}
	return strings.Join(b.above, "\n") + "\n" + b.lineBefore()
}

// after gives all the text from the cursor on.
func (b *buffer) after() string {
	if len(b.below) == 0 {
		return b.lineAfter()
	}
	return b.lineAfter() + "\n" + strings.Join(b.below, "\n")
}

// set replaces the text and puts the cursor at a byte offset.
func (b *buffer) set(text string, cursor int) {
	above, below := strings.Split(text[:cursor], "\n"), strings.Split(text[cursor:], "\n")
	left := above[len(above)-1]
	b.above, b.below = above[:len(above)-1], below[1:]
	b.line.SetWithIdx(utf8.RuneCountInString(left), []rune(left+below[0]))
}

// replace puts text in place of what lies between a byte offset and the cursor.
func (b *buffer) replace(start int, text string) {
	b.set(b.before()[:start]+text+b.after(), start+len(text))
}

func (b *buffer) insert(text string) { b.replace(len(b.before()), text) }

// moveLine moves the cursor a line up (-1) or down (+1), if there is one.
func (b *buffer) moveLine(direction int) bool {
	lines := strings.Split(b.text(), "\n")
	to := len(b.above) + direction
	if to < 0 || to >= len(lines) {
		return false
	}
	line := []rune(lines[to])
	b.above, b.below = lines[:to], lines[to+1:]
	b.line.SetWithIdx(min(b.line.Pos(), len(line)), line)
	return true
}

// apply carries out a key that moves or deletes, and ignores any other.
func (b *buffer) apply(code keyCode) {
	if !b.crossLines(code) {
		b.applyInLine(code)
	}
}

// crossLines handles a key that passes over or deletes a line break.
func (b *buffer) crossLines(code keyCode) bool {
	atStart := b.line.Pos() == 0 && len(b.above) > 0
	atEnd := b.line.IsCursorInEnd() && len(b.below) > 0
	before, after := b.before(), b.after()
	switch {
	case atStart && (code == keyLeft || code == keyWordLeft):
		b.set(before+after, len(before)-1)
	case atEnd && (code == keyRight || code == keyWordRight):
		b.set(before+after, len(before)+1)
	case atStart && (code == keyBackspace || code == keyKillWordLeft || code == keyKillToStart):
		b.replace(len(before)-1, "")
	case atEnd && (code == keyDelete || code == keyKillWordRight || code == keyKillToEnd):
		b.set(before+after[1:], len(before))
	default:
		return false
	}
	return true
}

func (b *buffer) applyInLine(code keyCode) {
	switch line := b.line; code {
	case keyLeft:
		line.MoveBackward()
	case keyRight:
		line.MoveForward()
	case keyWordLeft:
		line.MoveToPrevWord()
	case keyWordRight:
		line.MoveToNextWord()
	case keyHome:
		line.MoveToLineStart()
	case keyEnd:
		line.MoveToLineEnd()
	case keyBackspace:
		line.Backspace()
	case keyDelete:
		line.Delete()
	case keyKillWordLeft:
		// readline's own command wipes the whole line when the word is its first.
		rest := b.lineAfter()
		line.Set([]rune(b.lineBefore()))
		line.BackEscapeWord()
		line.SetWithIdx(line.Len(), append(line.Runes(), []rune(rest)...))
	case keyKillWordRight:
		line.DeleteWord()
	case keyKillToStart:
		line.KillFront()
	case keyKillToEnd:
		line.Kill()
	case keyYank:
		line.Yank()
	case keyTranspose:
		if line.Len() > 1 { // with less, readline moves the cursor out of the line
			line.Transpose()
		}
	}
}

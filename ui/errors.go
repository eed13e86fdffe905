package ui

import (
	"context"
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"goshell/internal/diag"
)

// Error reports err on standard error: what failed, where it was typed, on
// which record, and what to do.
func (u *UI) Error(err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.sumUpLoops()
	var e *diag.Error
	switch {
	case errors.As(err, &e):
	case errors.Is(err, context.Canceled):
		u.screen.print(u.screen.stderr, styled(Warning, "interrupted"))
		return
	default:
		e = &diag.Error{Message: err.Error()}
	}
	u.report(styled(Bad, "error: "), e)
}

// Note tells the user something on standard error, unless the log level is error.
func (u *UI) Note(pos diag.Pos, message string) { u.Warn(&diag.Error{Message: message, Pos: pos}) }

// Warn is Note with all that an error can show, such as a caret and a hint.
func (u *UI) Warn(note *diag.Error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.level >= levelWarn {
		u.report(styled(Warning, "note: "), note)
	}
}

func (u *UI) report(kind line, e *diag.Error) {
	width := math.MaxInt // a log keeps each message on one line
	if u.screen.stderr.isTerminal() {
		width = u.screen.stderr.width()
	}
	prose := func(label line, text string) []line {
		text = strings.ReplaceAll(strings.TrimRight(text, "\n"), "\t", tab)
		return hang(label, paragraph(Plain, text, width-label.width()))
	}
	where := plain(e.Pos.String())
	labelWidth := max(where.width()+2, len("record    "))
	label := func(l line) line { return join(spaces(2), l.restyle(Faint).left(labelWidth)) }
	room := min(max(width-2-labelWidth, leastSourceWidth), mostSourceWidth)

	lines := prose(kind, e.Message)
	if e.Pos.IsValid() {
		lines = append(lines, hang(label(where), excerpt(e.Pos, e.Caret, room))...)
	}
	if e.Record != "" {
		lines = append(lines, prose(label(plain("record")), Escape(e.Record))...)
	}
	if e.Hint != "" {
		lines = append(lines, prose(label(plain("hint")), e.Hint)...)
	}
	u.screen.print(u.screen.stderr, lines...)
}

const (
	tab              = "    "
	leastSourceWidth = 20
	mostSourceWidth  = 200
)

// excerpt shows the line at pos in width columns, keeping its column in view,
// and under it a caret if one is wanted.
func excerpt(pos diag.Pos, caret bool, width int) []line {
	column := min(max(pos.Column-1, 0), len(pos.Text))
	for column > 0 && column < len(pos.Text) && !utf8.RuneStart(pos.Text[column]) {
		column--
	}
	show := func(s string) string { return Escape(strings.ReplaceAll(s, "\t", tab)) }
	before := strings.TrimLeft(show(pos.Text[:column]), " ")
	after := show(strings.TrimRight(pos.Text[column:], " \t\r\n"))
	if before == "" {
		after = strings.TrimLeft(after, " ")
	}
	if keep := max(width-1-TextWidth(after), width/2); TextWidth(before) > keep {
		before = columns().TruncateLeft(before, TextWidth(before)-keep+1, ellipsis)
	}
	lines := []line{plain(before + after).cut(width)}
	if caret && pos.Column > 0 {
		lines = append(lines, join(spaces(TextWidth(before)), styled(Bad, "^")))
	}
	return lines
}

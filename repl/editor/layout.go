package editor

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"goshell/ui"
)

const (
	tabWidth    = 4
	promptStyle = ui.Accent
)

// view is all that the editor shows at one moment.
type view struct {
	prompt, continuation string
	text                 string
	cursor               int // a byte offset in text
	spans                []Span
	footer               []row
}

// cell is one character as shown, with any marks that combine with it.
type cell struct {
	text  string
	width int
	style ui.Style
}

type row []cell

// frame is a view laid out in rows. The cursor stands before rows[y][x].
type frame struct {
	rows []row
	x, y int
}

func (r row) width() (width int) {
	for _, c := range r {
		width += c.width
	}
	return width
}

// painted gives the row's text with its colours.
func (r row) painted(paint func(ui.Style, string) string) string {
	var out strings.Builder
	for len(r) > 0 {
		var run strings.Builder
		style := r[0].style
		for ; len(r) > 0 && r[0].style == style; r = r[1:] {
			run.WriteString(r[0].text)
		}
		out.WriteString(paint(style, run.String()))
	}
	return out.String()
}

// add appends a character. One that would act on the terminal is shown escaped.
func (r row) add(char rune, style ui.Style) row {
	width := runewidth.RuneWidth(char)
	switch escaped := ui.Escape(string(char)); {
	case escaped != string(char):
		return append(r, plainRow(escaped, style)...)
	case width == 0 && len(r) > 0:
		r[len(r)-1].text += string(char)
		return r
	}
	return append(r, cell{string(char), width, style})
}

// clip gives the cells that fit in width columns.
func (r row) clip(width int) row {
	for i, c := range r {
		if width -= c.width; width < 0 {
			return r[:i]
		}
	}
	return r
}

func plainRow(text string, style ui.Style) (r row) {
	for _, char := range text {
		r = r.add(char, style)
	}
	return r
}

// lines lays out the prompts and the text, a row for each line however long.
func (v view) lines() frame {
	var f frame
	line := plainRow(v.prompt, promptStyle)
	margin, spans := len(line), v.spans
	for offset, char := range v.text + "\n" {
		if offset == v.cursor {
			f.x, f.y = len(line), len(f.rows)
		}
		for len(spans) > 0 && spans[0].End <= offset {
			spans = spans[1:]
		}
		switch {
		case char == '\n':
			f.rows = append(f.rows, line)
			line = plainRow(v.continuation, promptStyle)
			margin = len(line)
		case char == '\t':
			spaces := tabWidth - line[margin:].width()%tabWidth
			line = append(line, plainRow(strings.Repeat(" ", spaces), ui.Plain)...)
		case len(spans) > 0 && spans[0].Start <= offset:
			line = line.add(char, spans[0].Style)
		default:
			line = line.add(char, ui.Plain)
		}
	}
	return f
}

// wrap breaks rows that are wider than width.
func (f frame) wrap(width int) frame {
	var wrapped frame
	for y, rest := range f.rows {
		for start := 0; ; {
			piece := rest.clip(width)
			if y == f.y && f.x >= start {
				wrapped.x, wrapped.y = f.x-start, len(wrapped.rows)
			}
			wrapped.rows = append(wrapped.rows, piece)
			start, rest = start+len(piece), rest[len(piece):]
			if len(rest) == 0 {
				break
			}
		}
	}
	return wrapped
}

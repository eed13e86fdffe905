package editor

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
)

const tabWidth = 4

// view is all that the editor shows at one moment.
type view struct {
	prompt, continuation string
	promptColor          *color.Color
	text                 string
	cursor               int // a byte offset in text
	spans                []Span
	footer               []row
}

// cell is one character as shown, with any marks that combine with it.
type cell struct {
	text  string
	width int
	color *color.Color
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

// String gives the row with its colours' escape codes.
func (r row) String() string {
	var out strings.Builder
	for len(r) > 0 {
		var run strings.Builder
		paint := r[0].color
		for ; len(r) > 0 && r[0].color == paint; r = r[1:] {
			run.WriteString(r[0].text)
		}
		if paint == nil {
			out.WriteString(run.String())
		} else {
			out.WriteString(paint.Sprint(run.String()))
		}
	}
	return out.String()
}

// add appends a character. One that would act on the terminal is shown escaped.
func (r row) add(char rune, paint *color.Color) row {
	width := runewidth.RuneWidth(char)
	switch {
	case unicode.IsControl(char) || unicode.Is(unicode.Bidi_Control, char):
		return append(r, plainRow(strings.Trim(strconv.QuoteRuneToASCII(char), "'"), paint)...)
	case width == 0 && len(r) > 0:
		r[len(r)-1].text += string(char)
		return r
	}
	return append(r, cell{string(char), width, paint})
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

func plainRow(text string, paint *color.Color) (r row) {
	for _, char := range text {
		r = r.add(char, paint)
	}
	return r
}

// lines lays out the prompts and the text, a row for each line however long.
func (v view) lines() frame {
	var f frame
	line := plainRow(v.prompt, v.promptColor)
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
			line = plainRow(v.continuation, v.promptColor)
			margin = len(line)
		case char == '\t':
			spaces := tabWidth - line[margin:].width()%tabWidth
			line = append(line, plainRow(strings.Repeat(" ", spaces), nil)...)
		case len(spans) > 0 && spans[0].Start <= offset:
			line = line.add(char, spans[0].Color)
		default:
			line = line.add(char, nil)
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

package ui

import (
	"fmt"
	"slices"
	"strings"

	"goshell/ui/words"
)

// line is styled text that can be measured, cut and padded. Its text is always
// escaped, so nothing that is drawn through a line can command the terminal.
type line []span

type span struct {
	style Style
	text  string
}

const ellipsis = "…"

func styled(s Style, text string) line { return line{{s, Escape(text)}} }

func styledf(s Style, format string, args ...any) line {
	return styled(s, fmt.Sprintf(format, args...))
}

func plain(text string) line { return styled(Plain, text) }

func spaces(n int) line { return repeat(Plain, " ", n) }

func repeat(s Style, text string, n int) line { return line{{s, strings.Repeat(text, max(n, 0))}} }

func join(parts ...line) line { return slices.Concat(parts...) }

func (l line) width() int {
	n := 0
	for _, sp := range l {
		n += TextWidth(sp.text)
	}
	return n
}

// cut shortens l to width columns, marking the cut with an ellipsis.
func (l line) cut(width int) line {
	if l.width() <= width {
		return l
	}
	if width < 1 {
		return nil
	}
	var kept line
	room := width - 1
	for _, sp := range l {
		if w := TextWidth(sp.text); w <= room {
			kept, room = append(kept, sp), room-w
			continue
		}
		return append(kept, span{sp.style, columns().Truncate(sp.text, room, "") + ellipsis})
	}
	return kept
}

// left cuts or pads l to exactly width columns.
func (l line) left(width int) line {
	l = l.cut(width)
	return join(l, spaces(width-l.width()))
}

// right is left, with the padding in front.
func (l line) right(width int) line {
	l = l.cut(width)
	return join(spaces(width-l.width()), l)
}

// trim drops trailing spaces.
func (l line) trim() line {
	for i, sp := range slices.Backward(l) {
		if text := strings.TrimRight(sp.text, " "); text != "" {
			return append(l[:i:i], span{sp.style, text})
		}
	}
	return nil
}

// restyle gives l in one style.
func (l line) restyle(s Style) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = s
	}
	return l
}

// flow lays items out like words, with separator between those on one line.
func flow(items []line, separator line, width int) []line {
	var lines []line
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+separator.width()+item.width() <= width {
			lines[last] = join(lines[last], separator, item)
		} else {
			lines = append(lines, item.cut(width))
		}
	}
	return lines
}

// hang puts label before the first of lines, and indents the rest to match.
func hang(label line, lines []line) []line {
	hung := make([]line, len(lines))
	for i, l := range lines {
		hung[i] = join(label, l)
		label = spaces(label.width())
	}
	return hung
}

// paragraph wraps text to width.
func paragraph(s Style, text string, width int) []line {
	var lines []line
	for _, l := range Wrap(text, width) {
		lines = append(lines, styled(s, l))
	}
	return lines
}

// rest is the line that stands for n things left out.
func rest(n int, noun string) line {
	return styled(Faint, ellipsis+" "+words.Count(n, "more "+noun))
}

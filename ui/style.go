package ui

import (
	"strings"

	"github.com/fatih/color"
)

// Style is the part that a piece of text plays.
type Style int

// The styles. They use only the basic colours, which every theme keeps readable.
const (
	Plain Style = iota
	Bold
	Faint
	Name
	Type
	Keyword
	String
	Number
	Comment
	Good
	Warning
	Bad
	Accent
)

func (s Style) attributes() []color.Attribute {
	switch s {
	case Bold, Name:
		return []color.Attribute{color.Bold}
	case Faint, Comment:
		return []color.Attribute{color.Faint}
	case Type, Accent:
		return []color.Attribute{color.FgCyan}
	case Keyword:
		return []color.Attribute{color.FgMagenta}
	case String, Good:
		return []color.Attribute{color.FgGreen}
	case Number, Warning:
		return []color.Attribute{color.FgYellow}
	case Bad:
		return []color.Attribute{color.FgRed, color.Bold}
	}
	return nil
}

// partitionStyle gives neighbouring partitions different colours.
func partitionStyle(index int) Style {
	styles := [...]Style{Accent, Keyword, Good, Warning}
	return styles[index%len(styles)]
}

func (s Stream) paint(style Style, text string) string {
	if !s.Color || style == Plain || text == "" {
		return text
	}
	c := color.New(style.attributes()...)
	c.EnableColor()
	return c.Sprint(text)
}

// render gives the bytes of lines, each ended by a newline and no spaces.
func (s Stream) render(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		for _, sp := range l.trim() {
			b.WriteString(s.paint(sp.style, sp.text))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

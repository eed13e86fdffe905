package ui

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// columns measures text alike in every locale, so that lines and bars stay one column wide.
func columns() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }

// TextWidth gives the terminal columns that text takes.
func TextWidth(text string) int { return columns().StringWidth(text) }

// Escape writes as Go escapes whatever in text could move the cursor or disguise
// other text: control characters, direction overrides and invalid UTF-8.
func Escape(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if isUnsafe(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.Quote(text[:size])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Wrap breaks text at spaces into lines of at most width columns. It keeps the
// line breaks and spacing that text has, and leaves an overlong word whole.
func Wrap(text string, width int) []string {
	var lines []string
	for source := range strings.SplitSeq(text, "\n") {
		var current strings.Builder
		used := 0
		for word := range strings.SplitAfterSeq(source, " ") {
			if bare := strings.TrimSuffix(word, " "); used > 0 && bare != "" && used+TextWidth(bare) > width {
				lines = append(lines, strings.TrimRight(current.String(), " "))
				current.Reset()
				used = 0
			}
			current.WriteString(word)
			used += TextWidth(word)
		}
		lines = append(lines, current.String())
	}
	return lines
}

// Shorten escapes text and cuts it to width columns, marking a cut with an ellipsis.
func Shorten(text string, width int) string { return columns().Truncate(Escape(text), width, ellipsis) }

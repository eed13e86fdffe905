package task

import (
	"strings"
	"unicode/utf8"
)

// Splitter splits strings into one slice, again and again. Generated code uses
// it where the slice is known not to be kept.
type Splitter struct{ parts []string }

// Splitter makes a Splitter.
func (s *Segment) Splitter() *Splitter { return new(Splitter) }

// Fields is strings.Fields.
func (p *Splitter) Fields(text string) []string {
	const spaces = 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<' '
	parts := p.parts[:0]
	for i := 0; i < len(text); i++ {
		start := i
		for ; i < len(text); i++ {
			c := text[i]
			if c-'!' < utf8.RuneSelf-'!' {
				continue
			}
			if c >= utf8.RuneSelf {
				return strings.Fields(text)
			}
			if uint64(spaces)>>c&1 == 1 {
				break
			}
		}
		if i > start {
			parts = append(parts, text[start:i])
		}
	}
	p.parts = parts
	return parts
}

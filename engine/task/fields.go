package task

import "goshell/engine/task/quick"

// Splitter splits strings into one slice, again and again. Generated code uses
// it where the slice is known not to be kept.
type Splitter struct{ parts []string }

// Splitter makes a Splitter.
func (s *Segment) Splitter() *Splitter { return new(Splitter) }

// Fields is strings.Fields.
func (p *Splitter) Fields(text string) []string {
	parts := quick.Fields(p.parts, text)
	if len(parts) > len(p.parts) {
		p.parts = parts
	}
	return parts
}

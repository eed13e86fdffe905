package task

import (
	"bytes"
	"regexp"
	"strings"

	"goshell/engine/task/pattern"
	"goshell/engine/task/record"
)

// Grep keeps the strings that match a regular expression.
type Grep struct {
	Pattern string
	OfLines bool // the records are Lines, and their Text is matched
}

func (g Grep) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	m, err := newMatcher(g.Pattern)
	record.Check(err)
	out := record.Writer{Yield: yield}
	inputs[0](func(b record.Batch) {
		if b.Lines {
			yield(m.lines(b))
			return
		}
		for rec := range b.Records() {
			text, rest := record.Cut(rec)
			if g.OfLines {
				_, rest = record.Int(rest)
				text, _ = record.Cut(rest)
			}
			if bytes.Contains(text, m.literal) && m.confirm(text) {
				out.Add(rec)
			}
		}
		out.Flush()
	})
}

// matcher looks first for a literal that every match contains.
type matcher struct {
	pattern pattern.Regexp
	literal []byte
	whole   bool // the literal is all of the pattern
}

func newMatcher(expression string) (*matcher, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	literal, whole := pattern.Literal(expression)
	if strings.Contains(literal, "\n") { // it would be found across two lines
		literal, whole = "", false
	}
	return &matcher{new(pattern.Cache).Of(compiled), []byte(literal), whole}, nil
}

func (m *matcher) confirm(text []byte) bool {
	return m.whole || m.pattern.MatchString(record.View(text))
}

// lines searches a batch of lines at once, and splits only around what it finds.
func (m *matcher) lines(b record.Batch) record.Batch {
	var kept []byte
	var starts []int
	for at := 0; at < len(b.Data); {
		found := bytes.Index(b.Data[at:], m.literal)
		if found < 0 {
			break
		}
		start := at + bytes.LastIndexByte(b.Data[at:at+found], '\n') + 1
		at += found + bytes.IndexByte(b.Data[at+found:], '\n') + 1
		if m.confirm(b.Data[start : at-1]) {
			kept, starts = append(kept, b.Data[start:at]...), append(starts, start)
		}
	}
	matches := record.Batch{Data: kept, Lines: true}
	if b.Locate != nil {
		matches.Locate = func(i int) string { return b.Locate(bytes.Count(b.Data[:starts[i]], []byte{'\n'})) }
	}
	return matches
}

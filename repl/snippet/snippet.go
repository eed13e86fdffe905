// Package snippet turns what a user typed or pasted into Go syntax. It cleans
// a paste, says whether input is finished, and splits it into items: imports,
// declarations and statements, which Go itself never allows side by side.
//
// A snippet is held twice. Text is what the user sees in errors. The code that
// is parsed differs from it (chains are joined across lines, and .map becomes
// .Map) but has the same length, so one offset serves for both.
package snippet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"goshell/internal/diag"
)

// MaxSize is the most bytes that a snippet or script may have.
const MaxSize = 4 << 20

// Snippet is one input: a script, the code of -e, or an entry at the prompt.
type Snippet struct {
	Name  string // "in[3]", "-e" or a script's path
	Text  string // as typed, after Clean
	Items []Item

	code       string // Text as Go's parser takes it
	lineStarts []int
}

// Status says what a prompt should do with the input so far.
type Status int

// The statuses.
const (
	Complete   Status = iota // run it
	Unfinished               // read another line
	Invalid                  // no further line can mend it: run it, for its error
)

// unfinishedError is a syntax error that more input could mend.
type unfinishedError struct{ cause *diag.Error }

func (e unfinishedError) Error() string { return e.cause.Error() }
func (e unfinishedError) Unwrap() error { return e.cause }

// StatusOf says whether text is ready to run.
func StatusOf(text string) Status {
	_, err := Parse("", text)
	switch {
	case err == nil:
		return Complete
	case errors.As(err, new(unfinishedError)):
		return Unfinished
	}
	return Invalid
}

// Parse cleans text, splits it into items and checks the syntax of them all.
// Its error is, or wraps, a *diag.Error.
func Parse(name, text string) (*Snippet, error) {
	if len(text) > MaxSize {
		return nil, &diag.Error{
			Message: fmt.Sprintf("%s is larger than %d MiB, the limit for a snippet or script", name, MaxSize>>20),
			Hint:    "keep data in a file, and read it with sc.TextFile",
		}
	}
	return parseClean(name, Clean(text))
}

func parseClean(name, text string) (*Snippet, error) {
	s := newSnippet(name, text)
	if err := s.checkEncoding(); err != nil {
		return nil, err
	}
	for i := range s.Items {
		if err := s.Items[i].validate(i == len(s.Items)-1); err != nil {
			return nil, err
		}
	}
	if err := s.checkComments(); err != nil {
		return nil, err
	}
	s.Items = slices.DeleteFunc(s.Items, func(it Item) bool { return it.Kind == packageClause })
	return s, nil
}

// newSnippet splits text without checking its syntax.
func newSnippet(name, text string) *Snippet {
	s := &Snippet{Name: name, Text: text}
	code, commands := s.takeCommands()
	s.code = joinChains(code)
	offset := 0
	for line := range strings.SplitSeq(text, "\n") {
		s.lineStarts = append(s.lineStarts, offset)
		offset += len(line) + 1
	}
	s.Items = append(s.split(), commands...)
	slices.SortFunc(s.Items, func(a, b Item) int { return a.start - b.start })
	return s
}

func (s *Snippet) checkEncoding() error {
	for offset, r := range s.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(s.Text[offset:], string(utf8.RuneError)) {
			pos := s.Position(offset)
			return &diag.Error{
				Message: fmt.Sprintf("%s is not UTF-8 text: it has the byte %#02x on line %d", s.Name, s.Text[offset], pos.Line),
				Hint:    "save it with the encoding UTF-8",
			}
		}
	}
	return nil
}

// Position gives the place of a byte offset in Text.
func (s *Snippet) Position(offset int) diag.Pos {
	line, found := slices.BinarySearch(s.lineStarts, offset)
	if !found {
		line--
	}
	start := s.lineStarts[line]
	text, _, _ := strings.Cut(s.Text[start:], "\n")
	return diag.Pos{Source: s.Name, Line: line + 1, Column: offset - start + 1, Text: text}
}

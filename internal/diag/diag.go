// Package diag holds the one error type that users see: what failed, where it
// was typed, on which record, and what to do.
package diag

import "fmt"

// Pos is a place in what the user typed. The zero Pos is nowhere.
type Pos struct {
	Source string // "in[3]", "-e" or a script's path
	Line   int    // from 1
	Column int    // byte offset in Text, from 1; 0 marks the whole line
	Text   string // the line as typed
}

// IsValid reports whether p is somewhere.
func (p Pos) IsValid() bool { return p.Line > 0 }

// String gives "in[3]:1".
func (p Pos) String() string { return fmt.Sprintf("%s:%d", p.Source, p.Line) }

// Error is a failure in the user's words: no engine frames, no generated names.
type Error struct {
	Message string
	Pos     Pos
	Caret   bool   // point at Pos.Column, as for syntax and type errors
	Record  string // the record that a task failed on, and where it came from
	Hint    string // what to do
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error about the line at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Pos: pos}
}

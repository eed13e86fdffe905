package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"goshell/internal/diag"
)

// at gives the position of the first mark in text.
func at(text, mark string) diag.Pos {
	return diag.Pos{Source: "in[3]", Line: 1, Column: strings.Index(text, mark) + 1, Text: text}
}

func TestErrors(t *testing.T) {
	long := "total := " + strings.Repeat("one + ", 40) + "oops" + strings.Repeat(" + two", 40)
	golden(t, 40, func(u *UI) {
		u.Error(&diag.Error{
			Message: "Map failed: index out of range [1] with length 1",
			Pos:     at(`lines.Map(func(l string) string { return strings.Split(l, ",")[1] })`, "Map"),
			Record:  "\"b\" (sales\x1b.csv line 2)",
			Hint:    "TryMap drops the records on which its function fails, and reports how many there were and the first of them",
		})
		for _, pos := range []diag.Pos{
			at("\t\tx :=\toops", "oops"), at(`s := "世界🙂é" + oops`, "oops"), at("\toops()", "oops"), at(long, "oops"),
			{Source: "a.gosh", Line: 1200, Column: 99, Text: "f(1,"},
		} {
			u.Error(fmt.Errorf("wrapped: %w", &diag.Error{Message: "undefined: oops", Pos: pos, Caret: true}))
		}
		u.Error(errors.New("two\n\tlines\a"))
		u.Error(context.Canceled)
		u.Note(at("n++", "n"), "each task writes to its own copy of n")
	})
}

func TestOffATerminalAMessageIsOneLineOnStandardError(t *testing.T) {
	message := strings.Repeat("very ", 50) + "long"
	stdout, stderr := offTerminal(func(u *UI) { u.Error(errors.New(message)) })
	equal(t, stdout, "")
	equal(t, stderr, "error: "+message+"\n")
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain 世界 👩‍🔬 \ufffd": "plain 世界 👩‍🔬 \ufffd",
		"a\tb\r\n\x1b[2J\x7f": `a\tb\r\n\x1b[2J\x7f`,
		"\u009b\u202e\u2028":  `\u009b\u202e\u2028`,
		"caf\xe9":             `caf\xe9`,
	} {
		equal(t, Escape(text), want)
	}
}

func TestOnlyAColourStreamGetsColours(t *testing.T) {
	equal(t, New(Stream{Color: true}, Stream{}).Paint(Good, "ok"), "\x1b[32mok\x1b[0m")
	equal(t, New(Stream{}, Stream{Color: true}).Paint(Good, "ok"), "ok")
}

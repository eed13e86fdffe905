package check

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"goshell/internal/diag"
)

var update = flag.Bool("update", false, "rewrite testdata/messages.txt")

// TestMessages checks each paragraph of testdata/messages.txt after the
// declarations of given. Lines that start with | are what it must say.
func TestMessages(t *testing.T) {
	const path = "testdata/messages.txt"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var updated []string
	for want := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		input, _, _ := strings.Cut(want, "\n|")
		got := input + said(t, input)
		if got != want && !*update {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
		updated = append(updated, got)
	}
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(updated, "\n\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func said(t *testing.T, input string) string {
	s := prepared(t)
	err := s.enter(input)
	var text strings.Builder
	for _, note := range s.notes {
		text.WriteString("\n| note: " + strings.TrimSuffix(note, " | "))
	}
	var failure *diag.Error
	if errors.As(err, &failure) {
		at := failure.Pos.Text[failure.Pos.Column-1:]
		fmt.Fprintf(&text, "\n| %d:%.12q %s", failure.Pos.Line, at, strings.ReplaceAll(failure.Message, "\n", "\n| "))
		if failure.Hint != "" {
			text.WriteString("\n| hint: " + failure.Hint)
		}
	} else if err != nil || text.Len() == 0 {
		t.Errorf("%s: got %v, want a positioned error or a note", input, err)
	}
	return text.String()
}

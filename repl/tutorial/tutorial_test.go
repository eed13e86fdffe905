package tutorial

import (
	"context"
	"errors"
	"strings"
	"testing"

	"goshell/repl/snippet"
)

// Package e2e plays the lessons through on the real shell.

func TestSnippetsFitEightyColumns(t *testing.T) {
	lessons, err := Lessons()
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range lessons {
		code := strings.Join(lesson.Solution, "\n")
		for _, step := range lesson.Steps {
			code += "\n" + step.Snippet
		}
		for line := range strings.SplitSeq(strings.ReplaceAll(code, "\t", "    "), "\n") {
			if len(snippet.Prompt+line) >= 80 {
				t.Errorf("%s: too long: %s", lesson.Title, line)
			}
		}
	}
}

// fakeShell has an answer of a given type, whose checks have given values.
type fakeShell struct {
	answerType string
	values     map[string]string
	said       string
}

func (f *fakeShell) TypeOf(string) (string, error) { return f.answerType, nil }
func (f *fakeShell) Heading(title string)          { f.said += title + "\n" }
func (f *fakeShell) Say(prose string)              { f.said += prose + "\n" }

func (f *fakeShell) Show(_ context.Context, expression string) (string, error) {
	if value, ok := f.values[expression]; ok {
		return value, nil
	}
	return "", errors.New("boom")
}

func TestMarking(t *testing.T) {
	lesson, err := parseLesson("# T\nLook.\n```go\n1\n```\n## Exercise\nDo it.\ntype: int\ncheck: answer => 2\n" +
		"check: cheap => true\nelse: too costly.\nhint: Add.\n```go\nanswer := 2\n```\nWell done.\n")
	if err != nil {
		t.Fatal(err)
	}
	right := map[string]string{"answer": "2", "cheap": "true"}
	for _, c := range []struct {
		input  string
		failed bool
		shell  fakeShell
		want   string
	}{
		{"answer := 2", false, fakeShell{"int", right, ""}, "Right!\nWell done.\n"},
		{"answer := 2", true, fakeShell{"int", right, ""}, ""},
		{"answers := 2", false, fakeShell{"int", right, ""}, ""},
		{"answer := 2.0", false, fakeShell{"float64", right, ""}, "Not yet: `answer` has the type `float64`, and it should have `int`.\n"},
		{"answer++", false, fakeShell{"int", map[string]string{"answer": "3"}, ""}, "Not yet: `answer` gives\n  3\nand it should give\n  2\n"},
		{"answer--", false, fakeShell{"int", map[string]string{"answer": "2", "cheap": "false"}, ""}, "Not yet: too costly.\n"},
		{"answer = 0", false, fakeShell{"int", nil, ""}, "Not yet: `answer` fails: boom. Run it to see more.\n"},
	} {
		course := &Tutorial{shell: &c.shell, lessons: []Lesson{lesson}, step: 1}
		course.Ran(t.Context(), c.input, false, c.failed)
		if c.shell.said != c.want || course.Done() != strings.HasPrefix(c.want, "Right") {
			t.Errorf("%s: said %q, done %t; want %q", c.input, c.shell.said, course.Done(), c.want)
		}
	}
}

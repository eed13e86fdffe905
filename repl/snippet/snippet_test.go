package snippet

import (
	"errors"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goshell/internal/diag"
)

func TestClean(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"line ends", "a\r\nb\rc", "a\nb\nc"},
		{"byte order mark and #!", "\uFEFF#!/usr/bin/env goshell\na", "\na"},
		{"odd spaces", "a\u00a0:=\u200b \"\u00a0\" // \u00a0", "a := \"\u00a0\" // \u00a0"},
		{"fences", "```go\na\n```", "\na\n"},
		{"one fence", "a\n```", "a\n"},
		{"prose and output", "Try this one:\n```go\na\n```\nIt doesn't print much:\n```output\n1\n```\nb()", "\n\na\n\n\n\n\n\nb()"},
		{"fence in a comment", "/*\n```\nx\n```\n*/ a", "/*\n```\nx\n```\n*/ a"},
		{"transcript", "goshell> f(\n     ... \t1)\nres0 int = 1\n... 5 more\ngoshell> :vars", "f(\n\t1)\n\n\n:vars"},
		{"transcript without its first prompt", "a := 1\ngoshell> a", "a := 1\na"},
		{"transcript after a banner", "Welcome to it\ngoshell>\u00a0a", "\na"},
		{"prompt in a string", "s := `\ngoshell> a\n`", "s := `\ngoshell> a\n`"},
	} {
		if got := Clean(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestInputs(t *testing.T) {
	got := Inputs("goshell> a(\n     ... )\nout\ngoshell> :vars\n")
	if want := []string{"a(\n)", ":vars"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStatus(t *testing.T) {
	for want, texts := range map[Status][]string{
		Complete: {"", "// c", "a", ".Map(f)", "(a\n// c\n.B() // d\n)", "sc.range(1).map(f)", ":!echo don't `", "package main", "a\n.5"},
		Unfinished: {
			"f(", "f(a", "a +", "a.", "x :=", "for {", "s := `a", "/* a", "a /* b", "import (", "type T struct {", "xs := []int{1,",
			"if x := f(func() {", "switch x := f(", "defer func() {", "func f(a int, b", "(a\n// c", ".Map(func(x int) int {", "func f() {\nif a {",
		},
		Invalid: {`"a`, "a)", "f(a]", "f(a b", "if a", "func f()", "f(lambda x: x", "for {\n1 2", "}", "x := “a”", "type T", "a.\n)", "\xff", "} func g() {"},
	} {
		for _, text := range texts {
			if got := StatusOf(text); got != want {
				t.Errorf("%q: got status %d, want %d", text, got, want)
			}
		}
	}
}

func TestSplit(t *testing.T) {
	want := []struct {
		text  string
		kind  Kind
		names string
	}{
		{".Count()", Continuation, ""},
		{`import "fmt"`, Import, ""},
		{"for i := 0; i < 2; i++ {}", Statement, ""},
		{"if x := []int{1}; len(x) > 0 {} else {}", Statement, ""},
		{"a, _, b := f()\n\t// why\n\t.map(g)", Statement, "a b"},
		{"var (\nc, d int\n)", Variables, "c d"},
		{"func (s *Stack[T]) Push(v T) {}", Declaration, "Stack.Push"},
		{"func(x int) Pair[int, int] { panic(x) }(1)", Statement, ""},
		{"type T int", Declaration, "T"},
	}
	text := ":load it's `\n"
	for _, item := range want {
		text += item.text + "; "
	}
	s, err := Parse("test", text)
	if err != nil || len(s.Items) != len(want)+1 {
		t.Fatalf("got %v, %v", s, err)
	}
	if it := s.Items[0]; it.Kind != Command || it.Text() != ":load it's `" {
		t.Errorf("the first item is %q, of kind %d", it.Text(), it.Kind)
	}
	for i, it := range s.Items[1:] {
		if it.Text() != want[i].text || it.Kind != want[i].kind || strings.Join(it.Names, " ") != want[i].names {
			t.Errorf("got %q, kind %d, names %q; want %v", it.Text(), it.Kind, it.Names, want[i])
		}
	}
}

func TestPositionsAreAsTyped(t *testing.T) {
	s, err := Parse("in[1]", "x := 1\nwords // all\n\t.map(f)")
	if err != nil {
		t.Fatal(err)
	}
	file := s.Items[1].Parse(token.NewFileSet())
	call := file.Body().List[0].(*ast.ExprStmt).X.(*ast.CallExpr)
	if got, want := file.Position(call.Args[0].Pos()), (diag.Pos{Source: "in[1]", Line: 3, Column: 7, Text: "\t.map(f)"}); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
	if got := strings.Fields(file.Text(call.Pos(), call.End())); !slices.Equal(got, []string{"words", ".Map(f)"}) {
		t.Errorf("the parsed text is %q", got)
	}
}

func TestRead(t *testing.T) {
	if got, err := Read(strings.NewReader("\xff\xfea\x00\xe9\x00")); got != "aé" || err != nil {
		t.Errorf("UTF-16 gave %q, %v", got, err)
	}
	text, _ := Read(strings.NewReader(strings.Repeat("a\n", MaxSize)))
	if _, err := Parse("big", text); err == nil || !strings.Contains(err.Error(), "larger than 4 MiB") {
		t.Errorf("a script past the limit gave %v", err)
	}
}

func cases(t testing.TB) []string {
	paths, _ := filepath.Glob("../../testdata/cases/*/*.gosh")
	if len(paths) == 0 {
		t.Fatal("no cases found")
	}
	var texts []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

// Typed line by line, a valid script must never be refused half-way.
func TestNoStartOfAValidScriptIsInvalid(t *testing.T) {
	for _, text := range cases(t) {
		typed := ""
		for line := range strings.Lines(text) {
			if typed += line; StatusOf(typed) == Invalid {
				t.Fatalf("invalid:\n%s", typed)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(cases(f), "```go\na\n```", "goshell> a(\n     ... )", ":a `\n.b", "(a\n.map(f)\n)", "0\x80\n)0") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Partial(text)
		s, err := Parse("fuzz", text)
		if err != nil {
			if !errors.As(err, new(*diag.Error)) {
				t.Fatalf("%T is no *diag.Error", err)
			}
			return
		}
		if len(s.code) != len(s.Text) {
			t.Fatalf("the code %q has other offsets than the text %q", s.code, s.Text)
		}
		for _, it := range s.Items {
			if it.Kind != Command && len(it.Parse(token.NewFileSet()).AST.Decls) != 1 {
				t.Fatalf("the item %q is not one declaration", it.Text())
			}
		}
	})
}

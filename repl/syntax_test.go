package repl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"goshell/repl/snippet"
	"goshell/ui"
)

func TestIndent(t *testing.T) {
	for text, want := range map[string]int{
		"x := 1 +":                         0,
		"if x {":                           1,
		"r.Map(func(n int) int {":          1,
		"if x {\n\tf(func() { // (":        2,
		"if x {\n\tf()\n}":                 0,
		"r.":                               1,
		"r.\n\tMap(func(n int) int {":      2,
		"r.\n\tMap(func() {\n\t}).":        1,
		"f(`{":                             0,
		"f(`a\nb`, \"{\",":                 1,
		"r.\n\tCount()\nfor range 3 {\n\t": 1,
	} {
		if got := indentAfter(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestHighlight(t *testing.T) {
	names := map[ui.Style]string{ui.Keyword: "keyword", ui.Type: "type", ui.String: "string", ui.Number: "number", ui.Comment: "comment", ui.Bold: "command"}
	for text, want := range map[string]string{
		`var s string = "世 // if`: `keyword(var) type(string) string("世 // if)`,
		"r.map(nil, 1.5) // done": "number(nil) number(1.5) comment(// done)",
		" :type 'a'":              "command( :type) string('a')",
		":load for.gosh":          "command(:load)",
	} {
		var got []string
		for _, span := range highlight(text) {
			got = append(got, fmt.Sprintf("%s(%s)", names[span.Style], text[span.Start:span.End]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

func TestSplitSnippets(t *testing.T) {
	want := []string{
		"// A title.\n\n// About a.\na := `\n:not a command\n`",
		"b := a.\n\tF()\n\t// and then\n\n\t.G()",
		":explain b.Map(func() {\n})",
		"broken := )",
		"for range 3 {\n\n}",
	}
	script := "#!/usr/bin/env goshell\n" + strings.Join(want[:2], "\n") + "\n\n\n" + strings.Join(want[2:], "\r\n") + "\n"
	got := splitSnippets(script, func(text string) bool { return snippet.StatusOf(text) == snippet.Unfinished })
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Package snippet has its own list of the commands that can go on over several lines.
func TestOnlyCommandsThatTakeGoContinue(t *testing.T) {
	for _, c := range commands() {
		for _, name := range append(c.aliases, c.name) {
			if continues := snippet.StatusOf(":"+name+" f(") == snippet.Unfinished; continues != (c.takes == goCode) {
				t.Errorf(":%s continues: %t", name, continues)
			}
		}
	}
}

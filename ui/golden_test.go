package ui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

// onTerminal gives what draw shows on a terminal of that width, without colours.
func onTerminal(width int, draw func(*UI)) string {
	var out strings.Builder
	stream := Stream{Writer: &out, Dumb: true, Size: func() (int, int) { return width, 24 }}
	draw(New(stream, stream))
	return out.String()
}

// offTerminal gives what draw writes to each stream.
func offTerminal(draw func(*UI)) (stdout, stderr string) {
	var out, errs strings.Builder
	draw(New(Stream{Writer: &out}, Stream{Writer: &errs}))
	return out.String(), errs.String()
}

// golden compares what draw shows at 80 and 120 columns with the test's file in
// testdata, and checks that it fits every width from least on.
func golden(t *testing.T, least int, draw func(*UI)) {
	t.Helper()
	for width := least; width <= 130; width += 5 {
		for l := range strings.Lines(onTerminal(width, draw)) {
			if TextWidth(strings.TrimSuffix(l, "\n")) > width {
				t.Errorf("wider than %d columns: %s", width, l)
			}
		}
	}
	got := fmt.Sprintf("-- 80 columns --\n%s-- 120 columns --\n%s", onTerminal(80, draw), onTerminal(120, draw))
	path := filepath.Join("testdata", strings.ToLower(strings.TrimPrefix(t.Name(), "Test"))+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, got, string(want))
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

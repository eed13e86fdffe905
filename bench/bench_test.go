package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryWorkloadIsWrittenForSpark(t *testing.T) {
	for _, name := range workloadNames() {
		for _, runner := range []string{goshell, scala, pyspark} {
			if script(runner, name) == "" {
				t.Errorf("%s has no %s version", name, runner)
			}
		}
	}
}

func TestADifferentAnswerIsNoticed(t *testing.T) {
	var b bench
	b.agree(trial{}, result{took: 1, answer: "7"}, result{took: 1, answer: "7"})
	b.agree(trial{}, result{took: 1, answer: "7"}, result{}) // not measured
	b.agree(trial{}, result{took: 1, answer: "7"}, result{took: 1, answer: "8"})
	if len(b.wrong) != 1 || !strings.HasSuffix(b.wrong[0].Error(), "8") {
		t.Errorf("got %v, want one complaint, about 8", b.wrong)
	}
}

func TestOnlyOneSectionIsReplaced(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	const first, second = "<!-- bench a -->\nkept\n<!-- end -->\n", "<!-- bench b -->\n"
	if err := os.WriteFile(page, []byte(first+second+"old\n<!-- end -->\ntext"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := replaceTables(page, "b", "new\n"); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(page); string(got) != first+second+"\nnew\n\n<!-- end -->\ntext" {
		t.Errorf("got %q", got)
	}
	if replaceTables(page, "c", "new\n") == nil {
		t.Error("a missing section was not reported")
	}
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goshell/bench/data"
)

// latency measures the waits that a person notices.
func (b *bench) latency() (string, error) {
	t := newTable("Wait", "Time")
	firsts := [][]string{{b.goshell, "-e", "sc.Range(10).Count()"}, {b.goshell, "-e", "sc.Range(10).Map(func(x int) int { return x * x }).Sum()"}}
	if slices.Contains(b.peers, duckdb) {
		firsts = append(firsts, []string{"duckdb", "-c", "select 1"})
	}
	for _, args := range firsts {
		r, err := b.best(func(string) (*exec.Cmd, error) { return exec.Command(args[0], args[1:]...), nil }, 5*b.runs)
		if err != nil {
			return t.String(), err
		}
		t.row(fmt.Sprintf("`%s %s '%s'`", strings.Replace(args[0], b.goshell, goshell, 1), args[1], args[2]), seconds(r.took))
	}
	for _, w := range b.chosen("wordcount", "logs") {
		wait, err := b.buildWait(w)
		if err != nil {
			return t.String(), err
		}
		t.row("The build after an edit: "+strings.ToLower(w.title), seconds(wait))
	}
	err := b.promptWaits(t)
	return t.String(), err
}

// buildWait is how much longer a compiled job takes just after an edit.
func (b *bench) buildWait(w workload) (time.Duration, error) {
	dir, err := data.Make(b.root, small, w.inputs...)
	if err != nil {
		return 0, err
	}
	cached, err1 := b.best(b.goshellOn(script(goshell, w.name), dir, "--exec", "compile"), b.runs)
	edited, err2 := b.best(b.edited(script(goshell, w.name), dir, "--exec", "compile"), b.runs)
	return edited.took - cached.took, cmp.Or(err1, err2)
}

func (b *bench) promptWaits(t *table) error {
	const snippets, jobs = 500, 21
	shell, err := b.openTerminal()
	if err != nil {
		return err
	}
	defer shell.close()
	factor := 1000 // makes every function a new one
	medianJob := func(title string) error {
		var times []time.Duration
		for range jobs {
			factor++
			job := fmt.Sprintf("sc.Range(1000).Map(func(x int) int { return x * %d }).Sum()", factor)
			took, err := shell.enter(job, fmt.Sprint(499500*factor))
			if err != nil {
				return err
			}
			times = append(times, took)
		}
		slices.Sort(times)
		t.row(title, seconds(times[jobs/2]))
		return nil
	}
	if err := medianJob("A small job at the prompt"); err != nil {
		return err
	}
	for i := range snippets {
		snippet := fmt.Sprintf("func f%d(x int) int { return x*x + %d }; v%d := f%d(1000); v%d", i, i, i, i, i)
		if _, err := shell.enter(snippet, fmt.Sprint(1000*1000+i)); err != nil {
			return err
		}
	}
	return medianJob(fmt.Sprint("The same after ", snippets, " snippets"))
}

const corpusCopies = 12

// corpus counts the words of real text, typed at the prompt.
func (b *bench) corpus() (string, error) {
	dir, err := data.MakeCorpus(b.root, corpusCopies)
	if errors.Is(err, fs.ErrNotExist) {
		return "Not measured: " + data.Corpus + ", from Debian's dict-gcide, is not installed.\n", nil
	} else if err != nil {
		return "", err
	}
	// Scala read it minutes ago, and it may have left the page cache since.
	if _, err := os.ReadFile(filepath.Join(dir, "text.txt")); err != nil {
		return "", err
	}
	theirs := b.results[trial{scala, "wordcount", dir}]
	source := edit(withArgs(script(goshell, "wordcount"), dir, "")) + `fmt.Println("the" + "-end")`
	t := newTable("Word count of 479 MB, at the prompt", "goshell", "Scala", "ratio")
	for _, title := range []string{"Typed for the first time", "With its worker cached"} {
		shell, err := b.openTerminal()
		if err != nil {
			return t.String(), err
		}
		took, err := shell.enter(source, "the-end")
		if shell.close(); err != nil {
			return t.String(), err
		}
		for line := range strings.Lines(theirs.answer) {
			if !strings.Contains(string(shell.shown), strings.TrimSpace(line)+"\r") {
				return t.String(), fmt.Errorf("the prompt showed %q, and Scala counts %q", shell.shown, line)
			}
		}
		t.row(title, seconds(took), seconds(theirs.took), ratio(theirs.took, took))
	}
	return t.String(), nil
}

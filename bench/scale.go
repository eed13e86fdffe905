package main

import (
	"cmp"
	"fmt"
	"os/exec"

	"goshell/bench/data"
)

// scaling measures ten times the input, and one core against two.
func (b *bench) scaling() (string, error) {
	t := newTable("Scaling", "100 MB", "1 GB", "ratio", "1 GB on one core", "ratio")
	for _, w := range b.chosen("grep", "wordcount", "sort", "join") {
		dir, err1 := data.Make(b.root, large, w.inputs...)
		hugeDir, err2 := data.Make(b.root, huge, w.inputs...)
		if err := cmp.Or(err1, err2); err != nil {
			return t.String(), err
		}
		source := script(goshell, w.name)
		base, err1 := b.best(pinned("0,1", b.goshellOn(source, dir)), b.runs)
		two, err2 := b.best(pinned("0,1", b.goshellOn(source, hugeDir)), 1)
		one, err3 := b.once(pinned("0", b.goshellOn(source, hugeDir)), false)
		if err := cmp.Or(err1, err2, err3); err != nil {
			return t.String(), err
		}
		b.agree(trial{"on one core", w.name, hugeDir}, two, one)
		t.row(w.title, seconds(base.took), seconds(two.took), ratio(two.took, base.took), seconds(one.took), ratio(one.took, two.took))
	}
	return t.String(), nil
}

// pinned lets a command use only the listed cores.
func pinned(cores string, create command) command {
	return func(out string) (*exec.Cmd, error) {
		cmd, err := create(out)
		if err != nil {
			return nil, err
		}
		return exec.Command("taskset", append([]string{"-c", cores}, cmd.Args...)...), nil
	}
}

// spill runs shuffles of sixteen times the memory budget. Their answers follow from how the input is made.
func (b *bench) spill() (string, error) {
	t := newTable("4 GB with `--memory 256m`", "Time", "Peak memory")
	for _, job := range []struct {
		name, title string
		want        int
	}{
		{"sort", "`SortBy`", 2 * vast.Lines()},
		{"distinct", "`Distinct`", vast.Lines()},
		{"group", "`GroupByKey`", vast.Lines()},
		{"join", "`Join`", vast.Lines()},
	} {
		if !b.wants(job.name) {
			continue
		}
		dir, err := data.Make(b.root, vast, "halves")
		if err != nil {
			return t.String(), err
		}
		r, err := b.once(b.goshellOn(script(goshell, "spill-"+job.name), dir, "--memory", "256m"), true)
		if err != nil {
			return t.String(), err
		}
		if r.answer != fmt.Sprint(job.want) {
			return t.String(), fmt.Errorf("%s counts %s, not %d", job.name, r.answer, job.want)
		}
		t.row(job.title, seconds(r.took), megabytes(r.memory))
	}
	return t.String(), nil
}

package main

import (
	"fmt"
	"log"
	"slices"

	"goshell/bench/data"
)

// section measures something and gives its tables, or as much of them as it has before an error.
type section func() (string, error)

// agree notes a peer's answer that is not goshell's.
func (b *bench) agree(t trial, ours, theirs result) {
	if theirs.took != 0 && (ours.answer != theirs.answer || ours.answer == "") {
		b.wrong = append(b.wrong, fmt.Errorf("%s on %s: goshell answers\n%s\nand %s\n%s", t.name, t.dir, ours.answer, t.runner, theirs.answer))
	}
}

// peer gives a peer's result, which must agree with ours.
func (b *bench) peer(t trial, ours result) result {
	b.agree(t, ours, b.results[t])
	return b.results[t]
}

// withMemory is best, and then one more run for the peak memory.
func (b *bench) withMemory(create command) (result, error) {
	r, err := b.best(create, b.runs)
	if err != nil {
		return r, err
	}
	watched, err := b.once(create, true)
	r.memory = watched.memory
	return r, err
}

// compare runs every workload against every peer.
func (b *bench) compare() (tables string, err error) {
	peers := []string{scala, pyspark, duckdb}
	for _, name := range b.sizes {
		times := newTable("Time, "+name+" inputs", "goshell", "its CPU time", "after an edit", "Scala", "ratio", "PySpark", "ratio", "DuckDB", "ratio")
		memory := newTable("Peak memory, "+name+" inputs", "goshell", "Scala", "PySpark", "DuckDB")
		means := make([]mean, len(peers))
		for _, w := range b.chosen(workloadNames()...) {
			dir, err := data.Make(b.root, sizeNamed(name), w.inputs...)
			if err != nil {
				return tables, err
			}
			ours, afterEdit, err := b.measure(w, dir)
			if err != nil {
				b.wrong = append(b.wrong, fmt.Errorf("%s on %s: %w", w.name, dir, err))
				continue
			}
			timeRow := []string{w.title, seconds(ours.took), seconds(ours.cpu), seconds(afterEdit.took)}
			memoryRow := []string{w.title, megabytes(ours.memory)}
			for i, peer := range peers {
				theirs := b.peer(trial{peer, w.name, dir}, ours)
				means[i].add(theirs.took, ours.took)
				timeRow = append(timeRow, seconds(theirs.took), ratio(theirs.took, ours.took))
				memoryRow = append(memoryRow, megabytes(theirs.memory))
			}
			times.row(timeRow...)
			memory.row(memoryRow...)
		}
		times.row("**Geometric mean**", "", "", "", "", means[0].String(), "", means[1].String(), "", means[2].String())
		tables += times.String() + "\n" + memory.String() + "\n"
	}
	return tables, nil
}

// measure runs a workload in goshell, and in DuckDB for peer to find.
func (b *bench) measure(w workload, dir string) (ours, afterEdit result, err error) {
	source := script(goshell, w.name)
	if ours, err = b.withMemory(b.goshellOn(source, dir)); err != nil {
		return ours, afterEdit, err
	}
	log.Printf("goshell %s %s: %s", w.name, dir, seconds(ours.took))
	if edit(source) != "" {
		if afterEdit, err = b.once(b.edited(source, dir), false); err != nil {
			return ours, afterEdit, err
		}
		b.agree(trial{"after an edit", w.name, dir}, ours, afterEdit)
	}
	if query := script(duckdb, w.name); query != "" && slices.Contains(b.peers, duckdb) {
		b.results[trial{duckdb, w.name, dir}], err = b.withMemory(duckdbOn(query, dir))
	}
	return ours, afterEdit, err
}

func interpretedWorkloads() []string { return []string{"count", "grep", "wordcount"} }

// interpreted compares goshell without a Go toolchain with PySpark.
func (b *bench) interpreted() (string, error) {
	return b.duel(newTable("Large inputs", "goshell, interpreted", "PySpark", "ratio"), pyspark, interpretedWorkloads(), func(t trial) (result, error) {
		return b.best(b.goshellOn(script(goshell, t.name), t.dir, "--exec", "interpret"), 1)
	})
}

func clusterWorkloads() []string { return []string{"wordcount", "sort", "join"} }

// cluster compares warm sessions of goshell and Scala on one Spark cluster.
func (b *bench) cluster() (string, error) {
	return b.duel(newTable("Large inputs", "goshell on Spark", "Scala", "ratio"), scala, clusterWorkloads(), func(t trial) (result, error) {
		return b.results[t], nil
	})
}

// duel fills a table with one way of running goshell against one peer, on large inputs.
func (b *bench) duel(t *table, peer string, names []string, run func(trial) (result, error)) (string, error) {
	for _, w := range b.chosen(names...) {
		dir, err := data.Make(b.root, large, w.inputs...)
		if err != nil {
			return t.String(), err
		}
		ours, err := run(trial{goshell, w.name, dir})
		if err != nil {
			return t.String(), err
		}
		theirs := b.peer(trial{peer, w.name, dir}, ours)
		t.row(w.title, seconds(ours.took), seconds(theirs.took), ratio(theirs.took, ours.took))
	}
	return t.String(), nil
}

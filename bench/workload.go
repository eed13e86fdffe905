package main

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"

	"goshell/bench/data"
)

//go:embed workloads
var scripts embed.FS

// What runs a workload.
const (
	goshell = "goshell"
	scala   = "scala"
	pyspark = "pyspark"
	duckdb  = "duckdb"
)

// The sizes of the inputs.
const (
	small data.Size = 1
	large data.Size = 100
	huge  data.Size = 1000
	vast  data.Size = 4000
)

func sizeNamed(name string) data.Size {
	return map[string]data.Size{"small": small, "large": large}[name]
}

// workload is one job, written once in each language as workloads/NAME.*.
type workload struct {
	name, title string
	inputs      []string
}

func allWorkloads() []workload {
	text := []string{"text.txt"}
	return []workload{
		{"count", "Line count", text},
		{"grep", "Grep", text},
		{"wordcount", "Word count", text},
		{"ngrams", "Bigrams, struct keys", text},
		{"distinct", "Distinct words", text},
		{"sort", "Sort and save", text},
		{"group", "Group by key", []string{"orders.txt"}},
		{"join", "Join and sum", []string{"orders.txt", "customers.txt"}},
		{"pagerank", "PageRank", []string{"links.txt"}},
		{"kmeans", "K-means", []string{"points.txt"}},
		{"logs", "Log parsing", []string{"access.log"}},
		{"csv", "CSV", []string{"sales.csv"}},
		{"json", "JSON Lines", []string{"sales.jsonl"}},
		{"gzip", "Gzip input", []string{"text.txt.gz"}},
		{"files", "Small files", []string{"files"}},
		{"save", "Map and save", text},
		{"collect", "Collect", []string{"access.log"}},
	}
}

func workloadNames() (names []string) {
	for _, w := range allWorkloads() {
		names = append(names, w.name)
	}
	return names
}

// chosen gives those of the named workloads that the command line asks for.
func (b *bench) chosen(names ...string) []workload {
	return slices.DeleteFunc(allWorkloads(), func(w workload) bool { return !slices.Contains(names, w.name) || !b.wants(w.name) })
}

func (b *bench) wants(name string) bool {
	return b.workloads == nil || slices.Contains(b.workloads, name)
}

// script gives a workload's source for a runner, or "" if it has none.
func script(runner, name string) string {
	suffix := map[string]string{goshell: ".gosh", scala: ".scala", pyspark: ".py", duckdb: ".sql"}[runner]
	source, _ := scripts.ReadFile("workloads/" + name + suffix)
	return string(source)
}

// edit changes a script's first func literal, so that no cached worker fits it.
// It gives "" for a script without one.
func edit(source string) string {
	at := regexp.MustCompile(`func\([^{]*\{`).FindStringIndex(source)
	if at == nil {
		return ""
	}
	return fmt.Sprintf("%s _ = %d;%s", source[:at[1]], rand.Int64(), source[at[1]:])
}

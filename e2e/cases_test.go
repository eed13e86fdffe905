package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func caseName(script string) string { return strings.TrimSuffix(filepath.Base(script), ".gosh") }

// caseDir makes a folder with the data that the Spark cases read.
func caseDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "data"), os.DirFS(glob(t, "testdata/cases/spark/data")[0])); err != nil {
		t.Fatal(err)
	}
	return dir
}

func runCase(t *testing.T, script string, flags ...string) {
	t.Helper()
	run(t, caseDir(t), append(flags, script)...).want(t, readFile(t, strings.TrimSuffix(script, ".gosh")+".out"))
}

func TestGoCases(t *testing.T) {
	t.Parallel()
	for _, script := range glob(t, "testdata/cases/go/*.gosh") {
		t.Run(caseName(script), func(t *testing.T) {
			t.Parallel()
			runCase(t, script)
		})
	}
}

// Each action of a compiled case is a build, so only some are compiled unless everything is wanted.
func TestSparkCases(t *testing.T) {
	t.Parallel()
	for _, script := range glob(t, "testdata/cases/spark/*.gosh") {
		name := caseName(script)
		tiers := []string{"interpret"}
		if everything() || strings.HasPrefix(name, "seed-") || slices.Contains([]string{"accumulator-kinds", "regexp-replacer", "combine-by-key"}, name) {
			tiers = append(tiers, "compile", "auto")
		}
		for _, tier := range tiers {
			t.Run(name+"/"+tier, func(t *testing.T) {
				t.Parallel()
				runCase(t, script, "--exec", tier, "--master", "local[1]")
				runCase(t, script, "--exec", tier, "--master", "local[4]")
			})
		}
	}
}

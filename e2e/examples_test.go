package e2e

import (
	"strings"
	"testing"
)

// The examples read only built-in data, so they run in an empty folder.
func TestExamples(t *testing.T) {
	t.Parallel()
	tiers := []string{"interpret"}
	if everything() {
		tiers = append(tiers, "compile")
	}
	for _, script := range glob(t, "examples/*.gosh") {
		for _, tier := range tiers {
			t.Run(caseName(script)+"/"+tier, func(t *testing.T) {
				t.Parallel()
				run(t, t.TempDir(), "--exec", tier, script).want(t, readFile(t, strings.TrimSuffix(script, ".gosh")+".out"))
			})
		}
	}
}

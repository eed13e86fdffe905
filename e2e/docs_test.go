package e2e

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// example matches a block of Go in a page, and the block of output that may follow it.
var example = regexp.MustCompile("(?ms)^```go\n(.*?)^```\n(?:\n*```output\n(.*?)^```)?")

// Each example runs by itself, in an empty folder. That includes the
// reference's, which are the operations' own.
func TestDocExamples(t *testing.T) {
	t.Parallel()
	for _, path := range append(glob(t, "docs/*.md"), glob(t, "README.md")...) {
		page := readFile(t, path)
		for _, at := range example.FindAllStringSubmatchIndex(page, -1) {
			line := strings.Count(page[:at[0]], "\n") + 1
			t.Run(filepath.Base(path)+":"+strconv.Itoa(line), func(t *testing.T) {
				t.Parallel()
				got := run(t, t.TempDir(), "-e", page[at[2]:at[3]])
				if at[4] < 0 {
					got.want(t, got.stdout) // it need only succeed
				} else {
					got.want(t, page[at[4]:at[5]])
				}
			})
		}
	}
}

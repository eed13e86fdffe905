//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestStreamingWordCount(t *testing.T) {
	t.Parallel()
	streamingWordCount(t)
}

// streamingWordCount compares the example job with mapper | sort | reducer.
func streamingWordCount(t *testing.T, flags ...string) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the examples need python3")
	}
	examples, output := glob(t, "examples")[0], filepath.Join(t.TempDir(), "counts")
	pipeline := exec.Command("sh", "-c", `for f in data/*.txt; do ./mapper.py < "$f"; done | sort | ./reducer.py`)
	pipeline.Dir, pipeline.Env = examples, append(os.Environ(), "LC_ALL=C")
	want := finish(t, pipeline).stdout
	if !strings.Contains(want, "\nroads\t2\n") {
		t.Fatalf("the pipeline printed %q", want)
	}
	run(t, examples, slices.Concat([]string{"streaming"}, flags, []string{
		"-files", "mapper.py,reducer.py", "-input", "data/*.txt", "-output", output, "-numReduceTasks", "2",
		"-mapper", "mapper.py", "-combiner", "reducer.py", "-reducer", "python3 reducer.py",
	})...).want(t, "")
	got := slices.Sorted(strings.Lines(readFile(t, filepath.Join(output, "part-00000")) + readFile(t, filepath.Join(output, "part-00001"))))
	if strings.Join(got, "") != want {
		t.Errorf("got\n%s--- want\n%s", strings.Join(got, ""), want)
	}
}

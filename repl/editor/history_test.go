package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func open(t *testing.T, path string) *History {
	t.Helper()
	h, err := OpenHistory(path)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestTwoShellsShareAPrivateHistory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	shells := []*History{open(t, path), open(t, path)}
	for i, snippet := range []string{"a", "f(`\n\t\\n`)", "a", " ", "世"} {
		if err := shells[i%2].Add(snippet); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := open(t, path).entries, []string{"a", "f(`\n\t\\n`)", "世"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want mode 0600", info, err)
	}
}

func TestLongOrDamagedHistoryIsTrimmed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	earlier := open(t, path)
	var content strings.Builder
	for i := range 3 * historyLimit {
		fmt.Fprintf(&content, "\"%d\"\nnot quoted\n", i)
	}
	if err := os.WriteFile(path, []byte(content.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	open(t, path)
	if err := earlier.Add("last"); err != nil {
		t.Fatal(err)
	}
	got := open(t, path).entries
	if len(got) != historyLimit+1 || got[0] != fmt.Sprint(2*historyLimit) || got[historyLimit] != "last" {
		t.Errorf("got %d entries, from %q to %q", len(got), got[0], got[len(got)-1])
	}
}

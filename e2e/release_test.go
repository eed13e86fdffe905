//go:build unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestReleaseRefusesAnOddVersion(t *testing.T) {
	t.Parallel()
	got := finish(t, exec.Command(glob(t, "scripts/release.sh")[0], "1.0 beta", t.TempDir()))
	if got.code != 2 || !strings.Contains(got.stderr, "usage:") {
		t.Errorf("got %+v", got)
	}
}

func TestReleaseRunsWithoutGo(t *testing.T) {
	if !everything() {
		t.Skip("a release rebuilds every package; set GOSHELL_TEST_ALL=1")
	}
	t.Parallel()
	dir, name := t.TempDir(), "goshell-9.9.9-"+runtime.GOOS+"-"+runtime.GOARCH
	archive := filepath.Join(dir, name+".tar.gz")
	finish(t, exec.Command(glob(t, "scripts/release.sh")[0], "9.9.9", dir, runtime.GOOS+"/"+runtime.GOARCH)).want(t, archive+"\n")
	finish(t, exec.Command("tar", "-C", dir, "-xzf", archive)).want(t, "")

	released := func(args ...string) outcome {
		cmd := exec.Command(filepath.Join(dir, name, "goshell"), args...)
		cmd.Dir, cmd.Env = filepath.Join(dir, name), []string{"HOME=" + dir, "PATH=" + dir}
		return finish(t, cmd)
	}
	released("-e", "sc.Version()").want(t, "9.9.9\n")
	released("examples/word_count.gosh").want(t, readFile(t, glob(t, "examples/word_count.out")[0]))
	if licences := readFile(t, filepath.Join(dir, name, "THIRD-PARTY-LICENSES.txt")); !strings.Contains(licences, "github.com/traefik/yaegi") {
		t.Error("yaegi's licence is missing")
	}
}

// Package e2e tests the real goshell binary, as users run it.
//
// Most scenarios are testscript archives in testdata: commands, their input
// files and their expected output. `go test ./e2e -run Scripts/NAME -update`
// rewrites an archive's expected output. With GOSHELL_TEST_ALL=1, the tests
// also run the slow combinations that CI runs.
package e2e

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite expected output")

// binary is the path of the goshell that TestMain has built.
var binary string

// everything reports whether the slow combinations are wanted.
func everything() bool { return os.Getenv("GOSHELL_TEST_ALL") != "" }

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "goshell-e2e-")
	if err == nil {
		err = build(home)
	}
	code := 1
	if err == nil {
		code = m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(home)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// build puts goshell on PATH, with the race detector if the tests have it, and
// moves the user's folders under home. Go's own caches stay where they are.
func build(home string) error {
	args := []string{"build", "-ldflags=-s -w", "-o", filepath.Join(home, "bin") + string(filepath.Separator)}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", append(args, "../cmd/goshell")...).CombinedOutput(); err != nil {
		return fmt.Errorf("building goshell: %w\n%s", err, output)
	}
	settings := map[string]string{"PATH": filepath.Join(home, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			return err
		}
		settings[name] = strings.TrimSpace(string(value))
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "LocalAppData", "AppData"} {
		settings[name] = home
	}
	for name, value := range settings {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	var err error
	binary, err = exec.LookPath("goshell")
	return err
}

// outcome is how a run of goshell ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// command prepares a run of goshell in dir, which the end of the test kills.
func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir = dir
	return cmd
}

// finish runs a command to its end.
func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs goshell in dir.
func run(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	return finish(t, command(t, dir, args...))
}

// want fails the test unless goshell succeeded, on the tier that it was asked
// for, and printed exactly this.
func (o outcome) want(t *testing.T, stdout string) {
	t.Helper()
	if o.code != 0 || o.stdout != stdout || strings.Contains(o.stderr, "tasks are interpreted") {
		t.Errorf("exit status %d\n--- stdout\n%s--- want\n%s--- stderr\n%s", o.code, o.stdout, stdout, o.stderr)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// glob gives the absolute paths that match a pattern from the repository's root. There must be some.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(root, pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "GOCACHE", "GOMODCACHE", "GOENV"} {
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
	})
}

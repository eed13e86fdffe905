package e2e

import (
	"bufio"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// shuffled leaves files in the local folder, which every way of ending must remove.
const shuffled = "_ = sc.Range(10).Distinct().Count()\n"

func wantNoFiles(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("%s was left behind", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestExitStatus(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args   []string
		code   int
		stderr string
	}{
		{[]string{"-e", shuffled}, 0, ""},
		{[]string{"-e", shuffled + "os.Exit(7)"}, 7, ""},
		{[]string{"-e", shuffled + `log.Fatal("gave up")`}, 1, "gave up"},
		{[]string{"-e", shuffled + "nothing"}, 1, "undefined: nothing"},
		{[]string{"missing.gosh"}, 2, "cannot read the script missing.gosh"},
		{[]string{"fmt.Println(1)"}, 2, "put -e before it"},
		{[]string{"--nothing"}, 2, "unknown flag"},
		{[]string{"-master", "local"}, 2, "write --master"},
		{[]string{"-exec", "compile", "a.gosh"}, 2, "write --exec"},
		{[]string{"--master", "local[0]", "-e", "1"}, 2, "--master"},
		{[]string{"--exec", "fast", "-e", "1"}, 2, "--exec"},
		{[]string{"--memory", "256", "-e", "1"}, 2, "with a unit"},
		{[]string{"--log-level", "loud", "-e", "1"}, 2, "loud"},
	} {
		local := t.TempDir()
		got := run(t, t.TempDir(), append([]string{"--local-dir", local}, c.args...)...)
		if got.code != c.code || !strings.Contains(got.stderr, c.stderr) || c.stderr == "" && got.stderr != "" {
			t.Errorf("%q: got status %d and %q, want %d and %q", c.args, got.code, got.stderr, c.code, c.stderr)
		}
		wantNoFiles(t, local)
	}
}

func TestStoppedFromOutside(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send signals")
	}
	for name, c := range map[string]struct {
		script string
		signal os.Signal // nil: the reader leaves
		code   int
		stderr string
	}{
		"Ctrl-C in a loop":        {"fmt.Println(1); for {}", os.Interrupt, 130, "interrupted\n"},
		"Ctrl-C in a job":         {"sc.Range(1).Foreach(func(x int) { fmt.Println(x); for {} })", os.Interrupt, 130, "interrupted\n"},
		"SIGTERM while blocked":   {"fmt.Println(1); var wg sync.WaitGroup; wg.Add(1); wg.Wait()", syscall.SIGTERM, 143, ""},
		"head":                    {"for { fmt.Println(1) }", nil, 141, ""},
		"head, through os.Stdout": {"for { os.Stdout.WriteString(\"1\\n\") }", nil, 141, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			local := t.TempDir()
			cmd := command(t, t.TempDir(), "--local-dir", local, "-e", shuffled+c.script)
			var stderr strings.Builder
			cmd.Stderr = &stderr
			stdout, err := cmd.StdoutPipe()
			if err == nil {
				err = cmd.Start()
			}
			if err == nil {
				_, err = bufio.NewReader(stdout).ReadString('\n')
			}
			if err == nil && c.signal != nil {
				err = cmd.Process.Signal(c.signal)
			} else if err == nil {
				err = stdout.Close()
			}
			if err != nil {
				t.Fatal(err)
			}
			_ = cmd.Wait() // the status is checked below
			if code := cmd.ProcessState.ExitCode(); code != c.code || stderr.String() != c.stderr {
				t.Errorf("got status %d and %q, want %d and %q", code, stderr.String(), c.code, c.stderr)
			}
			wantNoFiles(t, local)
		})
	}
}

package difftest

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/*.out with what the Go compiler gives")

// TestCorpus checks each program in testdata against the compiler's recorded output.
func TestCorpus(t *testing.T) {
	programs, err := filepath.Glob("testdata/*.go")
	if err != nil || len(programs) == 0 {
		t.Fatalf("found %d programs: %v", len(programs), err)
	}
	for _, name := range programs {
		t.Run(filepath.Base(name), func(t *testing.T) {
			source, recorded := read(t, name), strings.TrimSuffix(name, ".go")+".out"
			if *update {
				output, err := Compiled(t.Context(), source)
				if err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(recorded, []byte(output), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if err := Check(t.Context(), source, read(t, recorded)); err != nil {
				t.Error(err)
			}
		})
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRandomProgram(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	if err := Compare(t.Context(), Random(1, 15)); err != nil {
		t.Error(err)
	}
}

func TestCheckShowsTheLineThatDiffers(t *testing.T) {
	source := "package main\nimport \"fmt\"\nfunc main() { fmt.Println(1); fmt.Println(2) }"
	err := Check(t.Context(), source, "1\n3\n")
	if err == nil || !strings.Contains(err.Error(), "line 2 of the output\n  interpreted: 2\n  compiled:    3") {
		t.Errorf("got %v", err)
	}
}

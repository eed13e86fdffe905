// Package difftest runs Go programs with the compiler and with the interpreter,
// and compares what they print. It also writes random programs to compare.
package difftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"goshell/internal/interp"
)

// Compiled gives the standard output of a program that the go command builds.
func Compiled(ctx context.Context, source string) (output string, err error) {
	dir, err := os.MkdirTemp("", "difftest")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o600); err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", "run", "main.go")
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return string(stdout), fmt.Errorf("go run: %w\n%s", err, &stderr)
	}
	return string(stdout), nil
}

// Interpreted gives what a program prints with fmt.Print and its kin. Guarded
// is how the shell runs code, and unguarded how a worker does.
func Interpreted(ctx context.Context, source string, guarded bool) (string, error) {
	var stdout lockedBuffer
	program, err := interp.LoadWith(interp.Options{Stdout: &stdout, Guarded: guarded}, source)
	if err == nil {
		err = program.Main(ctx)
	}
	stdout.mu.Lock()
	defer stdout.mu.Unlock()
	return stdout.text.String(), err
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// Check interprets a program in both modes. Its error shows where the output is not want.
func Check(ctx context.Context, source, want string) error {
	for _, guarded := range []bool{true, false} {
		got, err := Interpreted(ctx, source, guarded)
		if err = errors.Join(err, differences(got, want)); err != nil {
			return fmt.Errorf("with guarded=%t: %w", guarded, err)
		}
	}
	return nil
}

// Compare checks the interpreter against the compiler on one program.
func Compare(ctx context.Context, source string) error {
	want, err := Compiled(ctx, source)
	if err != nil {
		return err
	}
	return Check(ctx, source, want)
}

func differences(got, want string) error {
	const limit = 8
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	var found []error
	for i := 0; i < min(len(gotLines), len(wantLines)) && len(found) < limit; i++ {
		if gotLines[i] != wantLines[i] {
			found = append(found, fmt.Errorf("line %d of the output\n  interpreted: %s\n  compiled:    %s", i+1, gotLines[i], wantLines[i]))
		}
	}
	if len(gotLines) != len(wantLines) {
		found = append(found, fmt.Errorf("%d lines interpreted, %d compiled", len(gotLines), len(wantLines)))
	}
	return errors.Join(found...)
}

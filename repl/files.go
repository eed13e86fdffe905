package repl

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"goshell/engine/input"
	"goshell/engine/task/source"
	"goshell/internal/diag"
	"goshell/repl/editor"
	"goshell/repl/snippet"
	"goshell/ui/words"
)

// This file holds the commands that use files and other programs.

// resolve gives the absolute form of a path as typed, which may be in quotes.
func resolve(typed string) (string, error) {
	return input.Resolve(source.Local(), unquote(typed))
}

func unquote(typed string) string {
	if last := len(typed) - 1; last > 0 && typed[0] == typed[last] && strings.ContainsAny(typed[:1], "\"'`") {
		return typed[1:last]
	}
	return typed
}

func readScript(typed string) (path, text string, err error) {
	if path, err = resolve(typed); err != nil {
		return "", "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", "", fileError("read", typed, err)
	}
	defer func() { _ = file.Close() }() // only read from
	if text, err = snippet.Read(file); err != nil {
		return "", "", fileError("read", typed, err)
	}
	return path, text, nil
}

func fileError(verb, typed string, err error) error {
	return fmt.Errorf("cannot %s %s: %w", verb, typed, cmp.Or(errors.Unwrap(err), err))
}

func (sh *shell) load(c call) error {
	path, text, err := readScript(c.argument)
	if err != nil {
		return err
	}
	if slices.Contains(sh.loading, path) {
		return fmt.Errorf("%s loads itself", c.argument)
	}
	sh.loading = append(sh.loading, path)
	defer func() { sh.loading = sh.loading[:len(sh.loading)-1] }()
	return sh.eval(c.ctx, unquote(c.argument), text)
}

// save replaces only a file that this session has saved before.
func (sh *shell) save(c call) error {
	script := sh.session.Script()
	if script == "" {
		return errors.New("there is nothing to save yet")
	}
	path, err := resolve(c.argument)
	if err != nil {
		return err
	}
	mode := os.O_EXCL
	if sh.saved[path] {
		mode = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return &diag.Error{Message: c.argument + " already exists", Hint: "choose another name, or delete it first"}
	} else if err != nil {
		return fileError("write", c.argument, err)
	}
	sh.saved[path] = true
	_, err = file.WriteString(script)
	if err = cmp.Or(err, file.Close()); err != nil {
		return fileError("write", c.argument, err)
	}
	sh.remark("Saved %s to %s.", words.Count(strings.Count(script, "\n"), "line"), c.argument)
	return nil
}

// edit opens a snippet in the user's editor, and puts the result at the prompt.
func (sh *shell) edit(c call) error {
	text := sh.prompt.last
	if c.argument != "" {
		if text = sh.declarationOf(c.argument); text == "" {
			return fmt.Errorf("nothing named %s has been declared", c.argument)
		}
	}
	dir, err := os.MkdirTemp("", "goshell-edit-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the system clears what is left
	path := filepath.Join(dir, "snippet.go")
	if err := os.WriteFile(path, []byte(text+"\n"), 0o600); err != nil {
		return err
	}
	program, cmd := editorCommand(path)
	if err := sh.runProgram(cmd); err != nil {
		return &diag.Error{Message: fmt.Sprintf("the editor, %s, failed: %v", program, err), Hint: "set EDITOR to the one that you use"}
	}
	if _, text, err = readScript(path); err == nil {
		sh.prompt.draft = editor.Draft{Text: strings.TrimSpace(snippet.Clean(text)), Note: "Enter runs it; Ctrl-C drops it."}
	}
	return err
}

// declarationOf gives the code that last declared name, or "".
func (sh *shell) declarationOf(name string) string {
	if parsed, err := snippet.Parse("", sh.session.Script()); err == nil {
		for _, item := range slices.Backward(parsed.Items) {
			if slices.Contains(item.Names, name) {
				return item.Text()
			}
		}
	}
	return ""
}

// editorCommand makes the command that edits a file. As for git, the variable may hold arguments.
func editorCommand(path string) (program string, cmd *exec.Cmd) {
	program = cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if runtime.GOOS == "windows" {
		program = cmp.Or(program, "notepad")
		return program, systemCommand(program + ` "` + path + `"`)
	}
	if _, err := exec.LookPath("nano"); err == nil { // kinder to a beginner than vi
		program = cmp.Or(program, "nano")
	}
	program = cmp.Or(program, "vi")
	return program, exec.Command("/bin/sh", "-c", program+` "$1"`, "sh", path)
}

func (sh *shell) system(c call) error {
	err := sh.runProgram(systemCommand(c.argument))
	switch {
	case err == nil:
		return nil
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case diedOfInterrupt(err): // the command may get Ctrl-C just before the shell does
		select {
		case <-c.ctx.Done():
			return c.ctx.Err()
		case <-time.After(time.Second):
		}
	}
	return fmt.Errorf("the command failed: %w", err)
}

func diedOfInterrupt(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	status, ok := exit.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGINT
}

// runProgram runs a program on the process's own streams. Ctrl-C is left to it.
func (sh *shell) runProgram(cmd *exec.Cmd) error {
	sh.ui.Settle()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if sh.prompt != nil {
		cmd.Stdin = sh.prompt.stdin.terminal
	}
	return cmd.Run()
}

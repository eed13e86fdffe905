//go:build unix

package repl

import "os/exec"

// systemCommand makes the command that runs a line in the system's shell.
func systemCommand(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

package repl

import (
	"os/exec"
	"syscall"
)

// systemCommand makes the command that runs a line in the system's shell.
// cmd.exe has its own rules for quotes, so it is given the line as it is.
func systemCommand(line string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + line + `"`}
	return cmd
}

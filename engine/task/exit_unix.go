//go:build unix

package task

import (
	"os"
	"syscall"
)

// exitWithChildren kills the process group that the worker leads.
func exitWithChildren() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // if it leads none, exiting is all that is left
	os.Exit(1)
}

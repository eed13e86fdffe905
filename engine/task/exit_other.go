//go:build !unix

package task

import "os"

// exitWithChildren exits. The shell's job object ends the children.
func exitWithChildren() { os.Exit(1) }

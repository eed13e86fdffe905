//go:build unix

package worker

import (
	"os/exec"
	"sync/atomic"
	"syscall"
)

// Group is a process and all that it starts. The terminal's Ctrl-C does not reach it.
type Group struct{ leader atomic.Int64 }

// StartGroup starts cmd in a new Group.
func StartGroup(cmd *exec.Cmd) (*Group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := new(Group)
	g.leader.Store(int64(cmd.Process.Pid))
	return g, nil
}

// Kill kills whatever is left of the group.
func (g *Group) Kill() {
	if leader := g.leader.Load(); leader != 0 {
		_ = syscall.Kill(-int(leader), syscall.SIGKILL)
	}
}

// Release forgets the group, once its leader has been waited for.
func (g *Group) Release() { g.leader.Store(0) }

package worker

import (
	"errors"
	"os/exec"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Group is a process and all that it starts: a job object, which also ends with
// the shell. The console's Ctrl-C does not reach it.
type Group struct{ job atomic.Uintptr }

// StartGroup starts cmd in a new Group.
func StartGroup(cmd *exec.Cmd) (*Group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := new(Group)
	g.job.Store(uintptr(job))
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		g.Release()
		return nil, err
	}
	var assigning error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assigning = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err = errors.Join(err, assigning); err != nil {
		g.Release()
		return nil, errors.Join(err, cmd.Process.Kill())
	}
	return g, nil
}

// Kill kills whatever is left of the group.
func (g *Group) Kill() {
	if job := g.job.Load(); job != 0 {
		_ = windows.TerminateJobObject(windows.Handle(job), 1)
	}
}

// Release forgets the group, once its leader has been waited for.
func (g *Group) Release() {
	if job := g.job.Swap(0); job != 0 {
		_ = windows.CloseHandle(windows.Handle(job))
	}
}

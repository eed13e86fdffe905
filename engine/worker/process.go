package worker

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"goshell/engine/task"
	"goshell/engine/task/frame"
)

// process is a running worker.
type process struct {
	binary   string // empty for goshell itself
	cmd      *exec.Cmd
	group    *Group
	sender   *task.Sender[task.Task]
	receiver *task.Receiver[task.Message]
	stderr   *os.File
	report   chan string // why the runtime ended it, or ""
}

func start(command []string, stderr io.Writer) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }() // the worker has its own copy
	cmd.Stderr = writer
	group, err := StartGroup(cmd)
	if err != nil {
		_ = reader.Close()
		return nil, fmt.Errorf("cannot start a worker: %w", err)
	}
	w := &process{
		cmd: cmd, group: group, stderr: reader, report: make(chan string, 1),
		sender: task.NewSender[task.Task](stdin), receiver: task.NewReceiver[task.Message](stdout),
	}
	go func() { w.report <- CrashReport(reader, stderr) }()
	return w, nil
}

func (w *process) run(t task.Task, hear func(task.Message), answer frame.Caller) (task.Result, error) {
	if err := w.sender.Send(t); err != nil {
		return task.Result{}, err
	}
	for {
		m, err := w.receiver.Receive()
		if err != nil {
			return task.Result{}, err
		}
		if m.Result != nil {
			return *m.Result, nil
		}
		if m.Call == nil {
			hear(m)
		} else if err := w.sender.Send(task.Replying(answer(m.Call))); err != nil {
			return task.Result{}, err
		}
	}
}

func (w *process) kill() { w.group.Kill() }

// end kills the worker and its children, and says how it died if it already had.
func (w *process) end() *Crash {
	w.kill()
	_ = w.cmd.Wait() // the state says it all
	w.group.Release()
	giveUp := time.AfterFunc(time.Second, func() { _ = w.stderr.Close() })
	report := <-w.report
	giveUp.Stop()
	_ = w.stderr.Close()
	return NewCrash(report, w.cmd.ProcessState.ExitCode())
}

// Crash is the death of a worker during a task.
type Crash struct {
	Reason string
	// Killed says that it came from outside, so the task may be tried again.
	Killed bool
}

func (c *Crash) Error() string { return c.Reason }

// NewCrash words a worker's death, given its CrashReport and its exit status,
// which is negative after a signal.
func NewCrash(report string, status int) *Crash {
	switch {
	case strings.HasPrefix(report, "runtime: goroutine stack"):
		return &Crash{Reason: "stack overflow: the recursion is endless, or too deep"}
	case strings.HasPrefix(report, "SIG"), report == "" && status < 0:
		return &Crash{Reason: "its worker was killed, again and again; the machine may be out of memory", Killed: true}
	case report != "":
		return &Crash{Reason: report}
	}
	return &Crash{Reason: fmt.Sprintf("it called os.Exit(%d)", status)}
}

// CrashReport copies a worker's standard error to forward, up to any crash
// report of Go's runtime. It gives that report's first line.
func CrashReport(stderr io.Reader, forward io.Writer) string {
	lines := bufio.NewReader(stderr)
	for {
		line, err := lines.ReadString('\n')
		for _, prefix := range []string{"runtime: goroutine stack", "fatal error: ", "panic: ", "SIGQUIT", "SIGABRT", "runtime: out of memory"} {
			if strings.HasPrefix(line, prefix) {
				_, _ = io.Copy(io.Discard, lines)
				return strings.TrimPrefix(strings.TrimSpace(line), "fatal error: ")
			}
		}
		if line != "" {
			_, _ = io.WriteString(forward, line)
		}
		if err != nil {
			return ""
		}
	}
}

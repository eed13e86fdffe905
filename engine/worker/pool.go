// Package worker runs tasks in processes on this machine, and builds the
// compiled ones. The shell never runs a task itself, so stopping one is a kill,
// and no crash of one can end the session.
package worker

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"goshell/engine/task"
	"goshell/engine/task/frame"
)

// Command is the hidden argument with which goshell becomes an interpreted worker.
const Command = "__worker"

// Pool keeps worker processes between tasks. It is safe for concurrent use.
type Pool struct {
	// Answer serves the workers' calls, which only tasks on a cluster make.
	Answer frame.Caller

	goshell string
	maxIdle int
	stderr  io.Writer

	mutex  sync.Mutex
	idle   []*process // the least recently used first
	all    map[*process]bool
	closed bool
}

// NewPool makes a Pool for a number of tasks at once. What workers write to
// their standard error outside the protocol goes to stderr.
func NewPool(goshell string, slots int, stderr io.Writer) *Pool {
	return &Pool{goshell: goshell, maxIdle: 2 * slots, stderr: stderr, all: map[*process]bool{}}
}

// AnyWorker, as the binary for Run, says that the task has no generated code.
const AnyWorker = "*"

// Run runs a task in a compiled binary or, if that is empty, in goshell itself.
// It passes every message but the last to hear. Cancelling ctx kills the worker.
// If the worker dies, the error is a *Crash.
func (p *Pool) Run(ctx context.Context, binary string, t task.Task, hear func(task.Message)) (task.Result, error) {
	w, err := p.take(binary)
	if err != nil {
		return task.Result{}, err
	}
	spare := context.AfterFunc(ctx, w.kill)
	result, err := w.run(t, hear, p.Answer)
	if alive := spare(); alive && err == nil {
		p.release(w)
		return result, nil
	}
	crash := p.discard(w)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return result, ctx.Err()
	}
	return result, crash
}

// Warm starts interpreted workers, so that the first tasks need not wait for them.
func (p *Pool) Warm(count int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for !p.closed && len(p.all) < count {
		w, err := p.start("")
		if err != nil {
			return // the first task will say why
		}
		p.idle = append(p.idle, w)
	}
}

func (p *Pool) take(binary string) (*process, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return nil, errors.New("the session has ended")
	}
	for i, w := range slices.Backward(p.idle) {
		if w.binary == binary || binary == AnyWorker {
			p.idle = slices.Delete(p.idle, i, i+1)
			return w, nil
		}
	}
	return p.start(binary)
}

func (p *Pool) start(binary string) (*process, error) {
	command := []string{binary}
	if binary == "" || binary == AnyWorker {
		binary, command = "", []string{p.goshell, Command}
	}
	w, err := start(command, p.stderr)
	if err != nil {
		return nil, err
	}
	w.binary, p.all[w] = binary, true
	return w, nil
}

func (p *Pool) release(w *process) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.idle = append(p.idle, w); len(p.idle) <= p.maxIdle {
		return
	}
	// A compiled worker serves one job and starts in a millisecond; an interpreted one serves all.
	oldest := max(slices.IndexFunc(p.idle, func(w *process) bool { return w.binary != "" }), 0)
	surplus := p.idle[oldest]
	go func() { _ = p.discard(surplus) }()
	p.idle = slices.Delete(p.idle, oldest, oldest+1)
}

func (p *Pool) discard(w *process) *Crash {
	crash := w.end()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	delete(p.all, w)
	return crash
}

// Stop ends the idle workers. The pool stays usable.
func (p *Pool) Stop() {
	p.mutex.Lock()
	idle := p.idle
	p.idle = nil
	p.mutex.Unlock()
	var ending sync.WaitGroup
	for _, w := range idle {
		ending.Go(func() { _ = p.discard(w) })
	}
	ending.Wait()
}

// Close kills every worker.
func (p *Pool) Close() {
	p.mutex.Lock()
	p.closed = true
	for w := range p.all {
		w.kill()
	}
	p.mutex.Unlock()
	p.Stop()
}

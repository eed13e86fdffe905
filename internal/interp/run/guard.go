package run

import (
	"context"
	"go/token"
	"reflect"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// Guard keeps interpreted code from trapping or killing its host: it can be
// interrupted, and stack overflows, os.Exit and panics in goroutines end only
// the code itself. A nil *Guard guards nothing, and costs nothing.
type Guard struct {
	// GoroutinePanic, if set, hears of each panic that ends a goroutine.
	GoroutinePanic func(*Panic)

	tasks      sync.Map // *task by label, while it runs and after it was stopped
	newest     atomic.Pointer[task]
	anyStopped atomic.Bool

	waits waits
	calls atomic.Int64 // interpreted calls in progress, on all goroutines
}

// A task is one Run, with all goroutines that it starts.
type task struct {
	once    sync.Once
	stopped chan struct{}
	cause   error // set before stopped is closed
}

// label identifies the task of the calling goroutine. Profiler labels are the
// one thing that a goroutine inherits from its parent. The runtime promises to
// keep this function available.
//
//go:linkname label runtime/pprof.runtime_getProfLabel
func label() unsafe.Pointer

// stopGrace is how long Run waits for stopped code, which may be blocked in a
// native call, before it leaves that code to end by itself.
const stopGrace = 100 * time.Millisecond

// Run calls f, and gives a panic as an error. With a guard it returns as soon
// as ctx ends, and the goroutines that f started run no more interpreted code.
func (g *Guard) Run(ctx context.Context, f func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if g == nil {
		return protect(f)
	}
	t := &task{stopped: make(chan struct{})}
	defer g.newest.Store(g.newest.Swap(t))
	var err error = &Panic{Message: "runtime.Goexit was called outside a goroutine"}
	labels := make(chan unsafe.Pointer, 1)
	done := make(chan struct{})
	g.waits.goroutines.Add(1)
	watch := time.AfterFunc(deadlockTick, func() { g.watchForDeadlock(t, done) })
	defer watch.Stop()
	go func() {
		defer close(done)
		defer g.waits.goroutines.Add(-1)
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("goshell", "interpreted")))
		g.tasks.Store(label(), t)
		labels <- label()
		err = protect(f)
	}()
	select {
	case <-done:
		if !t.isStopped() {
			g.tasks.Delete(<-labels)
			return err
		}
	case <-t.stopped:
	case <-ctx.Done():
		g.stop(t, ctx.Err())
	}
	select {
	case <-done:
	case <-time.After(stopGrace):
	}
	return t.cause
}

func protect(f func()) error {
	if failure := Catch(f); failure != nil {
		return ErrorOf(failure)
	}
	return nil
}

func (g *Guard) stop(t *task, cause error) {
	t.once.Do(func() {
		t.cause = cause
		g.anyStopped.Store(true)
		close(t.stopped)
	})
}

func (t *task) isStopped() bool {
	select {
	case <-t.stopped:
		return true
	default:
		return false
	}
}

// current gives the calling goroutine's task, or nil if that ended normally.
func (g *Guard) current() *task {
	if g == nil {
		return nil
	}
	t, _ := g.tasks.Load(label())
	found, _ := t.(*task)
	return found
}

// Stopped reports whether the calling goroutine's task was stopped.
func (g *Guard) Stopped() bool {
	if g == nil || !g.anyStopped.Load() {
		return false
	}
	t := g.current()
	return t != nil && t.isStopped()
}

// Poll ends the calling goroutine if its task was stopped. Of its deferred
// calls only native ones, such as Unlock and Close, have an effect.
func (g *Guard) Poll() {
	if g.Stopped() {
		runtime.Goexit()
	}
}

// Done is closed when the calling goroutine's task is stopped. It may be nil.
func (g *Guard) Done() <-chan struct{} {
	if t := g.current(); t != nil {
		return t.stopped
	}
	return nil
}

// exiting reports whether the calling goroutine's task has called Exit.
func (g *Guard) exiting() bool {
	if !g.Stopped() {
		return false
	}
	_, ok := g.current().cause.(*ExitError)
	return ok
}

// Exit stands in for os.Exit. It ends the caller's task, or else the running one.
func (g *Guard) Exit(code int) {
	t := g.current()
	if t == nil {
		t = g.newest.Load()
	}
	if t != nil {
		g.stop(t, &ExitError{code})
	}
	runtime.Goexit()
}

// Go starts a goroutine.
func (g *Guard) Go(f func()) { go g.Shield(f)() }

// Shield adapts f to be the whole of a goroutine, so that its panic is reported.
func (g *Guard) Shield(f func()) func() {
	if g == nil {
		return func() {
			if failure := Catch(f); failure != nil {
				panic(Message(failure))
			}
		}
	}
	g.waits.goroutines.Add(1)
	return func() {
		defer g.waits.goroutines.Add(-1)
		switch err := protect(f).(type) {
		case nil:
		case *Panic:
			g.report(err)
		default:
			g.report(&Panic{Value: err, Message: err.Error()})
		}
	}
}

func (g *Guard) report(p *Panic) {
	if g.GoroutinePanic != nil && !g.Stopped() {
		g.GoroutinePanic(p)
	}
}

// Native adapts a call of native code at pos, which may block or panic.
func (g *Guard) Native(pos token.Pos, body Body) Body {
	return func(in []reflect.Value) []reflect.Value {
		g.Poll()
		out, failure := Try(body, in)
		g.Poll()
		if failure != nil {
			panic(g.Locate(failure, pos))
		}
		return out
	}
}

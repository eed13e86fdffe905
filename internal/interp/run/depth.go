package run

import (
	"go/token"
	"reflect"
	"runtime"
)

// An interpreted call takes about 4 KB of stack. Go ends the whole process when
// a stack overflows, and copies a stack each time that it doubles. So deep
// calls move on to fresh goroutines, and their depth is limited by a count.
const (
	callsPerStack = 200
	maxDepth      = 110_000
	// The count is of all goroutines together, so each adds to the limit.
	depthPerGoroutine = 16
)

// enter counts a call, and reports whether it should run on a new stack.
func (g *Guard) enter(pos token.Pos) bool {
	calls := g.calls.Add(1)
	g.Poll()
	if calls%callsPerStack != 0 {
		return false
	}
	if calls > maxDepth+depthPerGoroutine*int64(runtime.NumGoroutine()) {
		g.overflow(pos)
	}
	return true
}

func (g *Guard) leave() { g.calls.Add(-1) }

// onNewStack calls f on another goroutine, and ends in the same way as f.
func onNewStack(f func() []reflect.Value) (out []reflect.Value) {
	var failure any
	exited := true
	done := make(chan struct{})
	go func() {
		defer close(done)
		failure = Catch(func() { out = f() })
		exited = false
	}()
	<-done
	if exited {
		runtime.Goexit()
	}
	if failure != nil {
		panic(failure)
	}
	return out
}

// overflow ends the calling goroutine and its task. As in Go, nothing can recover.
func (g *Guard) overflow(pos token.Pos) {
	const message = "stack overflow: calls are nested more than 100,000 deep"
	p := &Panic{Value: RuntimeError(message), Message: message, Pos: pos}
	if t := g.current(); t != nil {
		g.stop(t, p)
	} else {
		g.report(p)
	}
	runtime.Goexit()
}

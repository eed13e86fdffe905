package run

import (
	"sync/atomic"
	"time"
)

// Go's runtime finds a deadlock only if the whole process sleeps, which a shell
// never does. So the guard counts the interpreted goroutines that wait for each other.

// deadlockTick is the time between two looks. A goroutine that was woken counts
// as waiting until it runs, so it takes deadlockTicks in a row without progress.
const (
	deadlockTick  = 100 * time.Millisecond
	deadlockTicks = 4
)

type waits struct {
	goroutines, waiting atomic.Int64
	progress            atomic.Int64 // waits that have ended
	outsiders           atomic.Bool
}

// ExpectOutsiders says that native code, such as a timer, may from now on wake
// or start interpreted code. No wait can then be known to be endless.
func (g *Guard) ExpectOutsiders() {
	if g != nil {
		g.waits.outsiders.Store(true)
	}
}

// Wait calls wait, which only another goroutine can end.
func (g *Guard) Wait(wait func()) {
	if g != nil {
		g.waits.waiting.Add(1)
		defer g.waits.progress.Add(1)
		defer g.waits.waiting.Add(-1)
	}
	wait()
}

// watchForDeadlock stops t if all goroutines wait. It returns when done is closed.
func (g *Guard) watchForDeadlock(t *task, done <-chan struct{}) {
	ticker := time.NewTicker(deadlockTick)
	defer ticker.Stop()
	var progress int64
	for still := 0; still < deadlockTicks; still++ {
		select {
		case <-done:
			return
		case <-t.stopped:
			return
		case <-ticker.C:
		}
		w := &g.waits
		if now := w.progress.Load(); now != progress || w.outsiders.Load() || w.waiting.Load() < w.goroutines.Load() {
			progress, still = now, -1
		}
	}
	const message = "all goroutines are asleep - deadlock!"
	g.stop(t, &Panic{Value: RuntimeError(message), Message: message})
}

package shim

import (
	"context"
	"flag"
	"go/types"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// wakesFromOutside reports whether fn may later, from a goroutine of its own,
// call back or use a channel.
func wakesFromOutside(fn *types.Func) bool {
	switch root, _, _ := strings.Cut(fn.Pkg().Path(), "/"); root {
	case "time":
		return fn.Signature().Recv() == nil && slices.Contains([]string{"After", "AfterFunc", "Tick", "NewTimer", "NewTicker"}, fn.Name())
	case "context", "net", "reflect":
		return true
	}
	return slices.Contains([]string{"os/signal", "os/exec", "crypto/tls"}, fn.Pkg().Path()) || fn.Name() == "SetFinalizer"
}

// process replaces the functions that exit, wait or start goroutines.
func (s *Set) process(name string) any {
	if name == "flag.Parse" {
		return s.parseFlags
	}
	if s.Guard == nil {
		return nil
	}
	switch name {
	case "os.Exit":
		return s.exit
	case "time.Sleep":
		return s.sleep
	case "time.AfterFunc":
		return func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, s.Guard.Shield(f)) }
	case "context.AfterFunc":
		return func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, s.Guard.Shield(f)) }
	case "(*sync.WaitGroup).Go":
		return func(wg *sync.WaitGroup, f func()) { wg.Go(s.Guard.Shield(f)) }
	case "(*sync.WaitGroup).Wait":
		return func(wg *sync.WaitGroup) { s.Guard.Wait(wg.Wait) }
	case "(*sync.Cond).Wait":
		return func(c *sync.Cond) { s.Guard.Wait(c.Wait) }
	case "(*sync.Mutex).Lock":
		return func(m *sync.Mutex) { s.lock(m) }
	case "(*sync.RWMutex).Lock":
		return func(m *sync.RWMutex) { s.lock(m) }
	case "(*sync.RWMutex).RLock":
		return func(m *sync.RWMutex) { s.lock(m.RLocker()) }
	case "(*sync.Mutex).Unlock":
		return func(m *sync.Mutex) { unlock(m, m.TryLock, "sync: unlock of unlocked mutex") }
	case "(*sync.RWMutex).Unlock":
		return func(m *sync.RWMutex) { unlock(m, m.TryLock, "sync: Unlock of unlocked RWMutex") }
	case "(*sync.RWMutex).RUnlock":
		return func(m *sync.RWMutex) {
			if m.TryLock() {
				m.Unlock()
				panic("sync: RUnlock of unlocked RWMutex")
			}
			m.RUnlock()
		}
	case "(*flag.FlagSet).Parse":
		return s.parseFlagSet
	}
	return nil
}

func (s *Set) exit(code int) {
	if s.Guard == nil {
		os.Exit(code)
	}
	s.Guard.Exit(code)
}

func (s *Set) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.Guard.Done():
	}
}

// lock gives the lock back if the wait for it outlasted the task.
func (s *Set) lock(l sync.Locker) {
	s.Guard.Wait(l.Lock)
	if s.Guard.Stopped() {
		defer l.Unlock()
		s.Guard.Poll()
	}
}

// unlock panics where Go would end the process.
func unlock(l sync.Locker, tryLock func() bool, message string) {
	wasUnlocked := tryLock()
	l.Unlock()
	if wasUnlocked {
		panic(message)
	}
}

func (s *Set) parseFlags() {
	_ = s.parseFlagSet(flag.CommandLine, s.Args[min(1, len(s.Args)):]) // an error exits
}

// parseFlagSet keeps a set that exits on errors from doing so behind the guard's back.
func (s *Set) parseFlagSet(flags *flag.FlagSet, args []string) error {
	if flags.ErrorHandling() != flag.ExitOnError {
		return flags.Parse(args)
	}
	flags.Init(flags.Name(), flag.ContinueOnError)
	defer flags.Init(flags.Name(), flag.ExitOnError)
	switch err := flags.Parse(args); err {
	case nil:
	case flag.ErrHelp:
		s.exit(0)
	default:
		s.exit(2)
	}
	return nil
}

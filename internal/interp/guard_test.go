package interp_test

import (
	"context"
	"errors"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"goshell/internal/interp"
)

// interruptible gives a context that ends when interpreted code calls interrupt.
func (s *session) interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	s.Cleanup(cancel)
	s.add("var interrupt func()")
	s.machine.Var(s.names["interrupt"].(*types.Var)).Data.Set(reflect.ValueOf(func() { cancel() }))
	return ctx
}

func TestInterrupt(t *testing.T) {
	for _, code := range []string{
		"for {}",
		"again: goto again",
		"for { func() { defer func() { recover() }(); for {} }() }",
		"var f func(int); f = func(n int) { if n > 0 { f(n-1); f(n-1) } }; f(100)",
		"time.Sleep(time.Hour)",
		"select {}",
		"<-make(chan int)",
		"var wg sync.WaitGroup; wg.Go(func() { for {} }); wg.Wait()",
		"for range func(yield func() bool) { for yield() {} } {}",
	} {
		t.Run(code, func(t *testing.T) {
			s := newSession(t)
			s.add(`var next = func() func() int { n := 0; return func() int { n++; return n } }()
				var ended = make(chan bool)`)
			ctx := s.interruptible()
			err := s.exec(ctx, `defer close(ended); next(); go interrupt(); `+code+`; fmt.Print("resumed")`)
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
			if err := s.exec(t.Context(), "<-ended; fmt.Print(next())"); err != nil || s.printed() != "2" {
				t.Errorf("afterwards: printed %q, error %v", s.printed(), err)
			}
		})
	}
}

func TestAbandonedCodeDoesNotResume(t *testing.T) {
	s := newSession(t)
	s.add("var mu sync.Mutex; var ended = make(chan bool); var changed bool")
	ctx := s.interruptible()
	err := s.exec(ctx, `defer close(ended); defer fmt.Print("deferred"); mu.Lock(); go interrupt(); mu.Lock(); changed = true`)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := s.exec(t.Context(), "mu.Unlock(); <-ended; fmt.Print(changed, mu.TryLock())"); err != nil || s.printed() != "false true" {
		t.Errorf("printed %q, error %v", s.printed(), err)
	}
}

func TestInterruptSparesEarlierGoroutines(t *testing.T) {
	s := newSession(t)
	s.add("var in, out = make(chan int), make(chan int)")
	if err := s.exec(t.Context(), "go func() { for n := range in { out <- n * 2 } }()"); err != nil {
		t.Fatal(err)
	}
	ctx := s.interruptible()
	if err := s.exec(ctx, "interrupt(); for {}"); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if err := s.exec(t.Context(), "in <- 21; fmt.Print(<-out); close(in)"); err != nil || s.printed() != "42" {
		t.Errorf("printed %q, error %v", s.printed(), err)
	}
}

func TestEndlessRecursion(t *testing.T) {
	s := newSession(t)
	s.add(`func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }`)
	err := s.exec(t.Context(), `defer func() { recover() }(); depth(-1)`)
	if p, ok := errors.AsType[*interp.Panic](err); !ok || !strings.HasPrefix(p.Message, "stack overflow") {
		t.Fatalf("got %v", err)
	}
	if got := s.eval("depth(5000)").Data.Int(); got != 5000 {
		t.Errorf("afterwards: got %d", got)
	}
}

func TestDeadlock(t *testing.T) {
	for code, stuck := range map[string]bool{
		"c := make(chan int); c <- 1":                                          true,
		"var wg sync.WaitGroup; wg.Go(func() { <-make(chan int) }); wg.Wait()": true,
		"c := make(chan int); go func() { time.Sleep(7e8); close(c) }(); <-c":  false,
		"<-time.After(7e8)": false,
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			err := newSession(t).exec(t.Context(), code)
			if (err != nil) != stuck || stuck && err.Error() != "panic: all goroutines are asleep - deadlock!" {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPanicPlace(t *testing.T) {
	for code, message := range map[string]string{
		`_ = []int{1}[len(os.Args)]`:                 "runtime error: index out of range [2] with length 1",
		`var p *struct{ x int }; p.x++`:              "runtime error: invalid memory address or nil pointer dereference",
		`_ = strings.Repeat("", -1)`:                 "strings: negative Repeat count",
		`_ = slices.Max([]int{})`:                    "slices.Max: empty list",
		`_ = slices.Insert([]int{}, 3, 1)`:           "runtime error: slice bounds out of range [3:0]",
		`type C float64; panic(C(1.5))`:              "main.C(1.5)",
		`panic(fmt.Errorf("a %d", 1))`:               "a 1",
		`new(sync.Mutex).Unlock()`:                   "sync: unlock of unlocked mutex",
		`_ = make([]int, len(os.Args)<<40)`:          "runtime error: makeslice: len out of range",
		`s := []any{0}; s[0] = s; _ = fmt.Sprint(s)`: "stack overflow: the value being printed contains itself",
	} {
		s := newSession(t)
		err := s.exec(t.Context(), "defer func() {}()\n\n"+code+"\n")
		p, ok := errors.AsType[*interp.Panic](err)
		if !ok || p.Message != message || s.fset.Position(p.Pos).Line != 3 {
			t.Errorf("%s: got %#v", code, err)
		}
	}
}

func TestGoroutinePanic(t *testing.T) {
	for _, start := range []string{"go f()", "new(sync.WaitGroup).Go(f)", "time.AfterFunc(0, f)"} {
		s := newSession(t)
		if err := s.exec(t.Context(), `f := func() { panic("lost") }; `+start); err != nil {
			t.Fatal(err)
		}
		if p := <-s.panics; p.Message != "lost" {
			t.Errorf("%s: got %v", start, p)
		}
	}
}

func TestExit(t *testing.T) {
	for code, want := range map[string]int{
		"os.Exit(3)":                              3,
		"go os.Exit(4); select {}":                4,
		`log.New(io.Discard, "", 0).Fatalf("no")`: 1,
		`f := flag.NewFlagSet("", flag.ExitOnError); f.SetOutput(io.Discard); f.Parse([]string{"-x"})`: 2,
	} {
		s := newSession(t)
		err := s.exec(t.Context(), `defer fmt.Print("deferred"); `+code)
		if exit, ok := errors.AsType[*interp.ExitError](err); !ok || exit.Code != want || s.printed() != "" {
			t.Errorf("%s: printed %q, error %v", code, s.printed(), err)
		}
	}
}

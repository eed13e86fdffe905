// Defer, recover and the texts of run-time errors.
package main

import (
	"errors"
	"fmt"
	"runtime"
	"sort"
	"strings"
	"sync"
)

type T struct {
	n    int
	next *T
	list []int
}

func (t T) Value() int { return t.n }
func (t *T) Rescue()   { fmt.Println("rescued", recover()) }

type Valuer interface{ Value() int }

func try(f func()) {
	defer func() {
		r := recover()
		_, isRuntime := r.(runtime.Error)
		fmt.Println(r, isRuntime)
	}()
	f()
}

func named() (n int, err error) {
	defer func() { n *= 2 }()
	defer func() { err = fmt.Errorf("got %w", recover().(error)) }()
	n = 4
	panic(errors.New("boom"))
}

func unnamed() int {
	defer func() { recover() }()
	defer panic("late")
	return 5
}

func indirect() any { return recover() }

func count(yield func(int) bool) {
	defer fmt.Println("iterator done")
	for i := 0; yield(i); i++ {
	}
}

func search() (found int) {
	for i := range count {
		defer fmt.Println("deferred in body", i)
		if i == 1 {
			return i + 10
		}
	}
	return -1
}

func deep(n int) int {
	if n == 0 {
		panic("bottom")
	}
	return deep(n-1) + 1
}

func main() {
	var p *T
	var m map[string]int
	var f func()
	var v Valuer
	var x any = T{}
	var array *[3]int
	s, text, zero, minus, big := []int{1, 2, 3}, "abc", 0, -1, 5
	closed := make(chan int)
	close(closed)
	for _, fault := range []func(){
		func() { _ = s[big] }, func() { s[minus] = 1 }, func() { _ = text[big] }, func() { _ = [3]int{}[big] },
		func() { _ = s[:big] }, func() { _ = s[big:] }, func() { _ = s[2:zero] }, func() { _ = s[minus:] }, func() { _ = text[:big] },
		func() { _ = s[:1:big] }, func() { _ = s[:2:zero] }, func() { _ = new([3]int)[:big] }, func() { _ = [4]int(s) },
		func() { _ = p.n }, func() { p.next = nil }, func() { _ = *p }, func() { _ = &p.list }, func() { p.Value() }, func() { array[0] = 1 },
		func() { _ = (&T{}).next.next }, func() { f() }, func() { v.Value() }, func() { defer f() },
		func() { m["a"]++ }, func() { _ = m["a"]; delete(m, "a") }, func() { _ = 1 / zero }, func() { _ = uint8(big) % uint8(zero) },
		func() { _ = 1 << minus }, func() { fmt.Println(1 / float64(zero)) }, func() { _ = make([]int, minus) }, func() { _ = make([]int, big, 2) },
		func() { _ = make(chan int, minus) }, func() { close(closed) }, func() { closed <- 1 }, func() { close(chan int(nil)) },
		func() { _ = x.(int) }, func() { _ = x.(fmt.Stringer) }, func() { _ = v.(T) }, func() { _ = any(nil).(error) }, func() { _ = any(1).(*T) },
		func() { _ = x == x },
		func() { panic(nil) }, func() { panic(T{n: 1}) }, func() { _ = strings.Repeat("x", minus) }, func() { deep(500) },
		func() { sort.Slice(s, func(i, j int) bool { panic("in callback") }) },
		func() { defer panic("second"); panic("first") },
		func() { defer func() { panic(fmt.Sprint("again ", recover())) }(); panic("first") },
		func() { defer func() { indirect() }(); panic("not recovered") },
		func() { defer recover(); panic("not recovered either") },
		func() { defer p.Rescue(); panic("method") },
		func() { rescue := p.Rescue; defer rescue(); panic("method value") },
		func() { defer interface{ Rescue() }(struct{ *T }{}).Rescue(); panic("promoted") },
		func() { defer func() { try(func() { panic("inner") }) }(); panic("outer") },
		func() {
			for range func(yield func() bool) { yield(); yield() } {
				break
			}
		},
	} {
		try(fault)
	}
	fmt.Println(named())
	fmt.Println(unnamed(), search())

	var wg sync.WaitGroup
	wg.Add(1)
	go func() {
		defer wg.Done()
		defer func() { fmt.Println("exiting", recover()) }()
		runtime.Goexit()
	}()
	wg.Wait()
}

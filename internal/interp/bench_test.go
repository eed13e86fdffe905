package interp_test

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"goshell/internal/interp"
)

// Lines is the input and output of a word count, as a host offers them.
type Lines struct {
	left, words int
}

func (l *Lines) More() bool         { l.left--; return l.left >= 0 }
func (l *Lines) Line() string       { return "two roads diverged in a yellow wood and sorry I" }
func (l *Lines) Emit(string, int)   { l.words++ }
func (l *Lines) Take(x any) string  { return fmt.Sprintf("%T", x) }
func (l *Lines) All(x []any) string { return fmt.Sprintf("%T", x[0]) }

var linesHost = interp.Host{Path: "host", Name: "host", Types: map[string]reflect.Type{"Lines": reflect.TypeFor[Lines]()}}

func load(tb testing.TB, guarded bool, source, name string) any {
	tb.Helper()
	program, err := interp.LoadWith(interp.Options{Guarded: guarded}, "package main\n"+source, linesHost)
	if err != nil {
		tb.Fatal(err)
	}
	fn, err := program.Func(name)
	if err != nil {
		tb.Fatal(err)
	}
	return fn.Interface()
}

func BenchmarkWord(b *testing.B) {
	count := load(b, false, `import ("host"; "strings")
		func Count(in *host.Lines) {
			pair := func(w string) (string, int) { return w, 1 }
			for in.More() {
				for _, w := range strings.Fields(in.Line()) {
					in.Emit(pair(w))
				}
			}
		}`, "Count").(func(*Lines))
	b.ResetTimer()
	count(&Lines{left: b.N/10 + 1})
}

func BenchmarkCallFromHost(b *testing.B) {
	add := load(b, false, `func Add(a, b int) int { return a + b }`, "Add").(func(int, int) int)
	for b.Loop() {
		add(1000, 2000)
	}
}

func BenchmarkLoop(b *testing.B) {
	for _, guarded := range []bool{false, true} {
		loop := load(b, guarded, `type Point struct{ x, y float64 }
			func Loop(n int) (sum float64) {
				points := make([]Point, 64)
				for i := range n {
					p := &points[i%len(points)]
					p.x += float64(i)
					sum += p.x * p.y
				}
				return sum
			}`, "Loop").(func(int) float64)
		b.Run(fmt.Sprint("guarded=", guarded), func(b *testing.B) { loop(b.N) })
	}
}

func BenchmarkFib20(b *testing.B) {
	fib := load(b, true, `func Fib(n int) int { if n < 2 { return n }; return Fib(n-1) + Fib(n-2) }`, "Fib").(func(int) int)
	for b.Loop() {
		fib(20)
	}
}

// BenchmarkStatement measures a small statement from source to result, late in a session.
func BenchmarkStatement(b *testing.B) {
	s := newSession(b)
	s.add(`var total int`)
	for i := range 500 {
		s.add(fmt.Sprintf("func f%d(n int) int { return n + %[1]d }", i))
	}
	for b.Loop() {
		if err := s.exec(context.Background(), `total += f7(len(strings.Fields("a b"))); fmt.Sprint(total)`); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	source := `import ("host"; "strings")
		func Count(in *host.Lines) {` + strings.Repeat(`for _, w := range strings.Fields(in.Line()) { in.Emit(w, 1) };`, 3) + `}`
	for b.Loop() {
		load(b, false, source, "Count").(func(*Lines))(&Lines{})
	}
}

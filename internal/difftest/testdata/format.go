// Package fmt on declared types: every verb, at every depth.
package main

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

type Celsius float64
type Name string
type Flag bool
type Bytes []byte
type Day int
type Bits uint8

func (d Day) String() string { return [...]string{"Sun", "Mon"}[d] }

type Ptr struct{ n int }

func (p *Ptr) String() string { return fmt.Sprint("ptr", p.n) }

type Failure struct{ Code int }

func (f Failure) Error() string  { return fmt.Sprint("failure ", f.Code) }
func (f Failure) String() string { return "unused" }

type Fancy struct{ x int }

func (f Fancy) Format(s fmt.State, verb rune) {
	width, ok := s.Width()
	fmt.Fprintf(s, "<%c %d %t %t %d>", verb, width, ok, s.Flag('+'), f.x)
}

type Syntax struct{}

func (Syntax) GoString() string { return "Syntax!" }

type inner struct {
	Day  Day
	day  Day
	When time.Duration
	when time.Duration
}

type Outer struct {
	inner
	Err   error
	err   error
	Any   any
	Next  *Outer
	List  []Day
	Table map[Name]Celsius
	Raw   []byte
	Grid  [2]Bits
	F     func()
	C     chan int
}

type Box[T any] struct{ Item T }
type Pair[K comparable, V any] struct {
	Key   K
	Value V
}
type Shape interface{ Area() float64 }
type Tree map[string]Tree
type Step func() Step

type Counter struct {
	sync.Mutex
	n int
}

type Stamp struct{ time.Time }

func main() {
	values := []any{
		Celsius(21.5), Name("né"), Flag(true), Bytes("hi"), Bytes(nil), Day(1), Day(7), Bits(200), Ptr{1}, (*Ptr)(nil),
		Failure{3}, &Failure{4}, Fancy{5}, []Fancy{{6}}, Syntax{}, [1]Syntax{}, []*Ptr{nil},
		Outer{inner: inner{1, 1, time.Second, time.Second}, Err: Failure{1}, err: Failure{2}, Any: Day(0), List: []Day{0, 1},
			Table: map[Name]Celsius{"b": 2, "a": 1}, Raw: []byte("x")},
		&Box[Day]{1}, Pair[string, []int]{"k", []int{1}}, Box[Box[any]]{}, struct{ a, B int }{1, 2}, struct{ Day }{1},
		map[Day][]Name{1: {"x"}, 0: nil}, map[Pair[int, bool]]int{{2, true}: 1, {2, false}: 2, {1, true}: 3},
		[]any{Day(1), nil, 1.5, []any{Name("deep")}}, []error{Failure{9}, nil}, map[any]int{Day(1): 1, Day(0): 2},
		[]Shape{nil}, Tree{"a": {"b": nil}}, Step(nil), &Counter{n: 1}, Stamp{time.Unix(0, 0).UTC()},
		struct{ C complex64 }{1 + 2i}, struct{ F float32 }{0.1}, [0]Day{},
	}
	for _, v := range values {
		for _, verb := range strings.Fields("%v %+v %#v %T %s %q %d %x %#X %5.1f %08b %-7v %c %t") {
			fmt.Printf(verb+"|", v)
		}
		fmt.Println()
	}
	fmt.Print(Name("a"), Name("b"), Day(1), Day(0), "s", Celsius(1), 2, nil, "\n")
	fmt.Println(fmt.Sprintf("%[2]T %[1]v %[1]T %d", Day(1), Name("x")))
	fmt.Println(fmt.Sprintf("%*d|%-*T|%%|%!", Day(4), 7, 10, Day(0)))
	fmt.Println(fmt.Sprintf("%d", Day(1), Name("extra"), nil, 3))
	fmt.Println(fmt.Sprintf("%d %T", Day(1)))
	p := &Ptr{}
	fmt.Println(strings.HasPrefix(fmt.Sprintf("%p", p), "0x"), strings.HasPrefix(fmt.Sprint([]any{&Box[int]{}}), "[0x"))
	fmt.Printf("%T %T %T %T\n", func(Day, ...Name) (int, error) { return 0, nil }, make(<-chan Day), (*Shape)(nil), struct {
		A Day `json:"a"`
	}{})
	fmt.Println(p, []*Ptr{p}, struct{ P *Ptr }{p})
	fmt.Printf("%T %T\n", []interface{ Area() float64 }{}, Box[time.Duration]{})
	fmt.Printf("%v %T\n", fmt.Errorf("in %v: %w", Day(1), Failure{1}), errors.Unwrap(fmt.Errorf("%w", &Failure{})))
	fmt.Println(string(fmt.Appendf(nil, "%v", Day(0))), fmt.Sprintln(Day(1), Name("n")))

	var day Day
	var name Name
	var c Celsius
	n, err := fmt.Sscan("1 bob 2.5", &day, &name, &c)
	fmt.Println(n, err, day, name, c)
	var stringer fmt.Stringer = day
	fmt.Printf("%v %d %T %v\n", stringer, stringer, stringer, []fmt.Stringer{day, time.Second})
}

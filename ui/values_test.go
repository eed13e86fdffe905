package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"goshell/internal/interp"
	"goshell/internal/stdlib"
)

const declarations = `package main

import ("errors"; "math"; "strings"; "sync"; "time")

type Pair[K, V any] struct { Key K; Value V }
type Point struct { X, y float64 }
type Celsius float64
type Node struct { N int; Next *Node }

func (c Celsius) String() string { return "warm\a" }
func (p *Point) Move(dx, dy float64) {}
func Largest[T any](all ...T) (T, error) { return all[0], nil }
func count(n int) (all []int) { for i := range n { all = append(all, i) }; return all }
func ring() *Node { n := &Node{N: 1}; n.Next = &Node{2, n}; return n }
func nest() []any { s := []any{1, nil}; s[1] = s; return s }
func loop() any { var l any; l = &l; return l }
func tree(depth int) any { if depth == 0 { return 0 }; t := tree(depth - 1); return []any{t, t} }

const limit = 1 << 10

var (
	counts  = []Pair[string, int]{{"the", 8}, {"I", 8}, {"世界\t", 1}}
	joined  = []Pair[string, Pair[Point, *string]]{{"a", Pair[Point, *string]{Point{1, 2.5}, new("x")}}, {"b", Pair[Point, *string]{}}}
	ages    = map[string]int{"bo": 30, "al": -10, "cy": 0}
	floats  = []Pair[int, float64]{{1, 1.0 / 3}, {2, math.NaN()}, {3, math.Inf(1)}, {4, 2}}
	mixed   = []any{nil, 1.5, float32(0.1), uint8(7), 2i, true, "s", Celsius(1), errors.New("e"), time.Second, [1]*int{}, sync.Mutex{}, count}
	rows    = []map[string]any{{"name": "al", "age": 3}, {"name": strings.Repeat("long ", 40), "tags": []string{"x"}}}
	point   = &Point{1, 2}
	word    = "a\x1b\"b"
	poem    = "two\n\troads\n"
	lines   = []string{strings.Repeat("wide ", 12), strings.Repeat("wider ", 12)}
	record  = struct{ Title string; Lines []string }{"t", lines[:1]}
	many    = count(5000)
	huge    = strings.Repeat("é", 1<<20)
	none    []int
	nothing error
	fn      = strings.Fields
	cycles  = []any{ring(), nest(), loop()}
	endless = tree(200)
)
`

// scope gives access to the declarations, as the interpreter has run them.
type scope struct {
	machine *interp.Machine
	pkg     *types.Package
}

func load(t *testing.T) scope {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "values.go", declarations, 0)
	must(err)
	importer, info := stdlib.NewImporter(fset), interp.NewInfo()
	pkg, err := (&types.Config{Importer: importer}).Check("main", fset, []*ast.File{file}, info)
	must(err)
	machine := interp.New(interp.Options{Fset: fset, Importer: importer})
	must(machine.Add(interp.Unit{Pkg: pkg, Files: []*ast.File{file}, Info: info}))
	must(machine.Init(t.Context(), pkg))
	return scope{machine, pkg}
}

func (s scope) value(name string) interp.Value {
	return s.machine.Var(s.pkg.Scope().Lookup(name).(*types.Var))
}

func TestResults(t *testing.T) {
	s := load(t)
	golden(t, 80, func(u *UI) {
		for name := range strings.FieldsSeq("counts joined ages mixed point word poem lines record many none nothing cycles") {
			u.Result(name, s.value(name))
		}
	})
}

func TestEchoes(t *testing.T) {
	s := load(t)
	golden(t, 20, func(u *UI) {
		for name := range strings.FieldsSeq("counts many huge poem lines fn endless") {
			u.Echo(name, s.value(name))
		}
		for name := range strings.FieldsSeq("Pair Point Celsius Largest limit") {
			u.EchoDecl(s.pkg.Scope().Lookup(name))
		}
		u.EchoDecl(s.pkg.Scope().Lookup("Point").Type().(*types.Named).Method(0))
	})
}

// The tree has 2^200 leaves, so this ends only if what is not shown is not read.
func TestHugeValuesAreShortened(t *testing.T) {
	s := load(t)
	for _, name := range []string{"huge", "endless"} {
		got := onTerminal(80, func(u *UI) { u.Result("res0", s.value(name)) })
		if len(got) > 2*resultBudget || !strings.Contains(got, " more") || strings.Contains(got, `\x`) {
			t.Errorf("%s takes %d bytes:\n%.300s", name, len(got), got)
		}
	}
}

func TestOffATerminalValuesAreWholeAndUndecorated(t *testing.T) {
	s := load(t)
	for name, want := range map[string]string{
		"counts": "the\t8\nI\t8\n世界\t\t1\n",
		"joined": "a\t{X: 1, y: 2.5}\tx\nb\t{X: 0, y: 0}\tnil\n",
		"ages":   "al\t-10\nbo\t30\ncy\t0\n",
		"point":  "{X: 1, y: 2}\n",
		"word":   "a\x1b\"b\n",
		"huge":   strings.Repeat("é", 1<<20) + "\n",
		"none":   "",
		"cycles": "{N: 1, Next: {N: 2, Next: <cycle>}}\n[1, <cycle>]\n<cycle>\n",
	} {
		stdout, _ := offTerminal(func(u *UI) {
			u.Echo(name, s.value(name))
			u.Result(name, s.value(name))
		})
		equal(t, stdout, want)
	}
	if stdout, _ := offTerminal(func(u *UI) { u.Result("", s.value("many")) }); strings.Count(stdout, "\n") != 5000 {
		t.Errorf("5000 elements gave %d lines", strings.Count(stdout, "\n"))
	}
}

func TestShow(t *testing.T) {
	s := load(t)
	golden(t, 25, func(u *UI) {
		for name := range strings.FieldsSeq("counts joined ages rows lines none") {
			u.Table(s.value(name), name == "counts")
		}
	})
}

func TestPlot(t *testing.T) {
	s := load(t)
	golden(t, 20, func(u *UI) {
		for name := range strings.FieldsSeq("counts ages floats") {
			u.Bars(s.value(name))
		}
	})
}

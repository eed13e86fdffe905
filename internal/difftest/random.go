package difftest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// prelude declares what random functions build on. Slices are never empty and
// pointers never nil, so that panics stay rare.
const prelude = `package main

import "fmt"

type Level int16

func (l Level) String() string { return fmt.Sprint("L", int16(l)) }
func (l Level) Size() int      { return int(l) % 7 }

type Inner struct {
	N    int
	name string
}

func (in *Inner) Grow(by int) int { in.N += by; return in.N }

type Rec struct {
	Inner
	F     float64
	Level Level
	cells [3]int
}

func (r Rec) Size() int { r.N++; return r.N + len(r.name) }

type Sizer interface{ Size() int }

var (
	counter int
	shared  Rec
	digest  uint64
)

func tick() int                    { counter++; shared.N += counter; return counter }
func bump(p *int) int              { *p += 3; return *p }
func pick[T any](c bool, a, b T) T { if c { return a }; return b }
func both[A, B any](a A, b B) (B, A) { return b, a }
func clip(s string) string         { return s[:min(len(s), 12)] }
func wrap(i, n int) int            { return int(uint(i) % uint(n)) }
func sum(xs ...int) (total int)    { for _, x := range xs { total += x }; return }

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func note(values ...any) {
	for _, c := range []byte(fmt.Sprintf("%+v", values)) {
		digest = digest*1099511628211 + uint64(c)
	}
}

func try(name string, f func()) {
	counter, shared, digest = 0, Rec{}, 0
	defer func() { fmt.Println(name, digest, counter, shared, recover()) }()
	f()
}
`

var (
	integerTypes = []string{"int", "int", "int8", "uint8", "int32", "uint32", "int64", "uint64", "Level"}
	floatTypes   = []string{"float64", "float32"}
	numberTypes  = slices.Concat(integerTypes, floatTypes)
	// Values of these can be compared.
	plainTypes = slices.Concat(numberTypes, []string{"string", "bool", "Rec", "[3]int", "Sizer", "any"})
	allTypes   = slices.Concat(plainTypes, []string{"*Rec", "*int", "[]int", "[]Rec", "map[string]int"})
)

// Random writes a program of independent functions. Each works on variables of
// many types, and prints a line that depends on all that it computed.
func Random(seed uint64, cases int) string {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0))}
	g.out.WriteString(prelude)
	for i := range cases {
		g.line("\nfunc case%d() {", i)
		g.variables = nil
		for _, t := range allTypes {
			g.declare(t, g.literal(t))
		}
		if i%2 == 1 {
			g.scrambler()
		}
		for range 6 + g.random.IntN(10) {
			g.statement(3)
		}
		for _, v := range g.variables {
			g.note(v)
		}
		g.line("}")
	}
	g.line("\nfunc main() {")
	for i := range cases {
		g.line(`try("case%d", case%[1]d)`, i)
	}
	g.line("}")
	return g.out.String()
}

type variable struct{ name, typ string }

type generator struct {
	random    *rand.Rand
	out       strings.Builder
	variables []variable // in scope
	loops     []string   // labels of the loops around, within the current function
	names     int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.out, format+"\n", args...) }

func (g *generator) oneOf(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) declare(t, value string) {
	name := g.fresh("v")
	g.line("var %s %s = %s; _ = %[1]s", name, t, value)
	g.variables = append(g.variables, variable{name, t})
}

func (g *generator) note(v variable) {
	switch {
	case strings.HasPrefix(v.typ, "*"):
		g.line("note(*%s)", v.name)
	case !strings.HasPrefix(v.typ, "func"):
		g.line("note(%s)", v.name)
	}
}

// scrambler declares a function that changes every variable, so that it shows
// whether a statement reads them before or after its calls.
func (g *generator) scrambler() {
	name := g.fresh("v")
	g.line("%s := func(n int) int {", name)
	for _, v := range g.variables {
		g.line("%s = pick[%s](counter%%2 == 0, %s, %s)", v.name, v.typ, g.literal(v.typ), g.literal(v.typ))
	}
	g.line("shared.Level++; shared.F++; shared.name = clip(shared.name + \"x\")\nreturn n + tick()\n}")
	g.variables = append(g.variables, variable{name, "func(int) int"})
	for range 4 {
		t, u := g.oneOf(plainTypes...), g.oneOf(allTypes...)
		g.line("note(%s, %s(0), %s)", g.expr(t, g.random.IntN(3)), name, g.expr(t, 1))
		g.line("%s, %s = %s, %s(1)", g.target(t), g.target("int"), g.expr(t, g.random.IntN(3)), name)
		g.line("%s = pick[%s](%s(2) > 0, %s, %s)", g.target(u), u, name, g.expr(u, 1), g.literal(u))
	}
}

// block writes statements in a scope that starts with the given variables.
func (g *generator) block(depth int, bound ...variable) {
	outer := len(g.variables)
	for _, v := range bound {
		g.line("_ = %s", v.name)
	}
	g.variables = append(g.variables, bound...)
	for range 1 + g.random.IntN(3) {
		g.statement(depth - 1)
	}
	g.variables = g.variables[:outer]
}

func (g *generator) statement(depth int) {
	t, u := g.oneOf(allTypes...), g.oneOf(allTypes...)
	if depth > 0 && g.random.IntN(5) < 2 {
		g.compound(depth)
		return
	}
	switch g.random.IntN(12) {
	case 0, 1:
		g.declare(t, g.expr(t, 3))
	case 2, 3:
		g.line("%s = %s", g.target(t), g.expr(t, 3))
	case 4:
		g.line("%s, %s = %s, %s", g.target(t), g.target(u), g.expr(t, 2), g.expr(u, 2))
	case 5:
		g.line("%s, %s = both[%s, %s](%s, %s)", g.target(t), g.target(u), u, t, g.expr(u, 1), g.expr(t, 1))
	case 6:
		t = g.oneOf(integerTypes...)
		g.line("%s %s= %s", g.target(t), g.oneOf("+", "-", "*", "^", "|", "&^"), g.expr(t, 2))
	case 7:
		g.line("%s%s", g.target(g.oneOf(numberTypes...)), g.oneOf("++", "--"))
	case 8:
		g.line("note(%s, %s)", g.expr(g.oneOf(numberTypes...), 2), g.expr(g.oneOf(plainTypes...), 2))
	case 9:
		g.line("defer note(%s)", g.expr(g.oneOf(plainTypes...), 1))
	case 10:
		if len(g.loops) > 0 {
			g.line("if %s { %s %s }", g.expr("bool", 2), g.oneOf("break", "continue"), g.oneOf(g.loops...))
		}
	default:
		g.line("delete(%s, %s)", g.variable("map[string]int"), g.expr("string", 1))
	}
}

func (g *generator) compound(depth int) {
	switch name := g.fresh("v"); g.random.IntN(7) {
	case 0:
		g.line("if %s {", g.expr("bool", 2))
		g.block(depth)
		g.line("} else if %s, ok := %s[%s]; ok {", name, g.variable("map[string]int"), g.expr("string", 1))
		g.block(depth, variable{name, "int"})
		g.line("} else {")
		g.block(depth)
	case 1:
		g.line("switch wrap(%s, 4) {", g.expr("int", 2))
		for _, clause := range []string{"case 0, 2:", g.oneOf("", "fallthrough\n") + "default:", "case 1:"} {
			g.line("%s", clause)
			g.block(depth)
		}
	case 2:
		g.line("switch %s := %s.(type) {", name, g.variable("any"))
		for _, t := range []string{g.oneOf("int", "Level", "Rec"), g.oneOf("string", "float64", "bool"), "Sizer"} {
			g.line("case %s:", t)
			g.block(depth, variable{name, t})
		}
	case 3, 4:
		g.closure(name, depth)
		return
	default:
		g.loop(name, depth)
	}
	g.line("}")
}

func (g *generator) loop(name string, depth int) {
	label := g.fresh("loop")
	g.line("%s:", label)
	bound := variable{name, "int"}
	switch g.random.IntN(6) {
	case 0:
		g.line("for %s, n := %s, 0; n < 3; %[1]s, n = %[1]s+n, n+1 {", name, g.expr("int", 1))
	case 1:
		g.line("for %s := range %s {", name, g.oneOf("3", "upTo(3)"))
	case 2:
		g.line("for _, %s := range %s {", name, g.variable("[3]int"))
	case 3:
		g.line("for _, %s := range %s[:1] {", name, g.variable("[]Rec"))
		bound.typ = "Rec"
	case 4:
		g.line("for _, %s := range %s {", name, g.oneOf(`"aé"`, `"\xff世"`))
		bound.typ = "int32"
	default:
		g.line("for %s := range upTo(wrap(%s, 3)) {", name, g.expr("int", 1))
	}
	g.line("if counter < 0 { continue %s }", label)
	g.loops = append(g.loops, label)
	g.block(depth, bound)
	g.loops = g.loops[:len(g.loops)-1]
}

func (g *generator) closure(name string, depth int) {
	loops, param, result := g.loops, g.fresh("v"), g.fresh("v")
	g.loops = nil
	g.line("%s := func(%s int) (%s int) {", name, param, result)
	if g.random.IntN(3) == 0 {
		g.line("defer func() { note(recover()); %s += %s }()", result, param)
	}
	g.block(depth, variable{param, "int"}, variable{result, "int"})
	g.line("return %s + %s\n}", result, g.expr("int", 2))
	g.line("note(%s(%s))", name, g.expr("int", 1))
	g.loops, g.variables = loops, append(g.variables, variable{name, "func(int) int"})
}

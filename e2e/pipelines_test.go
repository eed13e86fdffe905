package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// kind is an element type, with code that makes an int x into one and takes v back.
// Those that can be keys keep the order of the ints.
type kind struct {
	name, wrap, unwrap string
	key                bool
}

const kindDecls = `
type spot struct { zone string; at float64; Flags [2]bool }
type level int16
func (l level) String() string { return "level" }
type tree struct { value int; children []*tree }
type box[T any] struct { spot; held T }
func atoi(s string) int { n, _ := strconv.Atoi(s); return n }
`

var kinds = []kind{
	{"int", "x - 500", "v + 500", true},
	{"uint32", "uint32(x) << 20", "int(v >> 20)", true},
	{"level", "level(x)", "int(v)", true},
	{"float64", "float64(x)/4 - 9", "int((v + 9) * 4)", true},
	{"string", `fmt.Sprintf("a long key, é\x00%04d", x)`, "atoi(v[len(v)-4:])", true},
	{"[2]byte", "[2]byte{byte(x >> 8), byte(x)}", "int(v[0])<<8 | int(v[1])", true},
	{"time.Time", `time.Unix(int64(x), 5).In(time.FixedZone("Z", 60))`, "int(v.Unix())", true},
	{"spot", `spot{"z", float64(x), [2]bool{true}}`, "int(v.at)", true},
	{"Pair[bool, int]", "Pair[bool, int]{x > 99, x}", "v.Value", true},
	{"[]byte", `[]byte("\xff" + strconv.Itoa(x))`, "atoi(string(v[1:]))", false},
	{"[][]float32", "[][]float32{nil, {}, {float32(x)}}", "int(v[2][0]) + len(v[0])", false},
	{"map[string][]int", `map[string][]int{"x": {x}, "none": nil}`, `v["x"][0] + len(v) - 2`, false},
	{"*tree", "&tree{children: []*tree{nil, {value: x}}}", "v.children[1].value", false},
	{"box[complex128]", "box[complex128]{held: complex(1, float64(x))}", "int(imag(v.held))", false},
	{"any", `map[string]any{"n": []any{nil, float64(x)}}`, `int(v.(map[string]any)["n"].([]any)[1].(float64))`, false},
}

// kindPrelude declares wrapI and unwrapI for the Ith kind.
func kindPrelude() string {
	text := kindDecls
	for i, k := range kinds {
		text += fmt.Sprintf("func wrap%d(x int) %s { return %s }\nfunc unwrap%[1]d(v %[2]s) int { return %[4]s }\n", i, k.name, k.wrap, k.unwrap)
	}
	return text
}

// pipeline is an expression for an RDD of one kind, and what it should hold, as ints below 1000.
type pipeline struct {
	code    string
	kind    int
	model   []int
	ordered bool // the model is in the RDD's order
}

type generator struct{ *rand.Rand }

func (g generator) partitions() int { return 1 + g.IntN(5) }

func (g generator) keyKind() int {
	for {
		if i := g.IntN(len(kinds)); kinds[i].key {
			return i
		}
	}
}

func (g generator) source(kind int) pipeline {
	size, step, spread := g.IntN(1<<g.IntN(10)), 1+g.IntN(999), 1+g.IntN(1000)
	p := pipeline{kind: kind, ordered: true}
	for i := range size {
		p.model = append(p.model, i*step%spread)
	}
	p.code = fmt.Sprintf("sc.Range(0, %d, 1, %d).Map(func(i int) int { return i*%d%%%d }).Map(wrap%d)", size, g.partitions(), step, spread, kind)
	return p
}

// then appends code, in which $T, $wrap and $unwrap are the pipeline's own.
func (p *pipeline) then(format string, args ...any) {
	index := strconv.Itoa(p.kind)
	p.code += ".\n\t" + strings.NewReplacer("$T", kinds[p.kind].name, "$wrap", "wrap"+index, "$unwrap", "unwrap"+index).Replace(fmt.Sprintf(format, args...))
}

func (p *pipeline) keyBy(key, modulus int) {
	p.then("KeyBy(func(v $T) %s { return wrap%d($unwrap(v) %% %d) })", kinds[key].name, key, modulus)
}

func groups(xs []int, modulus int) map[int][]int {
	byKey := map[int][]int{}
	for _, x := range xs {
		byKey[x%modulus] = append(byKey[x%modulus], x)
	}
	return byKey
}

func (p *pipeline) perKey(modulus int, total func(values []int) int) {
	byKey := groups(p.model, modulus)
	p.model, p.ordered = nil, false
	for values := range maps.Values(byKey) {
		p.model = append(p.model, total(values))
	}
}

func (g generator) extend(p *pipeline) {
	n, modulus, key := g.partitions(), 1+g.IntN(1<<g.IntN(10)), g.keyKind()
	switch choice := g.IntN(14); {
	case choice == 0:
		next := g.IntN(len(kinds))
		p.then("Map($unwrap).Map(wrap%d)", next)
		p.kind = next
	case choice == 1:
		p.then("FlatMap(func(v $T) []$T { return slices.Repeat([]$T{v}, $unwrap(v) %% 3) })")
		var model []int
		for _, x := range p.model {
			model = append(model, slices.Repeat([]int{x}, x%3)...)
		}
		p.model = model
	case choice == 2:
		p.then("Filter(func(v $T) bool { return $unwrap(v)%%%d != 1 }).Coalesce(%d).Cache()", modulus, n)
		p.model = slices.DeleteFunc(p.model, func(x int) bool { return x%modulus == 1 })
	case choice == 3:
		other := g.source(p.kind)
		p.then("Union(%s)", other.code)
		p.model = append(p.model, other.model...)
	case choice == 4:
		p.then("Repartition(%d).Glom().FlatMap(func(vs []$T) []$T { return vs })", n)
		p.ordered = false
	case choice == 5 && kinds[p.kind].key:
		p.then("Distinct(%d)", n)
		p.model, p.ordered = slices.Compact(slices.Sorted(slices.Values(p.model))), false
	case choice == 6 && kinds[p.kind].key:
		other := g.source(p.kind)
		p.then("Subtract(%s, %d)", other.code, n)
		p.model, p.ordered = slices.DeleteFunc(p.model, func(x int) bool { return slices.Contains(other.model, x) }), false
	case choice == 7:
		p.keyBy(key, modulus)
		p.then("ReduceByKey(func(a, b $T) $T { return $wrap(($unwrap(a) + $unwrap(b)) %% 1000) }, %d).Values()", n)
		p.perKey(modulus, func(values []int) (sum int) {
			for _, x := range values {
				sum = (sum + x) % 1000
			}
			return sum
		})
	case choice == 8 && p.ordered:
		p.keyBy(key, modulus)
		if g.IntN(2) == 0 {
			p.then("GroupByKey(%d)", n)
		} else {
			p.then("AggregateByKey([]$T{}, func(a []$T, v $T) []$T { return append(a, v) }, func(a, b []$T) []$T { return append(a, b...) }, %d)", n)
		}
		p.then("Values().Map(func(vs []$T) $T { h := 0; for _, v := range vs { h = (h*7 + $unwrap(v)) %% 997 }; return $wrap(h) })")
		p.perKey(modulus, func(values []int) (hash int) {
			for _, x := range values {
				hash = (hash*7 + x) % 997
			}
			return hash
		})
	case choice == 9 && p.ordered:
		p.then("ZipWithIndex().Map(func(v $T, i int) $T { return $wrap(($unwrap(v) + i) %% 1000) })")
		for i, x := range p.model {
			p.model[i] = (x + i) % 1000
		}
	case choice == 10 || choice == 11:
		g.join(p, key, 300+modulus)
	default:
		// Ties show that the sort is stable, which needs an order to start from.
		if !p.ordered {
			modulus = 1000
		}
		sign := 1 - 2*g.IntN(2)
		p.then("SortBy(func(v $T) %s { return wrap%d($unwrap(v) %% %d) }, %v, %d)", kinds[key].name, key, modulus, sign > 0, n)
		slices.SortStableFunc(p.model, func(a, b int) int { return sign * (a%modulus - b%modulus) })
		p.ordered = true
	}
}

func (g generator) join(p *pipeline, key, modulus int) {
	other := g.source(g.IntN(len(kinds)))
	lefts, rights := groups(p.model, modulus), groups(other.model, modulus)
	var model []int
	for _, x := range p.model {
		for _, y := range rights[x%modulus] {
			model = append(model, (x+3*y)%1000)
		}
		if rights[x%modulus] == nil {
			model = append(model, x)
		}
	}
	for _, y := range other.model {
		if lefts[y%modulus] == nil {
			model = append(model, 3*y%1000)
		}
	}
	if len(model) > 3000 {
		return
	}
	p.keyBy(key, modulus)
	other.keyBy(key, modulus)
	p.then("FullOuterJoin(%s, %d).Values().Map(func(a *$T, b *%s) $T { x := 0; if a != nil { x = $unwrap(*a) }; if b != nil { x += 3 * unwrap%d(*b) }; return $wrap(x %% 1000) })",
		other.code, g.partitions(), kinds[other.kind].name, other.kind)
	p.model, p.ordered = model, false
}

// Random pipelines give what a plain model gives. Where the model has no order,
// theirs must still be the same on every tier, core count and memory budget.
func TestRandomPipelines(t *testing.T) {
	t.Parallel()
	seeds := 2
	if everything() {
		seeds = 20
	}
	for seed := range seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			g, script := generator{rand.New(rand.NewPCG(uint64(seed), 0))}, kindPrelude()
			pipelines := make([]pipeline, 8)
			for i := range pipelines {
				p := g.source(g.IntN(len(kinds)))
				for range 2 + g.IntN(5) {
					g.extend(&p)
				}
				pipelines[i] = p
				script += fmt.Sprintf("for _, v := range %s.Collect() { fmt.Print(unwrap%d(v), \" \") }\nfmt.Println()\n", p.code, p.kind)
			}
			first := run(t, t.TempDir(), "--exec", "interpret", "--master", "local[3]", "-e", script)
			lines := strings.Split(first.stdout, "\n")
			if first.code != 0 {
				t.Fatalf("%s\nin\n%s", first.stderr, pipelines[len(lines)-1].code)
			}
			for i, p := range pipelines {
				var got []int
				for field := range strings.FieldsSeq(lines[i]) {
					x, _ := strconv.Atoi(field)
					got = append(got, x)
				}
				if !p.ordered {
					slices.Sort(got)
					slices.Sort(p.model)
				}
				if !slices.Equal(got, p.model) {
					t.Errorf("%s\ngave %v\nwant %v", p.code, got, p.model)
				}
			}
			run(t, t.TempDir(), "--exec", "compile", "--master", "local[1]", "--memory", "1k", "-e", script).want(t, first.stdout)
		})
	}
}

// What one tier has cached, the other reads. Under --exec auto the small jobs
// are interpreted, and a union with a long range is compiled. The call of
// os.Getpid makes the function impure, so no timing can move a task to the other tier.
func TestEveryKindCrossesTiers(t *testing.T) {
	t.Parallel()
	var fields, wraps, unwraps []string
	for i, k := range kinds {
		fields = append(fields, fmt.Sprintf("f%d %s", i, k.name))
		wraps = append(wraps, fmt.Sprintf("wrap%d(x)", i))
		unwraps = append(unwraps, fmt.Sprintf("unwrap%d(a.f%[1]d)", i))
	}
	got := run(t, t.TempDir(), "--log-level", "debug", "-e", kindPrelude()+fmt.Sprintf(`
type all struct { %s }
func wrap(x int) all { os.Getpid(); return all{%s} }
func unwrap(a all) []int { return slices.Compact([]int{%s}) }
long := sc.Range(0, 1e6, 1, 1).Filter(func(x int) bool { return x == 7 })
small := sc.Range(300, 301, 1, 1).Map(wrap).Cache()
large := long.Map(wrap).Cache()
fmt.Println(unwrap(small.First()), large.Count())
fmt.Println(small.Union(long.Map(wrap)).Map(unwrap).Collect(), large.FlatMap(unwrap).Collect())
`, strings.Join(fields, "; "), strings.Join(wraps, ", "), strings.Join(unwraps, ", ")))
	got.want(t, "[300] 1\n[[300] [7]] [7]\n")
	if !strings.Contains(got.stderr, "interpreted") || !strings.Contains(got.stderr, "compiled") {
		t.Errorf("both tiers should have run:\n%s", got.stderr)
	}
}

package check

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/internal/stdlib"
	"goshell/repl/snippet"
)

// tester checks snippets as a session would, without running them.
type tester struct {
	*Session
	last  *Unit
	notes []string
}

func newTester(t testing.TB) *tester {
	t.Helper()
	fset := token.NewFileSet()
	s, _, err := NewSession(fset, stdlib.NewImporter(fset), builtins.Ops())
	if err != nil {
		t.Fatal(err)
	}
	return &tester{Session: s}
}

func (s *tester) enter(text string) error {
	parsed, err := snippet.Parse("test", text)
	if err != nil {
		return err
	}
	for items := parsed.Items; len(items) > 0; {
		if kind := items[0].Kind; kind != snippet.Statement && !items[0].IsDeclaration() {
			if kind == snippet.Import {
				err = s.Import(items[0])
			}
			items = items[1:]
		} else if s.last, items, err = s.Next(items, func(i, _ int) string { return fmt.Sprint("res", i) }); err == nil {
			s.notes = append(s.notes, s.Commit(s.last)...)
			for _, note := range s.last.Notes {
				s.notes = append(s.notes, note.Message+" | "+note.Hint)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const given = `
type Point struct{ X, Y float64 }
func add(a, b int) int { return a + b }
func same[T any](x T) T { return x }
func plus[T int | float64](a, b T) T { return a + b }
nums := sc.Range(10)
words := sc.TextFile("f")
counts := words.Map(func(w string) (string, int) { return w, 1 })
`

func prepared(t testing.TB) *tester {
	t.Helper()
	s := newTester(t)
	if err := s.enter(given); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryCaseAndExampleChecks(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/cases/*/*.gosh")
	if len(paths) == 0 {
		t.Fatal("no cases found")
	}
	scripts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts[path] = string(text)
	}
	for i, op := range builtins.Ops() {
		scripts[fmt.Sprint(op.Name, i)] = op.Example
	}
	for name, text := range scripts {
		s := newTester(t)
		var failure *diag.Error
		if err := s.enter(text); errors.As(err, &failure) {
			t.Errorf("%s:%d: %v", name, failure.Pos.Line, err)
		}
		for _, note := range s.notes {
			if !strings.Contains(note, "the earlier") {
				t.Errorf("%s: a needless note: %s", name, note)
			}
		}
	}
}

func TestTypes(t *testing.T) {
	for _, c := range [][2]string{
		{`nums.Map(strconv.Itoa)`, "RDD[string]"},
		{`words.Map(strconv.Atoi)`, "RDD[int]"},
		{`words.Map(func(w string) (string, int, error) { return w, 1, nil })`, "RDD[Pair[string, int]]"},
		{`counts.Map(func(w string, n int) int { return n })`, "RDD[int]"},
		{`counts.Join(counts).MapValues(add)`, "RDD[Pair[string, int]]"},
		{`counts.Aggregate(0, func(sum int, w string, n int) int { return sum + n }, add)`, "int"},
		{`counts.Foreach(fmt.Println)`, "()"},
		{`counts.Map(fmt.Sprint)`, "RDD[string]"},
		{`words.Map(same)`, "RDD[string]"},
		{`nums.Reduce(plus)`, "int"},
		{`nums.Aggregate(0, plus, plus)`, "int"},
		{`nums.Glom().Map(slices.Max)`, "RDD[int]"},
		{`nums.Aggregate(0, func(a float64, x int) float64 { return a }, math.Max)`, "float64"},
		{`counts.AggregateByKey(nil, func(a []int, x int) []int { return a }, func(a, b []int) []int { return a })`, "RDD[Pair[string, []int]]"},
		{`sc.TextFile("f", Encoding("x"), 2, SkipHeader(1))`, "RDD[string]"},
		{`sc.CSVFile[Point]("f")`, "RDD[Point]"},
		{`sc.Parallelize[float64]([]float64{1})`, "RDD[float64]"},
		{`sc.Parallelize(sort.IntSlice{1})`, "RDD[int]"},
		{`sc.Union(nums, nums, nums)`, "RDD[int]"},
		{`sc.Union(nums.RandomSplit([]float64{1, 1})...)`, "RDD[int]"},
		{`sc.range(1e3).map(same).cache.count`, "int"},
		{`sc.defaultParallelism + sc.broadcast(1).value + sc.accumulator(1).value()`, "int"},
		{`nums.Histogram(2)`, "([]float64, []int)"},
		{`counts.CollectAsMap().Plot()`, "()"},
		{`(nums).Union((nums.Map(same)))`, "RDD[int]"},
		{`func() int { a := nums.Map(same); b := a.Glom(); return len(b.First()) }()`, "int"},
		{`func() int { type L struct{ n int }; return sc.CSVFile[L]("f").KeyBy(same).Take(1)[0].Key.n }()`, "int"},
		{`func() int { type L []int; return sc.Parallelize(L{1}).Map(func(int) struct{ l L } { panic(0) }).First().l[0] }()`, "int"},
		{"func f[S ~[]E, E comparable](xs S) map[E]int { return sc.Parallelize(xs).Map(same).CountByValue() }\nf([]bool{})", "map[bool]int"},
		{"type Mine struct{}\nfunc (Mine) Map(x int) bool { return true }\nMine{}.Map(1)", "bool"},
		{"type Pair struct{ A int }\nnums.Map(func(x int) (Pair, int) { return Pair{x}, x }).Keys().First().A", "int"},
		{"n := 1\nvar n = float64(n)\nn", "float64"},
		{"var later = sooner.Count()\nvar sooner = sc.Range(1)\nlater", "int"},
		{"a := even(2)\nfunc even(n int) bool { return odd(n) }\nb := 1\nfunc odd(n int) bool { return even(n) }\na", "bool"},
		{"p := Point{}\nn := p.Name()\nfunc (Point) Name() string { return \"\" }\nn", "string"},
		{"func (Point) A() int { return 1 }\np := Point{}\nfunc (p Point) A() B { return p.C() }\ntype B bool\nfunc (p *Point) C() B { return p.A() }\np.A()", "B"},
		{"type Box[T any] struct{ v T }\nfunc (b Box[T]) A() T { return b.v }\nBox[int]{}.A()\nfunc (b Box[T]) B() T { return b.A() }\nBox[bool]{}.B()", "bool"},
		{"type Node[T any] struct{ v T }\ntype List[T any] struct{ head Node[T] }\nfunc (l List[T]) Head() Node[T] { return l.head }\nfunc empty() List[int] { return List[int]{} }\n_ = 0\nfunc (n Node[T]) V() T { return n.v }\nempty().Head().V()", "int"},
		{"func f() float64 { return nums }\nvar nums = T{}.nums\ntype T struct{ nums float64 }\nf()", "float64"},
		{"k := 1\nvar old = k\nvar k = \"\"\nold", "int"},
		{"import str \"strings\"\nstr.Fields(\"\")", "[]string"},
		{"import \"math/rand/v2\"\nrand.IntN(1)", "int"},
		{"path := 1\nimport \"path\"\npath.Base(\"\")", "string"},
		{"max := 2.5\nmax", "float64"},
	} {
		s := prepared(t)
		if err := s.enter(c[0]); err != nil {
			t.Errorf("%s: %v", c[0], err)
		} else if got := diag.TypeName(s.last.Type); got != c[1] {
			t.Errorf("%s has type %s, want %s", c[0], got, c[1])
		}
	}
}

func TestFailedUnitLeavesMethodsAsTheyWere(t *testing.T) {
	s := prepared(t)
	for _, step := range []struct {
		text  string
		fails bool
	}{
		{`func (Point) A() int { return 1 }`, false},
		{`func (Point) A() string { return 1 }; func (Point) B() {}`, true},
		{`Point{}.B()`, true},
		{`Point{}.A() + 1`, false},
	} {
		if err := s.enter(step.text); (err != nil) != step.fails {
			t.Errorf("%s: got error %v", step.text, err)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		newTester(b)
	}
}

func BenchmarkChainAfter500Snippets(b *testing.B) {
	s := prepared(b)
	for i := range 500 {
		if err := s.enter(fmt.Sprintf("func f%d(x int) int { return add(x, 1) }; v%[1]d := nums.Map(f%[1]d)", i)); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if err := s.enter(`v499.Map(func(x int) (int, int) { return f7(x), 1 }).ReduceByKey(add).Take(3)`); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	messages, err := os.ReadFile("testdata/messages.txt")
	if err != nil {
		f.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(string(messages), "\n\n") {
		input, _, _ := strings.Cut(paragraph, "\n|")
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := prepared(t)
		if it, ok := snippet.Partial(text + Cursor); ok && it.Kind != snippet.Continuation {
			s.Candidates(it)
		}
		var failure *diag.Error
		if err := s.enter(text); err != nil && !errors.As(err, &failure) {
			t.Fatalf("%T is no *diag.Error", err)
		}
		if failure != nil && !strings.Contains(text, "·") && strings.Contains(failure.Message+failure.Hint, "·") {
			t.Fatalf("a generated name shows: %s (%s)", failure.Message, failure.Hint)
		}
	})
}

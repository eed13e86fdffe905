package session

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"goshell/builtins"
	"goshell/engine"
	"goshell/internal/diag"
	"goshell/ui"
)

// shell is a session whose output, errors included, goes to one buffer. It runs
// no jobs: those need the real binary, and are tested in e2e.
type shell struct {
	*Session
	output  bytes.Buffer
	entries int
}

func newShell(t testing.TB, atPrompt bool) *shell {
	t.Helper()
	sh := &shell{}
	stream := ui.Stream{Writer: &sh.output}
	if atPrompt {
		stream.Size = func() (int, int) { return 200, 50 }
	}
	jobs, err := engine.New(engine.Config{Master: "local[2]", LocalDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(jobs.Close)
	sh.Session, err = New(Config{UI: ui.New(stream, ui.Stream{Writer: &sh.output}), Builtins: builtins.Config{Engine: jobs}, Interactive: atPrompt})
	if err != nil {
		t.Fatal(err)
	}
	return sh
}

// enter evaluates each snippet, and gives what they printed. An error is one line.
func (sh *shell) enter(snippets ...string) string {
	sh.output.Reset()
	for _, text := range snippets {
		sh.entries++
		if err := sh.Eval(context.Background(), fmt.Sprintf("in[%d]", sh.entries), text); err != nil {
			fmt.Fprintln(&sh.output, "error:", err)
		}
	}
	return sh.output.String()
}

func TestScripts(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a bare call prints only if it is last", "strings.ToUpper(\"a\")\n1 + 1\nlen(\"abc\")\nstrings.ToUpper(\"b\")", "2\n3\nB\n"},
		{"nil errors and Print results are silent", "strconv.Atoi(\"7\")", "7\n"},
		{"an RDD is not printed", "sc.Range(3)", ""},
		{"a syntax error stops everything", "fmt.Println(1)\nx := )", "error: syntax error: this ) closes nothing\n"},
		{"a type error stops at its statement", "fmt.Println(1)\nnothing\nfmt.Println(2)", "1\nerror: undefined: nothing\n"},
		{"defer runs at the end", "x := 1\ndefer fmt.Println(x)\nfor i := range 2 { defer fmt.Println(\"loop\", i) }\nx = 2\nfmt.Println(x)", "2\nloop 1\nloop 0\n1\n"},
		{"defer runs after an error", "defer fmt.Println(1)\npanic(\"no\")\nfmt.Println(2)", "1\nerror: panic: no\n"},
		{"defer recovers", "defer fmt.Println(1)\ndefer func() { fmt.Println(recover()) }()\ndefer fmt.Println(2)\ntype E struct{ n int }\npanic(E{3})\nfmt.Println(4)", "2\n{3}\n1\n"},
		{"defer recovers a run-time error", "defer func() { _, ok := recover().(runtime.Error); fmt.Println(ok) }()\nn := 0\n1 / n", "true\n"},
		{"a deferred call panics", "defer panic(\"late\")\npanic(\"early\")", "error: panic: late\n"},
		{"a := that Go would read otherwise", "n := 1\nfunc get() int { return n }\nn, m := 2, 3\nget()", "note: get still uses the earlier n; declare it again to use the new one\n1\n"},
		{"os.Exit skips defer", "defer fmt.Println(1)\nos.Exit(3)", "error: exit status 3\n"},
		{"return ends the script", "if false { return }\nfmt.Println(1)\nif true { return }\nfmt.Println(2)", "1\n"},
		{"a program", "package main\nimport \"fmt\"\nvar a = b + 1\nfunc main() { fmt.Println(a) }\nvar b = 1\nfunc init() { a *= 10 }", "20\n"},
		{"main runs once", "func main() { fmt.Println(1) }\nmain()", "1\n"},
		{"a function further down", "fmt.Println(twice(2))\nfunc twice(x int) int { return 2 * x }", "4\n"},
		{"what was built keeps the old name", "n := 1\nf := func() int { return n }\nn := \"a\"\nfmt.Println(f(), n)", "1 a\n"},
		{"a method comes later", "type T int\nv := T(1)\nfunc (T) String() string { return \"one\" }\nfmt.Println(v)", "one\n"},
		{"a method is replaced", "type T int\nfunc (T) N() int { return 1 }\n_ = 0\nfunc old() int { return T(0).N() }\nfunc (T) N() int { return 2 }\nfmt.Println(old(), T(0).N())", "1 2\n"},
		{"a generic type gains a method", "type B[T any] struct{ v T }\nfunc (b B[T]) V() T { return b.v }\nfmt.Println(B[int]{1}.V())\nfunc (b B[T]) W() T { return b.V() }\nfmt.Println(B[int]{2}.W())", "1\n2\n"},
		{"a group of variables reads the old and the new", "a := 1\nvar (\na = a + 1\nb = a * 10\nc float64\n)\nfmt.Println(a, b, c)", "2 20 0\n"},
		{"a goroutine's panic ends the script", "go func() { panic(\"no\") }()\nfor {}", "error: panic in a goroutine: no\n"},
		{"a generic function's constraint", "func f[T any](xs []T) { sc.Parallelize(xs).Distinct() }\nf([]int{1})\nf([]*int{})", "error: Distinct: *int cannot be a key: it holds a pointer; use what it points to\n"},
	} {
		if got := newShell(t, false).enter(c.text); got != c.want {
			t.Errorf("%s:\n%s--- want\n%s", c.name, got, c.want)
		}
	}
}

func TestPrompt(t *testing.T) {
	for _, c := range []struct {
		name     string
		snippets []string
		want     string
	}{
		{"results are numbered", []string{"1 + 1", "res0 * 2", "res2 := 0", `strings.Cut("a=b", "=")`},
			"res0 int = 2\nres1 int = 4\nres2 int = 0\nres3 string = \"a\"\nres4 string = \"b\"\nres5 bool = true\n"},
		{"a failed statement leaves no name", []string{"x := 1", "x := []string{}[x]", "x"},
			"x int = 1\nerror: panic: runtime error: index out of range [1] with length 0\nres0 int = 1\n"},
		{"a leading dot rebinds", []string{"d := time.Second * 90", ".Minuts()", ".Minutes()", "d"},
			"d time.Duration = 1m30s\nerror: time.Duration has no field or method Minuts\nd float64 = 1.5\nres0 float64 = 1.5\n"},
		{"a leading dot continues an assignment", []string{"d := time.Hour", "p := &d", "d = -time.Minute", ".Abs()", "*p == time.Minute"},
			"d time.Duration = 1h0m0s\np *time.Duration = 1h0m0s\nd time.Duration = 1m0s\nres0 bool = true\n"},
		{"a leading dot goes on from a result", []string{"time.Minute", ".Seconds()"}, "res0 time.Duration = 1m0s\nres1 float64 = 60\n"},
		{"a leading dot does not reach past a failure", []string{"d := time.Second", "e := nothing", ".Seconds()"},
			"d time.Duration = 1s\nerror: undefined: nothing\nerror: this line starts with a dot, but there is no chain above it to continue\n"},
	} {
		if got := newShell(t, true).enter(c.snippets...); got != c.want {
			t.Errorf("%s:\n%s--- want\n%s", c.name, got, c.want)
		}
	}
}

func TestFailedDeclarationsLeaveNoMethod(t *testing.T) {
	got := newShell(t, false).enter(
		"type T int\nfunc (T) String() string { return \"old\" }",
		"func (T) String() string { return \"new\" }\nvar _ = []int{}[len(os.Args)]",
		"fmt.Println(T(1), T(1).String())")
	if !strings.HasSuffix(got, "\nold old\n") {
		t.Errorf("got %q", got)
	}
}

func TestScriptReplays(t *testing.T) {
	sh := newShell(t, true)
	sh.enter("// a minute\nd := time.Minute", ".Seconds()", "d * 2", "a := 1; nothing", "func main() { fmt.Println(res0, a) }", "d + 1")
	want := "// a minute\nd := time.Minute\nd := d.Seconds()\nres0 := d * 2\na := 1\nfunc main() { fmt.Println(res0, a) }\nmain()\nd + 1\n"
	if got := sh.Script(); got != want {
		t.Errorf("got:\n%s--- want\n%s", got, want)
	}
	if got := newShell(t, false).enter(want); got != "120 1\n61\n" {
		t.Errorf("the replay printed %q", got)
	}
}

func TestInspecting(t *testing.T) {
	sh := newShell(t, false)
	sh.enter("n := 1\nfunc next() int { n++; return n }")
	if got, err := sh.TypeOf("", "sc.Range(next()).Glom()"); err != nil || diag.TypeName(got) != "RDD[[]int]" {
		t.Errorf("TypeOf gave %v, %v", got, err)
	}
	if v, err := sh.Value(t.Context(), "", "next()"); err != nil || v.Interface() != 2 {
		t.Errorf("Value gave %v, %v; TypeOf must not have run next", v, err)
	}
	if _, err := sh.Value(t.Context(), "", "m := 1"); err == nil {
		t.Error("Value took a statement")
	}
	if objects := sh.Objects(); len(objects) != 2 || objects[0].Name() != "n" || objects[1].Name() != "next" {
		t.Errorf("Objects gave %v", objects)
	}
	for name, want := range map[string]bool{"strings.Builder.Len": true, "rand": true, "len": true, "strings.None": false, "none.None": false} {
		if got := sh.Lookup(name); (got != nil) != want {
			t.Errorf("Lookup(%q) gave %v", name, got)
		}
	}
}

func TestComplete(t *testing.T) {
	sh := newShell(t, false)
	sh.enter("type city struct{ name string; People int }\nwords := sc.TextFile(\"f\")")
	for before, want := range map[string][]string{
		"wor":                           {"words"},
		"x := strc":                     {"strconv"},
		"strings.fieldsf":               {"FieldsFunc", "FieldsFuncSeq"},
		"words.reduce":                  {"Reduce"},
		"words.su":                      {"Subtract"},
		"sc.Range(1).su":                {"Subtract", "Sum"},
		"words.ZipWithIndex().ReduceBy": {"ReduceByKey", "ReduceByKeyLocally"},
		"words.Take(1).":                {"Plot", "Show"},
		".Gre":                          {"Grep"},
		"sc.Accumulator(0).":            {"Add", "Value"},
		"f(func(c *city) { return c.":   {"People", "name"},
		"local := words\nloca":          {"local"},
		`"wor`:                          nil,
	} {
		start, candidates := sh.Complete(before)
		var got []string
		for _, c := range candidates {
			got = append(got, c.Name)
		}
		if !slices.Equal(got, want) || len(got) > 0 && !strings.HasPrefix(strings.ToLower(got[0]), strings.ToLower(before[start:])) {
			t.Errorf("%q completes from %d to %q, want %q", before, start, got, want)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		newShell(b, false)
	}
}

func BenchmarkSnippetAfter500(b *testing.B) {
	sh := newShell(b, false)
	for i := range 500 {
		sh.enter(fmt.Sprintf("func f%d(x int) int { return x + 1 }; v%[1]d := f%[1]d(1)", i))
	}
	for b.Loop() {
		if got := sh.enter("f7(v499)"); got != "3\n" {
			b.Fatal(got)
		}
	}
}

package translate

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/internal/stdlib"
	"goshell/repl/check"
	"goshell/repl/snippet"
	"goshell/translate/emit"
)

// checker is a Shell that type-checks Go and runs none.
type checker struct{ *check.Session }

func newChecker(t *testing.T) checker {
	t.Helper()
	fset := token.NewFileSet()
	s, _, err := check.NewSession(fset, stdlib.NewImporter(fset), builtins.Ops())
	if err != nil {
		t.Fatal(err)
	}
	return checker{s}
}

func (c checker) TypeOf(name string) types.Type {
	if obj := c.Lookup(name); slices.Contains(c.Objects(), obj) {
		return obj.Type()
	}
	return nil
}

func (checker) ParsesAsGo(source string) bool {
	_, err := snippet.Parse("", source)
	return err == nil
}

func (c checker) IsGo(source string) bool { return c.declare(source) == nil }

func (c checker) declare(source string) error {
	parsed, err := snippet.Parse("go", source)
	if err != nil {
		return err
	}
	for items := parsed.Items; len(items) > 0; {
		if items[0].Kind == snippet.Import {
			items = items[1:]
			continue
		}
		var u *check.Unit
		if u, items, err = c.Next(items, func(i, _ int) string { return fmt.Sprint("res", i) }); err != nil {
			return err
		}
		c.Commit(u)
	}
	return nil
}

func TestHelpersTypeCheck(t *testing.T) {
	if err := newChecker(t).declare(emit.HelperSource); err != nil {
		t.Fatal(err)
	}
}

func archive(t *testing.T, name string) []txtar.File {
	t.Helper()
	a, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return a.Files
}

// Each file of sessions.txt is a session. Its inputs are separated by "====",
// and each is followed by "----" and what Offer must make of it.
func TestSessions(t *testing.T) {
	helper := regexp.MustCompile(`(?ms)^// (\w+) [^\n]*\n(func [^\n]*\}\n|(func|type) [^\n]*\{\n.*?^\}\n)\n`)
	for _, file := range archive(t, "sessions.txt") {
		t.Run(file.Name, func(t *testing.T) {
			shell := newChecker(t)
			translator := New(shell)
			for step := range strings.SplitSeq(string(file.Data), "====\n") {
				source, want, _ := strings.Cut(step, "----\n")
				code, language, err := translator.Offer("in", source)
				got := helper.ReplaceAllString(code, "helper $1\n")
				var refused *diag.Error
				switch {
				case errors.As(err, &refused):
					got = fmt.Sprintf("line %d: %s\n", refused.Pos.Line, refused.Message)
				case language == "":
					got, _ = "not translated\n", shell.declare(source) // some of these are Go with a mistake
				case !strings.HasPrefix(code, "."):
					if _, again, _ := translator.Offer("in", code); again != "" {
						t.Errorf("the translation is taken for %s:\n%s", again, code)
					}
					if err := shell.declare(code); err != nil {
						t.Errorf("%v in:\n%s", err, code)
					}
				}
				if got != want {
					t.Errorf("%s--- gives\n%s--- want\n%s", source, got, want)
				}
			}
		})
	}
}

func TestUnfinished(t *testing.T) {
	for source, want := range map[string]string{
		"rdd.map(lambda x: x) \\":                "more",
		"rdd = sc.textFile('a') \\":              "more",
		"(rdd.map(lambda x: x)":                  "more",
		"def f(x):":                              "more",
		"def f(x):\n    return x":                "more",
		"def f(x):\n    return x\n":              "done",
		"def f(x): return x":                     "done",
		"for x in xs:\n\tprint(x)\nprint(1)":     "done",
		"rdd.map(lambda x: x))":                  "done",
		"val f = (x: Int) => {":                  "more",
		"val n = rdd.":                           "more",
		"val n = 1":                              "done",
		"xs.Map(func(x int) int {":               "Go",
		"s := `\n>>> lambda x: x":                "Go",
		"for i := range 3 { // for x in xs: one": "Go",
	} {
		got := "Go"
		if unfinished, recognised := New(newChecker(t)).Unfinished(source); unfinished {
			got = "more"
		} else if recognised {
			got = "done"
		}
		if got != want {
			t.Errorf("%q: %s, want %s", source, got, want)
		}
	}
}

func TestHopelessInputIsRefused(t *testing.T) {
	for name, source := range map[string]string{
		"nested more than": "x = " + strings.Repeat("(", 10_000),
		"over 256 KB":      strings.Repeat("x = 1\n", 100_000),
		"nested so deeply": "r = sc.range(1).map(" + strings.Repeat("lambda x: [1 for y in [1] if list(map(", 15) + "str" + strings.Repeat(", [1]))]", 15) + ")",
	} {
		if _, err := New(newChecker(t)).Translate("in", source, Python); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want a refusal with %q", err, name)
		}
	}
}

// A snippet with a word or symbol changed is refused, or gives Go that type-checks.
func TestMutantsAreRefusedOrWellTyped(t *testing.T) {
	rounds := 1
	if os.Getenv("GOSHELL_TEST_ALL") != "" {
		rounds = 40
	}
	random := rand.New(rand.NewPCG(7, 7))
	piece := regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|[\d.]*\d|\w+|[-+*/%<>=!]+`)
	for _, file := range slices.Concat(archive(t, "python.txtar"), archive(t, "scala.txtar")) {
		language, source := LanguageOfFile(file.Name), string(file.Data)
		places := piece.FindAllStringIndex(source, -1)
		for i := 0; i < rounds && language != ""; i++ {
			to, from := places[random.IntN(len(places))], places[random.IntN(len(places))]
			mutant := source[:to[0]] + source[from[0]:from[1]] + source[to[1]:]
			shell := newChecker(t)
			code, err := New(shell).Translate(file.Name, mutant, language)
			if err == nil {
				err = shell.declare(code)
			} else if !strings.Contains(err.Error(), "itself failed") && !strings.Contains(err.Error(), "not valid Go") {
				continue
			}
			if err != nil && !strings.Contains(err.Error(), "is not data") { // an RDD in an RDD fails in Spark too
				start := strings.LastIndex(source[:to[0]], "\n") + 1
				line, _, _ := strings.Cut(mutant[start:], "\n")
				t.Errorf("%s with the line\n%s\n%v", file.Name, line, err)
			}
		}
	}
}

// In the docs, a block of Go that follows one of Python is its translation.
func TestDocsShowRealTranslations(t *testing.T) {
	pair := regexp.MustCompile("(?s)```python\n(.*?)```\n\n```go\n(.*?)```")
	for _, path := range []string{"../docs/translate.md", "../docs/from-spark.md"} {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		example := pair.FindStringSubmatch(string(page))
		if code, err := New(newChecker(t)).Translate(path, example[1], Python); code != example[2] {
			t.Errorf("%s: got %v and\n%s", path, err, code)
		}
	}
}

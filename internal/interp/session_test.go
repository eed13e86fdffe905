package interp_test

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"sync"
	"testing"

	"goshell/internal/interp"
	"goshell/internal/stdlib"
)

// A session feeds units to a guarded Machine, as the shell does.
type session struct {
	testing.TB
	fset     *token.FileSet
	importer *stdlib.Importer
	machine  *interp.Machine
	names    map[string]types.Object
	panics   chan *interp.Panic

	mu     sync.Mutex
	stdout strings.Builder
}

func newSession(tb testing.TB) *session {
	s := &session{TB: tb, fset: token.NewFileSet(), names: map[string]types.Object{}, panics: make(chan *interp.Panic, 10)}
	s.importer = stdlib.NewImporter(s.fset)
	s.machine = interp.New(interp.Options{
		Fset: s.fset, Importer: s.importer, Args: []string{"script", "arg"}, Stdout: s, Guarded: true,
		GoroutinePanic: func(p *interp.Panic) { s.panics <- p },
	})
	return s
}

func (s *session) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stdout.Write(p)
}

func (s *session) printed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stdout.String()
}

var identifier = regexp.MustCompile(`\w+`)

// check makes a unit of declarations, which start on line 1. It can use earlier
// names, and standard packages without importing them.
func (s *session) check(source string) interp.Unit {
	s.Helper()
	unit := interp.Unit{Pkg: types.NewPackage("main", "main"), Info: interp.NewInfo()}
	imports := ""
	for _, word := range identifier.FindAllString(source, -1) {
		if path, ok := stdlib.PathOf(word); ok && strings.Contains(source, word+".") && !strings.Contains(imports, `"`+path+`"`) {
			imports += `import "` + path + `";`
		} else if obj := s.names[word]; obj != nil && word != "statement" {
			unit.Pkg.Scope().Insert(obj)
		}
	}
	file, err := parser.ParseFile(s.fset, "unit", "package main;"+imports+source, parser.SkipObjectResolution)
	if err != nil {
		s.Fatal(err)
	}
	unit.Files = []*ast.File{file}
	config := &types.Config{Importer: s.importer, Error: func(err error) {
		if !err.(types.Error).Soft {
			s.Fatal(err)
		}
	}}
	_ = types.NewChecker(config, s.fset, unit.Pkg, unit.Info).Files(unit.Files) // Error has seen it
	for _, name := range unit.Pkg.Scope().Names() {
		s.names[name] = unit.Pkg.Scope().Lookup(name)
	}
	return unit
}

// add runs declarations.
func (s *session) add(source string) {
	s.Helper()
	unit := s.check(source)
	if err := s.machine.Add(unit); err != nil {
		s.Fatal(err)
	}
	if err := s.machine.Init(context.Background(), unit.Pkg); err != nil {
		s.Fatal(err)
	}
}

// exec runs statements.
func (s *session) exec(ctx context.Context, statements string) error {
	s.Helper()
	if err := s.machine.Add(s.check("func statement() { " + statements + " }")); err != nil {
		return err
	}
	_, err := s.machine.Call(ctx, s.names["statement"].(*types.Func))
	return err
}

// eval gives the value of an expression.
func (s *session) eval(expr string) interp.Value {
	s.Helper()
	delete(s.names, "result")
	s.add("var result = " + expr)
	return s.machine.Var(s.names["result"].(*types.Var))
}

// Package check type-checks snippets with go/types, a unit at a time. A unit is
// one statement, or a run of declarations.
//
// Each unit is a package of its own, with the path "main". Between its scope and
// the universe lies a scope of the earlier objects that it mentions. So a name
// can be declared again, types keep their identity for the whole session, and
// the cost of a unit does not grow with the session.
//
// Go has no generic methods. A call of an operation, x.Map(f), is therefore
// rewritten to call a function made for that one place: see rewrite.go.
package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/internal/stdlib"
	"goshell/repl/snippet"
)

// Session holds the names declared so far, and the source that declared them.
type Session struct {
	fset     *token.FileSet
	importer *stdlib.Importer
	ops      *catalog
	prelude  *Unit

	names      map[string]types.Object
	redeclared map[string]bool
	usedBy     map[types.Object][]types.Object // the functions and types that mention an object
	stale      map[types.Object]bool           // those of them that mention a replaced one
	sources    sync.Map                        // of *token.File to source; a user's goroutine may be reading it
	serial     int                             // makes generated names unique
}

// source is the origin of the positions in one token.File.
type source struct {
	file *snippet.File
	unit *Unit
}

// Unit is a checked statement or run of declarations.
type Unit struct {
	interp.Unit
	// Support has no files. It declares the functions of Calls, Rest, Results and
	// the variables that a statement defines, so a Machine needs it first.
	Support interp.Unit
	Items   []snippet.Item
	Calls   map[*ast.CallExpr]*OpCall
	Defined []types.Object // its top-level names and methods, in order
	Notes   []*diag.Error  // about code that is legal, but likely a mistake

	Func *types.Func // runs a statement; nil for declarations
	// Rest is set if the statement has a defer or return of its own. Func calls it
	// last, and it must wait for the rest of the snippet. So deferred calls run at
	// the snippet's end, and a return shows by Rest not being called.
	Rest    *types.Func
	Type    types.Type   // of a bare expression
	Results []*types.Var // where Func puts the values of a bare expression
	// ForEffect marks a bare call, other than of an action, that Go would take as a statement.
	ForEffect bool
	// Assigned is the name of the one variable that the unit declares or assigns to, if so.
	Assigned string

	extensions []*extension
}

// NewSession checks the prelude, whose unit the caller must add to its Machine.
func NewSession(fset *token.FileSet, importer *stdlib.Importer, ops []*builtins.Op) (*Session, *Unit, error) {
	s := &Session{
		fset: fset, importer: importer,
		names:      map[string]types.Object{},
		redeclared: map[string]bool{},
		stale:      map[types.Object]bool{},
		usedBy:     map[types.Object][]types.Object{},
	}
	s.ops = newCatalog(s, ops)
	if err := s.checkPrelude(); err != nil {
		return nil, nil, fmt.Errorf("the prelude: %w", err)
	}
	return s, s.prelude, nil
}

// Commit makes a unit's names known, once it has run. Its notes say which
// earlier functions keep using what those names meant before.
func (s *Session) Commit(u *Unit) (notes []string) {
	replaced := u.replacedMethods()
	for _, obj := range u.Defined {
		if isMethod(obj) {
			continue
		}
		if old := s.names[obj.Name()]; old != nil {
			replaced = append(replaced, old)
		}
		s.Bind(obj)
	}
	s.recordUses(u)
	return s.staleUses(replaced)
}

// Bind makes obj's name mean obj. Commit leaves that to the caller for Results.
func (s *Session) Bind(obj types.Object) {
	if _, isType := s.names[obj.Name()].(*types.TypeName); isType {
		s.redeclared[obj.Name()] = true
	}
	s.names[obj.Name()] = obj
}

// Lookup gives what a top-level name means now, or nil.
func (s *Session) Lookup(name string) types.Object { return s.names[name] }

// Package gives the standard package that name means now, or nil.
func (s *Session) Package(name string) *types.Package {
	switch obj := s.names[name].(type) {
	case *types.PkgName:
		return obj.Imported()
	case nil:
		return s.standard(name)
	}
	return nil
}

// standard gives the package that name means without an import, or nil.
func (s *Session) standard(name string) *types.Package {
	path, ok := stdlib.PathOf(name)
	if !ok {
		return nil
	}
	pkg, _ := s.importer.Import(path) // nil if it fails, and the name is then undefined
	return pkg
}

// Objects gives the user's variables, constants, types and functions, oldest first.
func (s *Session) Objects() []types.Object {
	var objects []types.Object
	for _, obj := range s.names {
		if _, isImport := obj.(*types.PkgName); !isImport && obj.Pkg() != s.Prelude() {
			objects = append(objects, obj)
		}
	}
	slices.SortFunc(objects, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return objects
}

// Prelude gives the package of the predeclared names.
func (s *Session) Prelude() *types.Package { return s.prelude.Pkg }

// Position gives the place where the user typed what is at pos. That is nowhere
// for the prelude and the standard library.
func (s *Session) Position(pos token.Pos) diag.Pos {
	src, ok := s.sourceAt(pos)
	if !ok || src.unit == s.prelude {
		return diag.Pos{}
	}
	return src.file.Position(pos)
}

func (s *Session) sourceAt(pos token.Pos) (source, bool) {
	stored, _ := s.sources.Load(s.fset.File(pos))
	src, ok := stored.(source)
	return src, ok
}

// UnitAt gives the unit whose source holds pos, or nil.
func (s *Session) UnitAt(pos token.Pos) *Unit {
	src, _ := s.sourceAt(pos)
	return src.unit
}

// Text gives the source between two positions of one item, as it was parsed.
func (s *Session) Text(from, to token.Pos) string {
	src, _ := s.sourceAt(from)
	return src.file.Text(from, to)
}

// Decl gives the declaration of a function or method of the user's or the
// prelude's, even a replaced one, or else nil.
func (s *Session) Decl(fn *types.Func) *ast.FuncDecl {
	src, ok := s.sourceAt(fn.Pos())
	if !ok {
		return nil
	}
	if decl, ok := src.file.AST.Decls[0].(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() {
		return decl
	}
	return nil
}

// itemOf gives the item that declared obj, if a user did.
func (s *Session) itemOf(obj types.Object) (snippet.Item, bool) {
	if obj == nil {
		return snippet.Item{}, false
	}
	src, ok := s.sourceAt(obj.Pos())
	if !ok || src.unit == s.prelude {
		return snippet.Item{}, false
	}
	return src.file.Item, true
}

// predeclared gives the prelude's generic type called name, if t is an instance of it.
func (s *Session) predeclared(t types.Type, name string) (*types.Named, bool) {
	named, ok := types.Unalias(t).(*types.Named)
	return named, ok && named.Obj().Pkg() == s.Prelude() && named.Obj().Name() == name
}

// IsRDD reports whether t is an RDD's type.
func (s *Session) IsRDD(t types.Type) bool {
	_, ok := s.predeclared(t, "RDD")
	return ok
}

func (s *Session) isPair(t types.Type) bool {
	_, ok := s.predeclared(t, "Pair")
	return ok
}

// generated makes a name that no user can type. Errors show only its stem.
func (s *Session) generated(stem string) string {
	s.serial++
	return fmt.Sprintf("%s·%d", stem, s.serial)
}

func isMethod(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Signature().Recv() != nil
}

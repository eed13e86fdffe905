package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"goshell/internal/diag"
	"goshell/internal/stdlib"
	"goshell/repl/snippet"
)

// Cursor is the identifier that marks the place to complete in an item.
const Cursor = "ǂ"

// Candidate is a name that could be typed.
type Candidate struct {
	Name     string
	Detail   string // its type, or its parameters and results
	Callable bool
}

// Candidates gives the names that could stand where item has Cursor: after a
// dot the members and operations that suit what is before it, and elsewhere
// the names in scope. The item may have errors.
func (s *Session) Candidates(item snippet.Item) []Candidate {
	c := s.newChecker([]snippet.Item{item}, nil)
	var cursor *ast.Ident
	for node := range ast.Preorder(c.trees[0]) {
		if id, ok := node.(*ast.Ident); ok && id.Name == Cursor {
			cursor = id
		}
	}
	if cursor == nil {
		return nil
	}
	c.settle()
	selector, ok := c.pathTo(cursor.Pos())[1].(*ast.SelectorExpr)
	if !ok || selector.Sel != cursor {
		return c.visible(cursor.Pos())
	}
	if pkg := c.packageOf(selector.X); pkg != nil {
		return packageMembers(pkg)
	}
	if t := c.typeOf(selector.X); t != nil {
		return c.members(t)
	}
	return nil
}

func candidate(obj types.Object) Candidate {
	switch obj := obj.(type) {
	case *types.Func:
		return Candidate{obj.Name(), strings.TrimPrefix(diag.TypeName(obj.Type()), "func"), true}
	case *types.Builtin:
		return Candidate{Name: obj.Name(), Callable: true}
	case *types.TypeName:
		return Candidate{Name: obj.Name(), Detail: "type"}
	case *types.PkgName:
		return Candidate{Name: obj.Name(), Detail: "package " + obj.Imported().Path()}
	}
	return Candidate{Name: obj.Name(), Detail: diag.TypeName(types.Default(obj.Type()))}
}

func candidateNames(candidates []Candidate) []string {
	names := make([]string, len(candidates))
	for i, c := range candidates {
		names[i] = c.Name
	}
	return names
}

// candidateList collects the first candidate of each name.
type candidateList struct {
	list []Candidate
	seen map[string]bool
}

func (l *candidateList) add(c Candidate) {
	if l.seen == nil {
		l.seen = map[string]bool{"_": true, Cursor: true}
	}
	if !l.seen[c.Name] && token.IsIdentifier(c.Name) {
		l.list, l.seen[c.Name] = append(l.list, c), true
	}
}

// visible gives the names in scope at pos, the innermost first.
func (c *checker) visible(pos token.Pos) []Candidate {
	var found candidateList
	addScope := func(scope *types.Scope) {
		for _, name := range scope.Names() {
			if obj := scope.Lookup(name); obj.Pos() < pos || scope == c.unit.Pkg.Scope() {
				found.add(candidate(obj))
			}
		}
	}
	for scope := c.unit.Info.Scopes[c.fileAt(pos).AST].Innermost(pos); scope != nil && scope != c.unit.Pkg.Scope().Parent(); scope = scope.Parent() {
		addScope(scope)
	}
	for _, name := range slices.Sorted(maps.Keys(c.names)) {
		found.add(candidate(c.names[name]))
	}
	addScope(types.Universe)
	for _, importPath := range stdlib.Paths() {
		if usual, ok := stdlib.PathOf(path.Base(importPath)); ok {
			found.add(Candidate{Name: path.Base(importPath), Detail: "package " + usual})
		}
	}
	return found.list
}

func packageMembers(pkg *types.Package) []Candidate {
	var list []Candidate
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			list = append(list, candidate(pkg.Scope().Lookup(name)))
		}
	}
	return list
}

// members gives the fields, methods and operations of a value of type t.
func (c *checker) members(t types.Type) []Candidate {
	var found candidateList
	add := func(obj types.Object) {
		if obj.Exported() || obj.Pkg() != nil && obj.Pkg().Path() == "main" && obj.Pkg() != c.Prelude() {
			found.add(candidate(obj))
		}
	}
	for _, field := range fieldsOf(t, nil) {
		add(field)
	}
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		add(method.Obj())
	}
	for _, f := range c.ops.on(t) {
		m := c.newMatch(f, &site{selector: &ast.SelectorExpr{Sel: ast.NewIdent(f.op.Name)}, receiver: t})
		if m.fitReceiver() == nil && m.fitConstraints() == nil {
			found.add(Candidate{f.op.Name, strings.TrimSpace(f.usage(m.known) + " " + resultsText(m.known.apply(f.sig.Results()))), true})
		}
	}
	return found.list
}

func resultsText(results types.Type) string {
	switch list := parts(results); len(list) {
	case 0:
		return ""
	case 1:
		return diag.TypeName(list[0])
	}
	return diag.TypeName(results)
}

// fieldsOf gives the fields of a struct or a pointer to one, promoted ones too.
func fieldsOf(t types.Type, within []*types.Struct) []*types.Var {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || slices.Contains(within, fields) {
		return nil
	}
	list := slices.Collect(fields.Fields())
	for field := range fields.Fields() {
		if field.Embedded() {
			list = append(list, fieldsOf(field.Type(), append(within, fields))...)
		}
	}
	return list
}

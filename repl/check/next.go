package check

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"goshell/internal/diag"
	"goshell/repl/snippet"
)

// Namer names the i'th of a bare expression's count values.
type Namer func(i, count int) string

// Next checks the next unit of items, which must start with a statement or a
// declaration, and gives the items that remain. That unit is the first one, or
// declarations from further down that the first one needs. Errors are *diag.Error.
//
// The caller must Commit or Discard the unit before it checks another.
func (s *Session) Next(items []snippet.Item, name Namer) (*Unit, []snippet.Item, error) {
	n := s.unitLength(items)
	unit, rest := items[:n:n], items[n:]
	if s.readsEarlierSelf(unit[0]) {
		unit = []snippet.Item{unit[0].AsStatement("")}
	}
	for {
		u, err := s.check(unit, name)
		var undefined *undefinedError
		if !errors.As(err, &undefined) {
			return u, rest, err
		}
		needed, others := hoist(rest, undefined.names, unit[0].IsDeclaration())
		switch {
		case len(needed) == 0:
			return nil, nil, declaredTooLate(undefined, rest)
		case unit[0].IsDeclaration():
			unit, rest = append(unit, needed...), others
		default:
			unit, rest = needed, append(unit, others...)
		}
	}
}

// undefinedError is a type error that later declarations might mend.
type undefinedError struct {
	cause *diag.Error
	names []string // a method is ".Name"
}

func (e *undefinedError) Error() string { return e.cause.Error() }

// unitLength counts the leading items that are checked together.
func (s *Session) unitLength(items []snippet.Item) int {
	declared := map[string]bool{}
	for i, it := range items {
		if !it.IsDeclaration() || s.readsEarlierSelf(it) {
			return max(i, 1)
		}
		for _, name := range it.Names {
			if declared[name] || s.usesEarlier(items[:i], name) {
				return max(i, 1)
			}
			declared[name] = true
		}
	}
	return len(items)
}

// readsEarlierSelf recognises var x = x + 1, which as a declaration is a cycle.
func (s *Session) readsEarlierSelf(it snippet.Item) bool {
	known := func(name string) bool { return s.names[name] != nil }
	if it.Kind != snippet.Variables || !slices.ContainsFunc(it.Names, known) {
		return false
	}
	for _, spec := range it.Parse(token.NewFileSet()).AST.Decls[0].(*ast.GenDecl).Specs {
		spec := spec.(*ast.ValueSpec)
		read := mentions(spec.Values...)
		for _, name := range spec.Names {
			if _, isRead := read[name.Name]; isRead && known(name.Name) {
				return true
			}
		}
	}
	return false
}

// usesEarlier reports whether run mentions a name that its own snippet has
// declared further up. It then means that one, and not one further down.
func (s *Session) usesEarlier(run []snippet.Item, name string) bool {
	obj := s.names[name]
	if receiver, method, isMethod := strings.Cut(name, "."); isMethod && s.earlierType(receiver, run) != nil {
		obj, _, _ = types.LookupFieldOrMethod(s.names[receiver].Type(), true, s.Prelude(), method)
		name = method
	}
	earlier, ok := s.itemOf(obj)
	return ok && slices.ContainsFunc(run, func(it snippet.Item) bool {
		return it.SameSnippet(earlier) && it.Mentions(name) > 0
	})
}

// hoist picks from items the first declaration of each name, and the methods of
// the types among them. Variables keep their place among statements.
func hoist(items []snippet.Item, names []string, variables bool) (needed, others []snippet.Item) {
	taken := map[string]bool{}
	passed := map[string]bool{} // declared by an item that stays: later methods are that one's
	wanted := func(name string) bool {
		receiver, method, isMethod := strings.Cut(name, ".")
		if isMethod {
			return !passed[receiver] && (taken[receiver] || slices.Contains(names, "."+method))
		}
		return slices.Contains(names, name)
	}
	seen := func(name string) bool { return taken[name] || passed[name] }
	for _, it := range items {
		movable := it.Kind == snippet.Declaration || it.Kind == snippet.Variables && variables
		marks := passed
		if movable && slices.ContainsFunc(it.Names, wanted) && !slices.ContainsFunc(it.Names, seen) {
			needed, marks = append(needed, it), taken
		} else {
			others = append(others, it)
		}
		for _, name := range it.Names {
			marks[name] = true
		}
	}
	return needed, others
}

// declaredTooLate points from an undefined variable to where it is declared.
func declaredTooLate(e *undefinedError, rest []snippet.Item) *diag.Error {
	name, _ := strings.CutPrefix(e.cause.Message, "undefined: ")
	for _, it := range rest {
		if slices.Contains(it.Names, name) {
			e.cause.Hint = name + " is declared further down, at " + it.Position().String() + "; move that above its first use"
			break
		}
	}
	return e.cause
}

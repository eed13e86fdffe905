package session

import (
	"context"
	"fmt"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl/check"
	"goshell/repl/snippet"
)

// This file serves the prompt's commands and completion. Nothing here prints or declares a name.

// expression checks text as one bare expression, and calls use with its unit.
func (s *Session) expression(ctx context.Context, name, text string, use func(*evaluation, *check.Unit) error) error {
	parsed, err := snippet.Parse(name, text)
	if err != nil {
		return err
	}
	if len(parsed.Items) != 1 || !parsed.Items[0].IsExpression() {
		return &diag.Error{Message: "this needs one expression, such as a variable or a call"}
	}
	e, done := s.begin(ctx)
	defer done()
	return e.guarded(parsed.Items[0], func() error {
		u, _, err := s.checker.Next(parsed.Items, func(i, _ int) string { return fmt.Sprint("value·", i) })
		if err != nil {
			return err
		}
		return use(e, u)
	})
}

// TypeOf gives an expression's type without running it: a *types.Tuple for a
// call with several results or none. name is what errors call text.
func (s *Session) TypeOf(name, text string) (t types.Type, err error) {
	err = s.expression(context.Background(), name, text, func(_ *evaluation, u *check.Unit) error {
		t = u.Type
		return nil
	})
	return t, err
}

// Value evaluates an expression that has one value. name is what errors call text.
func (s *Session) Value(ctx context.Context, name, text string) (v interp.Value, err error) {
	err = s.expression(ctx, name, text, func(e *evaluation, u *check.Unit) error {
		if len(u.Results) != 1 {
			return &diag.Error{Message: "this needs an expression with one value"}
		}
		if err := e.execute(u); err != nil {
			return err
		}
		v = s.machine.Var(u.Results[0])
		return nil
	})
	return v, err
}

// Objects gives the user's variables, constants, types and functions, oldest first.
func (s *Session) Objects() []types.Object { return s.checker.Objects() }

// Var gives the value of one of the variables of Objects.
func (s *Session) Var(v *types.Var) interp.Value { return s.machine.Var(v) }

// Run calls f, which may print values and so call users' String methods, under
// the protection that snippets have against panics and endless loops.
func (s *Session) Run(ctx context.Context, f func()) error { return s.machine.Run(ctx, f) }

// Lookup gives what a name means now, or nil. The name may be a package's
// ("strings", for which it gives a *types.PkgName), a member of one
// ("strings.Fields"), or a member of a type or variable ("strings.Builder.Len").
func (s *Session) Lookup(name string) types.Object {
	first, rest, _ := strings.Cut(name, ".")
	obj := s.checker.Lookup(first)
	if pkg := s.checker.Package(first); pkg != nil {
		obj = types.NewPkgName(0, nil, first, pkg)
	} else if obj == nil {
		obj = types.Universe.Lookup(first)
	}
	for member := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
		switch parent := obj.(type) {
		case *types.PkgName:
			obj = parent.Imported().Scope().Lookup(member)
		case *types.TypeName, *types.Var:
			obj, _, _ = types.LookupFieldOrMethod(parent.Type(), true, s.checker.Prelude(), member)
		default:
			return nil
		}
	}
	return obj
}

// Complete gives the names that could finish the word at the end of before,
// sorted, and the offset where that word starts. Capitals need not match.
func (s *Session) Complete(before string) (start int, candidates []check.Candidate) {
	start = len(strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
	it, ok := snippet.Partial(before[:start] + check.Cursor)
	if !ok {
		return start, nil
	}
	if it.Kind == snippet.Continuation {
		it = it.AsStatement(s.chain.name)
	}
	word := strings.ToLower(before[start:])
	candidates = slices.DeleteFunc(s.checker.Candidates(it), func(c check.Candidate) bool {
		return !strings.HasPrefix(strings.ToLower(c.Name), word)
	})
	slices.SortFunc(candidates, func(a, b check.Candidate) int { return strings.Compare(a.Name, b.Name) })
	return start, candidates
}

package session

import (
	"go/types"
	"slices"

	"goshell/internal/interp"
	"goshell/repl/check"
	"goshell/repl/snippet"
)

// chain is the value that a line with a leading dot would go on from.
type chain struct {
	name   string
	rebind bool // it is the user's variable, and not a resN
}

// continuedName names the value of a continued chain as the chain was named.
func (s *Session) continuedName(i, count int) string {
	if s.chain.rebind && count == 1 {
		return s.chain.name
	}
	return s.resultName(i, count)
}

// report shows what a unit has made, and notes it for later snippets.
func (e *evaluation) report(u *check.Unit, continued bool) error {
	defined, results := u.Defined, u.Results
	switch {
	case continued && len(results) == 1 && e.chain.rebind:
		defined, results = []types.Object{e.rebind(u)}, nil
	default:
		for _, it := range u.Items {
			e.entry.add(it, results)
		}
		if !continued {
			e.chain = chain{name: u.Assigned, rebind: true}
		}
	}
	shown := slices.DeleteFunc(slices.Clone(results), func(result *types.Var) bool { return !e.shows(u, e.machine.Var(result)) })
	for _, result := range shown {
		e.checker.Bind(result)
		if len(results) == 1 {
			e.chain = chain{name: result.Name()}
		}
	}
	if !e.echoes && len(shown) == 0 {
		return nil
	}
	return e.machine.Run(e.ctx, func() { // printing calls users' String methods
		for _, obj := range defined {
			e.echo(obj)
		}
		for _, result := range shown {
			e.ui.Result(result.Name(), e.machine.Var(result))
		}
	})
}

// rebind gives the chain's variable the value of the continued chain. Only a
// value of another type needs a new variable.
func (e *evaluation) rebind(u *check.Unit) *types.Var {
	name, result := e.chain.name, u.Results[0]
	if old, ok := e.checker.Lookup(name).(*types.Var); ok && types.Identical(old.Type(), result.Type()) {
		e.machine.Var(old).Data.Set(e.machine.Var(result).Data)
		e.entry.add(u.Items[0].AsStatement(name+" = "+name), nil)
		return old
	}
	e.checker.Bind(result)
	e.entry.add(u.Items[0].AsStatement(name+" := "+name), nil)
	return result
}

func (e *evaluation) echo(obj types.Object) {
	if !e.echoes {
		return
	}
	if variable, ok := obj.(*types.Var); ok {
		e.ui.Echo(obj.Name(), e.machine.Var(variable))
	} else {
		e.ui.EchoDecl(obj)
	}
}

// shows reports whether one of a bare expression's values is to be printed.
func (e *evaluation) shows(u *check.Unit, v interp.Value) bool {
	if types.Identical(v.Type.Go, types.Universe.Lookup("error").Type()) && v.Interface() == nil {
		return false
	}
	last := !slices.ContainsFunc(e.items, func(it snippet.Item) bool { return it.Kind == snippet.Statement })
	return e.echoes || last || !u.ForEffect
}

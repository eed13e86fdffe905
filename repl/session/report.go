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
func (e *evaluation) report(u *check.Unit, continued bool) {
	defined, results := u.Defined, u.Results
	switch {
	case continued && len(results) == 1 && e.chain.rebind:
		e.checker.Bind(results[0])
		defined, results = []types.Object{results[0]}, nil
		e.entry.add(u.Items[0].AsStatement(e.chain.name+" := "+e.chain.name), nil)
	default:
		for _, it := range u.Items {
			e.entry.add(it, results)
		}
		if !continued {
			e.chain = chain{name: u.Assigned, rebind: true}
		}
	}
	for _, obj := range defined {
		e.echo(obj)
	}
	for _, result := range results {
		v := e.machine.Var(result)
		if !e.shows(u, v) {
			continue
		}
		e.checker.Bind(result)
		if len(results) == 1 {
			e.chain = chain{name: result.Name()}
		}
		e.ui.Result(result.Name(), v)
	}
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

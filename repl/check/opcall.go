package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"goshell/builtins"
	"goshell/internal/diag"
)

// OpCall is one place where an operation is called.
type OpCall struct {
	Op   *builtins.Op
	Pos  diag.Pos            // of the operation's name; nowhere in the prelude
	Args map[string]ast.Expr // by parameter name, the receiver too; of a variadic one, the first
	// Func is the function without a body that is called there. Its parameters
	// have the operation's names, and it takes the receiver first.
	Func *types.Func

	word     string  // the operation's name as typed
	deferred []bound // constraints on types that Func's type parameters decide
}

// Verify checks what could not be checked before the call ran: a call in a
// generic function, for the signature that Func now has.
func (call *OpCall) Verify(instance *types.Signature) error {
	if len(call.deferred) == 0 {
		return nil
	}
	generic := call.Func.Signature()
	known := unbound(generic)
	known.unify(generic.Params(), instance.Params())
	known.unify(generic.Results(), instance.Results())
	for _, b := range call.deferred {
		if err := builtins.Satisfies(b.constraint, known.apply(b.t)); err != nil {
			return diag.Errorf(call.Pos, "%s: %v", call.Op.Name, err)
		}
	}
	return nil
}

// declare makes the function that the matched site will call, and gives its
// result types as this pass knows them.
func (m *match) declare() (*OpCall, *types.Tuple) {
	selector := m.site.selector
	call := &OpCall{Op: m.form.op, Args: map[string]ast.Expr{}, word: selector.Sel.Name}
	if !m.inPrelude {
		call.Pos = m.position(selector.Sel.Pos())
	}
	var params []*types.Var
	add := func(param *types.Var, t types.Type, arg ast.Expr) {
		params = append(params, types.NewParam(token.NoPos, m.unit.Support.Pkg, nameOf(param), t))
		if arg != nil {
			call.Args[nameOf(param)] = arg
		}
	}
	add(m.form.sig.Params().At(0), m.known.apply(m.form.receiver()), selector.X)
	var firstVariadic ast.Expr
	for i, param := range m.params {
		switch arg := m.site.args[i].expr; {
		case m.form.isVariadic(param):
			if firstVariadic == nil {
				firstVariadic = arg
			}
		case m.funcs[i] != nil:
			add(param, withoutReceiver(m.funcs[i]), arg)
		default:
			add(param, m.known.apply(param.Type()), arg)
		}
	}
	if all := m.form.parameters(); m.form.sig.Variadic() {
		add(all[len(all)-1], m.known.apply(all[len(all)-1].Type()), firstVariadic)
	}
	results := m.known.apply(m.form.sig.Results()).(*types.Tuple)

	a := &abstraction{pass: m.unit.Pkg, home: m.unit.Support.Pkg}
	if a.isFleeting(results) || a.isFleeting(types.NewTuple(params...)) {
		for _, written := range m.site.typeArgs {
			a.newParam(m.typeOf(written))
		}
	}
	in, out := rebuildTuple(types.NewTuple(params...), a.apply), rebuildTuple(results, a.apply)
	for _, b := range m.bounds() {
		if contains(b.t, is[*types.TypeParam]) {
			call.deferred = append(call.deferred, bound{b.constraint, a.apply(b.t)})
		}
	}
	sig := types.NewSignatureType(nil, nil, a.params, in, out, m.form.sig.Variadic())
	call.Func = m.supportFunc(selector.Sel.Pos(), m.form.op.Name, sig)
	return call, results
}

func withoutReceiver(sig *types.Signature) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic())
}

// abstraction makes a signature outlast a pass. The types and type parameters
// that a unit declares are fleeting: each pass makes them anew. So they become
// type parameters of the signature, which the next pass infers.
type abstraction struct {
	pass, home *types.Package
	params     []*types.TypeParam
	replaced   []types.Type // by each of params
}

func (a *abstraction) isFleeting(t types.Type) bool { return contains(t, a.isDeclaredInPass) }

func (a *abstraction) isDeclaredInPass(t types.Type) bool {
	declared, ok := t.(interface{ Obj() *types.TypeName })
	return ok && declared.Obj().Pkg() == a.pass
}

func (a *abstraction) apply(t types.Type) types.Type {
	if !a.isFleeting(t) {
		return t
	}
	t = types.Unalias(t)
	if i := slices.IndexFunc(a.replaced, func(r types.Type) bool { return types.Identical(r, t) }); i >= 0 {
		return a.params[i]
	}
	if a.isDeclaredInPass(t) || len(parts(t)) == 0 {
		return a.newParam(t)
	}
	return rebuild(t, a.apply)
}

func (a *abstraction) newParam(t types.Type) types.Type {
	name := types.NewTypeName(token.NoPos, a.home, fmt.Sprint("T", len(a.params)), nil)
	param := types.NewTypeParam(name, types.Universe.Lookup("any").Type())
	a.params, a.replaced = append(a.params, param), append(a.replaced, t)
	return param
}

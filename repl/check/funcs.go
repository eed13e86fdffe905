package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"goshell/engine/codegen"
)

// fitFunc fits a function of type t to the one that an operation wants, by the
// rules of builtins.Op. It gives the function's signature, or nil.
func (c *checker) fitFunc(b bindings, want *types.Signature, t types.Type) *types.Signature {
	sig, ok := core(t).(*types.Signature)
	if !ok {
		return nil
	}
	for _, inputs := range c.spreads(parts(b.apply(want.Params()))) {
		instance := sig
		if sig.TypeParams().Len() > 0 {
			instance = c.infer(b, sig, inputs)
		}
		spreadIntoVariadic := sig.Variadic() && len(inputs) > want.Params().Len() && len(inputs) != sig.Params().Len()-1
		if instance != nil && !spreadIntoVariadic && b.try(func(b bindings) bool {
			return fitInputs(b, inputs, instance) && c.fitResults(b, want, instance)
		}) {
			return instance
		}
	}
	return nil
}

// spreads gives the ways to pass inputs, each pair whole or as its key and
// value. The first leaves them all whole.
func (c *checker) spreads(inputs []types.Type) [][]types.Type {
	if len(inputs) == 0 {
		return [][]types.Type{nil}
	}
	var ways [][]types.Type
	heads := [][]types.Type{inputs[:1]}
	if c.isPair(inputs[0]) {
		heads = append(heads, parts(inputs[0]))
	}
	for _, head := range heads {
		for _, tail := range c.spreads(inputs[1:]) {
			ways = append(ways, slices.Concat(head, tail))
		}
	}
	return ways
}

// fitInputs reports whether sig can be called with arguments of these types.
func fitInputs(b bindings, inputs []types.Type, sig *types.Signature) bool {
	params := parts(sig.Params())
	if sig.Variadic() {
		last := len(params) - 1
		variadic, ok := params[last].(*types.Slice)
		if !ok || len(inputs) < last {
			return false
		}
		params = append(params[:last], slices.Repeat([]types.Type{variadic.Elem()}, len(inputs)-last)...)
	}
	return slices.EqualFunc(inputs, params, func(input, param types.Type) bool {
		if b.isKnown(input) {
			return types.AssignableTo(b.apply(input), param)
		}
		return b.unify(input, param)
	})
}

func (c *checker) fitResults(b bindings, want, sig *types.Signature) bool {
	if want.Results().Len() == 0 {
		return true
	}
	result, wanted := c.dataResult(sig), want.Results().At(0).Type()
	if result == nil {
		return false
	}
	if b.isKnown(wanted) && types.IsInterface(b.apply(wanted)) {
		return b.unify(wanted, result) // a task would not know to convert it
	}
	return b.accept(wanted, result)
}

// dataResult gives what a function yields as data: its result, or the pair of
// its two, not counting a last error. It is nil if there is no such thing.
func (c *checker) dataResult(sig *types.Signature) types.Type {
	switch results, _ := codegen.Results(sig); len(results) {
	case 1:
		return results[0]
	case 2:
		return instantiate(c.Prelude().Scope().Lookup("Pair").Type(), results...)
	}
	return nil
}

// infer instantiates a generic function for arguments of these types, by having
// go/types check such a call. It gives nil if that fails.
func (c *checker) infer(b bindings, generic *types.Signature, inputs []types.Type) *types.Signature {
	pkg := types.NewPackage("main", "main")
	fn := ast.NewIdent("f")
	pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, fn.Name, generic))
	call := &ast.CallExpr{Fun: fn}
	for i, input := range inputs {
		if !b.isKnown(input) {
			return nil
		}
		arg := ast.NewIdent(fmt.Sprint("arg", i))
		pkg.Scope().Insert(types.NewVar(token.NoPos, pkg, arg.Name, input))
		call.Args = append(call.Args, arg)
	}
	info := &types.Info{Instances: map[*ast.Ident]types.Instance{}}
	if types.CheckExpr(c.fset, pkg, token.NoPos, call, info) != nil {
		return nil
	}
	return info.Instances[fn].Type.(*types.Signature)
}

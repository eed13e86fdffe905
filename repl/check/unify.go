package check

import (
	"go/types"
	"maps"
	"slices"
)

// bindings gives the type parameters of a signature their types, nil while unknown.
type bindings map[*types.TypeParam]types.Type

func unbound(sig *types.Signature) bindings {
	b := bindings{}
	for param := range sig.TypeParams().TypeParams() {
		b[param] = nil
	}
	return b
}

// try keeps what attempt binds only if it succeeds.
func (b bindings) try(attempt func(bindings) bool) bool {
	trial := maps.Clone(b)
	if !attempt(trial) {
		return false
	}
	maps.Copy(b, trial)
	return true
}

// apply puts the known types in place of their parameters.
func (b bindings) apply(t types.Type) types.Type {
	if param, ok := t.(*types.TypeParam); ok && b[param] != nil {
		return b[param]
	}
	return rebuild(t, b.apply)
}

// isKnown reports whether every parameter in pattern is bound.
func (b bindings) isKnown(pattern types.Type) bool {
	return !contains(pattern, func(t types.Type) bool {
		param, _ := t.(*types.TypeParam)
		bound, ok := b[param]
		return ok && bound == nil
	})
}

// unify binds the parameters in pattern so that it is identical to t.
func (b bindings) unify(pattern, t types.Type) bool {
	if b.isKnown(pattern) {
		return types.Identical(b.apply(pattern), t)
	}
	if param, ok := pattern.(*types.TypeParam); ok {
		b[param] = t
		return true
	}
	return slices.EqualFunc(parts(pattern), parts(t), b.unify) && types.Identical(b.apply(pattern), t)
}

// accept binds the parameters in pattern so that t is assignable to it.
func (b bindings) accept(pattern, t types.Type) bool {
	if b.isKnown(pattern) {
		return types.AssignableTo(t, b.apply(pattern))
	}
	return b.try(func(b bindings) bool { return b.unify(pattern, t) }) ||
		b.try(func(b bindings) bool { return b.unify(pattern, core(t)) })
}

// parts gives the types that rebuild would replace in t.
func parts(t types.Type) []types.Type {
	var list []types.Type
	rebuild(t, func(part types.Type) types.Type {
		list = append(list, part)
		return part
	})
	return list
}

// rebuild gives t with each of its direct parts replaced. It does not look
// into structs and interfaces, which no operation takes apart.
func rebuild(t types.Type, replace func(types.Type) types.Type) types.Type {
	changed := false
	part := func(old types.Type) types.Type {
		replacement := replace(old)
		changed = changed || replacement != old
		return replacement
	}
	var rebuilt types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Slice:
		rebuilt = types.NewSlice(part(t.Elem()))
	case *types.Array:
		rebuilt = types.NewArray(part(t.Elem()), t.Len())
	case *types.Pointer:
		rebuilt = types.NewPointer(part(t.Elem()))
	case *types.Chan:
		rebuilt = types.NewChan(t.Dir(), part(t.Elem()))
	case *types.Map:
		rebuilt = types.NewMap(part(t.Key()), part(t.Elem()))
	case *types.Signature:
		rebuilt = types.NewSignatureType(nil, nil, nil, rebuildTuple(t.Params(), part), rebuildTuple(t.Results(), part), t.Variadic())
	case *types.Tuple:
		rebuilt = rebuildTuple(t, part)
	case *types.Named:
		var args []types.Type
		for arg := range t.TypeArgs().Types() {
			args = append(args, part(arg))
		}
		if changed {
			rebuilt = instantiate(t.Origin(), args...)
		}
	}
	if !changed {
		return t
	}
	return rebuilt
}

func rebuildTuple(tuple *types.Tuple, replace func(types.Type) types.Type) *types.Tuple {
	var vars []*types.Var
	for v := range tuple.Variables() {
		vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), replace(v.Type())))
	}
	return types.NewTuple(vars...)
}

func instantiate(generic types.Type, args ...types.Type) types.Type {
	instance, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return instance
}

// contains reports whether t, or any type written within it, passes test.
func contains(t types.Type, test func(types.Type) bool) bool {
	t = types.Unalias(t)
	inside := parts(t)
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			inside = append(inside, field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			inside = append(inside, method.Type())
		}
	}
	return test(t) || slices.ContainsFunc(inside, func(part types.Type) bool { return contains(part, test) })
}

// core gives t's underlying type, or that of a type parameter's only term.
func core(t types.Type) types.Type {
	constraint, ok := t.Underlying().(*types.Interface)
	if !ok || !is[*types.TypeParam](types.Unalias(t)) || constraint.NumEmbeddeds() != 1 {
		return t.Underlying()
	}
	term := constraint.EmbeddedType(0)
	if union, ok := term.(*types.Union); ok && union.Len() == 1 {
		term = union.Term(0).Type()
	}
	return term.Underlying()
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.(T)
	return ok
}

func isInvalid(t types.Type) bool { return t == types.Typ[types.Invalid] }

// hasInfo reports whether t is a basic type, or one defined from it, with any of these properties.
func hasInfo(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

package codegen

import (
	"go/types"
	"strconv"
	"strings"
)

// Prelude is the package of the predeclared types.
type Prelude struct{ *types.Package }

// Instance gives one of its generic types, such as "Pair", with arguments.
func (p Prelude) Instance(name string, args ...types.Type) types.Type {
	t, err := types.Instantiate(nil, p.Scope().Lookup(name).Type(), args, false)
	if err != nil {
		panic(err)
	}
	return t
}

// Pair gives Pair[key, value].
func (p Prelude) Pair(key, value types.Type) types.Type { return p.Instance("Pair", key, value) }

// Name gives the name of t if it is predeclared, and "" if not.
func (p Prelude) Name(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() == p.Package {
		return named.Obj().Name()
	}
	return ""
}

// Argument gives the ith type argument of an instance, such as a Pair's key type.
func Argument(instance types.Type, i int) types.Type {
	return types.Unalias(instance).(*types.Named).TypeArgs().At(i)
}

// IsUsers reports whether an object was declared in the shell, prelude included.
func IsUsers(object types.Object) bool { return object.Pkg() != nil && object.Pkg().Path() == "main" }

// IsNamed reports whether t is the standard type with this path and name.
func IsNamed(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

// Mutable reports whether a copy of a value may share memory with the original
// that a program can write to.
func Mutable(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return false
	case *types.Array:
		return Mutable(u.Elem())
	case *types.Struct:
		for f := range u.Fields() {
			if Mutable(f.Type()) {
				return !IsNamed(t, "time", "Time")
			}
		}
		return false
	}
	return true
}

// spell writes a type out, naming only its packages and named types.
func spell(t types.Type) Code {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return Write(Import("unsafe"), ".Pointer")
		}
		return Write(types.Typ[types.Default(t).(*types.Basic).Kind()].Name())
	case *types.TypeParam:
		return Write("_T", t.Index())
	case *types.Named:
		return spellNamed(t)
	case *types.Pointer:
		return Write("*", spell(t.Elem()))
	case *types.Slice:
		return Write("[]", spell(t.Elem()))
	case *types.Array:
		return Write("[", int(t.Len()), "]", spell(t.Elem()))
	case *types.Map:
		return Write("map[", spell(t.Key()), "]", spell(t.Elem()))
	case *types.Chan:
		arrow := [...]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return Write(arrow[t.Dir()], " (", spell(t.Elem()), ")")
	case *types.Signature:
		return Write("func", spellSignature(t))
	case *types.Struct:
		return spellStruct(t)
	case *types.Interface:
		code := Write("interface {")
		for m := range t.ExplicitMethods() {
			code.Add(m.Name(), spellSignature(m.Signature()), "; ")
		}
		for embedded := range t.EmbeddedTypes() {
			code.Add(spell(embedded), "; ")
		}
		return Write(code, "}")
	case *types.Union:
		var code Code
		for term := range t.Terms() {
			if code != nil {
				code.Add(" | ")
			}
			if term.Tilde() {
				code.Add("~")
			}
			code.Add(spell(term.Type()))
		}
		return code
	}
	panic("codegen: cannot spell " + t.String())
}

func spellNamed(t *types.Named) Code {
	var code Code
	switch object := t.Obj(); {
	case object.Pkg() == nil:
		code.Add(object.Name())
	case IsUsers(object):
		code.Add(Bare{object})
	default:
		code.Add(Import(object.Pkg().Path()), ".", object.Name())
	}
	var args []Code
	for arg := range t.TypeArgs().Types() {
		args = append(args, spell(arg))
	}
	if args != nil {
		code.Add("[", List(args), "]")
	}
	return code
}

func spellStruct(t *types.Struct) Code {
	code := Write("struct {")
	for i := range t.NumFields() {
		if f := t.Field(i); !f.Embedded() || embedsAlias(f) {
			code.Add(f.Name(), " ")
		}
		code.Add(spell(t.Field(i).Type()))
		if t.Tag(i) != "" {
			code.Add(" ", strconv.Quote(t.Tag(i)))
		}
		code.Add("; ")
	}
	return Write(code, "}")
}

// FieldName writes a field's name, which for an embedded one is its type's.
func FieldName(field *types.Var) Code {
	if embedded := Embedded(field); embedded != nil {
		return Write(Bare{embedded})
	}
	return Write(field.Name())
}

// Embedded gives the user's type that a field embeds, or nil.
func Embedded(field *types.Var) *types.TypeName {
	t := types.Unalias(field.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok && field.Embedded() && IsUsers(named.Obj()) {
		return named.Obj()
	}
	return nil
}

// embedsAlias reports whether a field embeds an alias of a type without a name, such as `any`.
func embedsAlias(field *types.Var) bool {
	switch types.Unalias(field.Type()).(type) {
	case *types.Named, *types.Pointer:
		return false
	}
	return true
}

// spellSignature names the parameters _p0, _p1 and so on.
func spellSignature(sig *types.Signature) Code {
	var params, results []Code
	for i := range sig.Params().Len() {
		if t := sig.Params().At(i).Type(); sig.Variadic() && i == sig.Params().Len()-1 {
			params = append(params, Write("_p", i, " ...", spell(t.(*types.Slice).Elem())))
		} else {
			params = append(params, Write("_p", i, " ", spell(t)))
		}
	}
	for result := range sig.Results().Variables() {
		results = append(results, spell(result.Type()))
	}
	return Write("(", List(params), ") (", List(results), ")")
}

// declare writes the declaration of a user's type. In a worker, a Broadcast and
// an Accumulator are just funcs of the kernel that captured them.
func (p Prelude) declare(object *types.TypeName) Code {
	named, name := object.Type().(*types.Named), Bare{object}
	switch p.Name(named) {
	case "Broadcast":
		return Write("type ", name, "[T any] struct{ value func() T }\n",
			"func (b ", name, "[T]) Value() T { return b.value() }\n")
	case "Accumulator":
		return Write("type ", name, "[T any] struct{ add func(T) }\n",
			"func (a ", name, "[T]) Add(v T) { a.add(v) }\n")
	}
	code := Write("type ", name)
	if named.TypeParams().Len() > 0 {
		code.Add("[")
		for param := range named.TypeParams().TypeParams() {
			code.Add(spell(param), " ", spell(param.Constraint()), ", ")
		}
		code.Add("]")
	}
	return Write(code, " ", spell(named.Underlying()), "\n")
}

// reserved reports whether a user's type must not have this name in a program.
func reserved(name string) bool {
	return name == "main" || name == "init" || strings.HasPrefix(name, "_") || types.Universe.Lookup(name) != nil
}

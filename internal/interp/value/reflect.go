package value

import (
	"go/token"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strings"

	"goshell/internal/interp/run"
)

// View gives what reflect.TypeOf would for a value of type t.
func (t *Type) View() reflect.Type {
	if t.native {
		return t.Reflect
	}
	return typeView{t.Reflect, t}
}

// A typeView corrects what the storage of a type says about its names and parts.
type typeView struct {
	reflect.Type
	t *Type
}

func (v typeView) String() string { return v.t.String() }

func (v typeView) Name() string {
	if _, ok := v.t.Go.(*types.Named); !ok {
		return ""
	}
	_, name, _ := strings.Cut(v.t.String(), ".")
	return name
}

func (v typeView) PkgPath() string {
	if named, ok := v.t.Go.(*types.Named); ok {
		return named.Obj().Pkg().Path()
	}
	return ""
}

func (v typeView) Elem() reflect.Type {
	v.Type.Elem() // panics for the wrong kind
	return v.t.Elem().View()
}

func (v typeView) Key() reflect.Type {
	v.Type.Key() // panics for the wrong kind
	return v.t.Key().View()
}

func (v typeView) In(i int) reflect.Type  { return v.t.parts()[:v.NumIn()][i].View() }
func (v typeView) Out(i int) reflect.Type { return v.t.parts()[v.NumIn():][i].View() }

func (v typeView) Field(i int) reflect.StructField {
	field := v.Type.Field(i)
	declared := v.t.Go.Underlying().(*types.Struct)
	field.Name, field.Anonymous = declared.Field(i).Name(), declared.Field(i).Embedded()
	field.Tag, field.Type = reflect.StructTag(declared.Tag(i)), v.t.Field(i).View()
	if !token.IsExported(field.Name) {
		field.PkgPath = declared.Field(i).Pkg().Path()
	}
	return field
}

func (v typeView) FieldByIndex(index []int) (field reflect.StructField) {
	field.Type = v
	for _, i := range index {
		if field.Type.Kind() == reflect.Pointer {
			field.Type = field.Type.Elem()
		}
		field = field.Type.Field(i)
	}
	return field
}

func (v typeView) FieldByName(name string) (reflect.StructField, bool) {
	obj, index, _ := types.LookupFieldOrMethod(v.t.Go, true, types.NewPackage("main", "main"), name)
	if _, ok := obj.(*types.Var); !ok {
		return reflect.StructField{}, false
	}
	field := v.FieldByIndex(index)
	field.Index = index
	return field, true
}

func (v typeView) NumMethod() int {
	n := 0
	for name := range v.t.methodSet().byName {
		if token.IsExported(name) || v.Kind() == reflect.Interface {
			n++
		}
	}
	return n
}

// The rest of reflect.Type would describe the storage, and not the type.

func (v typeView) refuse(method string) {
	run.Abort(unsupported("reflect's %s on the declared type %s", method, v.t))
}

func (v typeView) Method(int) (m reflect.Method)     { v.refuse("Method"); return m }
func (v typeView) Methods() iter.Seq[reflect.Method] { v.refuse("Methods"); return nil }
func (v typeView) MethodByName(string) (m reflect.Method, _ bool) {
	v.refuse("MethodByName")
	return m, false
}
func (v typeView) Ins() iter.Seq[reflect.Type]  { v.refuse("Ins"); return nil }
func (v typeView) Outs() iter.Seq[reflect.Type] { v.refuse("Outs"); return nil }

func (v typeView) FieldByNameFunc(func(string) bool) (f reflect.StructField, _ bool) {
	v.refuse("FieldByNameFunc")
	return f, false
}

// Viewed gives the Type that t describes, if t is a View of a type that is not native.
func Viewed(t any) (*Type, bool) {
	v, ok := t.(typeView)
	return v.t, ok
}

// other gives the Type of u, which may be a View.
func (v typeView) other(u reflect.Type) types.Type {
	if t, ok := Viewed(u); ok {
		return t.Go
	}
	return v.t.table.FromReflect(u).Go
}

func (v typeView) AssignableTo(u reflect.Type) bool  { return types.AssignableTo(v.t.Go, v.other(u)) }
func (v typeView) ConvertibleTo(u reflect.Type) bool { return types.ConvertibleTo(v.t.Go, v.other(u)) }

func (v typeView) Implements(u reflect.Type) bool {
	return types.Implements(v.t.Go, v.other(u).Underlying().(*types.Interface))
}

func (v typeView) Fields() iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for i := 0; i < v.NumField() && yield(v.Field(i)); i++ {
		}
	}
}

// Reaches reports whether test holds for t or for a type that t's values can
// contain. It does not look inside native types, interfaces, funcs or channels.
func (t *Type) Reaches(test func(*Type) bool) bool {
	seen := map[*Type]bool{}
	var reaches func(*Type) bool
	reaches = func(t *Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		if test(t) {
			return true
		}
		switch kind := t.Reflect.Kind(); {
		case t.opaque, t.native && t.Reflect.Name() != "":
		case isComposite(kind), kind == reflect.Pointer:
			return slices.ContainsFunc(t.parts(), reaches)
		}
		return false
	}
	return reaches(t)
}

package ui

import (
	"go/types"
	"reflect"

	"goshell/internal/interp"
)

// mostIndirections bounds a walk through pointers, which may be a cycle.
const mostIndirections = 8

// isNil reports whether v is nothing at all. A nil slice or map is just empty.
func isNil(v interp.Value) bool {
	if v.Type == nil || !v.Data.IsValid() {
		return true
	}
	switch v.Type.Go.Underlying().(type) {
	case *types.Pointer, *types.Interface, *types.Signature, *types.Chan:
		return v.Data.IsZero()
	}
	return false
}

// ownText gives what v, which is not nil, calls itself: an RDD's or shared
// variable's description, or the result of a String or Error method.
func ownText(v interp.Value) (string, bool) {
	switch {
	case !hasOwnText(v):
		return "", false
	case !isHandle(v):
		return v.Text()
	case v.Data.IsNil():
		return "nil", true
	}
	return v.Data.Interface().(describer).Describe(), true
}

// hasOwnText reports whether ownText has an answer, without running the user's code.
func hasOwnText(v interp.Value) bool {
	if _, basic := v.Type.Go.(*types.Basic); basic || types.IsInterface(v.Type.Go) {
		return false
	}
	return isHandle(v) || v.Type.Has("Error", "() string") || v.Type.Has("String", "() string")
}

type describer interface{ Describe() string }

// isHandle reports whether v is a struct to users and a describer to the host, as an RDD is.
func isHandle(v interp.Value) bool {
	_, isStruct := v.Type.Go.Underlying().(*types.Struct)
	return isStruct && v.Data.Kind() == reflect.Pointer && v.Data.Type().Implements(reflect.TypeFor[describer]())
}

// target follows pointers and interfaces to the value that is shown for v.
func target(v interp.Value) interp.Value {
	for range mostIndirections {
		if isNil(v) {
			break
		}
		switch v.Type.Go.Underlying().(type) {
		case *types.Interface:
		case *types.Pointer:
			if hasOwnText(v) {
				return v
			}
		default:
			return v
		}
		v = v.Elem()
	}
	return v
}

// shape gives the underlying type of v, or nil if v is nil or shows itself.
func shape(v interp.Value) types.Type {
	if isNil(v) || hasOwnText(v) {
		return nil
	}
	return v.Type.Go.Underlying()
}

func isString(v interp.Value) bool { return v.Data.Kind() == reflect.String && shape(v) != nil }

// number gives v as a float64, if it is a real number.
func number(v interp.Value) (float64, bool) {
	switch data := target(v).Data; {
	case data.CanInt():
		return float64(data.Int()), true
	case data.CanUint():
		return float64(data.Uint()), true
	case data.CanFloat():
		return data.Float(), true
	}
	return 0, false
}

// isPredeclared reports whether t is an instance of goshell's generic type of that name.
func isPredeclared(t types.Type, name string, typeArgs int) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.TypeArgs().Len() == typeArgs
}

func isPair(t types.Type) bool {
	if !isPredeclared(t, "Pair", 2) {
		return false
	}
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() == 2 && s.Field(0).Name() == "Key" && s.Field(1).Name() == "Value"
}

// isLazy reports whether t is an RDD, or a slice of them.
func isLazy(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Slice); ok {
		t = s.Elem()
	}
	return isPredeclared(t, "RDD", 1)
}

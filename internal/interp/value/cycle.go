package value

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// reflect cannot make a type that contains itself. So such a type is made of
// stand-ins with the right memory layout, which are then overwritten with its
// real parts. A random tag keeps reflect from sharing the patched type.

// reachesItself reports whether the unnamed type t is one of its own parts, at
// any depth. Unless throughStructs, paths that cross a struct do not count.
func (tb *Table) reachesItself(t types.Type, throughStructs bool) bool {
	seen := map[*types.Named]bool{}
	var reaches func(types.Type) bool
	reaches = func(part types.Type) bool {
		if named, ok := types.Unalias(part).(*types.Named); ok {
			if seen[named] || tb.isCompiled(named) || tb.opaque[named.Obj()] != nil {
				return false
			}
			seen[named] = true
		}
		u := part.Underlying()
		if _, isStruct := u.(*types.Struct); isStruct && !throughStructs {
			return false
		}
		return types.Identical(u, t) || slices.ContainsFunc(partsOf(u), reaches)
	}
	return slices.ContainsFunc(partsOf(t), reaches)
}

// standIn gives a type with t's layout that does not mention what t points to.
func (tb *Table) standIn(t types.Type) reflect.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if host := tb.hostType(named); host != nil {
			return reflect.StructOf([]reflect.StructField{{Name: "X", Type: host}})
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return reflect.TypeFor[*byte]()
	case *types.Map, *types.Signature:
		return reflect.TypeFor[func()]()
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Array:
		return compose(u, []reflect.Type{tb.standIn(u.Elem())})
	case *types.Struct:
		fields := make([]reflect.StructField, u.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("X", i), Type: tb.standIn(u.Field(i).Type())}
		}
		return reflect.StructOf(fields)
	}
	return tb.build(t)
}

func uniqueTag() reflect.StructTag {
	return reflect.StructTag(fmt.Sprintf(` goshell:"%x"`, rand.Uint64()))
}

// typeHeader is as large as the part that all of the runtime's type records share.
type typeHeader struct {
	_ [2]uintptr
	_ [2]uint32
	_ [2]unsafe.Pointer
	_ [2]int32
}

// structRecord mirrors the runtime's record of a struct type.
type structRecord struct {
	_      typeHeader
	_      unsafe.Pointer
	fields []struct {
		_   unsafe.Pointer
		typ unsafe.Pointer
		_   uintptr
	}
}

func recordOf(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

func (tb *Table) buildPatchedStruct(t *types.Struct, fields []reflect.StructField) reflect.Type {
	for i := range fields {
		fields[i].Type = tb.standIn(t.Field(i).Type())
	}
	fields[0].Tag += uniqueTag()
	built := reflect.StructOf(fields)
	for i, part := range tb.buildPartsOf(t, built) {
		(*structRecord)(recordOf(built)).fields[i].typ = recordOf(part)
	}
	return built
}

// buildCycle builds a type such as map[string]T, where T is that type again.
func (tb *Table) buildCycle(t types.Type) reflect.Type {
	if _, ok := t.(*types.Pointer); ok {
		panic(unsupported("a pointer type that is its own element"))
	}
	var standIns []reflect.Type
	for i, part := range partsOf(t) {
		field := reflect.StructField{Name: "X", Type: tb.standIn(part), Tag: uniqueTag()}
		standIn := reflect.StructOf([]reflect.StructField{field})
		if sig, ok := t.(*types.Signature); ok && sig.Variadic() && i == sig.Params().Len()-1 {
			standIn = reflect.SliceOf(standIn)
		}
		standIns = append(standIns, standIn)
	}
	built := compose(t, standIns)
	for i, part := range tb.buildPartsOf(t, built) {
		word := unsafe.Add(recordOf(built), unsafe.Sizeof(typeHeader{}))
		for *(*uintptr)(word) != uintptr(recordOf(standIns[i])) {
			word = unsafe.Add(word, unsafe.Sizeof(word))
		}
		*(*unsafe.Pointer)(word) = recordOf(part)
	}
	return built
}

// buildPartsOf builds the parts of t, in which t itself is stored as built.
func (tb *Table) buildPartsOf(t types.Type, built reflect.Type) (parts []reflect.Type) {
	tb.built.Set(t, built)
	defer func() {
		if parts == nil {
			tb.built.Delete(t)
		}
	}()
	return tb.buildAll(partsOf(t))
}

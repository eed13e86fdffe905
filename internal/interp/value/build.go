package value

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

var anyType = reflect.TypeFor[any]()

// basicTypes is indexed by types.BasicKind.
var basicTypes = [...]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Uint: reflect.TypeFor[uint](),
	types.Int8: reflect.TypeFor[int8](), types.Uint8: reflect.TypeFor[uint8](),
	types.Int16: reflect.TypeFor[int16](), types.Uint16: reflect.TypeFor[uint16](),
	types.Int32: reflect.TypeFor[int32](), types.Uint32: reflect.TypeFor[uint32](),
	types.Int64: reflect.TypeFor[int64](), types.Uint64: reflect.TypeFor[uint64](),
	types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	types.Complex64: reflect.TypeFor[complex64](), types.Complex128: reflect.TypeFor[complex128](),
	types.Uintptr: reflect.TypeFor[uintptr](), types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](),
	types.UntypedNil: anyType,
}

func unsupported(format string, args ...any) *Unsupported {
	return &Unsupported{fmt.Sprintf(format, args...)}
}

// build gives the reflect type that stores t. A type that the program declares
// is stored as its underlying type, and its interfaces as any. It panics with
// an *Unsupported. The caller holds tb.mu.
func (tb *Table) build(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if named, ok := t.(*types.Named); ok {
		if host := tb.hostType(named); host != nil {
			return host
		}
	}
	u := t.Underlying()
	if known, ok := tb.built.At(u).(reflect.Type); ok {
		return known
	}
	if _, ok := t.(*types.TypeParam); ok {
		panic(unsupported("a value of the type parameter %s", t))
	}
	switch u := u.(type) {
	case *types.Basic:
		if basicTypes[u.Kind()] == nil {
			panic(unsupported("a value of type %s", u))
		}
		return basicTypes[u.Kind()]
	case *types.Interface:
		return anyType
	case *types.Struct:
		return tb.buildStruct(u)
	}
	if _, named := t.(*types.Named); named && tb.reachesItself(u, false) {
		return tb.buildCycle(u)
	}
	parts := tb.buildAll(partsOf(u))
	// u may be the underlying type of a cycle, which building its parts has closed.
	if known, ok := tb.built.At(u).(reflect.Type); ok {
		return known
	}
	built := compose(u, parts)
	tb.built.Set(u, built)
	return built
}

func (tb *Table) buildAll(list []types.Type) []reflect.Type {
	built := make([]reflect.Type, len(list))
	for i, t := range list {
		built[i] = tb.build(t)
	}
	return built
}

// hostType gives the compiled type that stores t, or nil if there is none.
func (tb *Table) hostType(t *types.Named) reflect.Type {
	obj := t.Obj()
	switch {
	case tb.opaque[obj] != nil:
		return tb.opaque[obj]
	case !tb.isCompiled(t):
		return nil
	case tb.host[obj] != nil:
		return tb.host[obj]
	case obj.Pkg() == nil:
		return reflect.TypeFor[error]()
	}
	host, ok := tb.importer.TypeOf(obj)
	if !ok {
		panic(unsupported("the type %s", t))
	}
	return host
}

// compose makes a type like t, which is not a struct, out of parts.
func compose(t types.Type, parts []reflect.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Pointer:
		return reflect.PointerTo(parts[0])
	case *types.Slice:
		return reflect.SliceOf(parts[0])
	case *types.Map:
		return reflect.MapOf(parts[1], parts[0])
	case *types.Array:
		if float64(t.Len())*float64(parts[0].Size()) > MaxSize {
			panic(unsupported("an array of more than %d GB", MaxSize>>30))
		}
		return reflect.ArrayOf(int(t.Len()), parts[0])
	case *types.Chan:
		if parts[0].Size() >= 1<<16 {
			panic(unsupported("a channel of elements of 64 KB or more"))
		}
		dirs := [...]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}
		return reflect.ChanOf(dirs[t.Dir()], parts[0])
	case *types.Signature:
		if len(parts) > MaxSignature {
			panic(unsupported("a function with more than %d parameters and results", MaxSignature))
		}
		n := t.Params().Len()
		return reflect.FuncOf(parts[:n:n], parts[n:], t.Variadic())
	}
	panic(unsupported("a value of type %s", t))
}

const (
	// MaxSize bounds one allocation, in bytes: Go ends the process when memory runs out.
	MaxSize = 64 << 30
	// MaxSignature bounds a function's parameters and results, a little below reflect's limit.
	MaxSignature = 120
)

// structFields describes the fields of t, without their types, so that reflect
// can set them all and encoders still pass over those that are unexported.
func structFields(t *types.Struct) []reflect.StructField {
	fields := make([]reflect.StructField, t.NumFields())
	for i := range fields {
		field := t.Field(i)
		base := field.Type()
		if pointer, ok := types.Unalias(base).(*types.Pointer); ok {
			base = pointer.Elem()
		}
		_, isStruct := base.Underlying().(*types.Struct)
		f := reflect.StructField{Name: field.Name(), Tag: reflect.StructTag(t.Tag(i)), Anonymous: field.Embedded() && isStruct}
		if !field.Exported() {
			f.Name = "X" + strconv.Itoa(i) + "_" + f.Name
			for slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return v.Name() == f.Name }) {
				f.Name += "_"
			}
			if !f.Anonymous {
				f.Tag = `json:"-" xml:"-"`
			}
		}
		fields[i] = f
	}
	return fields
}

func (tb *Table) buildStruct(t *types.Struct) reflect.Type {
	fields := structFields(t)
	// StructOf cannot embed a type with methods, so those too are patched in.
	if slices.ContainsFunc(fields, func(f reflect.StructField) bool { return f.Anonymous }) || tb.reachesItself(t, true) {
		return tb.buildPatchedStruct(t, fields)
	}
	for i, part := range tb.buildAll(partsOf(t)) {
		fields[i].Type = part
	}
	built := reflect.StructOf(fields)
	tb.built.Set(t, built)
	return built
}

// Cast gives v as a value of type t, which must have the same memory layout.
// The result shares v's storage if v is addressable.
func Cast(v reflect.Value, t reflect.Type) reflect.Value {
	if v.Type() == t {
		return v
	}
	return reflect.NewAt(t, Addressable(v).Addr().UnsafePointer()).Elem()
}

// Addressable gives v, or a copy of it if it has no address.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	cell := reflect.New(v.Type()).Elem()
	cell.Set(v)
	return cell
}

// Package value gives the types of interpreted code a form at run time.
//
// Each Go type is stored as a reflect type with the compiler's memory layout.
// reflect cannot make named types, methods or unexported fields, so a Type keeps
// the go/types view beside it. A value whose type reflect gets wrong is put in
// a box with its Type when it enters an interface.
package value

import (
	"go/types"
	"reflect"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/types/typeutil"

	"goshell/internal/interp/run"
	"goshell/internal/stdlib"
)

// Type describes a Go type. Identical types have the same *Type.
type Type struct {
	serial int // first, so that reflect.DeepEqual tells boxes of two types apart at once

	Go      types.Type
	Reflect reflect.Type // has the compiler's memory layout

	table   *Table
	native  bool
	opaque  bool
	parts   func() []*Type
	methods atomic.Pointer[methodSet]
}

// Native reports whether Reflect is the very type that compiled code would use.
func (t *Type) Native() bool { return t.native }

// Opaque reports whether Reflect is a host type that was given to Table.Opaque.
func (t *Type) Opaque() bool { return t.opaque }

// Elem gives the element type of a pointer, slice, array, map or channel.
func (t *Type) Elem() *Type { return t.parts()[0] }

// Key gives the key type of a map.
func (t *Type) Key() *Type { return t.parts()[1] }

// Field gives the type of field i of a struct.
func (t *Type) Field(i int) *Type { return t.parts()[i] }

// FieldName gives the declared name of field i of a struct.
func (t *Type) FieldName(i int) string {
	if t.native || t.opaque {
		return t.Reflect.Field(i).Name
	}
	return t.Go.Underlying().(*types.Struct).Field(i).Name()
}

// Pointer gives the type of pointers to t.
func (t *Type) Pointer() *Type { return t.table.Must(types.NewPointer(t.Go)) }

// Unsupported is a type that has no form at run time.
type Unsupported struct{ Construct string }

func (u *Unsupported) Error() string { return u.Construct + " is not supported" }

// Table holds the Types of one machine. It is safe for concurrent use.
type Table struct {
	importer *stdlib.Importer
	compile  func(*Type, *types.Selection) (*run.Callee, error)
	epoch    atomic.Int64 // counts changes to method sets
	dynamic  sync.Map     // *Type by reflect.Type, for values in interfaces
	locals   locals

	mu        sync.Mutex
	described typeutil.Map                     // *Type
	built     typeutil.Map                     // reflect.Type, by underlying type
	opaque    map[*types.TypeName]reflect.Type // by generic origin
	host      map[*types.TypeName]reflect.Type // named types seen first through reflection
	hostViews map[reflect.Type]types.Type      // the reverse
	hostPkgs  map[string]*types.Package
}

// NewTable makes a Table. compile gives the code of a method, receiver first.
func NewTable(importer *stdlib.Importer, compile func(*Type, *types.Selection) (*run.Callee, error)) *Table {
	return &Table{
		importer: importer, compile: compile,
		opaque: map[*types.TypeName]reflect.Type{}, host: map[*types.TypeName]reflect.Type{},
		hostViews: map[reflect.Type]types.Type{}, hostPkgs: map[string]*types.Package{},
	}
}

// Opaque has every instance of the named type stored as host.
func (tb *Table) Opaque(name *types.TypeName, host reflect.Type) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	tb.opaque[name] = host
}

// Of gives the Type of t, or an *Unsupported.
func (tb *Table) Of(t types.Type) (described *Type, err error) {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	t = types.Unalias(types.Default(t))
	if known, ok := tb.described.At(t).(*Type); ok {
		return known, nil
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *Unsupported:
			err = failure
		default:
			panic(failure)
		}
	}()
	described = &Type{serial: tb.described.Len(), Go: t, Reflect: tb.build(t), table: tb, native: tb.isNative(t)}
	if named, ok := t.(*types.Named); ok {
		described.opaque = tb.opaque[named.Obj()] != nil
	}
	described.parts = sync.OnceValue(described.findParts)
	tb.described.Set(t, described)
	return described, nil
}

// Must is Of for running code, which an unsupported type aborts.
func (tb *Table) Must(t types.Type) *Type {
	described, err := tb.Of(t)
	if err != nil {
		run.Abort(err)
	}
	return described
}

func (t *Type) findParts() []*Type {
	var parts []*Type
	if !t.native && !t.opaque {
		for _, part := range partsOf(t.Go.Underlying()) {
			parts = append(parts, t.table.Must(part))
		}
		return parts
	}
	// Private fields of standard types differ between platforms: only reflection knows them.
	if t.Reflect.Kind() == reflect.Struct {
		for field := range t.Reflect.Fields() {
			parts = append(parts, t.table.FromReflect(field.Type))
		}
		return parts
	}
	parts = append(parts, t.table.FromReflect(t.Reflect.Elem()))
	if t.Reflect.Kind() == reflect.Map {
		parts = append(parts, t.table.FromReflect(t.Reflect.Key()))
	}
	return parts
}

// partsOf lists the types that an unnamed type is directly made of: the element
// and then the key, the fields, or the parameters and then the results.
func partsOf(t types.Type) []types.Type {
	var parts []types.Type
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Elem(), t.Key()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				parts = append(parts, v.Type())
			}
		}
	}
	return parts
}

// isCompiled reports whether the host's compiler made the named type.
func (tb *Table) isCompiled(t *types.Named) bool {
	obj := t.Obj()
	return obj.Pkg() == nil || tb.host[obj] != nil || t.TypeArgs() == nil && tb.importer.Owns(obj.Pkg())
}

func (tb *Table) isNative(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return tb.isCompiled(t)
	case *types.Interface:
		return t.Empty()
	case *types.Struct:
		for field := range t.Fields() {
			if !field.Exported() || field.Embedded() {
				return false
			}
		}
	}
	for _, part := range partsOf(types.Unalias(t)) {
		if !tb.isNative(part) {
			return false
		}
	}
	return true
}

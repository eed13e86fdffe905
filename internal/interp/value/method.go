package value

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"sync"

	"goshell/internal/interp/run"
)

// A methodSet caches what is known of one type's methods, until they change.
type methodSet struct {
	epoch   int64
	byName  map[string]*Method
	missing sync.Map // by the interface's *Type: the first method that is lacking, or ""
	facts   sync.Map // see Type.cached
}

// Method is a method of a Type.
type Method struct {
	Signature *types.Signature
	shape     string
	callee    func() (*run.Callee, error)
}

// Callee gives the method's code, which takes the receiver first. It is
// compiled when it is first needed.
func (m *Method) Callee() *run.Callee {
	callee, err := m.callee()
	if err != nil {
		run.Abort(err)
	}
	return callee
}

// MethodsChanged forgets all method sets.
func (tb *Table) MethodsChanged() { tb.epoch.Add(1) }

func (t *Type) methodSet() *methodSet {
	epoch := t.table.epoch.Load()
	if set := t.methods.Load(); set != nil && set.epoch == epoch {
		return set
	}
	set := &methodSet{epoch: epoch, byName: map[string]*Method{}}
	for selection := range types.NewMethodSet(t.Go).Methods() {
		if obj := selection.Obj(); !obj.Exported() && obj.Pkg().Path() != "main" {
			continue // promoted from a standard type, and perhaps named like one of the program's
		}
		sig := selection.Type().(*types.Signature)
		set.byName[selection.Obj().Name()] = &Method{
			Signature: sig,
			shape:     namer{}.signature(sig),
			callee:    sync.OnceValues(func() (*run.Callee, error) { return t.table.compile(t, selection) }),
		}
	}
	t.methods.Store(set)
	return set
}

// Method gives the method with this name, or nil.
func (t *Type) Method(name string) *Method { return t.methodSet().byName[name] }

// MethodNames lists t's method set, sorted.
func (t *Type) MethodNames() []string { return slices.Sorted(maps.Keys(t.methodSet().byName)) }

// HasMethods reports whether t's method set has any members.
func (t *Type) HasMethods() bool { return len(t.methodSet().byName) > 0 }

// Has reports whether t has a method with this name and signature, which is
// written as %T would, without "func": "([]uint8) (int, error)".
func (t *Type) Has(name, signature string) bool {
	m := t.Method(name)
	return m != nil && m.shape == signature
}

// Lacks names a method of the interface type iface that t does not have, or gives "".
func (t *Type) Lacks(iface *Type) string {
	set := t.methodSet()
	if known, ok := set.missing.Load(iface); ok {
		return known.(string)
	}
	name := ""
	if implemented := t.native && iface.native && t.Reflect.Implements(iface.Reflect); !implemented {
		if m, _ := types.MissingMethod(t.Go, iface.Go.Underlying().(*types.Interface), true); m != nil {
			name = m.Name()
		}
	}
	set.missing.Store(iface, name)
	return name
}

// Call calls v's method with this name, which it must have.
func (v Value) Call(name string, args ...reflect.Value) []reflect.Value {
	return v.Type.Method(name).Callee().Call(append([]reflect.Value{v.Data}, args...))
}

package value

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Value is a value with its Go type. The zero Value stands for what a nil
// pointer or interface holds.
type Value struct {
	Type *Type
	Data reflect.Value
}

// New gives an addressable zero value of type t.
func (t *Type) New() Value { return Value{t, reflect.New(t.Reflect).Elem()} }

// Field gives field i of a struct, exported or not.
func (v Value) Field(i int) Value {
	field := v.Data.Field(i)
	if !field.CanInterface() {
		field = reflect.NewAt(field.Type(), Addressable(v.Data).Field(i).Addr().UnsafePointer()).Elem()
	}
	return Value{v.Type.Field(i), field}
}

// Index gives element i of a slice or array.
func (v Value) Index(i int) Value { return Value{v.Type.Elem(), v.Data.Index(i)} }

// Len gives the length of a slice, array, map, string or channel.
func (v Value) Len() int { return v.Data.Len() }

// Elem gives what a pointer points to or an interface holds.
func (v Value) Elem() Value {
	switch {
	case v.Data.IsNil():
		return Value{}
	case v.Data.Kind() == reflect.Interface:
		return v.Type.table.Unbox(v.Data.Interface())
	}
	return Value{v.Type.Elem(), v.Data.Elem()}
}

// Addr gives a pointer to v, which must be addressable.
func (v Value) Addr() Value { return Value{v.Type.Pointer(), v.Data.Addr()} }

// Entries gives the keys and values of a map, in the order in which fmt prints them.
func (v Value) Entries() (keys, values []Value) {
	entries := make([][2]Value, 0, v.Len())
	for key, elem := range v.Data.Seq2() {
		entries = append(entries, [2]Value{{v.Type.Key(), key}, {v.Type.Elem(), elem}})
	}
	slices.SortStableFunc(entries, func(a, b [2]Value) int { return compareKeys(a[0], b[0]) })
	for _, entry := range entries {
		keys, values = append(keys, entry[0]), append(values, entry[1])
	}
	return keys, values
}

// Text gives the result of v's Error or String method, if it has one. For a
// nil pointer whose method panics it gives "<nil>", as fmt does.
func (v Value) Text() (string, bool) {
	if v.Type != nil && v.Data.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.Type == nil || v.textMethod() == "" {
		return "", false
	}
	text, _ := v.callText(v.textMethod(), 'v')
	return text, true
}

func (v Value) textMethod() string {
	for _, name := range [...]string{"Error", "String"} {
		if v.Type.Has(name, "() string") {
			return name
		}
	}
	return ""
}

func compareKeys(a, b Value) int {
	x, y := a.Data, b.Data
	switch kind := x.Kind(); {
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	case x.CanComplex():
		return cmp.Or(cmp.Compare(real(x.Complex()), real(y.Complex())), cmp.Compare(imag(x.Complex()), imag(y.Complex())))
	case kind == reflect.String:
		return strings.Compare(x.String(), y.String())
	case kind == reflect.Bool:
		return compareBools(x.Bool(), y.Bool())
	case kind == reflect.Struct:
		return compareParts(x.NumField(), a.Field, b.Field)
	case kind == reflect.Array:
		return compareParts(x.Len(), a.Index, b.Index)
	case kind != reflect.Interface:
		return cmp.Compare(x.Pointer(), y.Pointer())
	case x.IsNil() || y.IsNil():
		return compareBools(!x.IsNil(), !y.IsNil())
	}
	if a, b = a.Elem(), b.Elem(); a.Type == b.Type {
		return compareKeys(a, b)
	}
	// fmt orders types by their addresses.
	return cmp.Or(
		cmp.Compare(uintptr(recordOf(a.Type.Reflect)), uintptr(recordOf(b.Type.Reflect))),
		cmp.Compare(a.Type.serial, b.Type.serial))
}

func compareParts(n int, a, b func(int) Value) int {
	for i := range n {
		if order := compareKeys(a(i), b(i)); order != 0 {
			return order
		}
	}
	return 0
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

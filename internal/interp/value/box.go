package value

import (
	"fmt"
	"go/types"
	"reflect"

	"goshell/internal/interp/run"
)

// A box is a value in an interface, where reflect alone would lose its type.
// Boxes are equal when Go's values would be.
type box struct {
	typ  *Type
	data any
}

// boxed is a box, or anything that embeds one to give it more methods.
type boxed interface{ Unproxy() any }

// Unproxy gives b itself, from inside whatever embeds it.
func (b box) Unproxy() any { return b }

func (b box) value() Value { return Value{b.typ, reflect.ValueOf(b.data)} }

// Invoke serves the proxies by which b implements standard interfaces.
func (b box) Invoke(method string, params int, cells ...any) {
	args := make([]reflect.Value, params)
	for i := range args {
		args[i] = reflect.ValueOf(cells[i]).Elem()
	}
	for i, result := range b.value().Call(method, args...) {
		reflect.ValueOf(cells[params+i]).Elem().Set(result)
	}
}

// PanicText gives what Go prints for a panic with this value.
func (b box) PanicText() string {
	if text, ok := b.value().Text(); ok {
		return text
	}
	if _, basic := b.typ.Go.Underlying().(*types.Basic); !basic {
		return fmt.Sprintf("%#v", b)
	}
	if b.typ.Reflect.Kind() == reflect.String {
		return fmt.Sprintf(`%s("%s")`, b.typ, b.data)
	}
	return fmt.Sprintf("%s(%v)", b.typ, b.data)
}

// An errorBox is the box of an error. Package errors finds its methods.
type errorBox struct{ box }

// A joinedBox is the box of an error that wraps several.
type joinedBox struct{ errorBox }

func (b errorBox) Error() string { return b.value().Call("Error")[0].String() }

func (b errorBox) Unwrap() (err error) {
	if b.typ.Has("Unwrap", "() error") {
		b.Invoke("Unwrap", 0, &err)
	}
	return err
}

func (b errorBox) Is(target error) (is bool) {
	if b.typ.Has("Is", "(error) bool") {
		b.Invoke("Is", 1, &target, &is)
	}
	return is
}

func (b errorBox) As(target any) (as bool) {
	if b.typ.Has("As", "(interface {}) bool") {
		b.Invoke("As", 1, &target, &as)
	}
	return as
}

func (b errorBox) Timeout() (timeout bool) {
	if b.typ.Has("Timeout", "() bool") {
		b.Invoke("Timeout", 0, &timeout)
	}
	return timeout
}

func (b joinedBox) Unwrap() (errs []error) {
	b.Invoke("Unwrap", 0, &errs)
	return errs
}

// Interface gives v as the program's any(v) would: fmt prints it as Go does.
func (v Value) Interface() any {
	if v.Type != nil && v.Data.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Type == nil:
		return nil
	case v.Type.native:
		return v.Data.Interface()
	}
	b := box{v.Type, v.Data.Interface()}
	switch {
	case !v.Type.Has("Error", "() string"):
		return b
	case v.Type.Has("Unwrap", "() []error"):
		return joinedBox{errorBox{b}}
	}
	return errorBox{b}
}

// Boxed gives the value in x, if x is a box.
func Boxed(x any) (Value, bool) {
	if b, ok := x.(boxed); ok {
		return b.Unproxy().(box).value(), true
	}
	return Value{}, false
}

// Unbox gives the value that the interface x holds, or the zero Value for nil.
func (tb *Table) Unbox(x any) Value {
	if v, ok := Boxed(x); ok || x == nil {
		return v
	}
	return Value{tb.FromReflect(reflect.TypeOf(x)), reflect.ValueOf(x)}
}

// CheckAs gives an *Unsupported if values of the program's type t cannot be stored as iface.
func (t *Type) CheckAs(iface reflect.Type) (err error) {
	if needsProxy(iface) {
		_, err = box{typ: t}.checkedProxy(iface)
	}
	return err
}

func needsProxy(iface reflect.Type) bool {
	return iface.NumMethod() > 0 && iface != reflect.TypeFor[error]()
}

// As gives v, whose type must implement the interface, as a value of type iface.
func (v Value) As(iface reflect.Type) reflect.Value {
	out := reflect.New(iface).Elem()
	if v.Type == nil {
		return out
	}
	x := v.Interface()
	if !v.Type.native && needsProxy(iface) {
		var err error
		if x, err = (box{v.Type, v.Data.Interface()}).checkedProxy(iface); err != nil {
			run.Abort(err)
		}
	}
	out.Set(reflect.ValueOf(x))
	return out
}

// Convert gives the interface value x as a value of the interface type iface.
func Convert(x any, iface reflect.Type) reflect.Value {
	if v, ok := Boxed(x); ok || x == nil {
		return v.As(iface)
	}
	out := reflect.New(iface).Elem()
	out.Set(reflect.ValueOf(x))
	return out
}

// Assert is Go's x.(t).
func (t *Type) Assert(x any) (reflect.Value, bool) {
	v, isBox := Boxed(x)
	switch {
	case x == nil:
	case t.Reflect.Kind() != reflect.Interface:
		if v.Type == t {
			return v.Data, true
		}
		if t.native && reflect.TypeOf(x) == t.Reflect {
			return reflect.ValueOf(x), true
		}
	case t.native && !isBox:
		if reflect.TypeOf(x).Implements(t.Reflect) {
			return Convert(x, t.Reflect), true
		}
	case t.table.Unbox(x).Type.Lacks(t) == "":
		return Convert(x, t.Reflect), true
	}
	return reflect.Zero(t.Reflect), false
}

// AssertError gives the error of a failed x.(t), where x is declared as from.
func (t *Type) AssertError(x any, from *Type) run.RuntimeError {
	const prefix = "interface conversion: "
	have := t.table.Unbox(x).Type
	toInterface := t.Reflect.Kind() == reflect.Interface
	var text string
	switch {
	case have == nil && toInterface:
		text = fmt.Sprintf("interface is nil, not %s", t)
	case have == nil:
		text = fmt.Sprintf("%s is nil, not %s", from, t)
	case toInterface:
		text = fmt.Sprintf("%s is not %s: missing method %s", have, t, have.Lacks(t))
	case have.String() == t.String():
		text = fmt.Sprintf("%s is %s, not %s (types from different scopes)", from, have, t)
	default:
		text = fmt.Sprintf("%s is %s, not %s", from, have, t)
	}
	return run.RuntimeError(prefix + text)
}

// Equal is Go's == on interface values.
func Equal(x, y any) bool {
	a, aBoxed := x.(boxed)
	b, bBoxed := y.(boxed)
	if !aBoxed || !bBoxed {
		return x == y
	}
	p, q := a.Unproxy().(box), b.Unproxy().(box)
	if p.typ == q.typ && !p.typ.Reflect.Comparable() {
		panic(run.RuntimeError("runtime error: comparing uncomparable type " + p.typ.String()))
	}
	return p == q
}

// Package run is the part of Go's runtime that interpreted code needs from its
// host: calls and func values, defer, panic and recover, goroutines and
// channels, and the guard that lets a shell survive what the code does.
package run

import (
	"go/token"
	"reflect"
	"slices"
)

// Body is a function over reflected values. A variadic argument is one slice.
type Body = func(in []reflect.Value) []reflect.Value

// Func is an interpreted function. Its body takes the free variables, then the
// arguments, and then, if Framed, a *Frame.
type Func struct {
	Source  any       // what it was made from
	Pos     token.Pos // blamed for a panic that has no better place
	Body    func() Body
	Framed  bool           // it uses defer or recover
	Results []reflect.Type // for a return after recover
	Guard   *Guard
}

// Callee is anything that can be called: an interpreted function with its free
// variables, or native code.
type Callee struct {
	Func   *Func
	Free   []reflect.Value
	Native Body
}

// NativeCallee calls the func value fn through reflection.
func NativeCallee(fn reflect.Value) *Callee {
	if fn.Type().IsVariadic() {
		return &Callee{Native: fn.CallSlice}
	}
	return &Callee{Native: fn.Call}
}

// Value makes c into a func value of type t, which CalleeOf turns back.
func (c *Callee) Value(t reflect.Type) reflect.Value { return reflect.MakeFunc(t, c.Call) }

// Call calls c.
func (c *Callee) Call(args []reflect.Value) []reflect.Value { return c.callFor(nil, args) }

// callFor calls c as a deferred call of deferrer, if that is not nil.
func (c *Callee) callFor(deferrer *Frame, in []reflect.Value) []reflect.Value {
	f := c.Func
	if f == nil {
		return c.Native(in)
	}
	if f.Guard != nil {
		defer f.Guard.leave()
		if f.Guard.enter(f.Pos) {
			return onNewStack(func() []reflect.Value { return c.callFor(deferrer, in) })
		}
	}
	if len(c.Free) > 0 {
		in = append(append(make([]reflect.Value, 0, len(c.Free)+len(in)+1), c.Free...), in...)
	}
	if f.Framed {
		frame := &Frame{fn: f, deferrer: deferrer}
		return frame.run(append(slices.Clip(in), reflect.ValueOf(frame)))
	}
	// yaegi passes a panic on from inside a deferred call, which takes time
	// quadratic in the depth unless each call really unwinds, as here.
	out, failure := Try(f.Body(), in)
	if failure != nil {
		panic(f.Guard.Locate(failure, f.Pos))
	}
	return out
}

// Try calls body, and gives what it panicked with, if anything.
func Try(body Body, in []reflect.Value) (out []reflect.Value, failure any) {
	defer func() { failure = recover() }()
	return body(in), nil
}

// Catch calls f, and gives what it panicked with, if anything.
func Catch(f func()) (failure any) {
	defer func() { failure = recover() }()
	f()
	return nil
}

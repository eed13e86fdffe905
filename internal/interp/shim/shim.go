// Package shim adapts the standard functions that would go wrong if interpreted
// code called them as they are: those that reflect on their arguments, and
// would see a box; and those that print, block, exit or start goroutines.
package shim

import (
	"go/types"
	"io"
	"os"
	"reflect"
	"sync"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// Set is the shims of one machine.
type Set struct {
	Types          *value.Table
	Guard          *run.Guard
	Args           []string  // stands in for os.Args
	Stdout, Stderr io.Writer // nil means os.Stdout or os.Stderr, at the time of each call

	templateFuncs sync.Map // funcTypes, by familyOf a template
}

// Shim is a standard function, adapted.
type Shim struct {
	Func reflect.Value
	// Check, if set, refuses a type that the function would reflect on wrongly.
	// Func makes the same check itself, for arguments whose type is not known before.
	Check func(*value.Type) error
}

// Adapt gives the shim of fn, whose code is original. Most need no change.
func (s *Set) Adapt(fn *types.Func, original reflect.Value) Shim {
	if wakesFromOutside(fn) {
		s.Guard.ExpectOutsiders()
	}
	name := fn.FullName()
	for _, replace := range []func(string) any{s.printing, s.logging, s.process, s.errors, s.json} {
		if f := replace(name); f != nil {
			return Shim{Func: reflect.ValueOf(f)}
		}
	}
	return s.reflecting(fn, original)
}

// ErrorOutput gives the program's standard error.
func (s *Set) ErrorOutput() io.Writer {
	if s.Stderr == nil {
		return os.Stderr
	}
	return s.Stderr
}

func (s *Set) output() io.Writer {
	s.Guard.Poll()
	if s.Stdout == nil {
		return os.Stdout
	}
	return s.Stdout
}

var (
	anyType  = reflect.TypeFor[any]()
	anysType = reflect.TypeFor[[]any]()
)

// MapArguments adapts fn so that change sees each argument that it takes as any
// or in a []any. It gives fn itself if there are none.
func MapArguments(fn reflect.Value, change func(any) any) reflect.Value {
	found := false
	for t := range fn.Type().Ins() {
		found = found || t == anyType || t == anysType
	}
	if !found {
		return fn
	}
	call := run.NativeCallee(fn).Native
	return reflect.MakeFunc(fn.Type(), func(in []reflect.Value) []reflect.Value {
		for i, arg := range in {
			switch arg.Type() {
			case anyType:
				in[i] = reflect.ValueOf(new(change(arg.Interface()))).Elem()
			case anysType:
				in[i] = reflect.ValueOf(mapAll(arg.Interface().([]any), change))
			}
		}
		return call(in)
	})
}

func mapAll(list []any, change func(any) any) []any {
	if list == nil {
		return nil
	}
	changed := make([]any, len(list))
	for i, x := range list {
		changed[i] = change(x)
	}
	return changed
}

// Unbox gives the storage of the value in x.
func Unbox(x any) any {
	if v, ok := value.Boxed(x); ok {
		return v.Data.Interface()
	}
	return x
}

// UnboxAll is Unbox, also for the elements of a []any.
func UnboxAll(x any) any {
	if list, ok := x.([]any); ok {
		return mapAll(list, UnboxAll)
	}
	return Unbox(x)
}

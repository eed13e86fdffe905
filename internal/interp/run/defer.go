package run

import "reflect"

// Frame is the state of one call of a function that uses defer or recover.
type Frame struct {
	fn       *Func
	deferrer *Frame // the frame that deferred this call, whose panic it may recover
	deferred []deferredCall
	results  []reflect.Value // the result variables, once KeepResult has seen them
	failure  any             // the panic that is unwinding this frame
}

type deferredCall struct {
	callee *Callee
	args   []reflect.Value
}

// Defer adds a deferred call.
func (f *Frame) Defer(callee *Callee, args []reflect.Value) {
	f.deferred = append(f.deferred, deferredCall{callee, args})
}

// DeferRecover is "defer recover()", which counts as a call by f's function, unless that panics.
func (f *Frame) DeferRecover() {
	f.Defer(&Callee{Native: func([]reflect.Value) []reflect.Value {
		if f.failure == nil {
			f.Recover()
		}
		return nil
	}}, nil)
}

// KeepResult notes the pointer to the variable that holds result i.
func (f *Frame) KeepResult(i int, variable any) {
	if f.results == nil {
		f.results = make([]reflect.Value, len(f.fn.Results))
	}
	f.results[i] = reflect.ValueOf(variable).Elem()
}

// RunDefers makes the deferred calls, last first, until one of them panics.
func (f *Frame) RunDefers() {
	for len(f.deferred) > 0 {
		call := f.deferred[len(f.deferred)-1]
		f.deferred = f.deferred[:len(f.deferred)-1]
		call.callee.callFor(f, call.args)
	}
}

// Recover is Go's recover, as called by f's function.
func (f *Frame) Recover() any {
	if f.deferrer == nil || AbortError(f.deferrer.failure) != nil {
		return nil
	}
	failure := f.deferrer.failure
	f.deferrer.failure = nil
	return PanicValue(failure)
}

// Forward makes the call of a method wrapper, which recover sees through.
func (f *Frame) Forward(callee *Callee, args []reflect.Value) []reflect.Value {
	return callee.callFor(f.deferrer, args)
}

func (f *Frame) run(in []reflect.Value) []reflect.Value {
	defer f.finishExit()
	out, failure := Try(f.fn.Body(), in)
	if failure == nil {
		return out
	}
	f.failure = failure
	f.unwind()
	out = make([]reflect.Value, len(f.fn.Results))
	copy(out, f.results)
	for i, t := range f.fn.Results {
		if !out[i].IsValid() {
			out[i] = reflect.Zero(t)
		}
	}
	return out
}

// unwind makes all remaining deferred calls, and panics if none recovers.
func (f *Frame) unwind() {
	for len(f.deferred) > 0 {
		if failure := Catch(f.RunDefers); failure != nil && AbortError(f.failure) == nil {
			f.failure = failure
		}
	}
	if f.failure != nil {
		panic(f.fn.Guard.Locate(f.failure, f.fn.Pos))
	}
}

// finishExit makes the deferred calls that runtime.Goexit has left.
func (f *Frame) finishExit() {
	if len(f.deferred) == 0 || f.fn.Guard.exiting() {
		return
	}
	defer f.finishExit() // a deferred call may exit again
	f.failure = nil
	f.unwind()
}

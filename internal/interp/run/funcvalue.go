package run

import (
	"reflect"
	"unsafe"
)

// This file looks inside func values, for which reflect has no API. A func
// value points to a record that starts with a code address. The record of one
// made by reflect.MakeFunc holds its Body, and that of a method value holds its
// receiver next.

// funcLayout is measured from a sample, so that it follows the toolchain.
type funcLayout struct {
	stub       uintptr // the code of all that MakeFunc makes
	bodyOffset int     // where its record holds the Body
	calleeCall uintptr // the code of the method value Callee.Call
}

var layout = measureLayout()

func measureLayout() funcLayout {
	body := new(Callee).Call
	sample := reflect.MakeFunc(reflect.TypeFor[func()](), body)
	found := funcLayout{stub: sample.Pointer(), calleeCall: reflect.ValueOf(body).Pointer()}
	want := uintptr(Identity(reflect.ValueOf(body)))
	for *(*uintptr)(unsafe.Add(Identity(sample), found.bodyOffset)) != want {
		found.bodyOffset += int(unsafe.Sizeof(want))
	}
	return found
}

// Identity gives the address of fn's record, which its copies share.
func Identity(fn reflect.Value) unsafe.Pointer {
	cell := reflect.New(fn.Type())
	cell.Elem().Set(fn)
	return *(*unsafe.Pointer)(cell.UnsafePointer())
}

// BodyOf gives the Body from which reflect.MakeFunc made fn, or else nil.
// Calling it directly saves two conversions of the arguments.
func BodyOf(fn reflect.Value) Body {
	if fn.Pointer() != layout.stub {
		return nil
	}
	return *(*Body)(unsafe.Add(Identity(fn), layout.bodyOffset))
}

// CalleeOf gives what the func value fn calls. Calling a nil fn panics as in Go.
func CalleeOf(fn reflect.Value) *Callee {
	if fn.IsNil() {
		return &Callee{Native: func([]reflect.Value) []reflect.Value { panic(NilError()) }}
	}
	body := BodyOf(fn)
	if body == nil || reflect.ValueOf(body).Pointer() != layout.calleeCall {
		return NativeCallee(fn)
	}
	type methodValue struct {
		_        uintptr
		receiver *Callee
	}
	return (*methodValue)(Identity(reflect.ValueOf(body))).receiver
}

package run

import (
	"fmt"
	"go/token"
	"reflect"
	"runtime"
)

// Panic is a panic that nothing recovered.
type Panic struct {
	Value   any
	Message string    // what Go prints after "panic: "
	Pos     token.Pos // where it began, if that is known
}

func (p *Panic) Error() string { return "panic: " + p.Message }

// ExitError reports a call of os.Exit.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// thrown carries a panic's value together with its place. It is not an error,
// because yaegi calls the Error method of all that passes through it.
type thrown struct {
	value any
	pos   token.Pos
}

func (t *thrown) String() string { return Message(t) }

// aborted is a panic that interpreted code cannot recover.
type aborted struct{ err error }

// Throw panics with value, from the code at pos.
func Throw(pos token.Pos, value any) {
	if value == nil {
		value = new(runtime.PanicNilError)
	}
	panic(&thrown{value, pos})
}

// Abort unwinds interpreted code, which runs its deferred calls but cannot recover.
func Abort(err error) { panic(&aborted{err}) }

// Format panics again. Package fmt recovers the panics of the methods that it
// calls, but gives up on one whose value it cannot print.
func (a *aborted) Format(fmt.State, rune) { panic(a) }

// AbortError gives the error of a recovered Abort, or else nil.
func AbortError(failure any) error {
	if a, ok := failure.(*aborted); ok {
		return a.err
	}
	return nil
}

// PanicValue gives the value that the program sees in a recovered panic.
func PanicValue(failure any) any {
	if t, ok := failure.(*thrown); ok {
		return t.value
	}
	return failure
}

// Locate gives a panic that has no place yet the place pos. Without a guard,
// panics of the host pass unchanged.
func (g *Guard) Locate(failure any, pos token.Pos) any {
	switch f := failure.(type) {
	case *aborted:
		if p, ok := f.err.(*Panic); ok && !p.Pos.IsValid() {
			p.Pos = pos
		}
		return failure
	case *thrown:
		if !f.pos.IsValid() {
			f.pos = pos
		}
		return failure
	}
	if g == nil {
		return failure
	}
	return &thrown{failure, pos}
}

// ErrorOf turns a recovered panic into a *Panic, or the error given to Abort.
func ErrorOf(failure any) error {
	if err := AbortError(failure); err != nil {
		return err
	}
	p := &Panic{Value: PanicValue(failure), Message: Message(failure)}
	if t, ok := failure.(*thrown); ok {
		p.Pos = t.pos
	}
	return p
}

// Message gives what Go prints for a recovered panic. Where Go prints only an
// address, it gives the value.
func Message(failure any) string {
	if err := AbortError(failure); err != nil {
		return err.Error()
	}
	value := PanicValue(failure)
	if v, ok := value.(interface{ PanicText() string }); ok {
		return v.PanicText()
	}
	return fmt.Sprint(value)
}

// RuntimeError is a runtime.Error that Go's own runtime cannot be made to raise.
type RuntimeError string

func (e RuntimeError) Error() string { return string(e) }

// RuntimeError marks e as a runtime.Error.
func (RuntimeError) RuntimeError() {}

// The functions below obtain Go's own errors by committing the same faults.

// NilError is the error of a nil dereference.
func NilError() any {
	return Catch(func() { *reflect.Zero(reflect.TypeFor[*int]()).Interface().(*int) = 0 })
}

// NilMapError is the error of an assignment to a nil map.
func NilMapError() any {
	return Catch(func() { reflect.Zero(reflect.TypeFor[map[int]int]()).Interface().(map[int]int)[0] = 0 })
}

// DivideError is the error of an integer division by zero.
func DivideError() any {
	zero := 0
	return Catch(func() { zero = 1 / zero })
}

// ShiftError is the error of a shift by a negative count.
func ShiftError() any {
	count := -1
	return Catch(func() { count = 1 << count })
}

// IndexError is the error of index i where the length is n.
func IndexError(i, n int) any {
	return Catch(func() { make([]struct{}, n)[i] = struct{}{} })
}

// SliceError is the error of [low:high] on a slice of this capacity.
func SliceError(low, high, capacity int) any {
	return Catch(func() { runtime.KeepAlive(make([]struct{}, capacity)[low:high]) })
}

// Slice3Error is the error of [low:high:limit] on a slice of this capacity.
func Slice3Error(low, high, limit, capacity int) any {
	return Catch(func() { runtime.KeepAlive(make([]struct{}, capacity)[low:high:limit]) })
}

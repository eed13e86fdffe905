package builtins

import (
	"context"
	"errors"
	"go/types"
	"math/rand/v2"
	"reflect"

	"goshell/engine/codegen"
	"goshell/engine/event"
	"goshell/engine/input"
	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/internal/diag"
	"goshell/internal/interp"
)

// Call is one call of an operation. Its methods fail by panicking with a
// record.Fault, so that an operation's definition reads straight through.
type Call struct {
	*Context
	Invocation
	ctx     context.Context
	name    string
	results []reflect.Value
}

// attempt runs part of the call, and gives its failure a position.
func (c *Call) attempt(run func()) (err error) {
	defer func() {
		if _, placed := errors.AsType[*diag.Error](err); err != nil && !placed && !errors.Is(err, context.Canceled) {
			err = diag.Errorf(c.Pos, "%s failed: %v", c.name, err)
		}
	}()
	defer record.Catch(&err)
	run()
	return nil
}

// fail ends the call with a message that follows the operation's name.
func (c *Call) fail(format string, args ...any) {
	record.Check(diag.Errorf(c.Pos, c.name+" "+format, args...))
}

func (c *Call) note(message string) { c.Engine.Emit(event.Note{Message: message, Pos: c.Pos}) }

// must gives a value, or fails the call.
func must[T any](value T, err error) T {
	record.Check(err)
	return value
}

// give adds a result.
func (c *Call) give(value any) { c.giveValue(reflect.ValueOf(value)) }

func (c *Call) giveValue(value reflect.Value) {
	c.results = append(c.results, value.Convert(c.Results[len(c.results)].Reflect))
}

func (c *Call) has(name string) bool {
	_, ok := c.Args[name]
	return ok
}

// argument gives an argument of a basic type, or of a slice of one, or else a default.
func argument[T any](c *Call, name string, otherwise T) T {
	if !c.has(name) {
		return otherwise
	}
	return c.Args[name].Data.Convert(reflect.TypeFor[T]()).Interface().(T)
}

// count gives an argument that says how many records are wanted.
func (c *Call) count(name string, otherwise int) int {
	n := argument(c, name, otherwise)
	if n < 0 {
		c.fail("needs a count of 0 or more, not %d", n)
	}
	return n
}

// partitions gives the argument n, or 0 if there is none.
func (c *Call) partitions() int {
	if !c.has("n") {
		return 0
	}
	return c.checkPartitions(argument(c, "n", 0))
}

func (c *Call) checkPartitions(n int) int {
	if n < 1 || n > input.MaxPartitions {
		c.fail("needs from 1 to %d partitions, not %d", input.MaxPartitions, n)
	}
	return n
}

// seed gives the argument seed, or a new one.
func (c *Call) seed() uint64 { return uint64(argument(c, "seed", rand.Int())) }

// function lifts a function argument. It gives nil if there is none.
func (c *Call) function(name string) *codegen.Kernel {
	if !c.has(name) {
		return nil
	}
	if c.Args[name].Data.IsNil() {
		c.fail("was given a nil function")
	}
	given := []types.Type{c.element()}
	for _, result := range c.Results {
		given = append(given, result.Go)
	}
	kernel := must(c.Lifter.Lift(c.Args[name], given, c.Pos))
	for _, note := range kernel.Notes {
		c.Engine.Emit(note)
	}
	return kernel
}

// constant copies an argument for tasks.
func (c *Call) constant(name string) *codegen.Kernel {
	return codegen.Constant(c.Args[name].Type.Go, encode(new(codec.Set), c.Args[name].Data))
}

func (c *Context) typeOf(t types.Type) *interp.Type { return must(c.Machine.TypeOf(t)) }

// require checks a constraint that the front end could not: in a generic
// function, it sees only a type parameter.
func (c *Call) require(constraint string, t types.Type) {
	if err := Satisfies(constraint, t); err != nil {
		c.fail("cannot be used here: %v", err)
	}
}

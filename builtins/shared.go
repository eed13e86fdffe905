package builtins

import (
	"context"
	"fmt"
	"go/types"
	"reflect"
	"sync"

	"goshell/engine/codegen"
	"goshell/engine/event"
	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/internal/diag"
	"goshell/internal/interp"
)

func sharedOps() []*Op {
	return []*Op{{
		Name: "Broadcast", Group: Shared,
		Signatures: []string{"[T data](sc SparkContext, v T) Broadcast[T]"},
		Help: "Copies a value once, for every function that uses it; they read it with Value(). " +
			"Destroy() frees it, and Unpersist() is accepted as in Spark.",
		Example: `names := sc.Broadcast(map[int]string{0: "zero", 1: "one"})
fmt.Println(sc.Range(2).Map(func(x int) string { return names.Value()[x] }).Collect())`,
		Output: "[zero one]\n",
		run: func(c *Call) {
			v := c.Args["v"]
			c.require("data", v.Type.Go)
			c.give(&Broadcast{Element: v.Type.Go, pos: c.Pos, data: encode(new(codec.Set), v.Data)})
		},
	}, {
		Name: "Accumulator", Group: Shared,
		Signatures: []string{
			"[T number](sc SparkContext, zero T) Accumulator[T]",
			"[T data](sc SparkContext, zero T, merge func(T, T) T) Accumulator[T]",
		},
		Help: "Makes a total that tasks add to with Add(v), and the shell reads with Value(). " +
			"Each finished task counts once, so an RDD that two actions compute counts twice.",
		Example: `odd := sc.Accumulator(0)
sc.Range(9).Foreach(func(x int) { odd.Add(x % 2) })
odd.Value()`,
		Output: "4\n",
		run: func(c *Call) {
			zero := c.Args["zero"]
			c.require("data", zero.Type.Go)
			a := &Accumulator{ID: int(c.accumulators.Add(1)) - 1, Merger: c.Args["merge"], context: c.Context, pos: c.Pos}
			a.total = interp.Value{Type: zero.Type, Data: clone(zero.Data)}
			a.announce()
			c.give(a)
		},
	}, {
		Name: "broadcastValue", Signatures: []string{"[T data](sc SparkContext, b Broadcast[T]) T"},
		run: func(c *Call) { c.giveValue(handle[Broadcast](c, "b").shellValue(c.Results[0].Reflect)) },
	}, {
		Name: "destroyBroadcast", Signatures: []string{"[T data](sc SparkContext, b Broadcast[T])"},
		run: func(c *Call) { handle[Broadcast](c, "b").destroy() },
	}, {
		Name: "addToAccumulator", Signatures: []string{"[T data](sc SparkContext, a Accumulator[T], v T)"},
		run: func(c *Call) { handle[Accumulator](c, "a").add(clone(c.Args["v"].Data)) },
	}, {
		Name: "accumulatorValue", Signatures: []string{"[T data](sc SparkContext, a Accumulator[T]) T"},
		run: func(c *Call) { c.giveValue(handle[Accumulator](c, "a").value().Data) },
	}}
}

func handle[T Broadcast | Accumulator](c *Call, name string) *T {
	h := c.Args[name].Data.Interface().(*T)
	if h == nil {
		kind := reflect.TypeFor[T]().Name()
		record.Check(&diag.Error{Message: fmt.Sprintf("this %s variable has no value yet; make one with sc.%s", kind, kind)})
	}
	return h
}

// Broadcast is the shell's value of type Broadcast[T].
type Broadcast struct {
	Element types.Type
	pos     diag.Pos

	mutex     sync.Mutex
	data      []byte
	value     reflect.Value // the shell's own copy, once it has asked
	destroyed bool
}

// Describe gives a line about the broadcast.
func (b *Broadcast) Describe() string {
	if b == nil {
		return "no broadcast yet"
	}
	return "Broadcast at " + b.pos.String()
}

// String is for fmt.
func (b *Broadcast) String() string { return b.Describe() }

// Data gives the encoded value. It fails once the broadcast has been destroyed.
func (b *Broadcast) Data() ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.destroyed {
		return nil, diag.Errorf(b.pos, "this broadcast is used after Destroy")
	}
	return b.data, nil
}

func (b *Broadcast) shellValue(t reflect.Type) reflect.Value {
	data := must(b.Data())
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.value.IsValid() {
		b.value = decode(t, data)
	}
	return b.value
}

func (b *Broadcast) destroy() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.data, b.value, b.destroyed = nil, reflect.Value{}, true
}

// Accumulator is the shell's value of type Accumulator[T].
type Accumulator struct {
	ID     int
	Merger interp.Value // with no Type, values are added

	context *Context
	pos     diag.Pos
	mutex   sync.Mutex
	total   interp.Value
}

// Element gives the type of the total.
func (a *Accumulator) Element() types.Type { return a.total.Type.Go }

// Describe gives a line about the accumulator.
func (a *Accumulator) Describe() string {
	if a == nil {
		return "no accumulator yet"
	}
	return a.context.Display.Format(a.value())
}

// String makes fmt show the total, as PySpark does.
func (a *Accumulator) String() string { return a.Describe() }

// Merge adds a task's encoded total.
func (a *Accumulator) Merge(ctx context.Context, total []byte) error {
	var failure error
	err := a.context.Machine.Run(ctx, func() {
		defer record.Catch(&failure)
		a.add(decode(a.total.Type.Reflect, total))
	})
	if err == nil {
		err = failure
	}
	if err != nil {
		return diag.Errorf(a.pos, "this accumulator's function failed: %v", err)
	}
	a.announce()
	return nil
}

func (a *Accumulator) announce() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.context.Engine.Emit(event.Accumulator{ID: a.ID, Pos: a.pos, Value: a.context.Display.Format(a.total)})
}

// value gives a copy of the total, which later additions do not change.
func (a *Accumulator) value() interp.Value {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	return interp.Value{Type: a.total.Type, Data: clone(a.total.Data)}
}

func (a *Accumulator) add(v reflect.Value) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	switch total := a.total.Data; {
	case a.Merger.Type != nil:
		a.callMerger(total, v)
	case total.CanInt():
		total.SetInt(total.Int() + v.Int())
	case total.CanUint():
		total.SetUint(total.Uint() + v.Uint())
	default:
		total.SetFloat(total.Float() + v.Float())
	}
}

// callMerger sets total to the merger's result, with the rules for any function argument.
func (a *Accumulator) callMerger(total, v reflect.Value) {
	sig := a.Merger.Type.Go.Underlying().(*types.Signature)
	var args []reflect.Value
	for i, spread := range a.context.prelude.Spread(sig, a.Element(), a.Element()) {
		if arg := [2]reflect.Value{total, v}[i]; spread {
			args = append(args, arg.Field(0), arg.Field(1))
		} else {
			args = append(args, arg)
		}
	}
	results := a.Merger.Data.Call(args)
	kept, fails := codegen.Results(sig)
	if fails && !results[len(kept)].IsNil() {
		record.Check(results[len(kept)].Interface().(error))
	}
	if len(kept) == 1 {
		total.Set(results[0])
		return
	}
	total.Field(0).Set(results[0])
	total.Field(1).Set(results[1])
}

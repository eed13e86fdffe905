package lower

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// checkSize makes sure that n elements of type t can be allocated. what starts the error otherwise.
func checkSize(pos token.Pos, n int, t reflect.Type, what string) {
	if n < 0 || float64(n)*float64(t.Size()) > value.MaxSize {
		run.Throw(pos, run.RuntimeError(what+" out of range"))
	}
}

func (b *body) makeSlice(instr *ssa.MakeSlice) {
	t, pos := b.storage(instr.Type()), b.blame()
	b.compute(instr, []string{b.integer(instr.Len), b.integer(instr.Cap)}, func(in []reflect.Value) reflect.Value {
		length, capacity := int(in[0].Int()), int(in[1].Int())
		checkSize(pos, length, t.Elem(), "runtime error: makeslice: len")
		if capacity < length {
			capacity = -1
		}
		checkSize(pos, capacity, t.Elem(), "runtime error: makeslice: cap")
		return reflect.MakeSlice(t, length, capacity)
	})
}

func (b *body) slice(instr *ssa.Slice) {
	t := b.storage(instr.X.Type())
	var x string
	array, _ := instr.X.(*ssa.Alloc)
	made := array != nil && array.Comment == "makeslice" // make with a constant capacity
	switch {
	case array != nil && b.isAppended(array):
		b.tuples[instr] = b.tuples[array]
		return
	case t.Kind() == reflect.Pointer:
		x = b.code.Temp(reflect.SliceOf(t.Elem().Elem()), b.array(instr.X)+"[:]")
	default:
		x = b.register(instr.X)
	}
	if instr.Low == nil && instr.High == nil {
		b.define(instr, x)
		return
	}
	// The bounds must rise from zero to the capacity.
	bounds := []string{b.literal(0), ""}
	if instr.Low != nil {
		bounds[0] = b.code.InRegister(b.integer(instr.Low))
	}
	if instr.High != nil {
		bounds[1] = b.code.InRegister(b.integer(instr.High))
	} else {
		bounds[1] = b.length(x, b.code.TypeOf(x))
	}
	if instr.Max != nil {
		bounds = append(bounds, b.code.InRegister(b.integer(instr.Max)))
	}
	chain := append(bounds[:len(bounds):len(bounds)], bounds[1])
	if instr.High != nil {
		chain[len(bounds)] = b.capacity(x)
	}
	var comparisons []string
	if instr.Low != nil && !isNatural(instr.Low, map[*ssa.Phi]bool{}) {
		comparisons = append(comparisons, bounds[0]+" < "+b.literal(0))
	}
	for i, bound := range bounds {
		if bound != chain[i+1] {
			comparisons = append(comparisons, bound+" > "+chain[i+1])
		}
	}
	b.failIf(comparisons, chain, func(in []reflect.Value) any {
		switch {
		case !made:
			return sliceError(in, t.Kind() == reflect.Slice)
		case in[1].Int() < 0:
			return run.RuntimeError("runtime error: makeslice: len out of range")
		}
		return run.RuntimeError("runtime error: makeslice: cap out of range")
	})
	b.define(instr, x+"["+strings.Join(bounds, ":")+"]")
}

// sliceError describes bad bounds, which are followed by the capacity.
func sliceError(bounds []reflect.Value, ofSlice bool) any {
	at := func(i int) int { return int(bounds[i].Int()) }
	var failure any
	if len(bounds) == 3 {
		failure = run.SliceError(at(0), at(1), at(2))
	} else {
		failure = run.Slice3Error(at(0), at(1), at(2), at(3))
	}
	if ofSlice {
		return failure
	}
	return run.RuntimeError(strings.Replace(fmt.Sprint(failure), "capacity", "length", 1))
}

func (b *body) sliceToArrayPointer(instr *ssa.SliceToArrayPointer) {
	t, pos := b.storage(instr.Type()), b.blame()
	b.compute(instr, b.operandsOf(instr.X), func(in []reflect.Value) reflect.Value {
		if have, want := in[0].Len(), t.Elem().Len(); have < want {
			run.Throw(pos, run.RuntimeError(fmt.Sprintf(
				"runtime error: cannot convert slice with length %d to array or pointer to array with length %d", have, want)))
		}
		return reflect.NewAt(t.Elem(), in[0].UnsafePointer())
	})
}

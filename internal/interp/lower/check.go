package lower

import (
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/flat"
	"goshell/internal/interp/run"
)

// yaegi would fail with reflect's panics, which differ from Go's and have no
// place. So flat code tests for each run-time error itself.

// A check is a test of x for nil or, with an index, of its bounds.
type check struct{ x, index ssa.Value }

// needs reports whether c is not yet made on every path to the current block,
// and counts it as made from here on.
func (b *body) needs(c check) bool {
	if slices.ContainsFunc(b.checked[c], func(block *ssa.BasicBlock) bool { return block.Dominates(b.block) }) {
		return false
	}
	b.checked[c] = append(b.checked[c], b.block)
	return true
}

// iteratorFaults has Go's words for the panics that ssa adds to a range over a function.
var iteratorFaults = map[string]run.RuntimeError{
	"yield function called after range loop exit": "runtime error: range function continued iteration after function for loop body returned false",
	"iterator call did not preserve panic":        "runtime error: range function recovered a loop body panic and did not resume panicking",
}

func (b *body) panicStatement(instr *ssa.Panic) {
	added := !instr.Pos().IsValid()
	b.throwAt(b.code.NewLabel(), b.blame(), b.operandsOf(instr.X), func(in []reflect.Value) any {
		if text, ok := in[0].Interface().(string); ok && added && iteratorFaults[text] != "" {
			return iteratorFaults[text]
		}
		return in[0].Interface()
	})
}

// throwAt writes, at label, a panic with the value that describe makes of args.
func (b *body) throwAt(label flat.Label, pos token.Pos, args []string, describe func(in []reflect.Value) any) {
	b.code.Mark(label)
	b.host(args, nil, func(in []reflect.Value) []reflect.Value {
		run.Throw(pos, describe(in))
		return nil
	})
	b.code.Goto(label) // never reached; it shows that nothing follows
}

// failIf throws if any of the comparisons is true.
func (b *body) failIf(comparisons, args []string, describe func(in []reflect.Value) any) {
	label, pos := b.code.NewLabel(), b.blame()
	for _, comparison := range comparisons {
		b.code.If(b.condition(comparison), label)
	}
	b.cold = append(b.cold, func() { b.throwAt(label, pos, args, describe) })
}

func (b *body) failWith(comparison string, failure func() any) {
	b.failIf([]string{comparison}, nil, func([]reflect.Value) any { return failure() })
}

// checkNil makes sure that the pointer or func v is not nil.
func (b *body) checkNil(v ssa.Value) {
	switch v.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Function, *ssa.MakeClosure:
		return
	case *ssa.FreeVar:
		if !isWrapper(b.fn) {
			return
		}
	}
	if b.needs(check{x: v}) {
		b.failWith(b.register(v)+" == nil", run.NilError)
	}
}

// integer gives v, of any integer type, as an int.
func (b *body) integer(v ssa.Value) string {
	if c, ok := v.(*ssa.Const); ok {
		return b.literal(int(c.Int64()))
	}
	if b.storage(v.Type()) == intType {
		return b.operand(v)
	}
	return b.code.Temp(intType, b.code.Type(intType)+"("+b.register(v)+")")
}

// checkedIndex gives index as an int that is in the bounds of x. length writes
// the code for x's length.
func (b *body) checkedIndex(x, index ssa.Value, length func() string) string {
	i := b.integer(index)
	if !b.needs(check{x, index}) {
		return b.code.InRegister(i)
	}
	natural := isNatural(index, map[*ssa.Phi]bool{})
	if natural && b.isBelowLength(index, x) {
		return i
	}
	n := length()
	at, constIndex := b.code.ConstValue(i)
	size, constLength := b.code.ConstValue(n)
	if constIndex && constLength && natural && at.Int() < size.Int() {
		return i
	}
	if constLength || !natural {
		i = b.code.InRegister(i)
	}
	comparisons := []string{i + " >= " + n}
	if !natural {
		comparisons = append(comparisons, i+" < "+b.literal(0))
	}
	b.failIf(comparisons, []string{i, n}, func(in []reflect.Value) any {
		return run.IndexError(int(in[0].Int()), int(in[1].Int()))
	})
	return i
}

// isNatural reports whether v is surely not negative. It knows constants,
// lengths, and counters that go up by one, which cannot overflow in a lifetime.
func isNatural(v ssa.Value, assumed map[*ssa.Phi]bool) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return v.Int64() >= 0
	case *ssa.Call:
		return builtinName(&v.Call) == "len"
	case *ssa.Phi:
		if assumed[v] {
			return true
		}
		assumed[v] = true
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !isNatural(edge, assumed) })
	case *ssa.BinOp:
		step, ok := v.Y.(*ssa.Const)
		if !ok || v.Op != token.ADD || step.Int64() != 1 || v.Type().Underlying().String() != "int" {
			return false
		}
		phi, ok := v.X.(*ssa.Phi)
		return ok && phi.Comment == "rangeindex" || isNatural(v.X, assumed)
	}
	return false
}

// isBelowLength reports whether the current block runs only after index < len(x) was found true.
func (b *body) isBelowLength(index, x ssa.Value) bool {
	if index.Referrers() == nil {
		return false
	}
	for _, use := range *index.Referrers() {
		less, ok := use.(*ssa.BinOp)
		if !ok || less.Op != token.LSS || less.X != index {
			continue
		}
		length, ok := less.Y.(*ssa.Call)
		if !ok || builtinName(&length.Call) != "len" || length.Call.Args[0] != x {
			continue
		}
		if branch, ok := onlyUse[*ssa.If](less); ok {
			if then := branch.Block().Succs[0]; len(then.Preds) == 1 && then.Dominates(b.block) {
				return true
			}
		}
	}
	return false
}

package lower

import (
	"reflect"

	"golang.org/x/tools/go/ssa"
)

// A call costs as much as dozens of statements, but every inlined statement
// may add a variable that each call of the caller allocates. These sizes, in
// instructions, weigh the two.
const (
	inlineAlways  = 24
	inlineInLoop  = 120
	inlineLiteral = 1000 // in a loop, a func literal that nothing else calls
	inlineBudget  = 4000 // into one function
	inlineDepth   = 4    // calls within inlined calls
)

func size(fn *ssa.Function) int {
	n := 0
	anyInstruction(fn, func(instr ssa.Instruction) bool {
		if _, debug := instr.(*ssa.DebugRef); !debug {
			n++
		}
		return false
	})
	return n
}

func (b *body) shouldInline(call *ssa.CallCommon) bool {
	fn := call.StaticCallee()
	for c, depth := b, 0; c != nil; c, depth = c.caller, depth+1 {
		if c.fn == fn || depth == inlineDepth {
			return false
		}
	}
	limit := inlineAlways
	if b.inLoop() {
		limit = inlineInLoop
		if fn.Parent() != nil && len(uses(call.Value)) == 1 {
			limit = inlineLiteral
		}
	}
	recursive := anyInstruction(fn, func(instr ssa.Instruction) bool {
		inner, ok := instr.(*ssa.Call)
		return ok && inner.Call.StaticCallee() == fn
	})
	return size(fn) <= min(limit, inlineBudget-b.inlined) && !recursive && !b.needsFrame(fn)
}

// inline writes fn in place of a call, and gives the registers of its results.
func (b *body) inline(fn *ssa.Function, args []string, results []reflect.Type) []string {
	b.inlined += size(fn)
	inner, end, pos := b.newBody(fn, b), b.code.NewLabel(), b.pos
	for _, t := range results {
		inner.results = append(inner.results, b.code.Var(t))
	}
	inner.leave = func() { b.code.Goto(end) }
	inner.write(args)
	b.code.Mark(end)
	b.pos = pos
	return inner.results
}

package lower

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// flow is the shape of a function's control flow.
type flow struct {
	order    []*ssa.BasicBlock // reverse postorder: definitions come before uses
	position []int             // in order, by block index
	looping  []bool            // by position: between the start of a loop and its end
}

func analyse(fn *ssa.Function) flow {
	f := flow{position: make([]int, len(fn.Blocks))}
	seen := make([]bool, len(fn.Blocks))
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		seen[block.Index] = true
		for _, next := range slices.Backward(block.Succs) {
			if !seen[next.Index] {
				visit(next)
			}
		}
		f.order = append(f.order, block)
	}
	visit(fn.Blocks[0])
	slices.Reverse(f.order)
	for i, block := range f.order {
		f.position[block.Index] = i
	}
	f.looping = make([]bool, len(f.order))
	for end, block := range f.order {
		for _, next := range block.Succs {
			for i := f.position[next.Index]; i <= end; i++ {
				f.looping[i] = true
			}
		}
	}
	return f
}

// inLoop reports whether the current block may run many times in one call.
func (b *body) inLoop() bool {
	return b.looping[b.position[b.block.Index]] || b.caller != nil && b.caller.inLoop()
}

// condition prepares a comparison for flat.If. yaegi gives each comparison in
// an if a variable of its own, which only a loop is worth.
func (b *body) condition(comparison string) string {
	if b.inLoop() {
		return comparison
	}
	return b.code.Temp(boolType, comparison)
}

var (
	boolType = reflect.TypeFor[bool]()
	intType  = reflect.TypeFor[int]()
)

func (b *body) branch(instr *ssa.If) {
	then := b.code.NewLabel()
	b.code.If(b.register(instr.Cond), then)
	b.follow(1)
	b.code.Mark(then)
	b.follow(0)
}

// follow goes to successor i of the current block, and sets its phis.
func (b *body) follow(i int) {
	next := b.block.Succs[i]
	edge := slices.Index(next.Preds, b.block)
	var phis, sources []string
	for _, instr := range next.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			phis, sources = append(phis, b.operand(phi)), append(sources, b.operand(phi.Edges[edge]))
		}
	}
	// All phis change at once, so one that another reads is saved first.
	for j, source := range sources {
		if slices.Contains(phis[:j], source) {
			sources[j] = b.code.Temp(b.code.TypeOf(source), source)
		}
	}
	for j, phi := range phis {
		if phi != sources[j] {
			b.code.Set(phi, sources[j])
		}
	}
	if b.Guard != nil && b.position[next.Index] <= b.position[b.block.Index] {
		b.poll(next)
	}
	b.code.Goto(b.labels[next])
}

// pollEvery is how many rounds of a loop run between two looks for an interrupt.
const pollEvery = 128

func (b *body) poll(loop *ssa.BasicBlock) {
	if b.ticks == "" {
		b.ticks = b.code.Var(intType)
	}
	b.code.Set(b.ticks, b.ticks+" + "+b.literal(1))
	b.code.If(b.ticks+" < "+b.literal(pollEvery), b.labels[loop])
	b.code.Set(b.ticks, b.literal(0))
	b.native(b.Guard.Poll)
}

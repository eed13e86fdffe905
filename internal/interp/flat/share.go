package flat

import (
	"maps"
	"reflect"
	"slices"
)

// yaegi allocates every variable of a function on each call, and a move costs
// as much as an addition. So registers that are never needed at the same time
// share one variable, and the two sides of a move do so wherever they can.

type registerSet map[int]struct{}

// A block is a run of statements that is entered only at its start.
type block struct {
	statements []statement
	next       []*block
	liveIn     registerSet
}

func (f *Func) blocks() []*block {
	var blocks []*block
	at := make([]*block, f.labels)
	start := 0
	for i, s := range f.statements {
		last := i+1 == len(f.statements)
		if last || s.kind >= jump || f.statements[i+1].kind == label {
			b := &block{statements: f.statements[start : i+1]}
			if first := b.statements[0]; first.kind == label {
				at[first.target] = b
			}
			blocks = append(blocks, b)
			start = i + 1
		}
	}
	for i, b := range blocks {
		last := b.statements[len(b.statements)-1]
		if last.kind == jump || last.kind == branch {
			b.next = append(b.next, at[last.target])
		}
		if last.kind != jump && last.kind != exit && i+1 < len(blocks) {
			b.next = append(b.next, blocks[i+1])
		}
	}
	return blocks
}

// walkBack gives the registers that are live on entry to b. It tells written of
// each register that b assigns, and of those that are live just after.
func (b *block) walkBack(written func(r int, live registerSet)) registerSet {
	live := registerSet{}
	for _, next := range b.next {
		maps.Copy(live, next.liveIn)
	}
	for _, s := range slices.Backward(b.statements) {
		for _, r := range s.defs {
			live[r] = struct{}{}
		}
		for _, r := range s.defs {
			written(r, live)
			delete(live, r)
		}
		for _, r := range s.uses {
			live[r] = struct{}{}
		}
	}
	return live
}

// conflicts lists, for each register, those of its type that it cannot share with.
func (f *Func) conflicts() [][]int {
	blocks := f.blocks()
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(blocks) {
			live := b.walkBack(func(int, registerSet) {})
			changed = changed || len(live) != len(b.liveIn)
			b.liveIn = live
		}
	}
	conflicts := make([][]int, len(f.registers))
	written := func(r int, live registerSet) {
		for other := range live {
			if other != r && f.registers[other] == f.registers[r] {
				conflicts[r] = append(conflicts[r], other)
				conflicts[other] = append(conflicts[other], r)
			}
		}
	}
	for _, b := range blocks {
		b.walkBack(written)
	}
	// All that exists on entry is distinct: arguments, results and zeros.
	entry := blocks[0].liveIn
	for _, r := range slices.Concat(f.params, f.results) {
		entry[r] = struct{}{}
	}
	for r := range entry {
		written(r, entry)
	}
	return conflicts
}

// share gives, for each register, the register whose variable it uses.
func (f *Func) share() []int {
	conflicts := f.conflicts()
	home := make([]int, len(f.registers))
	for r := range home {
		home[r] = r
	}
	find := func(r int) int {
		for home[r] != r {
			home[r] = home[home[r]]
			r = home[r]
		}
		return r
	}
	// merge moves b in with a, if nothing that lives in b conflicts with a.
	merge := func(a, b int) bool {
		if slices.ContainsFunc(conflicts[b], func(other int) bool { return find(other) == a }) {
			return false
		}
		home[b] = a
		conflicts[a] = append(conflicts[a], conflicts[b]...)
		return true
	}
	for _, s := range f.statements {
		if s.kind != move {
			continue
		}
		if a, b := find(s.defs[0]), find(s.uses[0]); a != b {
			merge(min(a, b), max(a, b))
		}
	}
	// Trying only the newest few variables keeps huge functions quick to compile.
	const tries = 16
	variables := map[reflect.Type][]int{}
	for r, t := range f.registers {
		recent := variables[t][max(0, len(variables[t])-tries):]
		if home[r] == r && !slices.ContainsFunc(recent, func(v int) bool { return merge(v, r) }) {
			variables[t] = append(variables[t], r)
		}
	}
	for r := range home {
		home[r] = find(r)
	}
	return home
}

package lower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A schedule is the order of a function's instructions.
type schedule struct {
	blocks [][]ssa.Instruction
	waits  map[ssa.Instruction]*ssa.DebugRef // delayed instructions, and what they come after
}

// delay moves the instruction that computes late's expression to just after until.
func (s schedule) delay(late, until *ssa.DebugRef) {
	instr, ok := late.X.(ssa.Instruction)
	if !ok || !late.Block().Dominates(until.Block()) {
		return
	}
	// A variable that lives in a register refers to the value of some earlier expression.
	first := slices.IndexFunc(*late.X.Referrers(), func(use ssa.Instruction) bool { return use == late })
	at := slices.Index(late.Block().Instrs, ssa.Instruction(late))
	if first != 0 || at == 0 || late.Block().Instrs[at-1] != instr {
		return
	}
	if slices.Contains(late.Block().Instrs[:at], ssa.Instruction(until)) {
		return // an assignment's left side refers to the value stored, after the calls
	}
	switch instr := instr.(type) {
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			return
		}
		s.delayAddress(instr.X, until)
	case *ssa.BinOp, *ssa.Lookup, *ssa.Index:
	default:
		return
	}
	s.waits[instr] = until
}

// delayAddress moves the checks that lead to a delayed load with it.
func (s schedule) delayAddress(address ssa.Value, until *ssa.DebugRef) {
	switch instr := address.(type) {
	case *ssa.IndexAddr:
		if len(uses(instr)) == 1 && !isNamed(instr) {
			s.waits[instr] = until
			s.delayAddress(instr.X, until)
		}
	case *ssa.FieldAddr:
		if len(uses(instr)) == 1 && !isNamed(instr) {
			s.waits[instr] = until
			s.delayAddress(instr.X, until)
		}
	}
}

// isNamed reports whether the program took the address v with &, perhaps in an earlier statement.
func isNamed(v ssa.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		ref, ok := use.(*ssa.DebugRef)
		return ok && !ref.IsAddr
	})
}

// storedIn gives the variable, such as a literal in the making, that instr sets a part of.
func storedIn(instr ssa.Instruction) ssa.Value {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return nil
	}
	for address := store.Addr; ; {
		switch part := address.(type) {
		case *ssa.FieldAddr:
			address = part.X
		case *ssa.IndexAddr:
			address = part.X
		default:
			return address
		}
	}
}

// rearrange puts each delayed instruction, and all that needs it, after what it waits for.
func (s schedule) rearrange(fn *ssa.Function) {
	held := map[*ssa.DebugRef][]ssa.Instruction{}
	heldUntil := map[ssa.Value]*ssa.DebugRef{}
	for _, block := range analyse(fn).order {
		var list []ssa.Instruction
		var place func(instr ssa.Instruction, until *ssa.DebugRef)
		place = func(instr ssa.Instruction, until *ssa.DebugRef) {
			for _, operand := range instr.Operands(nil) {
				if needed := heldUntil[*operand]; needed != nil && until == nil && held[needed] != nil {
					until = needed
				}
			}
			ref, isRef := instr.(*ssa.DebugRef)
			v, isValue := instr.(ssa.Value)
			if variable := storedIn(instr); variable != nil {
				v, isValue = variable, true
			}
			if until != nil && !isRef {
				held[until] = append(held[until], instr)
				if isValue {
					heldUntil[v] = until
				}
				return
			}
			list = append(list, instr)
			released := held[ref]
			delete(held, ref)
			for _, instr := range released {
				place(instr, nil)
			}
		}
		for _, instr := range block.Instrs {
			place(instr, s.waits[instr])
		}
		s.blocks[block.Index] = list
	}
}

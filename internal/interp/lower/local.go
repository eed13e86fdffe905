package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// nameLocalTypes tells the type table which instance made the local types that
// fn uses. ssa copies them for each instance, and keeps no link back.
func (s *site) nameLocalTypes(fn *ssa.Function) {
	outer := fn
	for outer.Parent() != nil {
		outer = outer.Parent()
	}
	if len(outer.TypeArgs()) == 0 || outer.Syntax() == nil {
		return
	}
	var used []types.Type
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok {
				used = append(used, v.Type())
			}
			for _, operand := range instr.Operands(nil) {
				if *operand != nil {
					used = append(used, (*operand).Type())
				}
				if callee, ok := (*operand).(*ssa.Function); ok {
					used = append(used, callee.TypeArgs()...)
				}
			}
		}
	}
	s.Types.NameLocals(outer.Syntax(), outer.TypeArgs(), used)
}

package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Go's specification leaves open when a statement reads its variables, but
// programs such as "return v, fill(&v)" rely on what the compiler does: it makes
// the calls first, in order, and evaluates the rest of the statement after the
// last of them. SSA goes left to right. This file moves what SSA does too early.

// compilerOrder gives each block's instructions in the compiler's order.
func compilerOrder(fn *ssa.Function) [][]ssa.Instruction {
	s := schedule{blocks: make([][]ssa.Instruction, len(fn.Blocks)), waits: map[ssa.Instruction]*ssa.DebugRef{}}
	refs := map[ast.Expr]*ssa.DebugRef{}
	for _, block := range fn.Blocks {
		s.blocks[block.Index] = block.Instrs
		for _, instr := range block.Instrs {
			if ref, ok := instr.(*ssa.DebugRef); ok && (refs[ref.Expr] == nil || refs[ref.Expr].IsAddr) {
				refs[ref.Expr] = ref
			}
		}
	}
	if fn.Syntax() == nil {
		return s.blocks
	}
	finder := lateFinder{refs: refs, delay: s.delay}
	finder.statements(fn.Syntax())
	if len(s.waits) > 0 {
		s.rearrange(fn)
	}
	return s.blocks
}

// A lateFinder walks the syntax to pair each expression that is evaluated late
// with the call that it must wait for. DebugRefs lead from syntax to instructions.
type lateFinder struct {
	refs  map[ast.Expr]*ssa.DebugRef
	delay func(late, until *ssa.DebugRef)
}

func (f lateFinder) statements(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n == root
		case *ast.AssignStmt:
			f.group(slices.Concat(n.Lhs, n.Rhs)...)
		case *ast.ValueSpec:
			f.group(n.Values...)
		case *ast.ReturnStmt:
			f.group(n.Results...)
		case *ast.SendStmt:
			f.group(n.Chan, n.Value)
		case *ast.GoStmt:
			f.group(operandsOf(n.Call)...)
		case *ast.DeferStmt:
			f.group(operandsOf(n.Call)...)
		case ast.Expr:
			f.group(n)
		default:
			return true
		}
		return false
	})
}

// group handles expressions that are evaluated together.
func (f lateFinder) group(exprs ...ast.Expr) {
	var late []*ssa.DebugRef
	var lastCall *ssa.DebugRef
	waiting := 0 // how many of late come before lastCall
	var visit func(ast.Expr)
	visit = func(e ast.Expr) {
		ref := f.refs[e]
		if ref == nil || !isEarly(e, ref.X) {
			for _, operand := range operandsOf(e) {
				visit(operand)
			}
			if ref != nil && !ref.IsAddr {
				late = append(late, ref)
			}
			return
		}
		if logic, ok := e.(*ast.BinaryExpr); ok {
			f.group(logic.X)
			f.group(logic.Y)
		} else {
			f.group(operandsOf(e)...)
		}
		lastCall, waiting = ref, len(late)
	}
	for _, e := range exprs {
		// As a condition, && or || has no value, only jumps.
		if logic, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && len(exprs) == 1 && isLogic(logic.Op) {
			f.group(logic.X)
			f.group(logic.Y)
		} else if not, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && len(exprs) == 1 && not.Op == token.NOT {
			f.group(not.X)
		} else {
			visit(e)
		}
	}
	for _, ref := range late[:waiting] {
		f.delay(ref, lastCall)
	}
}

func isLogic(op token.Token) bool { return op == token.LAND || op == token.LOR }

// isEarly reports whether the compiler evaluates e, whose value is v, in its turn.
func isEarly(e ast.Expr, v ssa.Value) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		switch v := v.(type) {
		case *ssa.Call:
			return v.Pos() == e.Lparen
		case *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
			return v.Pos() == e.Lparen
		case *ssa.Convert:
			_, toSlice := v.Type().Underlying().(*types.Slice)
			return toSlice
		}
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return isLogic(e.Op)
	case *ast.SliceExpr, *ast.TypeAssertExpr:
		return true
	case *ast.CompositeLit:
		_, isMap := v.(*ssa.MakeMap)
		return isMap
	}
	return false
}

// operandsOf lists the expressions directly inside e.
func operandsOf(e ast.Expr) []ast.Expr {
	var list []ast.Expr
	if _, isFunc := e.(*ast.FuncLit); isFunc {
		return nil
	}
	ast.Inspect(e, func(n ast.Node) bool {
		if operand, ok := n.(ast.Expr); ok && n != e {
			list = append(list, operand)
		}
		return n == e
	})
	return list
}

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
		if instr.Op == token.ARROW || isCopiedEarly(instr) {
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

// isCopiedEarly reports whether load reads a local variable for an interface
// that the compiler fills from a copy, which it makes in its turn.
func isCopiedEarly(load *ssa.UnOp) bool {
	switch load.X.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		_, boxed := onlyUse[*ssa.MakeInterface](load)
		return boxed && !isPassedByValue(load.Type())
	}
	return false
}

// isPassedByValue reports whether the runtime has a conversion to an interface
// that takes a value of type t itself, and not its address.
func isPassedByValue(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsComplex) == 0 && t.Kind() != types.Int8 && t.Kind() != types.Uint8
	case *types.Struct:
		return t.NumFields() == 1 && isPassedByValue(t.Field(0).Type())
	case *types.Array:
		return t.Len() == 1 && isPassedByValue(t.Elem())
	}
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice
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
				if needed := heldUntil[*operand]; needed != nil && until == nil {
					until = needed
				}
			}
			ref, isRef := instr.(*ssa.DebugRef)
			v, isValue := instr.(ssa.Value)
			if until != nil && !isRef {
				held[until] = append(held[until], instr)
				if isValue {
					heldUntil[v] = until
				}
				return
			}
			delete(heldUntil, v)
			list = append(list, instr)
			for _, released := range held[ref] {
				place(released, nil)
			}
		}
		for _, instr := range block.Instrs {
			place(instr, s.waits[instr])
		}
		s.blocks[block.Index] = list
	}
}

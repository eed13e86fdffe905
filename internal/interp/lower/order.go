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
	plan := schedule{blocks: make([][]ssa.Instruction, len(fn.Blocks)), waits: map[ssa.Instruction]*ssa.DebugRef{}}
	refs := map[ast.Expr]*ssa.DebugRef{}
	for _, block := range fn.Blocks {
		plan.blocks[block.Index] = block.Instrs
		for _, instr := range block.Instrs {
			if ref, ok := instr.(*ssa.DebugRef); ok && (refs[ref.Expr] == nil || refs[ref.Expr].IsAddr) {
				refs[ref.Expr] = ref
			}
		}
	}
	if fn.Syntax() == nil {
		return plan.blocks
	}
	finder := lateFinder{refs: refs, delay: plan.delay}
	finder.statements(fn.Syntax())
	if len(plan.waits) > 0 {
		plan.rearrange(fn)
	}
	return plan.blocks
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
		if ref == nil || !isEarly(e, ref.X) && !isCopiedEarly(ref) {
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

// isCopiedEarly reports whether ref's expression goes into an interface by way
// of a copy, which the compiler makes in its turn. It needs none for a value
// that the runtime takes as it is, or that has an address.
func isCopiedEarly(ref *ssa.DebugRef) bool {
	if ref.IsAddr || ref.X.Referrers() == nil || isPassedByValue(ref.X.Type()) {
		return false
	}
	if _, boxed := onlyUse[*ssa.MakeInterface](ref.X); !boxed {
		return false
	}
	for _, use := range *ref.X.Referrers() {
		other, ok := use.(*ssa.DebugRef)
		if ok && other.Object() != nil && (other.Pos() < ref.Expr.Pos() || other.Pos() >= ref.Expr.End()) {
			return false // it is first assigned to a variable
		}
	}
	switch ref.Expr.(type) {
	case *ast.CompositeLit, *ast.CallExpr: // also a conversion that changes nothing
		return true
	}
	load, isLoad := ref.X.(*ssa.UnOp)
	return !isLoad || load.Op != token.MUL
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

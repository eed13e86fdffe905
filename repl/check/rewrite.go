package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// rewriteOperations turns x.Map(f) into Map·1(x, f) wherever the latest pass
// gave the types of x and f, and declares Map·1 with just those types. It goes
// from the inside out and works out each call's type, so one pass serves for a
// whole chain. It reports whether it changed anything.
func (c *checker) rewriteOperations() (changed bool) {
	c.computed, c.unresolved = map[ast.Expr]types.Type{}, map[token.Pos]*problem{}
	c.foreseen = map[types.Object]types.Type{}
	if len(c.errors) == 0 {
		return false
	}
	for _, tree := range c.trees {
		called := map[*ast.SelectorExpr]bool{}
		astutil.Apply(tree, func(cursor *astutil.Cursor) bool {
			if call, ok := cursor.Node().(*ast.CallExpr); ok {
				selector, _ := c.callee(call)
				called[selector] = true
			}
			return true
		}, func(cursor *astutil.Cursor) bool {
			switch node := cursor.Node().(type) {
			case *ast.CallExpr:
				changed = c.rewriteCall(node) || changed
			case *ast.AssignStmt:
				c.foreseeVariables(node)
			case *ast.CompositeLit:
				changed = c.addKeys(node) || changed
			case *ast.SelectorExpr:
				if !called[node] {
					changed = c.rewriteSelector(node, cursor) || changed
				}
			}
			return true
		})
	}
	return changed
}

// foreseeVariables notes the type that x := r.Map(f) will give x in the next
// pass, so that a function of many such steps does not need a pass for each.
func (c *checker) foreseeVariables(assign *ast.AssignStmt) {
	if id, ok := assign.Lhs[0].(*ast.Ident); ok && len(assign.Lhs) == 1 && c.unit.Info.Defs[id] != nil {
		c.foreseen[c.unit.Info.Defs[id]] = c.computed[assign.Rhs[0]]
	}
}

// callee takes apart the x.Name or x.Name[T] that call calls, if it is either.
func (c *checker) callee(call *ast.CallExpr) (selector *ast.SelectorExpr, typeArgs []ast.Expr) {
	fun := call.Fun
	switch index := fun.(type) {
	case *ast.IndexListExpr:
		fun, typeArgs = index.X, index.Indices
	case *ast.IndexExpr:
		fun, typeArgs = index.X, []ast.Expr{index.Index}
	}
	selector, _ = fun.(*ast.SelectorExpr)
	return selector, typeArgs
}

// lacking gives the type of x in x.name, if x is a value that has no such member.
func (c *checker) lacking(selector *ast.SelectorExpr) types.Type {
	if selector == nil || c.unit.Info.Types[selector.X].IsType() {
		return nil
	}
	t := c.typeOf(selector.X)
	if t == nil || is[*types.Tuple](t) {
		return nil
	}
	if member, _, _ := types.LookupFieldOrMethod(t, true, c.unit.Pkg, selector.Sel.Name); member != nil {
		return nil
	}
	return t
}

// rewriteSelector handles a call without its parentheses, as in sc.defaultParallelism.
func (c *checker) rewriteSelector(selector *ast.SelectorExpr, cursor *astutil.Cursor) bool {
	t := c.lacking(selector)
	if t == nil {
		return false
	}
	call := &ast.CallExpr{Fun: selector, Rparen: selector.End() - 1}
	if method := c.respell(selector, t); method != nil {
		if method.Signature().Params().Len() == 0 {
			cursor.Replace(call)
		}
		return true
	}
	if !c.rewriteCall(call) {
		return false
	}
	cursor.Replace(call)
	return true
}

// respell turns Spark's b.value into b.Value, for the methods of predeclared types.
func (c *checker) respell(selector *ast.SelectorExpr, t types.Type) *types.Func {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() != c.Prelude() {
		return nil
	}
	for method := range named.Methods() {
		if spells(selector.Sel.Name, method.Name()) {
			selector.Sel.Name = method.Name()
			return method
		}
	}
	return nil
}

func (c *checker) rewriteCall(call *ast.CallExpr) bool {
	selector, typeArgs := c.callee(call)
	receiver := c.lacking(selector)
	if receiver == nil {
		return false
	}
	if c.respell(selector, receiver) != nil {
		return true
	}
	forms := ofKind(c.ops.find(selector.Sel.Name, c.inPrelude), receiver)
	if len(forms) == 0 {
		return false
	}
	c.unresolved[selector.Sel.Pos()] = nil
	s := &site{selector: selector, receiver: receiver, typeArgs: typeArgs, spread: call.Ellipsis.IsValid()}
	for _, arg := range call.Args {
		t := c.typeOf(arg)
		if mode := c.unit.Info.Types[arg]; mode.IsBuiltin() || mode.IsType() {
			c.unresolved[selector.Sel.Pos()] = c.notAValue(arg, mode)
			return false
		}
		if t == nil {
			return false
		}
		s.args = append(s.args, argument{arg, t, c.unit.Info.Types[arg].Value})
	}
	if slices.ContainsFunc(typeArgs, func(arg ast.Expr) bool { return c.typeOf(arg) == nil }) {
		return false
	}
	m := c.choose(forms, s)
	if m.failure != nil {
		c.unresolved[selector.Sel.Pos()] = m.failure
		return false
	}
	delete(c.unresolved, selector.Sel.Pos())
	m.rewrite(call)
	return true
}

func (m *match) rewrite(call *ast.CallExpr) {
	selector := m.site.selector
	opCall, results := m.declare()
	m.unit.Calls[call], m.rewritten = opCall, append(m.rewritten, call)
	m.computed[call] = results
	if results.Len() == 1 {
		m.computed[call] = results.At(0).Type()
	}
	// The call keeps its extent, so that its text can still be found.
	call.Fun = &ast.Ident{NamePos: selector.Pos(), Name: opCall.Func.Name()}
	if opCall.Func.Signature().TypeParams().Len() > 0 && len(m.site.typeArgs) > 0 {
		call.Fun = &ast.IndexListExpr{X: call.Fun, Lbrack: selector.End(), Indices: m.site.typeArgs, Rbrack: call.Lparen - 1}
	}
	call.Args = append([]ast.Expr{selector.X}, call.Args...)
}

// addKeys names the fields in a literal such as point{1, 2}. Without keys,
// go/types refuses the unexported fields of an earlier unit's struct.
func (c *checker) addKeys(literal *ast.CompositeLit) bool {
	t := c.typeOf(literal)
	if t == nil || len(literal.Elts) == 0 || slices.ContainsFunc(literal.Elts, isKeyed) {
		return false
	}
	if pointer, ok := core(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := core(t).(*types.Struct)
	if !ok {
		return false
	}
	fields := slices.Collect(structure.Fields())
	if !slices.ContainsFunc(fields, func(field *types.Var) bool {
		return !field.Exported() && field.Pkg() != c.unit.Pkg && field.Pkg().Path() == "main"
	}) {
		return false
	}
	if len(fields) != len(literal.Elts) { // leave only the error that says so
		c.errors = slices.DeleteFunc(c.errors, func(e types.Error) bool {
			return literal.Pos() <= e.Pos && e.Pos < literal.End() && strings.HasPrefix(e.Msg, "implicit assignment")
		})
		return false
	}
	var keyed []ast.Expr
	for i, value := range literal.Elts {
		if name := fields[i].Name(); name != "_" || c.unit.Info.Types[value].Value == nil {
			keyed = append(keyed, &ast.KeyValueExpr{Key: &ast.Ident{NamePos: value.Pos(), Name: name}, Colon: value.Pos(), Value: value})
		}
	}
	literal.Elts = keyed
	return true
}

func isKeyed(element ast.Expr) bool {
	_, ok := element.(*ast.KeyValueExpr)
	return ok
}

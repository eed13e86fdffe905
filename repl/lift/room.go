package lift

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"goshell/engine/codegen"
)

// giveRoom lets calls such as strings.Split put their results in new arrays.
// That is always right, since the compiler moves an array that outlives its
// function to the heap. It pays only if the array stays on the stack.
func (c *copier) giveRoom(function inspector.Cursor) {
	for at := range function.Preorder((*ast.CallExpr)(nil)) {
		call := at.Node().(*ast.CallExpr)
		if _, s := c.callee(call); s.room && c.rooms[call] == nil && c.staysLocal(function, at) {
			c.rooms[call] = codegen.Write("(&", quickPath, ".Room{})[:]")
		}
	}
}

// staysLocal guesses whether a slice is only looked at.
func (c *copier) staysLocal(function, slice inspector.Cursor) bool {
	switch parent := slice.Parent().Node().(type) {
	case *ast.IndexExpr, *ast.RangeStmt, *ast.BinaryExpr:
		return true
	case *ast.SliceExpr, *ast.ParenExpr:
		return c.staysLocal(function, slice.Parent())
	case *ast.CallExpr:
		if selector, ok := parent.Fun.(*ast.SelectorExpr); ok {
			return c.isFunc(selector, "strings.Join")
		}
		return c.isBuiltin(parent.Fun, "len")
	case *ast.AssignStmt:
		_, made := slice.Node().(*ast.CallExpr)
		v := c.definedBy(parent)
		return made && v != nil && !slices.ContainsFunc(c.usesOf(function, v), func(use inspector.Cursor) bool { return !c.staysLocal(function, use) })
	}
	return false
}

func (c *copier) isBuiltin(expr ast.Expr, name string) bool {
	id, ok := expr.(*ast.Ident)
	return ok && c.unit.Info.Uses[id] == types.Universe.Lookup(name)
}

// definedBy gives the variable of a statement `v := x`, or nil.
func (c *copier) definedBy(assign *ast.AssignStmt) types.Object {
	if name, ok := assign.Lhs[0].(*ast.Ident); ok && len(assign.Lhs) == 1 && assign.Tok == token.DEFINE {
		return c.unit.Info.Defs[name]
	}
	return nil
}

func (c *copier) usesOf(function inspector.Cursor, v types.Object) (uses []inspector.Cursor) {
	for at := range function.Preorder((*ast.Ident)(nil)) {
		if c.unit.Info.Uses[at.Node().(*ast.Ident)] == v {
			uses = append(uses, at)
		}
	}
	return uses
}

// recycle makes a kernel's own function build its result in codegen.Spare, and
// reports whether it has. That is right only if nobody but the caller can hold
// any slice that it returns. So each must be nil, a literal, the result of a
// call that takes room, or one local variable that is only ever appended to.
func (c *copier) recycle(function inspector.Cursor, sig *types.Signature) bool {
	results, _ := codegen.Results(sig)
	if len(results) != 1 || sig.Results().At(0).Name() != "" {
		return false
	}
	if _, ok := results[0].Underlying().(*types.Slice); !ok {
		return false
	}
	var calls []*ast.CallExpr
	var list types.Object
	for at := range function.Preorder((*ast.ReturnStmt)(nil)) {
		if functionOf(at) != function {
			continue
		}
		switch result := at.Node().(*ast.ReturnStmt).Results[0].(type) {
		case *ast.CompositeLit:
		case *ast.CallExpr:
			if _, s := c.callee(result); !s.room {
				return false
			}
			calls = append(calls, result)
		case *ast.Ident:
			if v := c.unit.Info.Uses[result]; !c.isBuiltin(result, "nil") {
				if list != nil && list != v {
					return false
				}
				list = v
			}
		default:
			return false
		}
	}
	if list != nil {
		return types.Identical(list.Type(), results[0]) && c.recycleList(function, list)
	}
	for _, call := range calls {
		c.rooms[call] = codegen.Write(codegen.Spare)
	}
	return calls != nil
}

// ownDeclared notes what the kernel's own function does, when that is a declared
// one. It writes it as a literal if it can recycle, and otherwise gives nil.
func (k *lifting) ownDeclared(fn *types.Func) codegen.Code {
	decl := k.session.Decl(fn)
	c := k.copyOf(k.session.UnitAt(decl.Pos()), decl, nil)
	k.Adds = decl.Recv == nil && adds(c.unit.Info, decl.Type, decl.Body, fn.Signature())
	if k.Recycles = decl.Recv == nil && c.recycle(cursorAt(decl), fn.Signature()); !k.Recycles {
		return nil
	}
	c.replace(decl.Name)
	return c.text()
}

func functionOf(at inspector.Cursor) inspector.Cursor {
	for function := range at.Enclosing((*ast.FuncLit)(nil), (*ast.FuncDecl)(nil)) {
		return function
	}
	return at
}

// recycleList starts a list from the spare, if the function declares it empty and only appends to it.
func (c *copier) recycleList(function inspector.Cursor, list types.Object) bool {
	for _, use := range c.usesOf(function, list) {
		if functionOf(use) != function || !c.keepsNoAlias(use, list) {
			return false
		}
	}
	for at := range function.Preorder((*ast.AssignStmt)(nil), (*ast.DeclStmt)(nil)) {
		if _, inBlock := at.Parent().Node().(*ast.BlockStmt); inBlock && c.declaresEmpty(at.Node(), list) {
			c.insertFast(at.Node().End(), "; if ", codegen.Lent, " { ", list.Name(), " = ", codegen.Spare, " };")
			return true
		}
	}
	return false
}

// keepsNoAlias reports whether a use is in `list = append(list, ...)`, `len(list)` or `return list`.
func (c *copier) keepsNoAlias(use inspector.Cursor, list types.Object) bool {
	isList := func(expr ast.Expr) bool {
		name, ok := expr.(*ast.Ident)
		return ok && c.unit.Info.Uses[name] == list
	}
	statement := use.Parent()
	switch parent := statement.Node().(type) {
	case *ast.ReturnStmt:
		return parent.Results[0] == use.Node()
	case *ast.CallExpr:
		if c.isBuiltin(parent.Fun, "len") {
			return true
		}
		statement = statement.Parent()
	}
	assign, ok := statement.Node().(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || !isList(assign.Lhs[0]) {
		return false
	}
	call, ok := assign.Rhs[0].(*ast.CallExpr)
	return ok && c.isBuiltin(call.Fun, "append") && isList(call.Args[0]) && !slices.ContainsFunc(call.Args[1:], isList)
}

// declaresEmpty reports whether a statement is `var list []T` or `list := []T{}`.
func (c *copier) declaresEmpty(statement ast.Node, list types.Object) bool {
	if assign, ok := statement.(*ast.AssignStmt); ok {
		literal, ok := assign.Rhs[0].(*ast.CompositeLit)
		return ok && len(literal.Elts) == 0 && c.definedBy(assign) == list
	}
	specs := statement.(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs
	if len(specs) != 1 {
		return false
	}
	spec, ok := specs[0].(*ast.ValueSpec)
	return ok && spec.Values == nil && c.unit.Info.Defs[spec.Names[0]] == list
}

// cursorAt gives a cursor for a func literal or declaration.
func cursorAt(function ast.Node) inspector.Cursor {
	decl, ok := function.(ast.Decl)
	if !ok {
		decl = &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Values: []ast.Expr{function.(ast.Expr)}}}}
	}
	at, _ := inspector.New([]*ast.File{{Name: ast.NewIdent("main"), Decls: []ast.Decl{decl}}}).Root().FindNode(function)
	return at
}

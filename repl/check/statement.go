package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"goshell/builtins"
	"goshell/repl/snippet"
)

// A statement is checked as the body of a function. What it defines is local
// there, as it must be for x := x + 1 to read the earlier x. Afterwards those
// variables move to package level, where later units can reach them.

func (c *checker) function() *ast.FuncDecl { return c.trees[0].Decls[0].(*ast.FuncDecl) }

func (c *checker) prepareStatement() {
	function := c.function()
	function.Name.Name = c.generated("statement")
	if !defersOrReturns(function.Body) {
		return
	}
	end := function.Body.Rbrace
	c.unit.Rest = c.supportFunc(end, "rest", types.NewSignatureType(nil, nil, nil, nil, nil, false))
	call := &ast.CallExpr{Fun: &ast.Ident{NamePos: end, Name: c.unit.Rest.Name()}, Lparen: end, Rparen: end}
	function.Body.List = append(function.Body.List, &ast.ExprStmt{X: call})
}

func defersOrReturns(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.DeferStmt, *ast.ReturnStmt:
			found = true
		case *ast.FuncLit:
			return false
		}
		return !found
	})
	return found
}

// supportFunc declares a function without a body.
func (c *checker) supportFunc(pos token.Pos, stem string, sig *types.Signature) *types.Func {
	pkg := c.unit.Support.Pkg
	fn := types.NewFunc(pos, pkg, c.generated(stem), sig)
	pkg.Scope().Insert(fn)
	return fn
}

// captureResults turns a bare expression into a definition of its values, once
// it is known how many it has. It reports whether it did.
func (c *checker) captureResults() bool {
	if !c.isStatement() || c.name == nil {
		return false
	}
	body := c.function().Body
	bare, ok := body.List[0].(*ast.ExprStmt)
	if !ok {
		return false
	}
	t, count := c.typeOf(bare.X), 1
	if tuple, ok := t.(*types.Tuple); ok {
		count = tuple.Len()
	}
	c.unit.Type = types.Default(t)
	call, _ := ast.Unparen(bare.X).(*ast.CallExpr)
	if t == nil || count == 0 || c.prints(call) {
		return false
	}
	c.unit.ForEffect = c.forEffect(call)
	define := &ast.AssignStmt{TokPos: bare.Pos(), Tok: token.DEFINE, Rhs: []ast.Expr{bare.X}}
	for i := range count {
		define.Lhs = append(define.Lhs, &ast.Ident{NamePos: bare.Pos(), Name: c.name(i, count)})
	}
	body.List[0], c.captured = define, true
	return true
}

// prints reports whether call is of fmt.Print, fmt.Fprintf or the like.
func (c *checker) prints(call *ast.CallExpr) bool {
	name := c.fmtFunc(call)
	return strings.HasPrefix(name, "Print") || strings.HasPrefix(name, "Fprint")
}

// fmtFunc gives the name of the function of package fmt that call calls, or "".
func (c *checker) fmtFunc(call *ast.CallExpr) string {
	if call == nil {
		return ""
	}
	if fn := typeutil.StaticCallee(c.unit.Info, call); fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == "fmt" {
		return fn.Name()
	}
	return ""
}

func (c *checker) forEffect(call *ast.CallExpr) bool {
	if call == nil {
		return false
	}
	if op := c.unit.Calls[call]; op != nil {
		return op.Op.Group != builtins.Action
	}
	if builtin, ok := typeutil.Callee(c.unit.Info, call).(*types.Builtin); ok {
		return builtin.Name() == "copy" || builtin.Name() == "recover"
	}
	return !c.unit.Info.Types[call.Fun].IsType()
}

func (c *checker) finishStatement() {
	u, function := c.unit, c.function()
	u.Func = u.Info.Defs[function.Name].(*types.Func)
	statement := &function.Body.List[0]
	moved := map[types.Object]*types.Var{}
	for _, id := range snippet.Defined(*statement) {
		local := u.Info.Defs[id]
		delete(u.Info.Defs, id)
		if id.Name == "_" {
			continue
		}
		global := types.NewVar(id.Pos(), u.Support.Pkg, id.Name, local.Type())
		u.Support.Pkg.Scope().Insert(global)
		moved[local], u.Info.Uses[id] = global, global
		if c.captured {
			u.Results = append(u.Results, global)
		} else {
			u.Defined = append(u.Defined, global)
		}
	}
	for id, obj := range u.Info.Uses {
		if global := moved[obj]; global != nil {
			u.Info.Uses[id] = global
		}
	}
	if len(u.Defined) == 1 {
		u.Assigned = u.Defined[0].Name()
	} else if assign, ok := (*statement).(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && !c.captured {
		if id, ok := assign.Lhs[0].(*ast.Ident); ok && id.Name != "_" {
			u.Assigned = id.Name
		}
	}
	*statement = asAssignment(*statement)
}

// asAssignment makes a definition assign to its variables instead.
func asAssignment(statement ast.Stmt) ast.Stmt {
	switch statement := statement.(type) {
	case *ast.AssignStmt:
		if statement.Tok == token.DEFINE {
			statement.Tok = token.ASSIGN
		}
	case *ast.DeclStmt:
		block := &ast.BlockStmt{Lbrace: statement.Pos(), Rbrace: statement.End() - 1}
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			spec := spec.(*ast.ValueSpec)
			assign := &ast.AssignStmt{TokPos: spec.Pos(), Tok: token.ASSIGN, Rhs: spec.Values}
			for _, name := range spec.Names {
				assign.Lhs = append(assign.Lhs, name)
			}
			if len(spec.Values) > 0 {
				block.List = append(block.List, assign)
			}
		}
		return block
	}
	return statement
}

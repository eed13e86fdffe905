package lift

import (
	"go/ast"
	"go/token"
	"go/types"
)

// useUnused adds a use of each local variable that has none. Snippets may leave
// variables unused, and the compiler does not allow it.
func (c *copier) useUnused() {
	ast.Inspect(c.node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			c.useAfterEach(node.List)
		case *ast.CaseClause:
			c.useAfterEach(node.Body)
		case *ast.CommClause:
			c.useAt(node.Colon+1, declaredBy(node.Comm)...)
			c.useAfterEach(node.Body)
		case *ast.IfStmt:
			c.useAt(node.Body.Lbrace+1, declaredBy(node.Init)...)
		case *ast.ForStmt:
			c.useAt(node.Body.Lbrace+1, declaredBy(node.Init)...)
		case *ast.RangeStmt:
			if node.Tok == token.DEFINE {
				c.useAt(node.Body.Lbrace+1, node.Key, node.Value)
			}
		case *ast.SwitchStmt:
			c.useInClause(node.Body, declaredBy(node.Init))
		case *ast.TypeSwitchStmt:
			c.useInClause(node.Body, append(declaredBy(node.Init), declaredBy(node.Assign)...))
		}
		return true
	})
}

func (c *copier) useAfterEach(statements []ast.Stmt) {
	for _, statement := range statements {
		c.useAt(statement.End(), declaredBy(statement)...)
	}
}

func (c *copier) useInClause(body *ast.BlockStmt, names []ast.Expr) {
	if len(body.List) > 0 {
		c.useAt(body.List[0].(*ast.CaseClause).Colon+1, names...)
	}
}

func (c *copier) useAt(at token.Pos, names ...ast.Expr) {
	for _, expr := range names {
		name, ok := expr.(*ast.Ident)
		if !ok || name.Name == "_" || c.used[name.Pos()] {
			continue
		}
		// A type switch's variable has no object of its own.
		object, defined := c.unit.Info.Defs[name]
		if _, variable := object.(*types.Var); defined && (variable || object == nil) {
			c.insert(at, "; _ = "+name.Name+";")
		}
	}
}

func declaredBy(statement ast.Stmt) (names []ast.Expr) {
	switch statement := statement.(type) {
	case *ast.LabeledStmt:
		return declaredBy(statement.Stmt)
	case *ast.AssignStmt:
		if statement.Tok == token.DEFINE {
			return append(names, statement.Lhs...)
		}
	case *ast.DeclStmt:
		for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				for _, name := range values.Names {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

package lift

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"goshell/builtins"
	"goshell/engine/codegen"
	"goshell/internal/interp"
	"goshell/repl/check"
)

const taskHint = "combine RDDs with Join, or Collect the small one and Broadcast it"

// copier copies the source of one function, with the kernel's names for all
// that is declared outside it.
type copier struct {
	*lifting
	unit     *check.Unit
	node     ast.Node
	typeArgs []types.Type            // of the generic function that a literal is in
	free     map[string]interp.Value // pointers to the local variables that a literal has captured
	edits    []edit
	written  map[*ast.Ident]bool            // the identifiers that are only assigned to
	used     map[token.Pos]bool             // the local variables that are read
	rooms    map[*ast.CallExpr]codegen.Code // where calls may put their results
	renamed  map[ast.Node]codegen.Code      // the functions that those calls become
}

type edit struct {
	from, to token.Pos
	code     codegen.Code
}

func (k *lifting) copyOf(unit *check.Unit, node ast.Node, typeArgs []types.Type) *copier {
	return &copier{
		lifting: k, unit: unit, node: node, typeArgs: typeArgs,
		free: map[string]interp.Value{}, written: map[*ast.Ident]bool{}, used: map[token.Pos]bool{},
		rooms: map[*ast.CallExpr]codegen.Code{}, renamed: map[ast.Node]codegen.Code{},
	}
}

func (c *copier) replace(node ast.Node, parts ...any) {
	c.edits = append(c.edits, edit{node.Pos(), node.End(), codegen.Write(parts...)})
}

func (c *copier) insert(at token.Pos, text string) {
	c.edits = append(c.edits, edit{at, at, codegen.Write(text)})
}

// insertFast inserts what only compiled workers see.
func (c *copier) insertFast(at token.Pos, parts ...any) {
	c.edits = append(c.edits, edit{at, at, codegen.Faster(nil, codegen.Write(parts...))})
}

func (c *copier) inside(object types.Object) bool {
	return codegen.IsUsers(object) && c.node.Pos() <= object.Pos() && object.Pos() < c.node.End()
}

func (c *copier) text() codegen.Code {
	function := cursorAt(c.node)
	c.giveRoom(function)
	c.shareReplacers(function)
	ast.Inspect(c.node, c.visit)
	c.useUnused()
	slices.SortStableFunc(c.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var code codegen.Code
	at := c.node.Pos()
	for _, e := range c.edits {
		code.Add(c.session.Text(at, e.from), e.code)
		at = e.to
	}
	code.Add(c.session.Text(at, c.node.End()))
	return code
}

func (c *copier) visit(node ast.Node) bool {
	info := c.unit.Info
	if expr, ok := node.(ast.Expr); ok {
		c.reach(info.TypeOf(expr))
		c.noteVerbs(info.Types[expr].Value)
	}
	switch node := node.(type) {
	case *ast.Ident:
		if object := info.Uses[node]; object != nil {
			c.identifier(node, object)
		}
	case *ast.SelectorExpr:
		if x, ok := node.X.(*ast.Ident); ok {
			if _, qualified := info.Uses[x].(*types.PkgName); qualified {
				c.replace(node, c.qualified(node, info.Uses[node.Sel]))
				return false
			}
		}
	case *ast.CallExpr:
		c.call(node)
		c.speedUp(node)
	case *ast.AssignStmt:
		for _, target := range node.Lhs {
			c.write(target, node.Tok == token.ASSIGN || node.Tok == token.DEFINE)
		}
	case *ast.RangeStmt:
		c.write(node.Key, true)
		c.write(node.Value, true)
	case *ast.IncDecStmt:
		c.write(node.X, false)
	case *ast.GoStmt:
		c.concurrent = true
	}
	return true
}

func (c *copier) call(call *ast.CallExpr) {
	if op := c.unit.Calls[call]; op != nil {
		if earlier, chained := ast.Unparen(call.Args[0]).(*ast.CallExpr); chained {
			c.call(earlier) // the start of the chain is the one to name
		}
		const why = " cannot be used inside a task: only the shell makes RDDs and runs jobs"
		switch receiver := call.Args[0]; builtins.Handle(c.unit.Info.TypeOf(receiver)) {
		case "RDD":
			c.refuse(receiver.Pos(), taskHint, "an RDD"+why)
		case "SparkContext":
			c.refuse(receiver.Pos(), taskHint, "sc"+why)
		default:
			c.refuse(receiver.Pos(), "call it in the shell, on an action's result", "%s cannot be used inside a task", op.Op.Name)
		}
	}
	if !call.Lparen.IsValid() { // as in Spark's b.value
		c.insert(call.Fun.End(), "()")
	}
	if name, ok := ast.Unparen(call.Fun).(*ast.Ident); ok {
		if builtin, ok := c.unit.Info.Uses[name].(*types.Builtin); ok {
			switch builtin.Name() {
			case "print", "println":
				c.Pure = false
			case "delete", "clear", "copy":
				c.write(call.Args[0], false)
			}
		}
	}
}

// write notes an assignment to a variable, or to a part of one.
func (c *copier) write(target ast.Expr, whole bool) {
	switch target := target.(type) {
	case *ast.Ident:
		c.written[target] = whole
		if v, ok := c.unit.Info.Uses[target].(*types.Var); ok && codegen.IsUsers(v) && !c.inside(v) {
			c.noteWrite(target)
		}
	case *ast.ParenExpr:
		c.write(target.X, whole)
	case *ast.SelectorExpr:
		c.write(target.X, false)
	case *ast.IndexExpr:
		c.write(target.X, false)
	case *ast.StarExpr:
		c.write(target.X, false)
	}
}

// qualified writes something of the standard library's.
func (c *copier) qualified(node ast.Node, object types.Object) codegen.Code {
	if v, ok := object.(*types.Var); ok && v.Pkg().Path() == "os" && v.Name() == "Args" {
		return codegen.Write(c.global(v, node.Pos()))
	}
	if fast := c.renamed[node]; fast != nil {
		return codegen.Faster(c.standard(object), fast)
	}
	return c.standard(object)
}

func (c *copier) identifier(name *ast.Ident, object types.Object) {
	if object.Pkg() == nil {
		if object.Name() == "Error" {
			c.dynamic["Error"] = true
		}
		return
	}
	switch object := object.(type) {
	case *types.Func:
		if object.Signature().Recv() != nil {
			c.replace(name, c.method(object, name.Pos()))
		} else {
			c.replace(name, c.declared(object))
		}
	case *types.Var:
		c.variable(name, object)
	case *types.Const:
		if !c.inside(object) {
			c.replace(name, c.constant(object))
		}
	case *types.TypeName:
		if !c.inside(object) && !c.static {
			c.replace(name, c.typeName(name, object))
		}
	}
}

func (c *copier) variable(name *ast.Ident, v *types.Var) {
	switch pointer, captured := c.free[v.Name()]; {
	case v.IsField():
		if embedded := codegen.Embedded(v); embedded != nil && !c.inside(embedded) {
			c.replace(name, codegen.FieldName(v))
		}
	case c.inside(v):
		c.used[v.Pos()] = c.used[v.Pos()] || !c.written[name]
	case c.static:
		c.checkCaptured(v.Name(), name.Pos(), v.Type())
	case captured:
		c.replace(name, c.cell(v.Name(), name.Pos(), pointer.Elem()))
	case v.Parent() == nil || v.Parent() == v.Pkg().Scope():
		c.replace(name, c.global(v, name.Pos()))
	default: // only its type matters, as in the len of an array
		c.replace(name, "(*new(", v.Type(), "))")
	}
}

func (c *copier) typeName(name *ast.Ident, object *types.TypeName) codegen.Code {
	if param, ok := object.Type().(*types.TypeParam); ok {
		c.reach(c.typeArgs[param.Index()])
		return codegen.Write(c.typeArgs[param.Index()])
	}
	alias, _ := object.Type().(*types.Alias)
	switch {
	case len(c.typeArgs) > 0 && object.Parent() != object.Pkg().Scope():
		c.refuse(name.Pos(), "declare it at the top level", "a task cannot use %s, a type that is declared inside a generic function", name.Name)
	case alias != nil && alias.TypeParams().Len() > 0:
		c.refuse(name.Pos(), "write the type that it stands for", "a task cannot use the generic alias %s", name.Name)
	case alias != nil:
		return codegen.Write(alias)
	}
	return codegen.Write(codegen.Bare{TypeName: object})
}

package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl/snippet"
)

// checker checks one unit. It runs go/types over the unit several times: each
// pass gives the types that let more of the syntax be rewritten to plain Go.
type checker struct {
	*Session
	unit  *Unit
	files []*snippet.File
	trees []*ast.File
	name  Namer

	inPrelude bool // which may call the operations that are its alone

	mentioned map[string]bool // true for a name that might be a package's
	rewritten []*ast.CallExpr // innermost first
	captured  bool            // the statement was a bare expression, and now defines its values

	// Of the latest pass:
	errors   []types.Error
	computed map[ast.Expr]types.Type     // the types of the calls rewritten since
	foreseen map[types.Object]types.Type // and of the variables that those define
	// unresolved holds the selectors that name operations and could not be
	// rewritten, with the reason, or nil if that lies in an argument.
	unresolved map[token.Pos]*problem
}

func (s *Session) newChecker(items []snippet.Item, name Namer) *checker {
	c := &checker{Session: s, name: name, unit: &Unit{
		Items:   items,
		Calls:   map[*ast.CallExpr]*OpCall{},
		Support: interp.Unit{Pkg: types.NewPackage("main", "main"), Info: interp.NewInfo()},
	}}
	for _, it := range items {
		file := it.Parse(s.fset)
		c.files, c.trees = append(c.files, file), append(c.trees, file.AST)
	}
	c.unit.Files = c.trees
	c.mentioned = mentions(c.trees...)
	return c
}

func (s *Session) check(items []snippet.Item, name Namer) (*Unit, error) {
	receivers := s.genericReceivers(items)
	if len(receivers) == 0 {
		return s.checkUnit(items, name)
	}
	if u, err := s.checkUnit(s.redeclaring(items, receivers, true), name); err == nil {
		return u, nil
	}
	return s.checkUnit(s.redeclaring(items, receivers, false), name)
}

func (s *Session) checkUnit(items []snippet.Item, name Namer) (*Unit, error) {
	c := s.newChecker(items, name)
	if c.isStatement() {
		c.prepareStatement()
	} else {
		c.findExtensions()
	}
	c.settle()
	if err := c.firstError(); err != nil {
		s.Discard(c.unit)
		return nil, err
	}
	c.finish()
	return c.unit, nil
}

func (c *checker) isStatement() bool { return c.files[0].Item.Kind == snippet.Statement }

// settle runs passes until one leaves nothing to rewrite.
func (c *checker) settle() {
	for {
		c.pass()
		rewrote := c.rewriteOperations()
		if captured := c.captureResults(); !rewrote && !captured {
			return
		}
	}
}

// pass checks the syntax as it now stands, in a new package.
func (c *checker) pass() {
	pkg, outer := c.newPackage(c.mentioned)
	c.unit.Pkg, c.unit.Info = pkg, interp.NewInfo()
	c.declareSupport(outer)
	c.errors = nil
	config := c.config()
	trees := c.trees
	if len(c.unit.extensions) > 0 {
		config.Importer, trees = c.extendOnImport()
	}
	_ = types.NewChecker(config, c.fset, pkg, c.unit.Info).Files(trees) // its errors are in c.errors
}

func (c *checker) config() *types.Config {
	return &types.Config{Sizes: types.SizesFor("gc", runtime.GOARCH), Error: func(err error) {
		if e := err.(types.Error); !c.tolerated(e) {
			c.errors = append(c.errors, e)
		}
	}}
}

// tolerated reports whether e is about something that a snippet may do.
func (c *checker) tolerated(e types.Error) bool {
	return strings.Contains(e.Msg, "declared and not used") && e.Soft ||
		strings.HasPrefix(e.Msg, "\t") || // a detail of the error before
		strings.HasPrefix(e.Msg, "cannot define new methods") && c.extends(e.Pos)
}

func (c *checker) declareSupport(outer *types.Scope) {
	support := c.unit.Support.Pkg.Scope()
	for _, name := range support.Names() {
		outer.Insert(support.Lookup(name))
	}
}

// finish completes a unit that has no errors.
func (c *checker) finish() {
	u := c.unit
	for _, file := range c.files {
		c.sources.Store(c.fset.File(file.AST.FileStart), source{file, u})
	}
	c.recordImports()
	u.Notes = c.formatNotes()
	if c.isStatement() {
		c.finishStatement()
		return
	}
	for id, obj := range u.Info.Defs {
		if obj != nil && id.Name != "_" && id.Name != "init" && (obj.Parent() == u.Pkg.Scope() || isMethod(obj) && c.Decl(obj.(*types.Func)) != nil) {
			u.Defined = append(u.Defined, obj)
		}
	}
	slices.SortFunc(u.Defined, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	if last := u.Items[len(u.Items)-1]; last.Kind == snippet.Variables && len(last.Names) == 1 {
		u.Assigned = last.Names[0]
	}
	c.retireMethods()
}

// position is Session.Position for the unit being checked.
func (c *checker) position(pos token.Pos) diag.Pos {
	if file := c.fileAt(pos); file != nil {
		return file.Position(pos)
	}
	return c.files[0].Item.Position()
}

func (c *checker) fileAt(pos token.Pos) *snippet.File {
	i, _ := slices.BinarySearchFunc(c.trees, pos, func(tree *ast.File, pos token.Pos) int { return int(tree.FileEnd - pos) })
	if i == len(c.files) || pos < c.trees[i].FileStart {
		return nil
	}
	return c.files[i]
}

// typeOf gives e's type, or nil if it has none yet.
func (c *checker) typeOf(e ast.Expr) types.Type {
	t := c.computed[ast.Unparen(e)]
	if id, ok := e.(*ast.Ident); ok {
		t = c.foreseen[c.unit.Info.Uses[id]]
	}
	if t == nil {
		t = c.unit.Info.Types[e].Type
	}
	if t == nil || contains(t, isInvalid) {
		return nil
	}
	return t
}

// nodes calls visit for every node of the unit, outermost first.
func (c *checker) nodes(visit func(ast.Node) bool) {
	for _, tree := range c.trees {
		ast.Inspect(tree, visit)
	}
}

// pathTo gives the nodes that hold pos, innermost first. Generated names have
// made-up extents, but they come before what the user typed in their place.
func (c *checker) pathTo(pos token.Pos) (path []ast.Node) {
	file := c.fileAt(pos)
	if file == nil {
		return nil
	}
	var found ast.Node
	for node := range ast.Preorder(file.AST) {
		if node.Pos() <= pos && pos < node.End() {
			found = node
		}
	}
	ast.PreorderStack(file.AST, nil, func(node ast.Node, stack []ast.Node) bool {
		if node == found {
			path = append(slices.Clone(stack), node)
		}
		return path == nil
	})
	slices.Reverse(path)
	return path
}

package check

import (
	"go/ast"
	"go/types"
	"slices"

	"goshell/builtins"
	"goshell/internal/interp"
	"goshell/repl/snippet"
)

// checkPrelude checks the predeclared names into one package. Operations'
// signatures mention its types, and its functions call operations. So the types
// come first, and the functions join them once their calls are rewritten.
func (s *Session) checkPrelude() error {
	parsed, err := snippet.Parse("prelude", builtins.Prelude)
	if err != nil {
		return err
	}
	c := s.newChecker(parsed.Items, nil)
	all := c.trees
	functions := slices.DeleteFunc(slices.Clone(all), declaresNoFunc)
	others := slices.DeleteFunc(slices.Clone(all), func(tree *ast.File) bool { return !declaresNoFunc(tree) })

	pkg, outer := s.newPackage(c.mentioned)
	whole := c.unit.Unit
	whole.Pkg, whole.Info = pkg, interp.NewInfo()
	incremental := types.NewChecker(c.config(), s.fset, pkg, whole.Info)
	_ = incremental.Files(others) // its errors are in c.errors
	if len(c.errors) > 0 {
		return c.errors[0]
	}
	s.prelude = &Unit{Unit: whole}
	for _, name := range pkg.Scope().Names() {
		s.Bind(pkg.Scope().Lookup(name))
	}

	c.trees, c.inPrelude = functions, true
	for again := true; again; {
		c.pass()
		again = c.rewriteOperations()
	}
	c.trees, c.errors, c.unit.Unit, s.prelude = all, nil, whole, c.unit
	c.declareSupport(outer)
	_ = incremental.Files(functions)
	if err := c.firstError(); err != nil {
		return err
	}
	c.finish()
	for _, obj := range c.unit.Defined {
		if !isMethod(obj) {
			s.names[obj.Name()] = obj
		}
	}
	return nil
}

func declaresNoFunc(tree *ast.File) bool {
	_, isFunc := tree.Decls[0].(*ast.FuncDecl)
	return !isFunc
}

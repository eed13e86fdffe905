package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"goshell/internal/diag"
	"goshell/internal/stdlib"
	"goshell/repl/snippet"
)

// mentions gives the names in trees, each true if it stands before a dot.
func mentions[Tree ast.Node](trees ...Tree) map[string]bool {
	names := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if !names[node.Name] {
				names[node.Name] = false
			}
		case *ast.SelectorExpr:
			if id, ok := node.X.(*ast.Ident); ok {
				names[id.Name] = true
			}
			ast.Inspect(node.X, visit)
			return false
		}
		return true
	}
	for _, tree := range trees {
		ast.Inspect(tree, visit)
	}
	return names
}

// newPackage makes an empty package, inside a scope that gives the mentioned
// names their present meanings. Standard packages are found there too, so no
// file needs an import declaration.
func (s *Session) newPackage(mentioned map[string]bool) (pkg *types.Package, outer *types.Scope) {
	pkg = types.NewPackage("main", "main")
	outer = types.NewScope(types.Universe, token.NoPos, token.NoPos, "session")
	*pkg.Scope() = *types.NewScope(outer, token.NoPos, token.NoPos, `package "main"`)
	for name, beforeDot := range mentioned {
		obj := s.names[name]
		if _, isImport := obj.(*types.PkgName); obj != nil && !isImport {
			outer.Insert(obj)
		} else if beforeDot {
			if imported := s.Package(name); imported != nil {
				outer.Insert(types.NewPkgName(token.NoPos, pkg, name, imported))
			}
		}
	}
	return pkg, outer
}

// recordImports gives the unit's package the imports that it would have had to declare.
func (c *checker) recordImports() {
	var imports []*types.Package
	for _, obj := range c.unit.Info.Uses {
		if name, ok := obj.(*types.PkgName); ok && !slices.Contains(imports, name.Imported()) {
			imports = append(imports, name.Imported())
		}
	}
	slices.SortFunc(imports, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	c.unit.Pkg.SetImports(imports)
}

// Import gives the packages of an import declaration their names.
func (s *Session) Import(item snippet.Item) error {
	file := item.Parse(s.fset)
	var names []*types.PkgName
	for _, spec := range file.AST.Imports {
		failure := &diag.Error{Pos: file.Position(spec.Pos()), Caret: true}
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		pkg, err := s.importer.Import(path)
		if err != nil {
			failure.Message, failure.Hint = err.Error(), importHint(path)
			return failure
		}
		name := pkg.Name()
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." {
			failure.Message = "a dot import is not supported"
			failure.Hint = fmt.Sprintf("drop the dot, and write %s. before the package's names", pkg.Name())
			return failure
		}
		names = append(names, types.NewPkgName(spec.Pos(), nil, name, pkg))
	}
	for _, name := range names {
		if name.Name() != "_" {
			s.Bind(name)
		}
	}
	return nil
}

func importHint(path string) string {
	if full, ok := stdlib.PathOf(path); ok {
		return didYouMean(strconv.Quote(full))
	}
	if near := nearest(path, stdlib.Paths()); near != "" {
		return didYouMean(strconv.Quote(near))
	}
	return ""
}

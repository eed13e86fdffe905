package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"goshell/repl/snippet"
)

// extension is the methods that a unit declares for a type of an earlier unit.
// Go refuses those, as that type is of another package, so they are put into the
// type here. A method that is replaced stays in the type under a generated name,
// for the code that already calls it.
type extension struct {
	named   *types.Named
	before  []*types.Func // its methods without this unit
	decls   []*ast.FuncDecl
	retired map[*types.Func]string // the replaced methods, and the names that they had
}

// ChangesMethods reports whether the unit adds methods to earlier types.
func (u *Unit) ChangesMethods() bool { return len(u.extensions) > 0 }

// Discard undoes what checking u did to earlier types.
func (s *Session) Discard(u *Unit) {
	for _, e := range u.extensions {
		for method, name := range e.retired {
			rename(method, name)
		}
		setMethods(e.named, e.before)
	}
}

// earlierType gives the user's type that name means, unless items declare it anew.
func (s *Session) earlierType(name string, items []snippet.Item) *types.Named {
	obj, ok := s.names[name].(*types.TypeName)
	if !ok || slices.ContainsFunc(items, func(it snippet.Item) bool { return slices.Contains(it.Names, name) }) {
		return nil
	}
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok || named.TypeArgs().Len() > 0 {
		return nil
	}
	switch named.Underlying().(type) {
	case *types.Interface, *types.Pointer:
		return nil
	}
	if _, byUser := s.itemOf(named.Obj()); !byUser {
		return nil
	}
	return named
}

func (c *checker) findExtensions() {
	for _, tree := range c.trees {
		decl, ok := tree.Decls[0].(*ast.FuncDecl)
		if !ok || snippet.Receiver(decl) == nil {
			continue
		}
		named := c.earlierType(snippet.Receiver(decl).Name, c.unit.Items)
		if named == nil {
			continue
		}
		i := slices.IndexFunc(c.unit.extensions, func(e *extension) bool { return e.named == named })
		if i < 0 {
			i = len(c.unit.extensions)
			c.unit.extensions = append(c.unit.extensions, &extension{named: named, before: slices.Collect(named.Methods())})
		}
		c.unit.extensions[i].decls = append(c.unit.extensions[i].decls, decl)
	}
}

// extends reports whether pos is in the receiver of a method of an extension.
func (c *checker) extends(pos token.Pos) bool {
	for _, e := range c.unit.extensions {
		if slices.ContainsFunc(e.decls, func(decl *ast.FuncDecl) bool { return decl.Recv.Pos() <= pos && pos < decl.Recv.End() }) {
			return true
		}
	}
	return false
}

// extendOnImport installs a pass's methods at the one right moment: go/types has
// made their objects, but has not yet looked at any use. That is when it meets
// an import in a last file, which exists only for this.
func (c *checker) extendOnImport() (types.Importer, []*ast.File) {
	spec := &ast.ImportSpec{Name: ast.NewIdent("_"), Path: &ast.BasicLit{Kind: token.STRING, Value: `"methods"`}}
	last := &ast.File{Name: ast.NewIdent("main"), Decls: []ast.Decl{&ast.GenDecl{Tok: token.IMPORT, Specs: []ast.Spec{spec}}}}
	importer := importerFunc(func(path string) (*types.Package, error) {
		for _, e := range c.unit.extensions {
			e.install(c.unit.Info)
		}
		pkg := types.NewPackage(path, path)
		pkg.MarkComplete()
		return pkg, nil
	})
	return importer, append(slices.Clone(c.trees), last)
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (e *extension) install(info *types.Info) {
	methods := slices.Clone(e.before)
	for _, decl := range e.decls {
		method := info.Defs[decl.Name].(*types.Func)
		if i := slices.IndexFunc(methods, func(m *types.Func) bool { return m.Name() == method.Name() }); i >= 0 {
			methods[i] = method
		} else if method.Name() != "_" {
			methods = append(methods, method)
		}
	}
	setMethods(e.named, methods)
}

// retireMethods puts the replaced methods back, under new names.
func (c *checker) retireMethods() {
	for _, e := range c.unit.extensions {
		e.retired = map[*types.Func]string{}
		for i, old := range e.before {
			if e.named.Method(i) != old {
				e.retired[old] = old.Name()
				rename(old, c.generated(old.Name()))
				e.named.AddMethod(old)
			}
		}
	}
}

func (u *Unit) replacedMethods() []types.Object {
	var methods []types.Object
	for _, e := range u.extensions {
		for _, old := range e.before {
			if e.retired[old] != "" {
				methods = append(methods, old)
			}
		}
	}
	return methods
}

// fieldClashes finds the added methods that have a field's name.
func (c *checker) fieldClashes() []*problem {
	var problems []*problem
	for _, e := range c.unit.extensions {
		fields, ok := e.named.Underlying().(*types.Struct)
		for i := 0; ok && i < fields.NumFields(); i++ {
			for _, decl := range e.decls {
				if name := decl.Name.Name; name != "_" && name == fields.Field(i).Name() {
					problems = append(problems, &problem{pos: decl.Name.Pos(), message: "field and method with the same name " + name})
				}
			}
		}
	}
	return problems
}

func rename(fn *types.Func, name string) {
	*fn = *types.NewFunc(fn.Pos(), fn.Pkg(), name, fn.Signature())
}

// setMethods overwrites a type in place, since go/types can only add methods.
func setMethods(named *types.Named, methods []*types.Func) {
	replacement := types.NewNamed(named.Obj(), named.Underlying(), slices.Clone(methods))
	reflect.ValueOf(named).Elem().Set(reflect.ValueOf(replacement).Elem())
}

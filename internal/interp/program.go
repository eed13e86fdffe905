package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/stdlib"
)

// A program keeps the SSA form of all units.
type program struct {
	fset     *token.FileSet
	importer *stdlib.Importer
	units    []Unit
	ssa      *ssa.Program // nil after restart

	bodies   map[*types.Func]*types.Func    // for generic standard functions: the source that stands in
	standard map[*types.Package]*types.Func // the reverse, by that source's package
}

func newProgram(fset *token.FileSet, importer *stdlib.Importer) *program {
	return &program{
		fset: fset, importer: importer,
		bodies: map[*types.Func]*types.Func{}, standard: map[*types.Package]*types.Func{},
	}
}

// restart drops the SSA form, which caches method sets.
func (p *program) restart() { p.ssa = nil }

func (p *program) current() *ssa.Program {
	if p.ssa == nil {
		// Debug references tie instructions to syntax, which evaluation order needs.
		p.ssa = ssa.NewProgram(p.fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.GlobalDebug)
		for _, unit := range p.units {
			p.ssa.CreatePackage(unit.Pkg, unit.Files, unit.Info, false)
		}
	}
	return p.ssa
}

func (p *program) create(unit Unit) *ssa.Package {
	created := p.current().CreatePackage(unit.Pkg, unit.Files, unit.Info, false)
	p.units = append(p.units, unit)
	return created
}

// include makes sure that ssa knows the members of an imported package.
func (p *program) include(pkg *types.Package) {
	if p.current().Package(pkg) == nil {
		p.create(Unit{Pkg: pkg})
	}
}

// add takes in a unit, and lists its functions that are not generic.
func (p *program) add(unit Unit) ([]*ssa.Function, error) {
	if len(unit.Files) == 0 {
		p.include(unit.Pkg)
		return nil, nil
	}
	info, err := p.link(unit)
	if err != nil {
		return nil, err
	}
	unit.Info = info
	funcs := []*ssa.Function{p.create(unit).Func("init")}
	for _, file := range unit.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil || decl.Name.Name == "_" {
				continue
			}
			if fn := p.ssa.FuncValue(info.Defs[decl.Name].(*types.Func)); fn.TypeParams().Len() == 0 {
				funcs = append(funcs, fn)
			}
		}
	}
	return funcs, nil
}

// stackReaders would describe the interpreter's calls, and not the program's.
var stackReaders = []string{
	"runtime.Caller", "runtime.Callers", "runtime.FuncForPC", "log.Lshortfile", "log.Llongfile", "slog.AddSource",
}

// link includes the packages that unit uses. It gives a copy of its Info in
// which generic standard functions are replaced by their stand-ins.
func (p *program) link(unit Unit) (*types.Info, error) {
	info := *unit.Info
	info.Uses = maps.Clone(info.Uses)
	for id, obj := range unit.Info.Uses {
		pkg := obj.Pkg()
		if pkg == nil || pkg == unit.Pkg {
			continue
		}
		isStd, name := p.importer.Owns(pkg), pkg.Name()+"."+obj.Name()
		fn, isFunc := obj.(*types.Func)
		_, isVar := obj.(*types.Var)
		switch {
		case isStd && slices.Contains(stackReaders, name):
			return nil, &Refusal{Pos: id.Pos(), Construct: name}
		case isStd && isFunc && fn.Signature().TypeParams() != nil:
			body, err := p.bodyOf(fn)
			if err != nil {
				return nil, &Refusal{Pos: id.Pos(), Construct: name}
			}
			info.Uses[id] = body
		case (isFunc || isVar) && pkg.Scope().Lookup(obj.Name()) == obj:
			p.include(pkg)
		}
	}
	return &info, nil
}

// bodyOf gives an interpretable function that does the work of a generic standard one.
func (p *program) bodyOf(fn *types.Func) (*types.Func, error) {
	if known := p.bodies[fn]; known != nil {
		return known, nil
	}
	file, name, err := p.importer.GenericSource(fn)
	if err != nil {
		return nil, err
	}
	unit := Unit{Files: []*ast.File{file}, Info: NewInfo()}
	config := types.Config{Importer: p.importer}
	if unit.Pkg, err = config.Check(fn.Pkg().Path(), p.fset, unit.Files, unit.Info); err != nil {
		return nil, err
	}
	p.bodies[fn], p.standard[unit.Pkg] = unit.Pkg.Scope().Lookup(name).(*types.Func), fn
	_, err = p.add(unit)
	return p.bodies[fn], err
}

// packageOf gives the package that declares fn, the function around it or its generic origin.
func packageOf(fn *ssa.Function) *ssa.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	return fn.Pkg
}

// standsFor gives the generic standard function whose work fn does, or nil.
func (p *program) standsFor(fn *ssa.Function) *types.Func {
	if pkg := packageOf(fn); pkg != nil {
		return p.standard[pkg.Pkg]
	}
	return nil
}

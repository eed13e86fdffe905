package interp

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"runtime"

	"goshell/internal/stdlib"
)

// Host is a compiled package that a Program can import. Its types' methods get
// arguments of type any, and the elements of a []any, without boxes.
type Host struct {
	Path, Name string
	Types      map[string]reflect.Type
}

// Program is one Go file, ready to run.
type Program struct {
	machine *Machine
	pkg     *types.Package
}

// Load checks a Go file and runs its initialisers, on an unguarded machine of its own.
func Load(source string, hosts ...Host) (*Program, error) {
	return LoadWith(Options{}, source, hosts...)
}

// LoadWith is Load with options. It makes their Fset and Importer if they are nil.
func LoadWith(options Options, source string, hosts ...Host) (*Program, error) {
	if options.Fset == nil {
		options.Fset = token.NewFileSet()
	}
	if options.Importer == nil {
		options.Importer = stdlib.NewImporter(options.Fset)
	}
	file, err := parser.ParseFile(options.Fset, "main.go", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	m := New(options)
	importer := hostImporter{Importer: options.Importer, hosts: map[string]*types.Package{}}
	for _, host := range hosts {
		importer.hosts[host.Path] = m.types.HostPackage(host.Path, host.Name, host.Types)
	}
	unit := Unit{Files: []*ast.File{file}, Info: NewInfo()}
	config := types.Config{Importer: importer, Sizes: types.SizesFor("gc", runtime.GOARCH)}
	if unit.Pkg, err = config.Check("main", options.Fset, unit.Files, unit.Info); err != nil {
		return nil, err
	}
	if err := m.Add(unit); err != nil {
		return nil, err
	}
	if err := m.Init(context.Background(), unit.Pkg); err != nil {
		return nil, err
	}
	return &Program{m, unit.Pkg}, nil
}

type hostImporter struct {
	types.Importer
	hosts map[string]*types.Package
}

func (im hostImporter) Import(path string) (*types.Package, error) {
	if host := im.hosts[path]; host != nil {
		return host, nil
	}
	return im.Importer.Import(path)
}

// Func gives one of the program's functions as a func value.
func (p *Program) Func(name string) (reflect.Value, error) {
	fn, ok := p.pkg.Scope().Lookup(name).(*types.Func)
	if !ok {
		return reflect.Value{}, fmt.Errorf("the program has no function %s", name)
	}
	return p.machine.Func(fn)
}

// Main runs the program's main function. Its errors are those of Machine.Run.
func (p *Program) Main(ctx context.Context) error {
	main, err := p.Func("main")
	if err != nil {
		return err
	}
	return p.machine.Run(ctx, func() { main.Call(nil) })
}

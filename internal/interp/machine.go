package interp

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"sync"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/lower"
	"goshell/internal/interp/run"
	"goshell/internal/interp/shim"
	"goshell/internal/interp/value"
)

// Machine holds the units of one session and their variables. It is safe for
// concurrent use.
type Machine struct {
	types *value.Table
	guard *run.Guard

	mu       sync.Mutex // held while compiling, and never while user code runs
	program  *program
	linker   *linker
	compiler *lower.Compiler
}

// New makes a Machine.
func New(options Options) *Machine {
	m := &Machine{program: newProgram(options.Fset, options.Importer)}
	m.types = value.NewTable(options.Importer, m.method)
	if options.Guarded {
		m.guard = &run.Guard{GoroutinePanic: options.GoroutinePanic}
	}
	m.linker = newLinker(m.program, &shim.Set{
		Types: m.types, Guard: m.guard, Args: options.Args, Stdout: options.Stdout, Stderr: options.Stderr,
	})
	m.compiler = &lower.Compiler{Types: m.types, Guard: m.guard, Linker: m.linker}
	return m
}

// Add takes in a unit. It gives a *Refusal for what it could not run right.
func (m *Machine) Add(unit Unit) error {
	m.types.NumberLocals(unit.Files)
	m.mu.Lock()
	defer m.mu.Unlock()
	funcs, err := m.program.add(unit)
	if err != nil {
		return err
	}
	for _, v := range variablesOf(unit.Pkg) {
		if _, err := m.types.Of(v.Type()); err != nil {
			return refusalAt(v, err)
		}
	}
	for _, fn := range funcs {
		if _, err := m.compiler.Callee(fn); err != nil {
			return err
		}
	}
	return nil
}

func variablesOf(pkg *types.Package) []*types.Var {
	var list []*types.Var
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok && v.Pkg() == pkg {
			list = append(list, v)
		}
	}
	return list
}

// refusalAt gives err as a *Refusal of obj, if it is about something unsupported.
func refusalAt(obj types.Object, err error) error {
	if unsupported, ok := errors.AsType[*value.Unsupported](err); ok {
		return &Refusal{Pos: obj.Pos(), Construct: unsupported.Construct}
	}
	return err
}

// MethodsChanged says that a type of an earlier unit has gained a method, or had one replaced.
func (m *Machine) MethodsChanged() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.program.restart()
	m.types.MethodsChanged()
}

// method gives the code of a method of t, for a call through an interface.
func (m *Machine) method(t *Type, selection *types.Selection) (*run.Callee, error) {
	obj := selection.Obj().(*types.Func)
	if compiled, ok := t.Reflect.MethodByName(obj.Name()); ok && t.Native() {
		if types.Identical(obj.Signature().Recv().Type(), t.Go) {
			return run.NativeCallee(m.linker.shims.Adapt(obj, compiled.Func).Func), nil
		}
		return run.NativeCallee(compiled.Func), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.compiler.Callee(m.program.current().MethodValue(selection))
}

// Init runs the variable initialisers and init functions of a unit.
func (m *Machine) Init(ctx context.Context, pkg *types.Package) error {
	m.mu.Lock()
	init := m.program.current().Package(pkg).Func("init")
	callee, err := m.compiler.Callee(init)
	m.mu.Unlock()
	if err != nil || isEmpty(init) {
		return err
	}
	return m.Run(ctx, func() { callee.Call(nil) })
}

func isEmpty(fn *ssa.Function) bool { return len(fn.Blocks) == 1 && len(fn.Blocks[0].Instrs) == 1 }

// Call calls a function that has no parameters. Its errors are those of Run.
func (m *Machine) Call(ctx context.Context, fn *types.Func) ([]Value, error) {
	f, err := m.Func(fn)
	if err != nil {
		return nil, err
	}
	var out []reflect.Value
	if err := m.Run(ctx, func() { out = run.CalleeOf(f).Call(nil) }); err != nil {
		return nil, err
	}
	results := make([]Value, len(out))
	for i, data := range out {
		results[i] = Value{Type: m.types.Must(fn.Signature().Results().At(i).Type()), Data: data}
	}
	return results, nil
}

// Run protects host code that calls interpreted code. Its error is ctx's, a
// *Panic, an *ExitError, a *Refusal or the one given to Abort. A guarded machine
// calls f on another goroutine, and after an interrupt may return before f has.
func (m *Machine) Run(ctx context.Context, f func()) error {
	err := m.guard.Run(ctx, f)
	if unsupported, ok := err.(*value.Unsupported); ok {
		return &Refusal{Construct: unsupported.Construct}
	}
	return err
}

// Func gives a package-level function as a func value.
func (m *Machine) Func(fn *types.Func) (reflect.Value, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.program.include(fn.Pkg())
	source := m.program.current().FuncValue(fn)
	if source == nil {
		return reflect.Value{}, fmt.Errorf("interp: %s is not in any unit", fn.Name())
	}
	return m.compiler.Value(source)
}

// Var gives a package-level variable of a unit, or one that a unit uses. Its Data is addressable.
func (m *Machine) Var(v *types.Var) Value {
	m.mu.Lock()
	defer m.mu.Unlock()
	address, err := m.linker.address(v)
	if err != nil {
		panic(err) // Add would have refused the unit that uses it
	}
	return Value{Type: m.types.Must(v.Type()), Data: address.Elem()}
}

// TypeOf gives the descriptor of t.
func (m *Machine) TypeOf(t types.Type) (*Type, error) { return m.types.Of(t) }

// Opaque has every instance of the named type stored as the host type. It must
// come before the units that use the type.
func (m *Machine) Opaque(name *types.TypeName, host reflect.Type) { m.types.Opaque(name, host) }

// Intrinsic has call stand in for fn, which has no body or is a standard
// function. sig is the instantiated signature, and a receiver is the first
// argument. It must come before the units that use fn.
func (m *Machine) Intrinsic(fn *types.Func, call func(sig *types.Signature, args []Value) []reflect.Value) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.linker.intrinsics[fn] = call
}

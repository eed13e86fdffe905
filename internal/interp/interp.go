// Package interp runs type-checked Go on yaegi, with the results that the Go
// compiler would give. What it cannot run right, it refuses.
//
// yaegi gets much ordinary Go wrong, so it never sees the user's code:
//
//	checked syntax → go/ssa → lower → flat → yaegi
//
// Package lower turns each SSA function into one-step statements, in the small
// subset that package flat defines. Package value gives types and interfaces a
// form at run time, run supplies calls, panics, goroutines and interrupts, and
// shim adapts the standard library.
package interp

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/lower"
	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
	"goshell/internal/stdlib"
)

type (
	// Type describes a Go type. Identical types have the same *Type.
	Type = value.Type
	// Value is a value with its Go type.
	Value = value.Value
	// Refusal is Go that cannot be run right.
	Refusal = lower.Refusal
	// Panic is a panic that nothing recovered.
	Panic = run.Panic
	// ExitError reports a call of os.Exit.
	ExitError = run.ExitError
)

// Options configure a Machine.
type Options struct {
	Fset     *token.FileSet
	Importer *stdlib.Importer
	Args     []string // os.Args, as programs see it

	// Stdout takes fmt.Print and its kin, and Stderr takes println. nil means
	// os.Stdout or os.Stderr, as they are at the time of each call.
	Stdout, Stderr io.Writer

	// Guarded code can be interrupted, and cannot end the process by endless
	// recursion, os.Exit or a panic in a goroutine. It runs a little slower.
	Guarded bool
	// GoroutinePanic hears of each panic that ends a guarded goroutine.
	GoroutinePanic func(*Panic)
}

// Unit is a checked package. Its code may use the objects of earlier units. A
// unit without files only declares variables or intrinsics.
type Unit struct {
	Pkg   *types.Package
	Files []*ast.File
	Info  *types.Info // from NewInfo
}

// NewInfo makes a types.Info with every map that a Unit needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// Closure says what a func value is: either Func or Std is set.
type Closure struct {
	// Func is a literal, a declared function or an instance of one, or ssa's
	// $bound or $thunk for a method value or expression.
	Func *ssa.Function
	// Free has, for each of Func.FreeVars, a pointer to the captured variable or the bound receiver.
	Free []Value

	Std      *types.Func  // a standard function, such as strings.Fields
	TypeArgs []types.Type // of a generic Std
}

// Abort ends the Call or Run in progress with err. It is for intrinsics.
// Interpreted code runs its deferred calls, but cannot recover.
func Abort(err error) { run.Abort(err) }

// PanicMessage gives what Go would print for a value recovered from
// interpreted code. Panics of unguarded host code pass through unchanged.
func PanicMessage(recovered any) string { return run.Message(recovered) }

// Inspect says what the func value fn is, without running it.
func (m *Machine) Inspect(fn reflect.Value) (Closure, error) {
	if fn.IsNil() {
		return Closure{}, fmt.Errorf("the function is nil")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if std := m.linker.stdFuncs[run.Identity(fn)]; std != nil {
		return Closure{Std: std}, nil
	}
	callee := run.CalleeOf(fn)
	if callee.Func == nil {
		return Closure{}, fmt.Errorf("the function was made by compiled code")
	}
	source := callee.Func.Source.(*ssa.Function)
	if std := m.program.standsFor(source); std != nil && source.Parent() == nil {
		return Closure{Std: std, TypeArgs: source.TypeArgs()}, nil
	} else if std != nil {
		return Closure{}, fmt.Errorf("the function was made by %s", std.FullName())
	}
	closure := Closure{Func: source}
	for i, free := range source.FreeVars {
		t, err := m.TypeOf(free.Type())
		if err != nil {
			return Closure{}, err
		}
		closure.Free = append(closure.Free, Value{Type: t, Data: callee.Free[i]})
	}
	return closure, nil
}

// Package interp runs type-checked Go on yaegi, with the results that the Go
// compiler would give.
package interp

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/stdlib"
)

var errPending = errors.New("interp: not implemented yet")

// Options configure a Machine.
type Options struct {
	Fset           *token.FileSet
	Importer       *stdlib.Importer
	Args           []string
	Stdout, Stderr io.Writer
	Guarded        bool
	GoroutinePanic func(*Panic)
}

// Machine runs units.
type Machine struct{}

// New makes a Machine.
func New(Options) *Machine { return &Machine{} }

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

// Unit is a checked package.
type Unit struct {
	Pkg   *types.Package
	Files []*ast.File
	Info  *types.Info
}

// Refusal is Go that cannot be run right.
type Refusal struct {
	Pos       token.Pos
	Construct string
}

func (r *Refusal) Error() string { return r.Construct + " is not supported" }

// Panic is a panic that nothing recovered.
type Panic struct {
	Value   any
	Message string
	Pos     token.Pos
}

func (p *Panic) Error() string { return "panic: " + p.Message }

// ExitError reports a call of os.Exit.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }

// Type describes a Go type.
type Type struct {
	Go      types.Type
	Reflect reflect.Type
}

// Value is a typed value.
type Value struct {
	Type *Type
	Data reflect.Value
}

// Closure says what a func value is.
type Closure struct {
	Func *ssa.Function
	Free []Value
	Std  *types.Func
	// TypeArgs instantiate a generic Std.
	TypeArgs []types.Type
}

// Host is a compiled package that a Program can import.
type Host struct {
	Path, Name string
	Types      map[string]reflect.Type
}

// Program is one loaded file.
type Program struct{}

func (m *Machine) Add(Unit) error                                     { return errPending }
func (m *Machine) MethodsChanged()                                    {}
func (m *Machine) Init(context.Context, *types.Package) error         { return errPending }
func (m *Machine) Call(context.Context, *types.Func) ([]Value, error) { return nil, errPending }
func (m *Machine) Run(context.Context, func()) error                  { return errPending }
func Abort(err error)                                                 { panic(err) }
func (m *Machine) Func(*types.Func) (reflect.Value, error)            { return reflect.Value{}, errPending }
func (m *Machine) Var(*types.Var) Value                               { return Value{} }
func (m *Machine) Opaque(*types.TypeName, reflect.Type)               {}
func (m *Machine) Intrinsic(fn *types.Func, call func(sig *types.Signature, args []Value) []reflect.Value) {
}
func (m *Machine) TypeOf(types.Type) (*Type, error)        { return nil, errPending }
func (v Value) Interface() any                             { return nil }
func (v Value) Field(i int) Value                          { return v }
func (v Value) Index(i int) Value                          { return v }
func (v Value) Elem() Value                                { return v }
func (v Value) Len() int                                   { return 0 }
func (v Value) Entries() (keys, values []Value)            { return nil, nil }
func (v Value) Text() (string, bool)                       { return "", false }
func (m *Machine) Inspect(reflect.Value) (Closure, error)  { return Closure{}, errPending }
func Load(source string, hosts ...Host) (*Program, error)  { return nil, errPending }
func (p *Program) Func(name string) (reflect.Value, error) { return reflect.Value{}, errPending }
func PanicMessage(recovered any) string                    { return fmt.Sprint(recovered) }

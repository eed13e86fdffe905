// Package lower translates functions from SSA form into flat Go for yaegi.
//
// SSA has already reduced Go to typed one-step instructions: no scopes, tuple
// assignments, constant expressions, generics, switches or range clauses. What
// yaegi does right becomes a flat statement, and the rest a call to the host.
package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"sync"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/flat"
	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// Refusal is Go that cannot be run right.
type Refusal struct {
	Pos       token.Pos
	Construct string
}

func (r *Refusal) Error() string { return r.Construct + " is not supported" }

// Linker supplies what lies outside a function.
type Linker interface {
	// Build makes sure that fn has its blocks, if it has a body.
	Build(fn *ssa.Function)
	// IsLibrary reports whether fn's source is not the user's, so that its lines mean nothing to them.
	IsLibrary(fn *ssa.Function) bool
	// Global gives a pointer to a package-level variable.
	Global(g *ssa.Global) (reflect.Value, error)
	// External gives the code of a function that has no body, as a func of type t.
	External(fn *ssa.Function, t reflect.Type) (External, error)
	// Stderr is where print and println write.
	Stderr() io.Writer
}

// External is native code.
type External struct {
	Func reflect.Value // takes the receiver first
	// Quick code never blocks, panics or has effects, and so needs no guard.
	Quick bool
	// Unboxed, if set, is Func for callers that pass no boxes.
	Unboxed reflect.Value
	// Check, if set, refuses types that Func cannot take as an interface argument.
	Check func(*value.Type) error
}

// Compiler lowers functions, each once. It is not safe for concurrent use.
type Compiler struct {
	Types  *value.Table
	Guard  *run.Guard
	Linker Linker

	funcs   map[*ssa.Function]*run.Func
	pending []pendingFunc
}

type pendingFunc struct {
	source *ssa.Function
	code   *flat.Func
	pos    token.Pos // the user's code that first needed it
}

// Callee lowers fn and all that it can call directly. yaegi compiles each
// function when it is first called. The error is a *Refusal.
func (c *Compiler) Callee(fn *ssa.Function) (callee *run.Callee, err error) {
	err = c.batch(func() { callee = c.site(fn.Pos()).staticCallee(fn) })
	return callee, err
}

// Value is Callee for a function that is wanted as a func value.
func (c *Compiler) Value(fn *ssa.Function) (v reflect.Value, err error) {
	err = c.batch(func() { v = c.site(fn.Pos()).funcValue(fn) })
	return v, err
}

// batch calls start, then lowers the functions that were asked for. After a
// failure it forgets them all.
func (c *Compiler) batch(start func()) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			for _, p := range c.pending {
				delete(c.funcs, p.source)
			}
			err = fmt.Errorf("internal error in the interpreter: %v", failure)
			if refusal, ok := failure.(*Refusal); ok {
				err = refusal
			}
		}
		c.pending = nil
	}()
	start()
	for i := 0; i < len(c.pending); i++ {
		p := c.pending[i]
		c.site(p.pos).lower(p.source, p.code)
	}
	return nil
}

// A site is the Compiler at work on one place in the user's code. Its methods
// refuse by panicking with a *Refusal.
type site struct {
	*Compiler
	pos token.Pos
}

func (c *Compiler) site(pos token.Pos) *site { return &site{c, pos} }

func (s *site) refuse(format string, args ...any) {
	panic(&Refusal{s.pos, fmt.Sprintf(format, args...)})
}

func (s *site) check(err error) {
	if unsupported, ok := err.(*value.Unsupported); ok {
		s.refuse("%s", unsupported.Construct)
	} else if err != nil {
		s.refuse("%v", err)
	}
}

var frameType = reflect.TypeFor[*run.Frame]()

func (s *site) typeOf(t types.Type) *value.Type {
	described, err := s.Types.Of(t)
	s.check(err)
	return described
}

// storage gives the reflect type that holds a value of type t.
func (s *site) storage(t types.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Pointer:
		return reflect.PointerTo(s.storage(t.Elem()))
	case *types.Named:
		// ssa has a type of its own for the frame that a range-over-func body defers to.
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == "$ssa" {
			return frameType
		}
	}
	return s.typeOf(t).Reflect
}

func (s *site) storages(tuple *types.Tuple) []reflect.Type {
	var list []reflect.Type
	for v := range tuple.Variables() {
		list = append(list, s.storage(v.Type()))
	}
	return list
}

func (s *site) funcOf(params, results []reflect.Type, variadic bool) reflect.Type {
	if len(params)+len(results) > value.MaxSignature {
		s.refuse("a function with more than %d parameters, results and captured variables", value.MaxSignature)
	}
	return reflect.FuncOf(params, results, variadic)
}

// signature gives fn's type, with its receiver as the first parameter.
func (s *site) signature(fn *ssa.Function) reflect.Type {
	sig := fn.Signature
	var params []reflect.Type
	if sig.Recv() != nil {
		params = append(params, s.storage(sig.Recv().Type()))
	}
	return s.funcOf(append(params, s.storages(sig.Params())...), s.storages(sig.Results()), sig.Variadic())
}

func (s *site) hasBody(fn *ssa.Function) bool {
	s.Linker.Build(fn)
	return fn.Blocks != nil
}

func (s *site) external(fn *ssa.Function) External {
	external, err := s.Linker.External(fn, s.signature(fn))
	s.check(err)
	return external
}

// interpreted gives the run.Func of fn, and queues fn if it is new.
func (s *site) interpreted(fn *ssa.Function) *run.Func {
	if known := s.funcs[fn]; known != nil {
		return known
	}
	code := new(flat.Func)
	f := &run.Func{Source: fn, Framed: s.needsFrame(fn), Results: s.storages(fn.Signature.Results()), Guard: s.Guard}
	if !s.Linker.IsLibrary(fn) {
		f.Pos = fn.Pos()
	}
	f.Body = sync.OnceValue(func() run.Body {
		compiled, err := code.Compile()
		if err != nil {
			run.Abort(err)
		}
		return run.BodyOf(compiled)
	})
	if s.funcs == nil {
		s.funcs = map[*ssa.Function]*run.Func{}
	}
	s.funcs[fn] = f
	s.pending = append(s.pending, pendingFunc{fn, code, s.pos})
	return f
}

func (s *site) staticCallee(fn *ssa.Function) *run.Callee {
	if s.hasBody(fn) {
		return &run.Callee{Func: s.interpreted(fn)}
	}
	return run.NativeCallee(s.external(fn).Func)
}

func (s *site) funcValue(fn *ssa.Function) reflect.Value {
	if s.hasBody(fn) {
		return s.staticCallee(fn).Value(s.signature(fn))
	}
	return s.external(fn).Func
}

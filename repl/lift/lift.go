// Package lift takes a function out of the shell, so that a worker can run it.
// It makes a kernel: the function's source, the declarations that it reaches,
// and copies of the variables that those use, as they are at that moment.
package lift

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"weak"

	"goshell/engine/codegen"
	"goshell/engine/event"
	"goshell/engine/task/capture"
	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl/check"
)

// Lifter lifts the functions of one session. It is safe for concurrent use.
type Lifter struct {
	session *check.Session
	machine *interp.Machine
	prelude codegen.Prelude

	mutex     sync.Mutex
	noted     map[token.Pos]bool
	replacers sync.Map // from weak.Pointer[strings.Replacer] to []string
}

// New makes a Lifter, before the machine has run any of the user's code.
func New(session *check.Session, machine *interp.Machine) *Lifter {
	l := &Lifter{session: session, machine: machine, prelude: codegen.Prelude{Package: session.Prelude()}, noted: map[token.Pos]bool{}}
	// A Replacer forgets its arguments when it is first used, so they are kept here.
	newReplacer := session.Package("strings").Scope().Lookup("NewReplacer").(*types.Func)
	machine.Intrinsic(newReplacer, func(_ *types.Signature, args []interp.Value) []reflect.Value {
		pairs := slices.Clone(args[0].Data.Interface().([]string))
		replacer := strings.NewReplacer(pairs...)
		l.replacers.Store(weak.Make(replacer), pairs)
		return []reflect.Value{reflect.ValueOf(replacer)}
	})
	return l
}

// Lift gives the kernel of a func value that was passed at pos. If it takes an
// interface, it needs the methods of the types that it is given.
func (l *Lifter) Lift(fn interp.Value, given []types.Type, pos diag.Pos) (*codegen.Kernel, error) {
	return l.lift(pos, false, func(k *lifting) {
		k.Signature = fn.Type.Go.Underlying().(*types.Signature)
		for _, t := range append(given, k.Signature) {
			k.reach(t)
		}
		k.Value, k.Std = k.function(fn.Data, true)
	})
}

// Methods gives a kernel, without a Value, that holds the methods which fmt may call for a type.
func (l *Lifter) Methods(t types.Type, pos diag.Pos) (*codegen.Kernel, error) {
	return l.lift(pos, false, func(k *lifting) {
		k.reach(t)
		k.reach(types.NewInterfaceType(nil, nil))
	})
}

// Check finds, before a unit runs, what is wrong with the functions that it
// passes to operations. A function in a variable is checked when it is lifted.
func (l *Lifter) Check(u *check.Unit) error {
	var functions []ast.Expr
	for _, call := range u.Calls {
		for arg := range maps.Values(call.Args) {
			if t := u.Info.TypeOf(arg); t != nil && call.Pos.IsValid() {
				if _, ok := t.Underlying().(*types.Signature); ok {
					functions = append(functions, ast.Unparen(arg))
				}
			}
		}
	}
	slices.SortFunc(functions, func(a, b ast.Expr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	_, err := l.lift(diag.Pos{}, true, func(k *lifting) {
		for _, function := range functions {
			switch function := function.(type) {
			case *ast.FuncLit:
				k.copyOf(u, function, nil).text()
			case *ast.Ident:
				if fn, ok := u.Info.Uses[function].(*types.Func); ok && codegen.IsUsers(fn) {
					k.declared(fn)
				}
			}
		}
	})
	return err
}

// lifting is a kernel in the making. Its methods fail by panicking with a record.Fault.
type lifting struct {
	*Lifter
	*codegen.Kernel
	pos    diag.Pos
	static bool // it only checks: there are no values yet

	count     int // of names
	names     map[types.Object]codegen.Private
	variables map[cell]codegen.Private
	handles   map[any]int // the index in Funcs of each broadcast and accumulator
	codecs    *codec.Set
	pending   []func()

	reached    map[types.Type]bool
	receivers  []*types.Named
	dynamic    map[string]bool // the methods that an interface may call
	reflective bool            // any method may be called by name
	concurrent bool
}

func (l *Lifter) lift(pos diag.Pos, static bool, start func(*lifting)) (kernel *codegen.Kernel, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	defer record.Catch(&err)
	k := &lifting{
		Lifter: l, Kernel: &codegen.Kernel{Pure: true}, pos: pos, static: static,
		names: map[types.Object]codegen.Private{}, variables: map[cell]codegen.Private{}, handles: map[any]int{},
		reached: map[types.Type]bool{}, dynamic: map[string]bool{},
	}
	k.codecs = capture.Encoding(k)
	start(k)
	for k.addDynamicMethods(); len(k.pending) > 0; k.addDynamicMethods() {
		next := k.pending[0]
		k.pending = k.pending[1:]
		next()
	}
	k.guardAccumulators()
	k.Lacks = k.lacks()
	return k.Kernel, nil
}

// newName gives a private name that shows which of the user's it stands for.
func (k *lifting) newName(users string) codegen.Private {
	k.count++
	users, _, _ = strings.Cut(users, "·")
	return codegen.Private(fmt.Sprintf("%s_%d", users, k.count))
}

// refuse fails at a place in the source or, without one, at the operation.
func (k *lifting) refuse(at token.Pos, hint, format string, args ...any) {
	err := &diag.Error{Message: fmt.Sprintf(format, args...), Pos: k.pos, Hint: hint}
	if pos := k.session.Position(at); pos.IsValid() {
		err.Pos, err.Caret = pos, true
	}
	record.Check(err)
}

// noteWrite tells the user, once for each variable and place, that a task's write stays in the task.
func (k *lifting) noteWrite(variable *ast.Ident) {
	if k.static || k.noted[variable.Pos()] {
		return
	}
	k.noted[variable.Pos()] = true
	k.Notes = append(k.Notes, event.Note{
		Message: fmt.Sprintf("each task changes its own copy of %s, and the shell's stays as it is; to bring a total back, use sc.Accumulator", variable.Name),
		Pos:     k.session.Position(variable.Pos()),
	})
}

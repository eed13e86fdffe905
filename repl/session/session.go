// Package session evaluates snippets. It is the one evaluator behind the prompt,
// scripts, -e and piped input: it takes a snippet a unit at a time, has it
// checked, runs it and shows its results.
package session

import (
	"context"
	"go/token"
	"go/types"
	"reflect"
	"sync/atomic"

	"goshell/builtins"
	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/internal/stdlib"
	"goshell/repl/check"
	"goshell/repl/lift"
	"goshell/ui"
)

// Config is what a Session works with.
type Config struct {
	UI *ui.UI
	// Builtins gives the engine and the version; the session fills in the rest.
	Builtins    builtins.Config
	Args        []string // os.Args as snippets see it
	Interactive bool     // a person is at the prompt, so declarations are echoed
}

// Session holds the names and values of one run of goshell. Its methods are not
// for concurrent use, but Command may call them.
type Session struct {
	// Command runs a line of a snippet that starts with a colon. If it is nil,
	// such a line is an error.
	Command func(ctx context.Context, line string, pos diag.Pos) error

	ui          *ui.UI
	interactive bool
	checker     *check.Session
	machine     *interp.Machine
	lifter      *lift.Lifter
	builtins    *builtins.Context

	running atomic.Pointer[evaluation] // nil between snippets
	results int                        // the N of the next resN
	chain   chain
	history []*entry
}

// New starts a session with only the predeclared names.
func New(config Config) (*Session, error) {
	fset := token.NewFileSet()
	importer := stdlib.NewImporter(fset)
	checker, prelude, err := check.NewSession(fset, importer, builtins.Ops())
	if err != nil {
		return nil, err
	}
	s := &Session{ui: config.UI, interactive: config.Interactive, checker: checker}
	s.machine = interp.New(interp.Options{
		Fset: fset, Importer: importer, Args: config.Args,
		Stdout: s.ui.Stdout(), Stderr: s.ui.Stderr(),
		Guarded: true, GoroutinePanic: s.goroutinePanicked,
	})
	config.Builtins.Machine, config.Builtins.Display = s.machine, s.ui
	s.lifter = lift.New(checker, s.machine)
	config.Builtins.Lifter, config.Builtins.Running = s.lifter, s.context
	s.builtins = builtins.NewContext(config.Builtins)
	s.builtins.Bind(prelude.Pkg)
	return s, s.load(prelude)
}

// Builtins gives what is behind sc.
func (s *Session) Builtins() *builtins.Context { return s.builtins }

// load gives a checked unit to the machine.
func (s *Session) load(u *check.Unit) error {
	for _, call := range u.Calls {
		s.machine.Intrinsic(call.Func, func(sig *types.Signature, args []interp.Value) []reflect.Value {
			results, err := s.invoke(call, sig, args)
			if err != nil {
				interp.Abort(err)
			}
			return results
		})
	}
	if u.ChangesMethods() {
		s.machine.MethodsChanged()
	}
	if u.Support.Pkg.Scope().Len() > 0 {
		if err := s.machine.Add(u.Support); err != nil {
			return err
		}
	}
	return s.machine.Add(u.Unit)
}

// invoke runs one call of an operation.
func (s *Session) invoke(call *check.OpCall, sig *types.Signature, args []interp.Value) ([]reflect.Value, error) {
	if err := call.Verify(sig); err != nil {
		return nil, err
	}
	in := builtins.Invocation{Pos: call.Pos, Args: map[string]interp.Value{}}
	for i, arg := range args {
		in.Args[call.Func.Signature().Params().At(i).Name()] = arg
	}
	for result := range sig.Results().Variables() {
		t, err := s.machine.TypeOf(result.Type())
		if err != nil {
			return nil, err
		}
		in.Results = append(in.Results, t)
	}
	return s.builtins.Invoke(s.context(), call.Op, in)
}

// context gives the running snippet's.
func (s *Session) context() context.Context {
	if e := s.running.Load(); e != nil {
		return e.ctx
	}
	return context.Background() // a goroutine has outlived its snippet
}

// goroutinePanicked ends the running snippet, as Go would end the program.
func (s *Session) goroutinePanicked(p *interp.Panic) {
	err := &diag.Error{Message: "panic in a goroutine: " + p.Message, Pos: s.checker.Position(p.Pos)}
	if e := s.running.Load(); e != nil {
		e.cancel(err)
	} else {
		s.ui.Error(err)
	}
}

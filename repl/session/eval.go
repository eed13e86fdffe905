package session

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"slices"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl/check"
	"goshell/repl/snippet"
)

// evaluation is the running of one snippet.
type evaluation struct {
	*Session
	ctx    context.Context
	cancel context.CancelCauseFunc
	items  []snippet.Item // those still to run
	entry  *entry
	echoes bool

	parked   []*parked
	panicked *interp.Panic // what ended the snippet, for deferred calls to recover
}

// Eval runs a snippet up to its first error, and prints its results. name is
// what errors call it: "in[3]", "-e" or a path. What ran before an error stays
// declared. The error is a *diag.Error, an *interp.ExitError, ctx's, or Command's.
func (s *Session) Eval(ctx context.Context, name, text string) error {
	parsed, err := snippet.Parse(name, text)
	if err != nil {
		return err
	}
	e, done := s.begin(ctx)
	defer done()
	call := callOfMain(parsed)
	e.items = append(parsed.Items, call...)
	e.echoes = s.interactive && s.ui.IsTerminal() && call == nil
	e.entry = s.newEntry(parsed.Text)
	err = e.unpark(e.run())
	e.entry.whole = e.entry.whole && err == nil && call == nil
	return err
}

func (s *Session) begin(ctx context.Context) (e *evaluation, done func()) {
	e = &evaluation{Session: s}
	e.ctx, e.cancel = context.WithCancelCause(ctx)
	outer := s.running.Swap(e)
	return e, func() { s.running.Store(outer) }
}

// callOfMain gives the statement main(), if the snippet declares main and does not call it.
func callOfMain(parsed *snippet.Snippet) []snippet.Item {
	declared := false
	for _, it := range parsed.Items {
		if it.Kind == snippet.Statement && it.Mentions("main") > 0 {
			return nil
		}
		declared = declared || it.IsFunc() && slices.Contains(it.Names, "main")
	}
	if !declared {
		return nil
	}
	call, _ := snippet.Parse(parsed.Name, "main()")
	return call.Items
}

func (e *evaluation) run() error {
	for len(e.items) > 0 {
		first := e.items[0]
		if err := e.guarded(first, e.step); err != nil {
			if first.Kind != snippet.Continuation {
				e.chain = chain{} // a next line with a dot must not reach back past this one
			}
			return err
		}
	}
	return nil
}

// guarded runs the work on one item, and puts its failure in the user's terms.
func (e *evaluation) guarded(it snippet.Item, work func() error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = diag.Errorf(it.Position(), "goshell itself failed on this: %v", recovered)
		}
	}()
	if err = e.ctx.Err(); err == nil {
		err = work()
	}
	return e.explain(it, err)
}

// explain gives an error from the work on an item its place in the source.
func (e *evaluation) explain(it snippet.Item, err error) error {
	var (
		panicked *interp.Panic
		refused  *interp.Refusal
		failed   *diag.Error
	)
	switch {
	case errors.Is(err, context.Canceled) && e.ctx.Err() != nil:
		return context.Cause(e.ctx)
	case errors.As(err, &panicked):
		e.panicked = panicked
		failed = &diag.Error{Message: panicked.Error(), Pos: e.checker.Position(panicked.Pos)}
	case errors.As(err, &refused):
		failed = &diag.Error{Message: refused.Error(), Pos: e.checker.Position(refused.Pos)}
		failed.Caret = failed.Pos.IsValid()
	case !errors.As(err, &failed):
		return err
	}
	if !failed.Pos.IsValid() {
		failed.Pos, failed.Caret = it.Position(), false
	}
	return failed
}

// step runs the next unit, or the next item that is no part of one.
func (e *evaluation) step() error {
	it := e.items[0]
	name := e.resultName
	switch it.Kind {
	case snippet.Command:
		e.items, e.entry.whole = e.items[1:], false
		if e.Command == nil {
			return diag.Errorf(it.Position(), "a :command cannot be used here")
		}
		err := e.Command(e.ctx, it.Text(), it.Position())
		e.entry = e.newEntry("") // what follows goes after all that the command ran
		e.entry.whole = false
		return err
	case snippet.Import:
		e.items = e.items[1:]
		err := e.checker.Import(it)
		if err == nil {
			e.entry.add(it, nil)
		}
		return err
	case snippet.Continuation:
		if e.chain.name == "" {
			return &diag.Error{
				Message: "this line starts with a dot, but there is no chain above it to continue", Pos: it.Position(), Caret: true,
				Hint: "start with a variable, or with sc",
			}
		}
		e.items[0], e.entry.whole = it.AsStatement(e.chain.name), false
		name = e.continuedName
	}
	u, rest, err := e.checker.Next(e.items, name)
	if err != nil {
		return err
	}
	e.items = rest
	return e.runUnit(u, it.Kind == snippet.Continuation)
}

func (e *evaluation) runUnit(u *check.Unit, continued bool) error {
	if u.Rest != nil {
		return e.park(u)
	}
	if err := e.execute(u); err != nil {
		return err
	}
	// In a, b := f() with only b new, Go would reuse a. That difference is worth a note anywhere.
	differs := u.Func != nil && slices.ContainsFunc(u.Defined, func(obj types.Object) bool { return e.checker.Lookup(obj.Name()) == nil })
	notes := e.checker.Commit(u)
	err := e.report(u, continued)
	if e.interactive || differs {
		for _, note := range notes {
			e.ui.Note(diag.Pos{}, note)
		}
	}
	return err
}

// prepare makes a unit ready to run, or says why it cannot.
func (e *evaluation) prepare(u *check.Unit) error {
	if err := e.lifter.Check(u); err != nil {
		return err
	}
	if err := e.load(u); err != nil {
		return err
	}
	for _, note := range u.Notes {
		e.ui.Warn(note)
	}
	return nil
}

// execute loads a unit and runs it. If that fails, the unit leaves no trace.
func (e *evaluation) execute(u *check.Unit) (err error) {
	succeeded := false
	defer func() {
		if !succeeded && u.ChangesMethods() {
			e.checker.Discard(u)
			e.machine.MethodsChanged()
		}
	}()
	if err := e.prepare(u); err != nil {
		return err
	}
	if u.Func != nil {
		_, err = e.machine.Call(e.ctx, u.Func)
	} else {
		err = e.machine.Init(e.ctx, u.Pkg)
	}
	succeeded = err == nil
	return err
}

// resultName gives res0, res1 and so on, passing over names that are taken.
func (s *Session) resultName(i, _ int) string {
	for s.checker.Lookup(fmt.Sprint("res", s.results)) != nil {
		s.results++
	}
	for n := s.results; ; n++ {
		if name := fmt.Sprint("res", n); s.checker.Lookup(name) == nil {
			if i == 0 {
				return name
			}
			i--
		}
	}
}

package session

import (
	"errors"
	"go/types"
	"reflect"
	"slices"

	"goshell/internal/interp"
	"goshell/repl/check"
	"goshell/repl/snippet"
)

// parked is a statement with a defer or return of its own that has run to its
// end. Its function waits there, and makes its deferred calls when resumed.
type parked struct {
	item   snippet.Item
	resume chan *interp.Panic // nil, or the panic to go on with
	done   chan error
}

// park runs such a statement. If it returns instead, the snippet is over.
func (e *evaluation) park(u *check.Unit) error {
	p := &parked{item: u.Items[0], resume: make(chan *interp.Panic, 1), done: make(chan error, 1)}
	arrived := make(chan struct{})
	e.machine.Intrinsic(u.Rest, func(*types.Signature, []interp.Value) []reflect.Value {
		close(arrived)
		if panicked := <-p.resume; panicked != nil {
			panic(panicked.Value)
		}
		return nil
	})
	if err := e.prepare(u); err != nil {
		return err
	}
	go func() {
		_, err := e.machine.Call(e.ctx, u.Func)
		p.done <- err
	}()
	select {
	case <-arrived:
		e.entry.add(p.item, nil)
		e.parked, e.chain = append(e.parked, p), chain{}
		return nil
	case err := <-p.done:
		close(p.resume)
		e.items, e.entry.whole = nil, false
		return err
	}
}

// unpark makes the snippet's deferred calls, unless it has called os.Exit. It
// gives the error that the snippet ends with.
func (e *evaluation) unpark(err error) error {
	for _, p := range slices.Backward(e.parked) {
		if errors.As(err, new(*interp.ExitError)) {
			break
		}
		pending := e.panicked
		e.panicked = nil
		p.resume <- pending
		failure := e.explain(p.item, <-p.done)
		unrecovered := pending != nil && e.panicked != nil && e.panicked.Message == pending.Message
		if err == nil || pending != nil && !unrecovered || errors.As(failure, new(*interp.ExitError)) {
			err = failure
		}
	}
	return err
}

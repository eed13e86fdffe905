package lower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"
)

func (b *body) makeChan(instr *ssa.MakeChan) {
	t, pos := b.storage(instr.Type()), b.blame()
	both := reflect.ChanOf(reflect.BothDir, t.Elem())
	b.compute(instr, []string{b.integer(instr.Size)}, func(in []reflect.Value) reflect.Value {
		checkSize(pos, int(in[0].Int()), t.Elem(), "makechan: size")
		return reflect.MakeChan(both, int(in[0].Int()))
	})
}

func (b *body) send(instr *ssa.Send) {
	b.communicate([]*ssa.SelectState{{Dir: types.SendOnly, Chan: instr.Chan, Send: instr.X}}, true)
}

func (b *body) receive(instr *ssa.UnOp) {
	results := b.communicate([]*ssa.SelectState{{Dir: types.RecvOnly, Chan: instr.X}}, true)
	b.operands[instr], b.tuples[instr] = results[2], []string{results[2], results[1]}
}

func (b *body) selectStatement(instr *ssa.Select) {
	b.bind(instr, b.communicate(instr.States, instr.Blocking))
}

// communicate writes a select. Its results are the chosen case, whether a value
// was received, and a value for each case that receives.
func (b *body) communicate(states []*ssa.SelectState, wait bool) []string {
	var args []string
	results := []reflect.Type{intType, boolType}
	resultOf := make([]int, len(states)) // 0 for a send
	for i, state := range states {
		args = append(args, b.operand(state.Chan))
		if state.Dir == types.SendOnly {
			args = append(args, b.operand(state.Send))
		} else {
			resultOf[i] = len(results)
			results = append(results, b.storage(state.Chan.Type()).Elem())
		}
	}
	guard := b.Guard
	return b.host(args, results, b.located(func(in []reflect.Value) []reflect.Value {
		cases := make([]reflect.SelectCase, len(resultOf), len(resultOf)+1)
		for i := range cases {
			cases[i], in = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: in[0]}, in[1:]
			if resultOf[i] == 0 {
				cases[i].Dir, cases[i].Send, in = reflect.SelectSend, in[0], in[1:]
			}
		}
		chosen, received, ok := guard.Select(cases, wait)
		out := []reflect.Value{reflect.ValueOf(chosen), reflect.ValueOf(ok)}
		for _, t := range results[2:] {
			out = append(out, reflect.Zero(t))
		}
		if ok {
			out[resultOf[chosen]] = received
		}
		return out
	}))
}

package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
)

func builtinName(call *ssa.CallCommon) string {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// isWrapper reports whether ssa made fn to pass its arguments on to a method.
func isWrapper(fn *ssa.Function) bool {
	kind, _, _ := strings.Cut(fn.Synthetic, " ")
	return kind == "wrapper" || kind == "bound" || kind == "thunk"
}

// anyInstruction reports whether test is true of an instruction of fn.
func anyInstruction(fn *ssa.Function, test func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Instrs, test) })
}

// needsFrame reports whether fn uses defer or recover, or wraps a method that may recover.
func (s *site) needsFrame(fn *ssa.Function) bool {
	return anyInstruction(fn, func(instr ssa.Instruction) bool {
		switch instr := instr.(type) {
		case *ssa.Defer, *ssa.RunDefers:
			return true
		case *ssa.Call:
			if name := builtinName(&instr.Call); name != "" || !isWrapper(fn) {
				return name == "recover" || name == "ssa:deferstack"
			}
			method := instr.Call.StaticCallee()
			return method == nil || s.hasBody(method) && s.needsFrame(method)
		}
		return false
	})
}

// staticArgs gives the free variables and arguments of a call whose callee is known.
func (b *body) staticArgs(call *ssa.CallCommon) []string {
	var args []string
	if closure, ok := call.Value.(*ssa.MakeClosure); ok {
		args = b.operandsOf(closure.Bindings...)
	}
	return append(args, b.operandsOf(call.Args...)...)
}

func (b *body) call(instr *ssa.Call) {
	call := &instr.Call
	if builtinName(call) != "" {
		b.builtin(instr)
		return
	}
	results := b.storages(call.Signature().Results())
	fn := call.StaticCallee()
	switch {
	case isWrapper(b.fn) && b.frame != "" && b.caller == nil:
		args, resolve := b.target(call)
		b.bind(instr, b.host(append(args, b.frame), results, func(in []reflect.Value) []reflect.Value {
			return in[len(args)].Interface().(*run.Frame).Forward(resolve(in[:len(args)]))
		}))
	case call.IsInvoke():
		args, resolve := b.target(call)
		b.bind(instr, b.host(args, results, func(in []reflect.Value) []reflect.Value {
			callee, args := resolve(in)
			return callee.Call(args)
		}))
	case fn == nil:
		b.checkNil(call.Value)
		f := b.register(call.Value)
		b.bind(instr, b.code.Call(f, b.code.TypeOf(f), b.operandsOf(call.Args...)...))
	case !b.hasBody(fn):
		b.callExternal(instr, fn)
	case b.shouldInline(call):
		b.bind(instr, b.inline(fn, b.staticArgs(call), results))
	case b.Guard != nil && b.Linker.IsLibrary(fn):
		b.bind(instr, b.host(b.staticArgs(call), results, b.Guard.Native(b.blame(), b.staticCallee(fn).Call)))
	default:
		b.bind(instr, b.host(b.staticArgs(call), results, b.staticCallee(fn).Call))
	}
}

// checkedExternal gives the native function that call calls, and refuses arguments that it cannot take.
func (b *body) checkedExternal(call *ssa.CallCommon) External {
	external := b.external(call.StaticCallee())
	for _, arg := range call.Args {
		if made, ok := arg.(*ssa.MakeInterface); ok && external.Check != nil && made.Type().Underlying().(*types.Interface).Empty() {
			b.check(external.Check(b.typeOf(made.X.Type())))
		}
	}
	return external
}

func (b *body) callExternal(instr *ssa.Call, fn *ssa.Function) {
	external := b.checkedExternal(&instr.Call)
	f, args := external.Func, b.operandsOf(instr.Call.Args...)
	if b.Guard != nil && !external.Quick {
		b.bind(instr, b.host(args, b.storages(fn.Signature.Results()), b.Guard.Native(b.blame(), run.NativeCallee(f).Native)))
		return
	}
	if external.Unboxed.IsValid() && !slices.ContainsFunc(instr.Call.Args, b.mayHoldBox) {
		f = external.Unboxed
	}
	b.bind(instr, b.code.Call(b.code.Const(f), f.Type(), args...))
}

// isPassedUnboxed reports whether v only goes to native code that would unbox it.
func (b *body) isPassedUnboxed(v *ssa.MakeInterface) bool {
	call, ok := onlyUse[*ssa.Call](v)
	if !ok {
		return false
	}
	fn := call.Call.StaticCallee()
	return fn != nil && !b.hasBody(fn) && b.external(fn).Unboxed.IsValid() && b.storage(v.Type()).NumMethod() == 0
}

func (b *body) mayHoldBox(v ssa.Value) bool {
	if made, ok := v.(*ssa.MakeInterface); ok && b.isPassedUnboxed(made) {
		v = made.X
	}
	t := b.storage(v.Type())
	return t.Kind() == reflect.Interface || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Interface
}

// A resolver finds a callee and its arguments in the values of a call's operands.
type resolver = func(in []reflect.Value) (*run.Callee, []reflect.Value)

// target prepares a call that the host makes.
func (b *body) target(call *ssa.CallCommon) ([]string, resolver) {
	var callee *run.Callee
	switch fn := call.StaticCallee(); {
	case call.IsInvoke():
		return b.operandsOf(append([]ssa.Value{call.Value}, call.Args...)...), b.dispatch(call.Method.Name())
	case builtinName(call) != "":
		callee = &run.Callee{Native: b.builtinCode(builtinName(call))}
	case fn == nil:
		return b.operandsOf(append([]ssa.Value{call.Value}, call.Args...)...),
			func(in []reflect.Value) (*run.Callee, []reflect.Value) { return run.CalleeOf(in[0]), in[1:] }
	case b.hasBody(fn):
		callee = b.staticCallee(fn)
	default:
		callee = run.NativeCallee(b.checkedExternal(call).Func)
	}
	return b.staticArgs(call), func(in []reflect.Value) (*run.Callee, []reflect.Value) { return callee, in }
}

// dispatch resolves a call of an interface's method.
func (b *body) dispatch(name string) resolver {
	table, guard, pos := b.Types, b.Guard, b.blame()
	return func(in []reflect.Value) (*run.Callee, []reflect.Value) {
		if in[0].IsNil() {
			run.Throw(pos, run.NilError())
		}
		receiver := table.Unbox(in[0].Interface())
		in[0] = receiver.Data
		callee := receiver.Type.Method(name).Callee()
		if guard != nil && callee.Native != nil {
			callee = &run.Callee{Native: guard.Native(pos, callee.Native)}
		}
		return callee, in
	}
}

func (b *body) makeClosure(instr *ssa.MakeClosure) {
	// A closure that is only called needs no value: its callers pass the free variables.
	if !slices.ContainsFunc(uses(instr), func(use ssa.Instruction) bool {
		call, ok := use.(ssa.CallInstruction)
		return !ok || slices.Contains(call.Common().Args, ssa.Value(instr)) || call.Common().Value != instr
	}) {
		return
	}
	fn, t := b.interpreted(instr.Fn.(*ssa.Function)), b.storage(instr.Type())
	b.compute(instr, b.operandsOf(instr.Bindings...), func(in []reflect.Value) reflect.Value {
		return (&run.Callee{Func: fn, Free: in}).Value(t)
	})
}

func (b *body) goStatement(instr *ssa.Go) {
	args, resolve := b.target(&instr.Call)
	guard := b.Guard
	b.host(args, nil, func(in []reflect.Value) []reflect.Value {
		callee, args := resolve(in)
		guard.Go(func() { callee.Call(args) })
		return nil
	})
}

func (b *body) deferStatement(instr *ssa.Defer) {
	frame := b.frame
	if instr.DeferStack != nil {
		frame = b.operand(instr.DeferStack)
	}
	if builtinName(&instr.Call) == "recover" {
		b.native((*run.Frame).DeferRecover, frame)
		return
	}
	args, resolve := b.target(&instr.Call)
	b.host(append(args, frame), nil, func(in []reflect.Value) []reflect.Value {
		in[len(args)].Interface().(*run.Frame).Defer(resolve(in[:len(args)]))
		return nil
	})
}

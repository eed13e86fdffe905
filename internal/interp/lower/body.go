package lower

import (
	"go/constant"
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/flat"
	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// An output is one flat function in the making.
type output struct {
	*site
	code    *flat.Func
	frame   string   // the register that holds the *run.Frame, if there is one
	ticks   string   // the register that counts loop rounds, once a loop needs it
	cold    []func() // writes the code for failed checks, which goes last
	inlined int      // instructions taken from other functions so far
}

// A body is one SSA function being written to an output: the output's own
// function, or one that is inlined into it.
type body struct {
	*output
	fn      *ssa.Function
	caller  *body    // into which fn is inlined
	results []string // registers that a return sets
	leave   func()   // what a return does after that
	library bool

	flow
	block    *ssa.BasicBlock
	labels   map[*ssa.BasicBlock]flat.Label
	operands map[ssa.Value]string
	tuples   map[ssa.Value][]string
	places   map[ssa.Value]string // for pointers: the variable that they point to, as an expression
	views    map[ssa.Value]string // for pointers to large arrays: a slice of the whole
	checked  map[check][]*ssa.BasicBlock
}

// lower writes fn to code.
func (s *site) lower(fn *ssa.Function, code *flat.Func) {
	out := &output{site: s, code: code}
	b := out.newBody(fn, nil)
	var params []reflect.Type
	var args []string
	for _, input := range inputs(fn) {
		params = append(params, s.storage(input.Type()))
		args = append(args, code.Param(s.storage(input.Type())))
	}
	if s.needsFrame(fn) {
		out.frame = code.Param(frameType)
	}
	results := s.storages(fn.Signature.Results())
	s.funcOf(params, results, false)
	for _, t := range results {
		b.results = append(b.results, code.Result(t))
	}
	b.leave = code.Return
	b.write(args)
	for _, write := range out.cold {
		write()
	}
}

func (out *output) newBody(fn *ssa.Function, caller *body) *body {
	out.nameLocalTypes(fn)
	return &body{
		output: out, fn: fn, caller: caller, library: out.Linker.IsLibrary(fn), flow: analyse(fn),
		labels: map[*ssa.BasicBlock]flat.Label{}, operands: map[ssa.Value]string{}, tuples: map[ssa.Value][]string{},
		places: map[ssa.Value]string{}, views: map[ssa.Value]string{}, checked: map[check][]*ssa.BasicBlock{},
	}
}

// inputs lists fn's free variables and then its parameters.
func inputs(fn *ssa.Function) []ssa.Value {
	var list []ssa.Value
	for _, v := range fn.FreeVars {
		list = append(list, v)
	}
	for _, v := range fn.Params {
		list = append(list, v)
	}
	return list
}

// write writes the whole function, whose inputs are the operands args.
func (b *body) write(args []string) {
	for i, input := range inputs(b.fn) {
		b.operands[input] = args[i]
	}
	for _, variable := range b.fn.FreeVars {
		if !isWrapper(b.fn) {
			b.viewArray(variable)
		}
	}
	for _, block := range b.order {
		b.labels[block] = b.code.NewLabel()
	}
	schedule := compilerOrder(b.fn)
	for _, block := range b.order {
		b.block = block
		b.code.Mark(b.labels[block])
		for _, instr := range schedule[block.Index] {
			if instr.Pos().IsValid() && !b.library {
				b.pos = instr.Pos()
			}
			if _, debug := instr.(*ssa.DebugRef); !debug {
				b.instruction(instr)
			}
		}
	}
}

// blame gives the place to report for a panic of the current instruction. In a
// library function there is none: its caller's will do.
func (b *body) blame() token.Pos {
	for c := b; c != nil; c = c.caller {
		if !c.library {
			return b.pos
		}
	}
	return token.NoPos
}

func (b *body) instruction(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Phi:
		b.operand(instr)
	case *ssa.Extract:
		b.operands[instr] = b.tuples[instr.Tuple][instr.Index]
	case *ssa.Jump:
		b.follow(0)
	case *ssa.If:
		b.branch(instr)
	case *ssa.Return:
		for i, result := range instr.Results {
			b.code.Set(b.results[i], b.operand(result))
		}
		b.leave()
	case *ssa.Panic:
		b.panicStatement(instr)
	case *ssa.Alloc:
		b.alloc(instr)
	case *ssa.FieldAddr:
		b.fieldAddr(instr)
	case *ssa.IndexAddr:
		b.indexAddr(instr)
	case *ssa.Field:
		b.field(instr)
	case *ssa.Index:
		b.index(instr)
	case *ssa.Store:
		b.code.Set(b.place(instr.Addr), b.operand(instr.Val))
	case *ssa.UnOp:
		b.unary(instr)
	case *ssa.BinOp:
		b.binary(instr)
	case *ssa.Convert:
		b.convert(instr)
	case *ssa.ChangeType:
		b.changeType(instr, instr.X)
	case *ssa.ChangeInterface:
		b.changeType(instr, instr.X)
	case *ssa.MakeInterface:
		b.makeInterface(instr)
	case *ssa.TypeAssert:
		b.typeAssert(instr)
	case *ssa.Call:
		b.call(instr)
	case *ssa.MakeClosure:
		b.makeClosure(instr)
	case *ssa.Go:
		b.goStatement(instr)
	case *ssa.Defer:
		b.deferStatement(instr)
	case *ssa.RunDefers:
		b.native((*run.Frame).RunDefers, b.frame)
	case *ssa.MakeSlice:
		b.makeSlice(instr)
	case *ssa.Slice:
		b.slice(instr)
	case *ssa.SliceToArrayPointer:
		b.sliceToArrayPointer(instr)
	case *ssa.MakeMap:
		b.makeMap(instr)
	case *ssa.Lookup:
		b.lookup(instr)
	case *ssa.MapUpdate:
		b.mapUpdate(instr)
	case *ssa.Range:
		b.startRange(instr)
	case *ssa.Next:
		b.next(instr)
	case *ssa.MakeChan:
		b.makeChan(instr)
	case *ssa.Send:
		b.send(instr)
	case *ssa.Select:
		b.selectStatement(instr)
	default:
		b.refuse("the operation %q", instr)
	}
}

// operand gives the register or constant that holds v.
func (b *body) operand(v ssa.Value) string {
	if known, ok := b.operands[v]; ok {
		return known
	}
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Function:
		b.operands[v] = b.code.Const(b.funcValue(v))
	case *ssa.Global:
		pointer, err := b.Linker.Global(v)
		b.check(err)
		b.operands[v] = b.code.Const(value.Cast(pointer, b.storage(v.Type())))
	case *ssa.Phi:
		b.operands[v] = b.code.Var(b.storage(v.Type()))
	default:
		b.refuse("the value %q", v)
	}
	return b.operands[v]
}

func (b *body) operandsOf(values ...ssa.Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = b.operand(v)
	}
	return list
}

// register gives a register that holds v.
func (b *body) register(v ssa.Value) string { return b.code.InRegister(b.operand(v)) }

// define evaluates expr as the value of v.
func (b *body) define(v ssa.Value, expr string) {
	b.operands[v] = b.code.Temp(b.storage(v.Type()), expr)
}

// bind makes the registers the value of v, which may be a tuple.
func (b *body) bind(v ssa.Value, registers []string) {
	if b.tuples[v] = registers; len(registers) == 1 {
		b.operands[v] = registers[0]
	}
}

func (b *body) constant(c *ssa.Const) string {
	t := b.storage(c.Type())
	if c.Value == nil {
		return b.code.Zero(t)
	}
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case t.Kind() == reflect.Float32:
		rounded, _ := constant.Float32Val(constant.ToFloat(c.Value))
		v.SetFloat(float64(rounded))
	case v.CanFloat():
		v.SetFloat(c.Float64())
	case v.CanComplex():
		v.SetComplex(c.Complex128())
	case t.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	default:
		v.SetString(constant.StringVal(c.Value))
	}
	return b.code.Const(v)
}

func (b *body) literal(x any) string { return b.code.Const(reflect.ValueOf(x)) }

// native calls the compiled function fn.
func (b *body) native(fn any, args ...string) []string {
	return b.code.Call(b.literal(fn), reflect.TypeOf(fn), args...)
}

// host calls code that works on values of any type.
func (b *body) host(args []string, results []reflect.Type, code run.Body) []string {
	params := make([]reflect.Type, len(args))
	for i, arg := range args {
		params[i] = b.code.TypeOf(arg)
	}
	t := b.funcOf(params, results, false)
	return b.code.Call(b.code.Const(reflect.MakeFunc(t, code)), t, args...)
}

// compute defines v by host code with one result.
func (b *body) compute(v ssa.Value, args []string, code func(in []reflect.Value) reflect.Value) {
	b.bind(v, b.host(args, []reflect.Type{b.storage(v.Type())}, func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{code(in)}
	}))
}

// uses lists the instructions that need v.
func uses(v ssa.Value) []ssa.Instruction {
	return slices.DeleteFunc(slices.Clone(*v.Referrers()), func(instr ssa.Instruction) bool {
		_, debug := instr.(*ssa.DebugRef)
		return debug
	})
}

// onlyUse gives the one instruction that needs v, if that is a T.
func onlyUse[T ssa.Instruction](v ssa.Value) (use T, ok bool) {
	if all := uses(v); len(all) == 1 {
		use, ok = all[0].(T)
	}
	return use, ok
}

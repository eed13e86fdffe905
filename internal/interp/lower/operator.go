package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

func (b *body) unary(instr *ssa.UnOp) {
	switch instr.Op {
	case token.MUL:
		if !isRangedByIndex(instr) {
			b.define(instr, b.place(instr.X))
		}
	case token.ARROW:
		b.receive(instr)
	default:
		b.define(instr, instr.Op.String()+b.register(instr.X))
	}
}

// isRangedByIndex reports whether load is the array of a range clause that needs only its length.
func isRangedByIndex(load *ssa.UnOp) bool {
	_, isArray := load.Type().Underlying().(*types.Array)
	_, called := load.X.(*ssa.Call)
	next := load.Block().Succs
	return isArray && !called && len(next) == 1 && next[0].Comment == "rangeindex.loop" && len(uses(load)) == 0
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// sign gives the sign of the number v, if it is a constant.
func sign(v ssa.Value) (int, bool) {
	if c, ok := v.(*ssa.Const); ok {
		return constant.Sign(c.Value), true
	}
	return 0, false
}

func (b *body) binary(instr *ssa.BinOp) {
	op := " " + instr.Op.String() + " "
	switch instr.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		b.compare(instr, op)
	case token.QUO, token.REM:
		x, y := b.register(instr.X), b.operand(instr.Y)
		if s, known := sign(instr.Y); !known || s == 0 {
			y = b.code.InRegister(y)
			if zero := reflect.Zero(b.code.TypeOf(y)); zero.CanInt() || zero.CanUint() {
				b.failWith(y+" == "+b.code.Const(zero), run.DivideError)
			}
		}
		b.define(instr, x+op+y)
	case token.SHL, token.SHR:
		x, y := b.register(instr.X), b.operand(instr.Y)
		zero := reflect.Zero(b.code.TypeOf(y))
		if s, known := sign(instr.Y); zero.CanInt() && (!known || s < 0) {
			y = b.code.InRegister(y)
			b.failWith(y+" < "+b.code.Const(zero), run.ShiftError)
		}
		b.define(instr, x+op+y)
	default:
		x, y := b.pair(instr)
		b.define(instr, x+op+y)
	}
}

// pair gives the operands of instr, of which at most one is a constant.
func (b *body) pair(instr *ssa.BinOp) (x, y string) {
	x, y = b.operand(instr.X), b.operand(instr.Y)
	if _, ok := b.code.ConstValue(y); ok {
		x = b.code.InRegister(x)
	}
	return x, y
}

func (b *body) compare(instr *ssa.BinOp, op string) {
	var comparison string
	switch kind := b.storage(instr.X.Type()).Kind(); {
	case isNil(instr.Y):
		comparison = b.register(instr.X) + op + "nil"
	case isNil(instr.X):
		comparison = b.register(instr.Y) + op + "nil"
	case kind == reflect.Interface:
		comparison = b.native(value.Equal, b.operandsOf(instr.X, instr.Y)...)[0]
		if instr.Op == token.NEQ {
			comparison = "!" + comparison
		}
		b.define(instr, comparison)
		return
	case kind == reflect.Chan: // their directions may differ
		address := func(c any) uintptr { return reflect.ValueOf(c).Pointer() }
		comparison = b.native(address, b.operand(instr.X))[0] + op + b.native(address, b.operand(instr.Y))[0]
	case kind == reflect.Pointer:
		comparison = b.register(instr.X) + op + b.register(instr.Y)
	default:
		x, y := b.pair(instr)
		comparison = x + op + y
	}
	if branch, ok := onlyUse[*ssa.If](instr); ok && branch.Block() == b.block {
		b.operands[instr] = b.condition(comparison)
	} else {
		b.define(instr, comparison)
	}
}

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func convertNumber[From, To number](x From) To { return To(x) }

// exactConversion gives compiled code for the conversions where reflect, which
// goes by way of 64 bits, rounds twice or overflows in another way.
func exactConversion(from reflect.Value, to reflect.Kind) any {
	switch {
	case from.CanInt() && to == reflect.Float32:
		return convertNumber[int64, float32]
	case from.CanUint() && to == reflect.Float32:
		return convertNumber[uint64, float32]
	case !from.CanFloat():
		return nil
	}
	return map[reflect.Kind]any{
		reflect.Int8: convertNumber[float64, int8], reflect.Uint8: convertNumber[float64, uint8],
		reflect.Int16: convertNumber[float64, int16], reflect.Uint16: convertNumber[float64, uint16],
		reflect.Int32: convertNumber[float64, int32], reflect.Uint32: convertNumber[float64, uint32],
	}[to]
}

func (b *body) convert(instr *ssa.Convert) {
	x, to := b.register(instr.X), b.storage(instr.Type())
	if to.Kind() == reflect.UnsafePointer || b.code.TypeOf(x).Kind() == reflect.UnsafePointer {
		b.refuse("converting with unsafe.Pointer")
	}
	if exact := exactConversion(reflect.Zero(b.code.TypeOf(x)), to.Kind()); exact != nil {
		x = b.native(exact, b.converted(x, reflect.TypeOf(exact).In(0)))[0]
	}
	b.operands[instr] = b.converted(x, to)
}

// converted gives the register x as type to.
func (b *body) converted(x string, to reflect.Type) string {
	if b.code.TypeOf(x) == to {
		return x
	}
	return b.code.Temp(to, b.code.Type(to)+"("+x+")")
}

// changeType defines v as x under another type, whose values are the same.
func (b *body) changeType(v, x ssa.Value) {
	from, to := b.storage(x.Type()), b.storage(v.Type())
	switch {
	case from == to:
		b.operands[v] = b.operand(x)
	case to.Kind() == reflect.Interface:
		b.compute(v, b.operandsOf(x), func(in []reflect.Value) reflect.Value { return value.Convert(in[0].Interface(), to) })
	case from.AssignableTo(to):
		b.define(v, b.register(x))
	case to.Kind() <= reflect.Complex128 || to.Kind() == reflect.String:
		b.operands[v] = b.converted(b.register(x), to)
	case b.typeOf(x.Type()).Opaque() || b.typeOf(v.Type()).Opaque():
		b.refuse("converting %s to %s", b.typeOf(x.Type()), b.typeOf(v.Type()))
	default:
		b.compute(v, b.operandsOf(x), func(in []reflect.Value) reflect.Value { return value.Cast(in[0], to) })
	}
}

func (b *body) makeInterface(instr *ssa.MakeInterface) {
	t, iface := b.typeOf(instr.X.Type()), b.storage(instr.Type())
	if t.Native() || b.isPassedUnboxed(instr) {
		b.define(instr, b.operand(instr.X))
		return
	}
	b.check(t.CheckAs(iface))
	b.compute(instr, b.operandsOf(instr.X), func(in []reflect.Value) reflect.Value {
		return value.Value{Type: t, Data: in[0]}.As(iface)
	})
}

func (b *body) typeAssert(instr *ssa.TypeAssert) {
	from, to, pos := b.typeOf(instr.X.Type()), b.typeOf(instr.AssertedType), b.blame()
	if instr.CommaOk {
		b.bind(instr, b.host(b.operandsOf(instr.X), []reflect.Type{to.Reflect, boolType}, func(in []reflect.Value) []reflect.Value {
			v, ok := to.Assert(in[0].Interface())
			return []reflect.Value{v, reflect.ValueOf(ok)}
		}))
		return
	}
	b.compute(instr, b.operandsOf(instr.X), func(in []reflect.Value) reflect.Value {
		v, ok := to.Assert(in[0].Interface())
		if !ok {
			run.Throw(pos, to.AssertError(in[0].Interface(), from))
		}
		return v
	})
}

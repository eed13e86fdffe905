package codegen

import "go/types"

// Value is an expression without side effects, in a segment's loop. A pair may
// be kept as its two halves, so that it is never built.
type Value struct {
	Type   types.Type
	code   Code
	halves *[2]Value
}

// Expression makes a Value from parts as Write takes them.
func Expression(t types.Type, parts ...any) Value { return Value{Type: t, code: Write(parts...)} }

// Nothing is the value of an entry that has only a key.
func Nothing() Value { return Expression(types.NewStruct(nil, nil), "struct{}{}") }

// PairOf makes a pair.
func (p Prelude) PairOf(key, value Value) Value {
	return Value{Type: p.Pair(key.Type, value.Type), halves: &[2]Value{key, value}}
}

// Code gives the expression.
func (v Value) Code() Code {
	if v.halves != nil {
		return Write("(", v.Type, "{", v.halves[0].Code(), ", ", v.halves[1].Code(), "})")
	}
	return v.code
}

// Key gives a pair's key.
func (v Value) Key() Value { return v.half(0, ".Key") }

// Value gives a pair's value.
func (v Value) Value() Value { return v.half(1, ".Value") }

func (v Value) half(i int, field string) Value {
	if v.halves != nil {
		return v.halves[i]
	}
	return Expression(Argument(v.Type, i), v.code, field)
}

// leaves gives expressions whose encodings, one after another, are v's.
func (v Value) leaves() []Code {
	if v.halves != nil {
		return append(v.halves[0].leaves(), v.halves[1].leaves()...)
	}
	return []Code{v.code}
}

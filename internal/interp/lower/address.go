package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// SSA reaches every field and element through a pointer. Where such a pointer
// is only followed, flat code names the variable instead, as in $1.X[$2]. That
// expression is its place. A place reads no memory but registers, so it means
// the same wherever the pointer is used.

// largeSize is the size in bytes past which a type stays out of places: on each
// call, yaegi allocates a variable for every step of an expression.
const largeSize = 512

// follows reports whether instr only follows the pointer v, and does not keep it.
func follows(instr ssa.Instruction, v ssa.Value) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp:
		return instr.Op == token.MUL
	case *ssa.Store:
		return instr.Val != v
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return true
	}
	return false
}

// staysLocal reports whether nothing keeps v, or a pointer into what v points to.
func staysLocal(v ssa.Value) bool {
	return !slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool {
		switch part := use.(type) {
		case *ssa.FieldAddr:
			return !token.IsExported(fieldOf(part).Name()) && fieldOf(part).Embedded() || !staysLocal(part)
		case *ssa.IndexAddr:
			return !staysLocal(part)
		}
		return !follows(use, v)
	})
}

func fieldOf(instr *ssa.FieldAddr) *types.Var {
	return instr.X.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Struct).Field(instr.Field)
}

// place gives the variable that pointer points to.
func (b *body) place(pointer ssa.Value) string {
	if place, ok := b.places[pointer]; ok {
		return place
	}
	b.checkNil(pointer)
	return "*" + b.operand(pointer)
}

// definePlace makes v point to place.
func (b *body) definePlace(v ssa.Value, place string) {
	b.places[v] = place
	if slices.ContainsFunc(uses(v), func(use ssa.Instruction) bool { return !follows(use, v) }) {
		b.define(v, "&"+place)
	}
}

// pointer gives the non-nil pointer v as an operand, even if it has only a place so far.
func (b *body) pointer(v ssa.Value) string {
	if place, ok := b.places[v]; ok && b.operands[v] == "" {
		return b.code.Temp(b.storage(v.Type()), "&"+place)
	}
	b.checkNil(v)
	return b.operand(v)
}

func (b *body) alloc(instr *ssa.Alloc) {
	t := b.storage(instr.Type()).Elem()
	result := resultIndex(instr)
	switch {
	case b.isAppended(instr):
		for range t.Len() {
			b.tuples[instr] = append(b.tuples[instr], b.code.Var(t.Elem()))
		}
	case result < 0 && t.Size() <= largeSize && staysLocal(instr):
		b.places[instr] = b.code.Temp(t, b.code.Zero(t))
	default:
		b.define(instr, "new("+b.code.Type(t)+")")
		b.viewArray(instr)
	}
	if result >= 0 {
		b.native((*run.Frame).KeepResult, b.frame, b.literal(result), b.operand(instr))
	}
}

// resultIndex tells which result the variable holds after a recovered panic, or gives -1.
func resultIndex(variable *ssa.Alloc) int {
	recovery := variable.Parent().Recover
	if recovery == nil {
		return -1
	}
	return slices.IndexFunc(recovery.Instrs[len(recovery.Instrs)-1].(*ssa.Return).Results, func(v ssa.Value) bool {
		load, ok := v.(*ssa.UnOp)
		return ok && load.X == variable
	})
}

// structField describes field i of the struct type t.
func (b *body) structField(t types.Type, i int) reflect.StructField {
	described := b.typeOf(t)
	if described.Opaque() {
		b.refuse("access to the fields of %s", described)
	}
	if !described.Native() {
		return described.Reflect.Field(i)
	}
	name := t.Underlying().(*types.Struct).Field(i).Name()
	field, ok := described.Reflect.FieldByName(name)
	if !ok {
		b.refuse("on this platform, the field %s of %s", name, described)
	}
	return field
}

func (b *body) fieldAddr(instr *ssa.FieldAddr) {
	field := b.structField(instr.X.Type().Underlying().(*types.Pointer).Elem(), instr.Field)
	t := b.storage(instr.Type()).Elem()
	if fieldOf(instr).Name() == "_" { // what a literal gives for it is dropped
		b.define(instr, "new("+b.code.Type(t)+")")
		return
	}
	if !field.IsExported() || field.Type != t || t.Size() > largeSize {
		b.derive(instr, b.pointer(instr.X), func(p reflect.Value) reflect.Value {
			return reflect.NewAt(t, unsafe.Add(p.UnsafePointer(), field.Offset))
		})
		return
	}
	base, ok := b.places[instr.X]
	if !ok {
		base = b.pointer(instr.X)
	}
	b.definePlace(instr, base+"."+field.Name)
}

// derive defines v as a pure function of x, which is worked out now if x is a constant.
func (b *body) derive(v ssa.Value, x string, f func(reflect.Value) reflect.Value) {
	b.operands[v] = b.derived(b.storage(v.Type()), x, f)
}

func (b *body) derived(t reflect.Type, x string, f func(reflect.Value) reflect.Value) string {
	if known, ok := b.code.ConstValue(x); ok {
		return b.code.Const(f(known))
	}
	return b.host([]string{x}, []reflect.Type{t}, func(in []reflect.Value) []reflect.Value {
		return []reflect.Value{f(in[0])}
	})[0]
}

func (b *body) field(instr *ssa.Field) {
	field := b.structField(instr.X.Type(), instr.Field)
	t := b.storage(instr.Type())
	if field.IsExported() && field.Type == t {
		b.define(instr, b.register(instr.X)+"."+field.Name)
		return
	}
	b.compute(instr, b.operandsOf(instr.X), func(in []reflect.Value) reflect.Value {
		return reflect.NewAt(t, unsafe.Add(value.Addressable(in[0]).Addr().UnsafePointer(), field.Offset)).Elem()
	})
}

// viewArray makes, once, the slice by which a variable's large array is indexed.
func (b *body) viewArray(variable ssa.Value) {
	if t := b.storage(variable.Type()).Elem(); t.Kind() == reflect.Array && t.Size() > largeSize {
		b.views[variable] = b.array(variable)
	}
}

// array gives an expression that indexes like the array that pointer points to.
func (b *body) array(pointer ssa.Value) string {
	if place, ok := b.places[pointer]; ok {
		return place
	}
	if view, ok := b.views[pointer]; ok {
		return view
	}
	t := b.storage(pointer.Type()).Elem()
	if t.Size() <= largeSize {
		return "(" + b.place(pointer) + ")"
	}
	return b.code.InRegister(b.derived(reflect.SliceOf(t.Elem()), b.pointer(pointer), func(p reflect.Value) reflect.Value {
		return p.Elem().Slice(0, t.Len())
	}))
}

// length gives the length of the operand x, of type t.
func (b *body) length(x string, t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Array {
		return b.literal(t.Len())
	}
	if known, ok := b.code.ConstValue(x); ok {
		return b.literal(known.Len())
	}
	return b.code.Temp(intType, "len("+x+")")
}

func (b *body) indexAddr(instr *ssa.IndexAddr) {
	if array, ok := instr.X.(*ssa.Alloc); ok && len(b.tuples[array]) > 0 && b.operands[array] == "" {
		b.places[instr] = b.tuples[array][instr.Index.(*ssa.Const).Int64()]
		return
	}
	t := b.storage(instr.X.Type())
	var base string
	if t.Kind() == reflect.Pointer {
		base = b.array(instr.X)
	} else {
		base = b.register(instr.X)
	}
	i := b.checkedIndex(instr.X, instr.Index, func() string { return b.length(base, t) })
	if b.storage(instr.Type()).Elem().Size() > largeSize {
		b.compute(instr, []string{base, i}, func(in []reflect.Value) reflect.Value { return in[0].Index(int(in[1].Int())).Addr() })
		return
	}
	b.definePlace(instr, base+"["+i+"]")
}

func (b *body) index(instr *ssa.Index) {
	x := b.operand(instr.X)
	i := b.checkedIndex(instr.X, instr.Index, func() string { return b.length(x, b.code.TypeOf(x)) })
	b.define(instr, b.code.InRegister(x)+"["+i+"]")
}

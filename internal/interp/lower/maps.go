package lower

import (
	"reflect"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
)

// maxMapHint bounds the room that make reserves, which is only a hint.
const maxMapHint = 1 << 24

func (b *body) makeMap(instr *ssa.MakeMap) {
	t, hint := b.storage(instr.Type()), b.literal(0)
	if instr.Reserve != nil {
		hint = b.integer(instr.Reserve)
	}
	b.compute(instr, []string{hint}, func(in []reflect.Value) reflect.Value {
		return reflect.MakeMapWithSize(t, int(min(max(in[0].Int(), 0), maxMapHint)))
	})
}

func (b *body) lookup(instr *ssa.Lookup) {
	m := b.register(instr.X)
	entry := m + "[" + b.register(instr.Index) + "]"
	if !instr.CommaOk {
		b.define(instr, entry)
		return
	}
	// For a missing key, yaegi leaves the value as it was.
	t := b.code.TypeOf(m).Elem()
	v, ok := b.code.Temp(t, b.code.Zero(t)), b.code.Temp(boolType, b.literal(false))
	b.code.Do(v + ", " + ok + " = " + entry)
	b.bind(instr, []string{v, ok})
}

func (b *body) mapUpdate(instr *ssa.MapUpdate) {
	m := b.register(instr.Map)
	if _, made := instr.Map.(*ssa.MakeMap); !made && b.needs(check{x: instr.Map}) {
		b.failWith(m+" == nil", run.NilMapError)
	}
	b.code.Set(m+"["+b.register(instr.Key)+"]", b.operand(instr.Value))
}

// startRange makes the iterator of a map, or the offset into a string.
func (b *body) startRange(instr *ssa.Range) {
	if b.storage(instr.X.Type()).Kind() == reflect.String {
		b.operands[instr] = b.code.Temp(intType, b.literal(0))
		return
	}
	b.bind(instr, b.native(func(m any) *reflect.MapIter { return reflect.ValueOf(m).MapRange() }, b.operand(instr.X)))
}

func (b *body) next(instr *ssa.Next) {
	iterator := b.operand(instr.Iter)
	over := instr.Iter.(*ssa.Range).X
	if instr.IsString {
		results := b.native(nextRune, b.converted(b.register(over), reflect.TypeFor[string]()), iterator)
		b.code.Set(iterator, results[3])
		b.bind(instr, results[:3])
		return
	}
	t := b.storage(over.Type())
	end := []reflect.Value{reflect.ValueOf(false), reflect.Zero(t.Key()), reflect.Zero(t.Elem())}
	b.bind(instr, b.host([]string{iterator}, []reflect.Type{boolType, t.Key(), t.Elem()}, func(in []reflect.Value) []reflect.Value {
		if entries := in[0].Interface().(*reflect.MapIter); entries.Next() {
			return []reflect.Value{reflect.ValueOf(true), entries.Key(), entries.Value()}
		}
		return end
	}))
}

func nextRune(s string, offset int) (ok bool, at int, r rune, next int) {
	r, size := utf8.DecodeRuneInString(s[offset:])
	return size > 0, offset, r, offset + size
}

package ui

import (
	"fmt"
	"go/types"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/ui/words"
)

const (
	unlimited    = math.MaxInt
	recordBudget = 1000 // bytes for one element, before the rest of it is counted instead
)

// Format gives v on one line, as at the prompt: "b", ("the", 8), {X: 1, Y: 2}.
// A huge value is shortened.
func (u *UI) Format(v interp.Value) string { return Escape(format(v, recordBudget)) }

// format is Format with a budget in bytes. It reads no more of v than it shows.
func format(v interp.Value, budget int) string {
	f := formatter{budget: budget}
	f.value(v)
	return string(f.out)
}

type formatter struct {
	out    []byte
	budget int
	open   map[reference]bool // the pointers, maps and slices that enclose the current value
}

type reference struct {
	address uintptr
	length  int
	typ     *interp.Type
}

func (f *formatter) write(s string) { f.out = append(f.out, s...) }

func (f *formatter) spent() bool { return len(f.out) >= f.budget }

func (f *formatter) value(v interp.Value) {
	if isNil(v) {
		f.write("nil")
		return
	}
	if text, ok := ownText(v); ok {
		f.text(text, appendRaw)
		return
	}
	switch t := v.Type.Go.Underlying().(type) {
	case *types.Basic:
		f.basic(v.Data)
	case *types.Interface:
		f.value(v.Elem())
	case *types.Pointer:
		f.once(v, 0, func() { f.value(v.Elem()) })
	case *types.Slice:
		f.once(v, v.Len(), func() { f.elements(v) })
	case *types.Array:
		f.elements(v)
	case *types.Map:
		f.once(v, 0, func() { f.entries(v) })
	case *types.Struct:
		f.fields(v, t)
	case *types.Chan:
		f.write("chan")
	default:
		f.write("func")
	}
}

func (f *formatter) basic(data reflect.Value) {
	switch {
	case data.Kind() == reflect.String:
		f.text(data.String(), strconv.AppendQuote)
	case data.CanInt():
		f.out = strconv.AppendInt(f.out, data.Int(), 10)
	default:
		f.out = fmt.Append(f.out, data)
	}
}

// text writes as much of s as the budget allows, and always enough to recognise it.
func (f *formatter) text(s string, add func([]byte, string) []byte) {
	const least = 40
	end := max(f.budget-len(f.out), least)
	if len(s) <= end {
		f.out = add(f.out, s)
		return
	}
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	f.out = add(f.out, s[:end])
	f.write(ellipsis + " " + words.Count(len(s)-end, "more byte"))
}

// once runs show unless v is inside itself.
func (f *formatter) once(v interp.Value, length int, show func()) {
	ref := reference{v.Data.Pointer(), length, v.Type}
	if f.open[ref] {
		f.write("<cycle>")
		return
	}
	if f.open == nil {
		f.open = map[reference]bool{}
	}
	f.open[ref] = true
	show()
	delete(f.open, ref)
}

// list writes n items between brackets, until the budget is spent.
func (f *formatter) list(open, closer string, n int, item func(i int)) {
	f.write(open)
	for i := range n {
		if i > 0 {
			f.write(", ")
		}
		if f.spent() {
			f.write(ellipsis + " " + words.Number(n-i) + " more")
			break
		}
		item(i)
	}
	f.write(closer)
}

func (f *formatter) elements(v interp.Value) {
	f.list("[", "]", v.Len(), func(i int) { f.value(v.Index(i)) })
}

func (f *formatter) entries(v interp.Value) {
	keys, values := v.Entries()
	f.list("{", "}", len(keys), func(i int) {
		f.value(keys[i])
		f.write(": ")
		f.value(values[i])
	})
}

func (f *formatter) fields(v interp.Value, t *types.Struct) {
	if isPair(v.Type.Go) {
		if f.spent() {
			f.write(ellipsis)
			return
		}
		f.write("(")
		f.value(v.Field(0))
		f.write(", ")
		f.value(v.Field(1))
		f.write(")")
		return
	}
	shown := visibleFields(t)
	f.list("{", "}", len(shown), func(i int) {
		f.write(t.Field(shown[i]).Name())
		f.write(": ")
		f.value(v.Field(shown[i]))
	})
}

// bare writes v undecorated: a string unquoted, and a pair as key, tab, value.
func (f *formatter) bare(v interp.Value) { f.bareWithin(v, mostIndirections) }

// bareWithin is bare, down to a depth of pairs that only a cycle is likely to reach.
func (f *formatter) bareWithin(v interp.Value, depth int) {
	switch inner := target(v); {
	case isString(inner):
		f.text(inner.Data.String(), appendRaw)
	case !isNil(inner) && isPair(inner.Type.Go) && depth > 0:
		f.bareWithin(inner.Field(0), depth-1)
		f.write("\t")
		f.bareWithin(inner.Field(1), depth-1)
	default:
		f.value(v)
	}
}

func appendRaw(out []byte, s string) []byte { return append(out, s...) }

// visibleFields gives the indexes of t's fields, less the private ones of standard packages.
func visibleFields(t *types.Struct) []int {
	var indexes []int
	for i := range t.NumFields() {
		if field := t.Field(i); field.Name() != "_" && (field.Exported() || diag.Qualifier(field.Pkg()) == "") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

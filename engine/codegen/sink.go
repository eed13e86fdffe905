package codegen

import (
	"go/types"
	"strconv"

	"goshell/engine/task"
)

// emit ends the segment with the value as a record.
func (w *Writer) emit(value Value) {
	w.variables.Line("var _values []", value.Type)
	w.setup.Line(Runtime, ".Output(&_values)")
	w.buffer(value, Write(Runtime, ".Emit(_n)"))
}

// buffer stores a value, and runs flush when the buffer is full and at the end.
func (w *Writer) buffer(value Value, flush Code) {
	// Locals that nothing points to are quicker, in both tiers.
	w.setup.Line("_valuesOut, _room := _values, len(_values)")
	w.Assign(Expression(value.Type, "_valuesOut[_n]"), value)
	w.Line("if _n++; _n == _room {\n", flush, "\n_n = 0\n}")
	w.Drain()
	w.Line(flush, "\n_site = 0")
}

func (w *Writer) bufferKey(key Value) {
	w.setup.Line("_keysOut := _keys")
	w.Assign(Expression(key.Type, "_keysOut[_n]"), key)
}

// Discard is the sink that gives no records.
func (w *Writer) Discard() Value {
	w.Drain()
	return Nothing()
}

// Keyed is the sink that gives an entry.
func (w *Writer) Keyed(mode task.KeyMode, key, value Value) Value {
	w.variables.Line("var _keys []", key.Type, "\nvar _values []", value.Type)
	w.setup.Line(Runtime, ".KeyedOutput(&_keys, &_values, ", int(mode), ")")
	w.bufferKey(key)
	w.buffer(value, Write(Runtime, ".Emit(_n)"))
	return Nothing()
}

// Folding is how the values of one key become a total.
type Folding struct {
	Total types.Type
	// First gives the total of a key's first value, and Next that of one more.
	First func(w *Writer, value Value) Value
	Next  func(w *Writer, total, value Value) Value
	// Adds says that First gives its value, and Next the sum of its two.
	Adds bool
	// Merging says that the values are totals, fresh from a shuffle.
	Merging bool
}

// Combine is the sink that folds each key's values, and gives an entry for each key.
func (w *Writer) Combine(key, value Value, f Folding) Value {
	w.variables.Line("var _keys []", key.Type, "\nvar _values []", value.Type, "\nvar _totals []", f.Total, "\nvar _folding int")
	if f.Adds && isSummable(value.Type) && types.Identical(value.Type, f.Total) {
		w.setup.Line("_combiner := ", Runtime, ".Summer(&_keys, &_values, &_totals, ", strconv.FormatBool(f.Merging), ")")
	} else {
		w.fold(value, f)
	}

	// Records wait to be folded, so the input that one came from is not known.
	body := w.body
	w.body = nil
	w.About(w.PairOf(Expression(key.Type, "_keys[_folding]"), Expression(value.Type, "_values[_folding]")))
	w.segment.Sites[len(w.segment.Sites)-1].delayed = true
	about := w.body
	w.body = body
	w.bufferKey(key)
	w.buffer(value, Write(about, "_combiner.Add(_n)"))
	w.Line(about, "_combiner.Finish()\n_site = 0")
	return Nothing()
}

// isSummable reports whether a task.Summer can add values of a type.
func isSummable(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Kind() == types.Int || basic.Kind() == types.Int64 || basic.Kind() == types.Float64)
}

// fold writes the Combiner for any Folding.
func (w *Writer) fold(value Value, f Folding) {
	current, total := Expression(value.Type, "_values[_index]"), Expression(f.Total, "_totals[_group]")

	// The fold is a func literal that the runtime calls, with variables of its own.
	variables, body := w.variables, w.body
	w.variables, w.body = nil, nil
	w.Line("for _index := range _groups {\n_folding = _index\n_group := int(_groups[_index])\nif _group < len(_totals) {")
	w.Assign(total, f.Next(w, total, current))
	w.Line("continue\n}")
	first := f.First(w, current)
	w.Line("_totals = append(_totals, ", first.Code(), ")\n}")
	w.setup.Line("_combiner := ", Runtime, ".Combiner(&_keys, &_values, &_totals, ", strconv.FormatBool(f.Merging),
		", func(_groups []uint32) {\n", w.variables, w.body, "})")
	w.variables, w.body = variables, body
}

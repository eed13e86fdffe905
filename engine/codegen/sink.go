package codegen

import (
	"go/types"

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
	w.Assign(Expression(value.Type, "_values[_n]"), value)
	w.Line("if _n++; _n == len(_values) {\n", flush, "\n_n = 0\n}")
	w.Drain()
	w.Line(flush, "\n_site = 0")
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
	w.Assign(Expression(key.Type, "_keys[_n]"), key)
	w.buffer(value, Write(Runtime, ".Emit(_n)"))
	return Nothing()
}

// Folding is how the values of one key become a total.
type Folding struct {
	Total types.Type
	// First gives the total of a key's first value, and Next that of one more.
	First func(w *Writer, value Value) Value
	Next  func(w *Writer, total, value Value) Value
	// Merging says that the values are totals, fresh from a shuffle.
	Merging bool
}

// Combine is the sink that folds each key's values, and gives an entry for each key.
func (w *Writer) Combine(key, value Value, f Folding) Value {
	w.variables.Line("var _keys []", key.Type, "\nvar _values []", value.Type, "\nvar _totals []", f.Total, "\nvar _folding int")
	current, total := Expression(value.Type, "_values[_index]"), Expression(f.Total, "_totals[_group]")

	// The fold is a func literal that the runtime calls, with variables of its own.
	variables, body := w.variables, w.body
	w.variables, w.body = nil, nil
	w.Line("for _index, _group := range _groups {\n_folding = _index\nif int(_group) < len(_totals) {")
	w.Assign(total, f.Next(w, total, current))
	w.Line("continue\n}")
	first := f.First(w, current)
	w.Line("_totals = append(_totals, ", first.Code(), ")\n}")
	merging := "false"
	if f.Merging {
		merging = "true"
	}
	w.setup.Line("_combiner := ", Runtime, ".Combiner(&_keys, &_values, &_totals, ", merging,
		", func(_groups []uint32) {\n", w.variables, w.body, "})")
	w.variables, w.body = variables, nil

	// Records wait to be folded, so the input that one came from is not known.
	w.About(w.PairOf(Expression(key.Type, "_keys[_folding]"), Expression(value.Type, "_values[_folding]")))
	w.segment.Sites[len(w.segment.Sites)-1].delayed = true
	about := w.body
	w.body = body
	w.Assign(Expression(key.Type, "_keys[_n]"), key)
	w.buffer(value, Write(about, "_combiner.Add(_n)"))
	w.Line(about, "_combiner.Finish()\n_site = 0")
	return Nothing()
}

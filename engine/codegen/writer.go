package codegen

import (
	"go/types"
	"slices"
)

// Writer writes the body of a segment. A step writes inside the loops that the
// steps before it have opened.
type Writer struct {
	Prelude
	segment *Segment
	step    *Step

	decls     Code // at package level
	variables Code // declared at the top of the function, where its deferred call sees them
	setup     Code
	body      Code
	depth     int // of open loops
	names     int
}

// Line writes a statement.
func (w *Writer) Line(parts ...any) { w.body.Line(parts...) }

func (w *Writer) open(parts ...any) {
	w.Line(parts...)
	w.depth++
}

// Variable declares a variable that lasts for the task.
func (w *Writer) Variable(t types.Type) Value {
	w.names++
	w.variables.Line("var _v", w.names, " ", t, "\n_ = _v", w.names)
	return Expression(t, "_v", w.names)
}

// Assign writes an assignment.
func (w *Writer) Assign(to, from Value) {
	w.Line(to.Code(), " = ", from.Code())
}

// Copy gives a value that shares no memory with v.
func (w *Writer) Copy(v Value) Value {
	if !Mutable(v.Type) {
		return v
	}
	result := w.Variable(v.Type)
	w.Line("{\n_copy := ", v.Code(), "\n", Runtime, ".Copy(&_copy)\n", result.Code(), " = _copy\n}")
	return result
}

// Constant gives a fresh copy of the data in a kernel from Constant.
func (w *Writer) Constant(k *Kernel) Value {
	return w.Copy(Expression(k.Variables[0].Type, k.Value.within(w.load(k))))
}

// load sets a kernel up, once, and gives its number.
func (w *Writer) load(k *Kernel) int {
	if n := slices.Index(w.segment.Kernels, k); n >= 0 {
		return n
	}
	n := len(w.segment.Kernels)
	w.segment.Kernels = append(w.segment.Kernels, k)
	decls, setup := Write(k.Decls), w.declareSpare(k)
	// A variable is local to the segment's function, unless a declared function uses it.
	declare := func(name Private, t types.Type) {
		if slices.ContainsFunc(k.Decls, func(p piece) bool { return p.private == name }) {
			decls.Line("var ", name, " ", t)
			w.segment.HasGlobals = true
		} else {
			setup.Line("var ", name, " ", t)
		}
	}
	var addresses []Code
	for _, v := range k.Variables {
		declare(v.Name, v.Type)
		addresses = append(addresses, Write("&", v.Name))
	}
	for i, a := range k.Accumulators {
		declare(a.Total, a.Type)
		declare(a.Used, types.Typ[types.Bool])
		setup.Line(Runtime, ".Accumulate(", n, ", ", i, ", &", a.Total, ", &", a.Used, ")")
	}
	if addresses != nil {
		setup.Line(Runtime, ".Load(", n, ", []interface{}{", List(k.Funcs), "}, []interface{}{", List(addresses), "})")
	}
	w.decls.Add(decls.within(n))
	w.setup.Add(setup.within(n))
	return n
}

// About says that what follows, if it fails, has failed on the record.
func (w *Writer) About(record Value) {
	w.site(Site{Record: record.Type, record: record.leaves()})
}

// AboutPartition says that what follows concerns no one record.
func (w *Writer) AboutPartition() { w.site(Site{}) }

func (w *Writer) site(site Site) {
	site.Step = w.step
	w.Line("_site = ", len(w.segment.Sites))
	w.segment.Sites = append(w.segment.Sites, site)
}

// Call calls a user's function. It spreads pairs over parameters, makes a pair
// of two results, and fails the task on a last result that is an error.
func (w *Writer) Call(k *Kernel, args ...Value) Value {
	n := w.load(k)
	if len(k.Methods) > 0 {
		w.Line("_current = ", Write(self).within(n))
	}
	var targets []Code
	resultTypes, fails := Results(k.Signature)
	var results []Value
	for _, t := range resultTypes {
		results = append(results, w.Variable(t))
		targets = append(targets, results[len(results)-1].Code())
	}
	// Written in place, the function is one that both tiers can inline.
	call := Write("(", k.Value.within(n), ")(", w.Arguments(k.Signature, args...), ")")
	switch {
	case fails:
		err := w.Variable(errorType).Code()
		w.Line(List(append(targets, err)), " = ", call)
		w.Line("if ", err, " != nil {\n", Runtime, ".Fail(", err, ".Error())\n}")
	case targets != nil:
		w.Line(List(targets), " = ", call)
	default:
		w.Line(call)
	}
	switch len(results) {
	case 1:
		return results[0]
	case 2:
		return w.PairOf(results[0], results[1])
	}
	return Nothing()
}

// Try runs what compute writes. If that fails, the record that it is About is dropped and counted.
func (w *Writer) Try(compute func() Value) Value {
	number := len(w.segment.Sites) - 1
	done := w.Variable(types.Typ[types.Bool]).Code()
	w.Line(done, " = false\nfunc() {\ndefer func() {\nif !", done, " {\n",
		w.segment.Sites[number].report("Skip(recover(), ", number), "\n}\n}()")
	result := compute()
	w.Line(done, " = true\n}()\nif !", done, " {\ncontinue\n}")
	return result
}

// Keep drops the record unless the condition holds.
func (w *Writer) Keep(condition Value) { w.Line("if !", condition.Code(), " {\ncontinue\n}") }

// Each goes on with each element of a slice.
func (w *Writer) Each(slice Value) Value {
	element := w.Variable(slice.Type.Underlying().(*types.Slice).Elem())
	w.open("for _, ", element.Code(), " = range ", slice.Code(), " {")
	return element
}

// Drain ends the loops, so that what follows runs once, after the last record.
func (w *Writer) Drain() {
	for ; w.depth > 0; w.depth-- {
		w.Line("}")
	}
	w.Line("_site, _at = 0, -1")
}

// Once goes on, after a Drain, if the condition holds.
func (w *Writer) Once(condition Code) {
	w.open("for _once := ", condition, "; _once; _once = false {")
}

// Partition gives the partition's index.
func (w *Writer) Partition() Value { return Expression(types.Typ[types.Int], Runtime, ".Partition()") }

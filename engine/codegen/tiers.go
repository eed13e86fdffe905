package codegen

import "slices"

// tier says which of a segment's two sources a piece is part of.
type tier uint8

const (
	bothTiers tier = iota
	interpreted
	compiled
)

// Faster gives code that is plain when it is interpreted, and fast when it is
// compiled. The two must mean the same, and either may be nil.
func Faster(plain, fast Code) Code {
	code := slices.Concat(plain, fast)
	for i := range code {
		if code[i].tier = compiled; i < len(plain) {
			code[i].tier = interpreted
		}
	}
	return code
}

// The variables that a segment declares for a kernel that Recycles.
const (
	Spare = Private("spare_") // an empty slice, in whose memory the function may build its result
	Lent  = Private("lent_")  // false where the result may be kept, as by Map; Spare then stays nil
)

// declareSpare writes those variables.
func (w *Writer) declareSpare(k *Kernel) Code {
	if !k.Recycles {
		return nil
	}
	return Faster(nil, Write("var ", Spare, " ", w.Result(k), "\nvar ", Lent, " bool\n_ = ", Lent, "\n"))
}

// EachOf goes on with each element of what a function gives for arg. The slice
// is not used afterwards, so a function that Recycles gets it back for its next call.
func (w *Writer) EachOf(k *Kernel, arg Value) Value {
	if k.Std == "strings.Fields" { // quick when interpreted too
		w.names++
		w.setup.Line("_split", w.names, " := ", Runtime, ".Splitter()")
		return w.Each(Expression(w.Result(k), "_split", w.names, ".Fields(", arg.Code(), ")"))
	}
	result := w.Call(k, arg)
	if k.Recycles {
		spare := Write(Spare).within(w.load(k))
		w.setup.Add(Faster(nil, Write(Lent, " = true\n").within(w.load(k))))
		w.body.Add(Faster(nil, Write("if cap(", result.Code(), ") > cap(", spare, ") {\n", spare, " = ", result.Code(), "[:0]\n}\n")))
	}
	return w.Each(result)
}

package codegen

import (
	"crypto/sha256"
	"fmt"
	"go/types"

	"goshell/engine/task"
	"goshell/internal/diag"
)

// Step is one typed operation on a partition's records.
type Step struct {
	Prelude Prelude
	Op      string
	Pos     diag.Pos
	Input   types.Type
	// Write writes what happens to one record, and gives the record that goes
	// on. If it calls one of the Writer's sinks instead, Ends must be set.
	Write func(w *Writer, in Value) Value
	Ends  bool
}

// Segment is steps fused into one function.
type Segment struct {
	Key     string // the same for the same source
	Source  string // a program that holds only this segment, as Entry
	Kernels []*Kernel
	Sites   []Site // indexed by a task.Blame's Site
	Err     error  // why it must not run
	// HasGlobals says that one copy of the code cannot run twice at once.
	HasGlobals bool

	prelude Prelude
	code    Code
}

// Site is a place in a segment that calls a user's function.
type Site struct {
	Step   *Step
	Record types.Type // nil if the call is not about one record

	record  []Code // the variables that hold it
	delayed bool   // it is not of the current input record
}

// Fuse writes the segment for steps, each of which feeds the next.
func Fuse(steps []*Step) *Segment {
	s := &Segment{prelude: steps[0].Prelude, Sites: []Site{{}}}
	w := &Writer{Prelude: s.prelude, segment: s}
	w.variables.Line("var _site, _at, _n int\n_, _, _ = _site, _at, _n\nvar _inputs []", steps[0].Input)
	w.setup.Line(Runtime, ".Input(&_inputs)")
	value := w.Variable(steps[0].Input)
	w.open("for _site = 0; ; _site = 0 {\n_count := ", Runtime, ".Next()\nif _count == 0 {\nbreak\n}")
	w.open("for _at, ", value.Code(), " = range _inputs[:_count] {")
	for _, step := range steps {
		w.step = step
		value = step.Write(w, value)
	}
	if !w.step.Ends {
		w.emit(value)
	}
	s.code = Write(w.decls, "func ", Private("run"), "(", Runtime, " *", TaskPath, ".Segment) {\n",
		w.variables, w.setup, s.blame(), w.body, "}\n")
	s.Source, s.Err = assemble([]*Segment{s}, interpreted, nil)
	forCompiler, _ := assemble([]*Segment{s}, compiled, nil) // it fails alike
	s.Key = fmt.Sprintf("%x", sha256.Sum256([]byte(s.Source+forCompiler)))[:24]
	return s
}

// blame writes the deferred call that tells the runtime which site has panicked.
func (s *Segment) blame() Code {
	code := Write("defer func() {\nswitch _site {\n")
	for i, site := range s.Sites[1:] {
		code.Line("case ", i+1, ":\n", site.report("Blame(", i+1))
	}
	return Write(code, "}\n}()\n")
}

// report writes a call of the runtime that passes the site's record. It passes
// copies, or the loop's variables would move to the heap.
func (s Site) report(call string, number int) Code {
	var code Code
	var copies []Code
	for i, variable := range s.record {
		code.Line("_copy", i, " := ", variable)
		copies = append(copies, Write("&_copy", i))
	}
	at := "_at"
	if s.delayed {
		at = "-1"
	}
	return Write(code, Runtime, ".", call, number, ", ", at, ", []interface{}{", List(copies), "})")
}

// Pure reports whether running the segment twice cannot be noticed.
func (s *Segment) Pure() bool {
	for _, k := range s.Kernels {
		if !k.Pure {
			return false
		}
	}
	return true
}

// Captured gives the data that a task needs to run the segment.
func (s *Segment) Captured() []task.Captured {
	captured := make([]task.Captured, len(s.Kernels))
	for i, k := range s.Kernels {
		for _, v := range k.Variables {
			captured[i].Variables = append(captured[i].Variables, v.Data)
		}
		for _, a := range k.Accumulators {
			captured[i].Accumulators = append(captured[i].Accumulators, a.ID)
		}
	}
	return captured
}

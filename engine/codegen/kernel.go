package codegen

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/types"

	"goshell/engine/event"
	"goshell/engine/task/record"
)

// Kernel is a user's function, lifted out of the shell: its source, all that it
// needs, and copies of its variables. It never changes.
type Kernel struct {
	Signature *types.Signature
	Value     Code   // the function, as an expression
	Decls     Code   // package-level constants, functions and methods
	Funcs     []Code // the func values that its Variables may hold, by index

	Variables    []Variable
	Accumulators []Accumulator
	Methods      []Method

	// Lacks, if not nil, reports whether it would have called a method that a type did not have yet.
	Lacks func(receiver *types.Named, method string) bool
	Sees  Sees

	// Pure says that running it twice cannot be noticed, accumulators aside.
	Pure bool
	// Recycles says that Value uses Spare, and that only its caller can hold a slice that it returns.
	Recycles bool
	// Adds says that it only gives the sum of its two arguments.
	Adds bool
	// Std names the standard function that it is, as in "strings.Fields".
	Std string
	// Needs fail if something that it uses has been destroyed.
	Needs []func() error
	// Notes are for the user who has just passed it.
	Notes []event.Note
}

// Runtime names the *task.Segment in a kernel's Value and Funcs.
const Runtime = "_s"

// Variable is a variable that each task fills from Data.
type Variable struct {
	Name Private
	Type types.Type
	Data []byte
}

// Accumulator is where a kernel sums its additions, and how the sum gets home.
type Accumulator struct {
	ID          int
	Type        types.Type
	Total, Used Private // variables; Used is a bool
	Merge       func(ctx context.Context, total []byte) error
}

// Method is a method that may be called through an interface. The kernel
// declares it under a Private name, and the program forwards the real one.
type Method struct {
	Func    *types.Func
	Name    string
	Private Private
}

// Constant is a kernel whose Value is a copy of encoded data, not a function.
func Constant(t types.Type, data []byte) *Kernel {
	const name = Private("constant")
	return &Kernel{Value: Write(name), Variables: []Variable{{name, t, data}}, Pure: true}
}

// Fingerprint is equal for kernels with the same source and data.
func (k *Kernel) Fingerprint(prelude Prelude) string {
	code := Write(k.Value, k.Decls, List(k.Funcs))
	data := []byte(newProgram(prelude, interpreted, code).render(code, 0))
	for _, v := range k.Variables {
		data = record.AppendBytes(data, v.Data)
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// Package flat builds functions in the small part of Go that yaegi runs right,
// and has yaegi compile them.
//
// A flat function is a list of one-step statements over registers, joined by
// goto. It declares no types and holds no literals: every type, constant and
// callee is a numbered symbol supplied by the host. Operands and expressions
// are Go text in which a register is written $N.
package flat

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Label names a place in a Func.
type Label int

type statementKind int

const (
	plain  statementKind = iota
	move                 // copies one register to another
	label                // marks target
	jump                 // goes to target
	branch               // goes to target if text is true
	exit                 // returns
)

type statement struct {
	kind       statementKind
	text       string
	target     Label
	defs, uses []int
}

// Func is a function under construction. The zero Func is empty.
type Func struct {
	registers       []reflect.Type
	params, results []int
	statements      []statement
	labels          int
	constants       []reflect.Value
	types           []reflect.Type
	zeros           map[reflect.Type]string
}

// Var adds a register.
func (f *Func) Var(t reflect.Type) string {
	f.registers = append(f.registers, t)
	return "$" + strconv.Itoa(len(f.registers)-1)
}

// Param adds a register that holds the next argument.
func (f *Func) Param(t reflect.Type) string {
	f.params = append(f.params, len(f.registers))
	return f.Var(t)
}

// Result adds a register that Return gives as the next result.
func (f *Func) Result(t reflect.Type) string {
	f.results = append(f.results, len(f.registers))
	return f.Var(t)
}

// Zero gives a register that is never assigned, and so holds t's zero value.
func (f *Func) Zero(t reflect.Type) string {
	if f.zeros == nil {
		f.zeros = map[reflect.Type]string{}
	}
	if f.zeros[t] == "" {
		f.zeros[t] = f.Var(t)
	}
	return f.zeros[t]
}

// Const gives an operand for v, which must not be a nil pointer: yaegi takes
// those for types. yaegi folds operations whose operands are all constants,
// with rules of its own, so give each operation at least one register.
func (f *Func) Const(v reflect.Value) string {
	f.constants = append(f.constants, v)
	return "C" + strconv.Itoa(len(f.constants)-1)
}

// ConstValue gives the value of an operand that Const made.
func (f *Func) ConstValue(operand string) (reflect.Value, bool) {
	if n, ok := numbered(operand, "C"); ok {
		return f.constants[n], true
	}
	return reflect.Value{}, false
}

// TypeOf gives the type of a register or constant.
func (f *Func) TypeOf(operand string) reflect.Type {
	if v, ok := f.ConstValue(operand); ok {
		return v.Type()
	}
	return f.registers[registersIn(operand)[0]]
}

// InRegister gives operand, after copying it to a register if it is a constant.
func (f *Func) InRegister(operand string) string {
	if v, ok := f.ConstValue(operand); ok {
		return f.Temp(v.Type(), operand)
	}
	return operand
}

// Type gives the name of t.
func (f *Func) Type(t reflect.Type) string {
	for i, known := range f.types {
		if known == t {
			return "T" + strconv.Itoa(i)
		}
	}
	f.types = append(f.types, t)
	return f.Type(t)
}

// Temp evaluates expr into a new register.
func (f *Func) Temp(t reflect.Type, expr string) string {
	r := f.Var(t)
	f.Set(r, expr)
	return r
}

// Set assigns expr to a register. Any other destination, such as $1.X or *$2,
// takes only an operand.
func (f *Func) Set(dst, expr string) {
	r, whole := numbered(dst, "$")
	if !whole {
		f.Do(dst + " = " + expr)
		return
	}
	s := statement{text: dst + " = " + expr, defs: []int{r}, uses: registersIn(expr)}
	if from, ok := numbered(expr, "$"); ok && f.registers[from] == f.registers[r] {
		s.kind = move
	}
	f.statements = append(f.statements, s)
}

// Do adds a statement that may change the registers it mentions, or parts of them.
func (f *Func) Do(text string) {
	f.statements = append(f.statements, statement{text: text, uses: registersIn(text)})
}

// Call calls the operand fn, of type t, and gives the registers of its results.
// The last argument of a variadic function is a slice.
func (f *Func) Call(fn string, t reflect.Type, args ...string) []string {
	call := fn + "(" + strings.Join(args, ", ")
	if t.IsVariadic() {
		call += "..."
	}
	call += ")"
	s := statement{text: call, uses: registersIn(call)}
	results := make([]string, t.NumOut())
	for i := range results {
		s.defs = append(s.defs, len(f.registers))
		results[i] = f.Var(t.Out(i))
	}
	switch {
	case len(results) == 1 && t.Out(0).Kind() == reflect.Func:
		// Without the parentheses yaegi would replace the register by a read-only value.
		s.text = results[0] + " = (" + call + ")"
	case len(results) > 0:
		s.text = strings.Join(results, ", ") + " = " + call
	}
	f.statements = append(f.statements, s)
	return results
}

// NewLabel makes a label for Mark to place.
func (f *Func) NewLabel() Label {
	f.labels++
	return Label(f.labels - 1)
}

// Mark places l before the next statement.
func (f *Func) Mark(l Label) {
	f.statements = append(f.statements, statement{kind: label, target: l})
}

// Goto jumps to l.
func (f *Func) Goto(l Label) {
	f.statements = append(f.statements, statement{kind: jump, target: l})
}

// If jumps to l when cond, a register or one comparison, is true.
func (f *Func) If(cond string, l Label) {
	f.statements = append(f.statements, statement{kind: branch, text: cond, target: l, uses: registersIn(cond)})
}

// Return ends the call, with the values of the Result registers.
func (f *Func) Return() {
	f.statements = append(f.statements, statement{kind: exit, uses: f.results})
}

// numbered parses an operand such as $12 or C3.
func numbered(operand, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(operand, prefix)
	if !ok || digits == "" || leadingDigits(digits) != len(digits) {
		return 0, false
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

func leadingDigits(s string) int {
	return len(s) - len(strings.TrimLeft(s, "0123456789"))
}

// eachRegister cuts text at its registers. The last call has register -1.
func eachRegister(text string, visit func(before string, register int)) {
	for {
		before, after, found := strings.Cut(text, "$")
		if !found {
			visit(before, -1)
			return
		}
		end := leadingDigits(after)
		n, err := strconv.Atoi(after[:end])
		if err != nil {
			panic(fmt.Sprintf("flat: bad register in %q", text))
		}
		visit(before, n)
		text = after[end:]
	}
}

func registersIn(text string) []int {
	var found []int
	eachRegister(text, func(_ string, r int) {
		if r >= 0 {
			found = append(found, r)
		}
	})
	return found
}

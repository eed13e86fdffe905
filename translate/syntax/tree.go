// Package syntax is the tree that the Python and Scala parsers both build, and
// the parts of parsing that they share.
package syntax

import "fmt"

// Language is a language that can be translated.
type Language string

// The languages.
const (
	Python Language = "Python"
	Scala  Language = "Scala"
)

// Refusal says which construct cannot be translated. Parsers and the emitter
// panic with one; Catch turns that into a result.
type Refusal struct {
	Line    int
	Message string
	Hint    string // the Go form, or a way to write it that does translate
	AtEnd   bool   // the source stopped in the middle of a construct
}

// Refuse abandons the translation because of a construct outside the subset.
func Refuse(line int, construct, hint string) {
	panic(&Refusal{Line: line, Message: "cannot translate " + construct, Hint: hint})
}

// Malformed abandons the translation because the source is wrong in its own language.
func Malformed(line int, format string, args ...any) {
	panic(&Refusal{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Catch runs f and gives the Refusal that it ended with, if any.
func Catch(f func()) (refusal *Refusal) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if refusal, ok = r.(*Refusal); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

// Node is an expression, a statement or a pattern. Patterns are written as the
// expressions that they look like.
type Node interface{ Line() int }

// At is a node's line, from 1.
type At int

// Line gives the line.
func (a At) Line() int { return int(a) }

// Unnamed starts the name of a parameter that has none in the source, such as Scala's _.
const Unnamed = "#"

// Expressions.
type (
	// Name is an identifier. The words for true, false and None are names too.
	Name struct {
		At
		Text string
	}
	// Number is a numeric literal, as Go writes it.
	Number struct {
		At
		Text string
		Type string // Int, Long, Float or Double
	}
	// String is a string or character literal, with its escapes resolved.
	String struct {
		At
		Text string
		Char bool
	}
	// Template is an f-string or an interpolated string.
	Template struct {
		At
		Parts []Part
	}
	// Collection is a literal. The items of a Map are Tuples of two.
	Collection struct {
		At
		Kind  string // Tuple, List, Set or Map
		Items []Node
	}
	// Unary is -, +, !, ~, or * to spread a tuple.
	Unary struct {
		At
		Op string
		X  Node
	}
	// Binary has Go's spelling for && and ||, and the source's for the rest.
	Binary struct {
		At
		Op   string
		X, Y Node
	}
	// If is a statement or an expression. Else may be nil.
	If struct {
		At
		Cond, Then, Else Node
	}
	// Lambda is a function.
	Lambda struct {
		At
		Params []Param
		Body   Node
		Result *Type // nil unless declared
		Yields bool
	}
	// Call is a call, and in Scala also indexing.
	Call struct {
		At
		Fun     Node
		Args    []Arg
		Implied bool // stands for a function that was passed by its name
	}
	// Member is X.Name.
	Member struct {
		At
		X        Node
		Name     string
		OwnLine  bool     // the source breaks the line at the dot
		Comments []string // at that break
	}
	// Instance is Scala's X[Types].
	Instance struct {
		At
		X     Node
		Types []*Type
	}
	// Index is Python's X[Index].
	Index struct {
		At
		X, Index Node
	}
	// Slice is Python's X[Low:High:Step]; any of the three may be nil.
	Slice struct {
		At
		X, Low, High, Step Node
	}
	// Comprehension gives a list of Item, for each pass of its nested Loops.
	Comprehension struct {
		At
		Item  Node
		Loops []Loop
		Lazy  bool // a generator expression
	}
	// Block is statements. In Scala its value is the last one's.
	Block struct {
		At
		Statements []Statement
	}
	// Match is Scala's match.
	Match struct {
		At
		X     Node
		Cases []Case
	}
)

// Statements.
type (
	// Assign is Target = Value, or Target Op= Value.
	Assign struct {
		At
		Target, Value Node
		Op            string
		Declares      bool  // val or var
		Final         bool  // val
		Type          *Type // nil unless declared
	}
	// For runs Body for each pass of its Loop.
	For struct {
		At
		Loop
		Body Node
	}
	// While is a while loop.
	While struct {
		At
		Cond, Body Node
	}
	// Jump is return, yield, break or continue. X may be nil.
	Jump struct {
		At
		Word string
		X    Node
	}
	// Def is a named function.
	Def struct {
		At
		Name string
		Func *Lambda
	}
	// Record is a case class.
	Record struct {
		At
		Name   string
		Fields []Param
	}
	// Import gives local names to dotted paths.
	Import struct {
		At
		Paths map[string]string
	}
	// Global is Python's global or nonlocal.
	Global struct {
		At
		Names []string
	}
)

// Statement is a node with its source and comments. A nil Node does nothing.
type Statement struct {
	Node     Node
	Comments []string // the lines above it; "" is a blank line
	Trailing string
}

// Part is Text, then X if there is one, formatted by Spec.
type Part struct {
	Text string
	X    Node
	Spec string // in the source language's notation
	Repr bool   // Python's !r
}

// Param is a parameter. Type and Default may be nil.
type Param struct {
	Pattern Node
	Type    *Type
	Default Node
}

// Arg is an argument; Name is empty for a positional one.
type Arg struct {
	Name  string
	Value Node
}

// Loop binds Pattern to each item of In that meets all the Filters.
type Loop struct {
	Pattern, In Node
	Filters     []Node
}

// Case is an arm of a Match. Guard may be nil.
type Case struct{ Pattern, Guard, Body Node }

// Type is a written type. A tuple is named Tuple, and a function Fn, with its result last.
type Type struct {
	Name string
	Args []*Type
}

// CallOf builds a call with positional arguments.
func CallOf(fun Node, args ...Node) *Call {
	call := &Call{At: At(fun.Line()), Fun: fun}
	for _, arg := range args {
		call.Args = append(call.Args, Arg{Value: arg})
	}
	return call
}

// MethodCall builds x.name(args...).
func MethodCall(x Node, name string, args ...Node) *Call {
	return CallOf(&Member{At: At(x.Line()), X: x, Name: name}, args...)
}

// TupleOf builds a tuple.
func TupleOf(at At, items ...Node) *Collection {
	return &Collection{At: at, Kind: "Tuple", Items: items}
}

// IsName reports whether n is the identifier text.
func IsName(n Node, text string) bool {
	name, ok := n.(*Name)
	return ok && name.Text == text
}

// TryOf builds an expression that gives body's value or, if that fails, handler's.
func TryOf(body, handler Node) *Call {
	at := At(body.Line())
	return CallOf(&Name{At: at, Text: "attempt" + Unnamed}, &Lambda{At: at, Body: body}, &Lambda{At: at, Body: handler})
}

// RefuseTry refuses a try that TryOf cannot stand for.
func RefuseTry(line int) {
	Refuse(line, "this try: only one with a single handler, which gives a function's result, is in the subset",
		"in Go, TryMap drops the records that fail: lines.TryMap(strconv.Atoi)")
}

// Package codegen writes the Go that workers run. A run of typed steps becomes
// one function, a segment, with the users' functions inside its loop. The
// compiled tier builds that source; the interpreted tier interprets the same.
//
// Every generated name starts with an underscore.
package codegen

import (
	"fmt"
	"go/types"
	"strconv"
)

// Code is Go source with holes for the names that only a whole program can choose.
type Code []piece

// piece is one of: text, a Private, an Import, a Bare, or a types.Type.
type piece struct {
	text    string
	private Private
	path    Import
	bare    *types.TypeName
	typ     types.Type
	tier    tier
}

// Private is the name of a variable, constant, function or method that belongs to one kernel.
// Two kernels may hold different copies of one variable, or different versions
// of one function, so they share nothing but types.
type Private string

// Import is the name of the package with this path.
type Import string

// Bare is the name of a user's type, without type arguments.
type Bare struct{ *types.TypeName }

// Write joins strings, ints, Codes, Privates, Imports, Bares and types.
func Write(parts ...any) Code {
	var code Code
	code.Add(parts...)
	return code
}

// Add appends what Write would give.
func (c *Code) Add(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			*c = append(*c, piece{text: part})
		case int:
			*c = append(*c, piece{text: strconv.Itoa(part)})
		case Code:
			*c = append(*c, part...)
		case Private:
			*c = append(*c, piece{private: part})
		case Import:
			*c = append(*c, piece{path: part})
		case Bare:
			*c = append(*c, piece{bare: part.TypeName})
		case types.Type:
			*c = append(*c, piece{typ: part})
		default:
			panic(fmt.Sprintf("codegen: cannot write a %T", part))
		}
	}
}

// Line is Add that ends the line.
func (c *Code) Line(parts ...any) {
	c.Add(parts...)
	c.Add("\n")
}

// List joins codes with commas.
func List(codes []Code) Code {
	var list Code
	for i, code := range codes {
		if i > 0 {
			list.Add(", ")
		}
		list.Add(code)
	}
	return list
}

// within gives the code of a segment's nth kernel, with its names set apart.
func (c Code) within(n int) Code {
	code := append(Code(nil), c...)
	for i, p := range code {
		if p.private != "" {
			code[i].private = Private("k"+strconv.Itoa(n)+"_") + p.private
		}
	}
	return code
}

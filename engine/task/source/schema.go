package source

import (
	"strings"
	"unicode"
)

// Schema describes the element type of a CSV or JSON file. The first Type is
// the element's. Types refer to each other by index, so they can be recursive.
type Schema []Type

// Shape is the family that a Type belongs to.
type Shape uint8

// The shapes. Those up to Any can be read from one CSV cell.
const (
	Bool Shape = iota
	Int
	Uint
	Float
	String
	Time
	Any
	Bytes
	Pointer
	Slice
	Array
	Map
	Struct
	Opaque // cannot be read, only left zero
)

// Type is one Go type.
type Type struct {
	Shape  Shape
	Name   string // as the user writes it
	Bits   int    // of a number
	Len    int    // of an Array
	Key    int    // of a Map
	Elem   int    // of a Pointer, Slice, Array or Map
	Fields []Field
	Zero   string // the encoded zero value
}

// Field is a struct's field. Those of embedded structs are listed in their place.
type Field struct {
	Name     string // in Go
	Key      string // the header or key that fills it; empty if it stays zero
	Type     int
	Optional bool   // the input need not have it
	Quoted   bool   // JSON holds its number or bool in a string
	Layout   string // for time.Parse, from the tag `layout:"..."`
	Decimal  string // "," or ".", from the tag `decimal:"..."`; digits may then be grouped
}

// likeness rates how well a header or key matches a field's key: 0 is not at
// all, and the closest spelling wins.
func likeness(name, key string) int {
	switch {
	case key == "":
		return 0
	case name == key:
		return 3
	case strings.EqualFold(name, key):
		return 2
	case strings.EqualFold(squeeze(name), squeeze(key)):
		return 1
	}
	return 0
}

func squeeze(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || unicode.IsSpace(c) {
			return -1
		}
		return c
	}, name)
}

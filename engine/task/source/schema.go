package source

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
	Layout   string // for time.Parse, from the tag `layout:"..."`
}

// Package generic holds source for the standard library's generic functions,
// which the interpreter cannot call in compiled form. SlicesSort stands in for
// slices.Sort, and so on, with the same type parameters.
//
// Each function is cut out and checked by itself. So it has a comment, contains
// no blank line, and reaches the others only by their standard names.
package generic

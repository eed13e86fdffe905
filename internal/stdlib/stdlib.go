// Package stdlib offers Go's standard library to interpreted code without a
// toolchain: its types come from embedded export data, and its functions,
// variables and run-time types from tables linked into the binary.
package stdlib

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

//go:generate go run ./gen

// A table lists one package's symbols, sorted by name. Tables are static data,
// so they cost nothing at start-up.
type table struct {
	path, name string
	symbols    []symbol
}

// A symbol's value is a function, a pointer to a variable, a nil pointer to a
// type, or the value of a constant that differs between platforms.
type symbol struct {
	name  string
	value any
}

// PathOf gives the import path that a package name means without an import:
// "math/rand" for "rand", "text/template" for "template".
func PathOf(name string) (path string, ok bool) {
	for _, t := range tables {
		if t.name == name {
			return t.path, true
		}
	}
	if name == "unsafe" { // for Sizeof and its kin, which the type checker works out
		return name, true
	}
	return "", false
}

// Paths lists the packages that can be imported, sorted.
func Paths() []string {
	paths := make([]string, len(tables))
	for i, t := range tables {
		paths[i] = t.path
	}
	slices.Sort(paths)
	return paths
}

// Symbol gives a package's non-generic function, or a pointer to its variable.
func Symbol(path, name string) (reflect.Value, bool) {
	symbols := symbolsOf(path)
	i, ok := slices.BinarySearchFunc(symbols, name, func(s symbol, name string) int {
		return strings.Compare(s.name, name)
	})
	if !ok {
		return reflect.Value{}, false
	}
	return reflect.ValueOf(symbols[i].value), true
}

func symbolsOf(path string) []symbol {
	for _, t := range tables {
		if t.path == path {
			return t.symbols
		}
	}
	return nil
}

// Handler is a value of interpreted code, as a Proxy sees it.
type Handler interface {
	fmt.Formatter
	// Invoke calls a method. cells point to its params arguments, and then to its results.
	Invoke(method string, params int, cells ...any)
	// Unproxy gives the Handler itself, from inside a Proxy.
	Unproxy() any
}

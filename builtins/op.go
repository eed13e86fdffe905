// Package builtins is what users call: sc and the RDD operations. Each
// operation is defined once, as an Op; type checking, completion, :help and the
// reference page all derive from that.
package builtins

import (
	_ "embed"
	"slices"
)

// Prelude is the Go source of the predeclared names. It is checked like a
// snippet, so it may call operations; those with lower-case names are its alone.
//
//go:embed prelude.gosh
var Prelude string

// Group is the part of the reference that an operation belongs to.
type Group string

// The groups, in the reference's order.
const (
	Source         Group = "Making RDDs"
	Transformation Group = "Transformations"
	PairTransform  Group = "Transformations of pairs"
	Action         Group = "Actions" // the only group whose bare calls print in a script
	Storage        Group = "Caching and inspecting"
	Shared         Group = "Broadcasts and accumulators"
	Setting        Group = "The context"
)

// Op is an operation, called as a method of its first parameter.
//
// A signature is a generic Go function's, without "func Name", such as
//
//	[K key, V data](r RDD[Pair[K, V]], f func(V, V) V, n? int) RDD[Pair[K, V]]
//
// with these additions:
//
//   - The constraints are data, key, ordered and number; see Satisfies.
//   - A parameter whose name ends in ? is optional. Each argument after the
//     required ones goes to the first unused optional parameter that it fits.
//   - A function argument may spread a Pair parameter over two parameters, may
//     have any parameters that its arguments are assignable to (variadic ones
//     too), may give a Pair result as two results, and may add a last result of
//     type error. Where the signature wants no result, it may return anything.
//   - A type parameter that no parameter mentions is written at the call:
//     sc.CSVFile[Sale](path).
type Op struct {
	Name       string
	Group      Group
	Signatures []string // the first that fits is taken
	Help       string
	Example    string // a snippet that runs in any empty folder
	Output     string // what Example prints

	run func(*Call)
}

// Ops gives every operation, in the reference's order. Two may share a name if
// their receivers differ.
func Ops() []*Op {
	return slices.Concat(sourceOps(), transformOps(), partitionOps(), samplingOps(), setOps(), pairOps(), combineOps(), sortOps(), joinOps(),
		collectOps(), foldOps(), numberOps(), outputOps(), storageOps(), sharedOps(), settingOps())
}

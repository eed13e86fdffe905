package builtins

import (
	"go/types"

	"goshell/engine/codegen"
	"goshell/engine/task"
)

func combineOps() []*Op {
	return []*Op{{
		Name: "ReduceByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], f func(V, V) V, n? int) RDD[Pair[K, V]]"},
		Help:       "Combines each key's values with f, which should be associative. Each partition combines its own before the shuffle.",
		Example:    scores + `fmt.Println(scores.ReduceByKey(func(a, b int) int { return a + b }).Collect())`,
		Output:     "[{ada 7} {ben 5}]\n",
		run:        func(c *Call) { c.combine(c.reducing()) },
	}, {
		Name: "FoldByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], zero V, f func(V, V) V, n? int) RDD[Pair[K, V]]"},
		Help:       "Is ReduceByKey that starts from a copy of zero, in each partition that has the key.",
		Example:    scores + `fmt.Println(scores.FoldByKey(100, func(a, b int) int { return a + b }).Collect())`,
		Output:     "[{ada 107} {ben 105}]\n",
		run: func(c *Call) {
			f := calling(c.function("f"))
			c.combine(c.fromZero(f, f))
		},
	}, {
		Name: "AggregateByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data, U data](r RDD[Pair[K, V]], zero U, seq func(U, V) U, comb func(U, U) U, n? int) RDD[Pair[K, U]]"},
		Help:       "Is FoldByKey for a result of another type: seq adds a value to it, and comb merges two partitions' results.",
		Example: scores + `star := func(s string, n int) string { return s + strings.Repeat("*", n) }
fmt.Println(scores.AggregateByKey("", star, func(a, b string) string { return a + b }).Collect())`,
		Output: "[{ada *******} {ben *****}]\n",
		run:    func(c *Call) { c.combine(c.fromZero(calling(c.function("seq")), calling(c.function("comb")))) },
	}, {
		Name: "CombineByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data, C data](r RDD[Pair[K, V]], create func(V) C, add func(C, V) C, merge func(C, C) C, n? int) RDD[Pair[K, C]]"},
		Help:       "Is AggregateByKey with no zero: create makes a result from a key's first value in a partition.",
		Example: scores + `fmt.Println(scores.CombineByKey(strconv.Itoa,
	func(s string, n int) string { return s + "+" + strconv.Itoa(n) },
	func(a, b string) string { return a + "+" + b }).Collect())`,
		Output: "[{ada 3+4} {ben 5}]\n",
		run: func(c *Call) {
			create := c.function("create")
			c.combine(combining{
				total: codegen.Argument(c.resultElement(), 1),
				first: func(w *writer, v value) value { return w.Call(create, v) },
				add:   calling(c.function("add")), merge: calling(c.function("merge")),
			})
		},
	}}
}

// binary writes the combining of two values.
type binary = func(w *writer, a, b value) value

func calling(f *codegen.Kernel) binary {
	return func(w *writer, a, b value) value { return w.Call(f, a, b) }
}

func adding(_ *writer, a, b value) value {
	return codegen.Expression(a.Type, "(", a.Code(), " + ", b.Code(), ")")
}

func itself(_ *writer, v value) value { return v }

// combining is how the values of a key become one total.
type combining struct {
	total      types.Type
	first      func(w *writer, v value) value
	add, merge binary
	adds       bool // first is itself, and the other two only add
}

// reducing combines the receiver's values with the argument f.
func (c *Call) reducing() combining {
	f := c.function("f")
	_, total := c.pairTypes("r")
	return combining{total, itself, calling(f), calling(f), f.Adds}
}

// fromZero combines values starting from the argument zero.
func (c *Call) fromZero(add, merge binary) combining {
	zero := c.constant("zero")
	first := func(w *writer, v value) value { return add(w, w.Constant(zero), v) }
	return combining{c.Args["zero"].Type.Go, first, add, merge, false}
}

func (c *Call) combine(how combining) { c.derive(c.combiner(c.element(), how)) }

// combiner plans the combining of pairs by key: within each partition, and again after a shuffle.
func (c *Call) combiner(pair types.Type, how combining) func(parent *node) *node {
	k, n := keying{key: codegen.Argument(pair, 0), ofPairs: true}, c.partitions()
	c.require("key", k.key)
	totals := c.prelude.Pair(k.key, how.total)
	sink := func(input types.Type, folding codegen.Folding) *codegen.Step {
		return c.sink(input, func(w *writer, in value) value { return w.Combine(in.Key(), in.Value(), folding) })
	}
	within := sink(pair, codegen.Folding{Total: how.total, First: how.first, Next: how.add, Adds: how.adds})
	across := sink(totals, codegen.Folding{Total: how.total, First: itself, Next: how.merge, Adds: how.adds, Merging: true})
	return func(parent *node) *node {
		layout, entries := k.layoutFor(n, parent), parent.Then(within)
		if !k.placed(parent, layout) {
			scatter := task.Scatter{Partitioner: hashPartitioner(k.key, layout), Combined: true}
			entries = entries.Scatter(totals, scatter).Apply(task.Unkey{}).Then(across)
		}
		return entries.Apply(task.Unkey{}).Placed(layout)
	}
}

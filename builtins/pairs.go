package builtins

import (
	"fmt"
	"go/types"

	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/engine/task"
)

// scores starts the examples of operations on pairs.
const scores = `scores := sc.Parallelize([]Pair[string, int]{{"ada", 3}, {"ben", 5}, {"ada", 4}}, 1)` + "\n"

func pairOps() []*Op {
	return []*Op{{
		Name: "Keys", Group: PairTransform,
		Signatures: []string{"[K data, V data](r RDD[Pair[K, V]]) RDD[K]"},
		Help:       "Gives each pair's key.",
		Example:    scores + `fmt.Println(scores.Keys().Collect())`,
		Output:     "[ada ben ada]\n",
		run:        func(c *Call) { c.project(value.Key) },
	}, {
		Name: "Values", Group: PairTransform,
		Signatures: []string{"[K data, V data](r RDD[Pair[K, V]]) RDD[V]"},
		Help:       "Gives each pair's value.",
		Example:    scores + `fmt.Println(scores.Values().Collect())`,
		Output:     "[3 5 4]\n",
		run:        func(c *Call) { c.project(value.Value) },
	}, {
		Name: "MapValues", Group: PairTransform,
		Signatures: []string{"[K data, V data, U data](r RDD[Pair[K, V]], f func(V) U) RDD[Pair[K, U]]"},
		Help:       "Applies f to each value. Unlike Map, it keeps the partitioning by key, which can save a later shuffle.",
		Example:    scores + `fmt.Println(scores.MapValues(func(n int) int { return 10 * n }).Collect())`,
		Output:     "[{ada 30} {ben 50} {ada 40}]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transformInPlace(func(w *writer, in value) value { return w.PairOf(in.Key(), w.Call(f, in.Value())) })
		},
	}, {
		Name: "FlatMapValues", Group: PairTransform,
		Signatures: []string{"[K data, V data, U data](r RDD[Pair[K, V]], f func(V) []U) RDD[Pair[K, U]]"},
		Help:       "Pairs each key with every element of what f gives for its value. It keeps the partitioning.",
		Example:    `fmt.Println(sc.Parallelize([]Pair[int, string]{{1, "to be"}}).FlatMapValues(strings.Fields).Collect())`,
		Output:     "[{1 to} {1 be}]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transformInPlace(func(w *writer, in value) value {
				each := w.EachOf(f, in.Value())
				return w.PairOf(w.Copy(in.Key()), each)
			})
		},
	}, {
		Name: "GroupBy", Group: Transformation,
		Signatures: []string{"[T data, K key](r RDD[T], f func(T) K, n? int) RDD[Pair[K, []T]]"},
		Help:       "Groups the elements by the key that f gives, each group in input order. See GroupByKey for the cost.",
		Example:    `fmt.Println(sc.Range(5).GroupBy(func(x int) int { return x % 2 }, 1).Collect())`,
		Output:     "[{0 [0 2 4]} {1 [1 3]}]\n",
		run: func(c *Call) {
			f, key := c.function("f"), codegen.Argument(c.resultElement(), 0)
			c.group(c.keyBy(c.element(), key, c.prelude.Pair(key, c.element()), func(w *writer, in value) (value, value) {
				w.About(in)
				return w.Call(f, in), in
			}))
		},
	}, {
		Name: "GroupByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], n? int) RDD[Pair[K, []V]]"},
		Help: "Gathers each key's values, in input order. Every value is shuffled and each group must fit in memory, " +
			"so for a total use ReduceByKey.",
		Example: scores + `fmt.Println(scores.GroupByKey().Collect())`,
		Output:  "[{ada [3 4]} {ben [5]}]\n",
		run:     func(c *Call) { c.group(c.byKey("r")) },
	}, {
		Name: "PartitionBy", Group: PairTransform,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], n int, f? func(K) int) RDD[Pair[K, V]]"},
		Help: "Shuffles pairs into n partitions by key: to f(key) mod n, or an integer key mod n, or by a hash. " +
			"Later operations by key then need no shuffle; Cache the result to gain from that.",
		Example: `fmt.Println(sc.Range(5).KeyBy(func(x int) int { return x }).PartitionBy(2).Keys().Glom().Collect())`,
		Output:  "[[0 2 4] [1 3]]\n",
		run:     func(c *Call) { c.derive(c.partitionBy()) },
	}}
}

func (c *Call) project(half func(value) value) {
	step := c.step(c.element(), func(_ *writer, in value) value { return half(in) })
	c.derive(func(parent *node) *node { return parent.Then(step) })
}

func (c *Call) group(k keying) {
	n := c.partitions()
	c.derive(func(parent *node) *node {
		layout := k.layoutFor(n, parent)
		return k.entries(parent, layout).Apply(task.Group{}).Placed(layout)
	})
}

// partitionBy plans the placing of the receiver's pairs by the arguments n and f.
func (c *Call) partitionBy() func(parent *node) *node {
	k, layout := c.byKey("r"), lineage.Layout{Partitions: c.partitions()}
	if f := c.function("f"); f != nil {
		if layout.Function = f.Fingerprint(c.prelude); !f.Pure {
			layout.Function += fmt.Sprint(c.rdds.Load())
		}
		k.key = types.Typ[types.Int]
		k.step = c.sink(c.element(), func(w *writer, in value) value {
			w.About(in)
			return w.Keyed(task.Route, w.Call(f, in.Key()), in)
		})
	}
	return func(parent *node) *node {
		if k.placed(parent, layout) {
			return parent
		}
		return k.entries(parent, layout).Apply(task.Unkey{}).Placed(layout)
	}
}

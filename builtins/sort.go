package builtins

import (
	"cmp"
	"fmt"
	"go/types"

	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/engine/task"
)

func sortOps() []*Op {
	return []*Op{{
		Name: "SortBy", Group: Transformation,
		Signatures: []string{"[T data, K ordered](r RDD[T], f func(T) K, ascending? bool, n? int) RDD[T]"},
		Help: "Sorts by the key that f gives, stably. Structs, arrays and pairs compare field by field. " +
			"For only the first few, Top and TakeOrdered are cheaper.",
		Example: `fmt.Println(sc.Parallelize([]string{"fig", "apple", "pear"}).SortBy(func(s string) int { return len(s) }, false).Collect())`,
		Output:  "[apple pear fig]\n",
		run:     func(c *Call) { c.sort(c.orderedByFunction("f", argument(c, "ascending", true)), "") },
	}, {
		Name: "SortByKey", Group: PairTransform,
		Signatures: []string{"[K ordered, V data](r RDD[Pair[K, V]], ascending? bool, n? int) RDD[Pair[K, V]]"},
		Help:       "Sorts pairs by key, stably.",
		Example:    scores + `fmt.Println(scores.SortByKey().Collect())`,
		Output:     "[{ada 3} {ada 4} {ben 5}]\n",
		run: func(c *Call) {
			c.sort(c.orderedByKey(argument(c, "ascending", true)), fmt.Sprint("the ranges of RDD ", c.rdds.Load()))
		},
	}, {
		Name: "RepartitionAndSortWithinPartitions", Group: PairTransform,
		Signatures: []string{"[K ordered, V data](r RDD[Pair[K, V]], n int, f? func(K) int) RDD[Pair[K, V]]"},
		Help:       "Is PartitionBy that also sorts each partition by key, as Hadoop does for its reducers.",
		Example: `pairs := sc.Parallelize([]int{3, 2, 1, 0}).KeyBy(func(x int) int { return x })
fmt.Println(pairs.RepartitionAndSortWithinPartitions(2).Keys().Glom().Collect())`,
		Output: "[[0 2] [1 3]]\n",
		run: func(c *Call) {
			place, order := c.partitionBy(), c.orderedByKey(true)
			c.derive(func(parent *node) *node {
				placed := place(parent)
				return placed.Then(order).Apply(task.Sort{}).Placed(placed.Layout)
			})
		},
	}}
}

// ordered makes the step that gives each of the receiver's elements an ID that sorts as its key does.
func (c *Call) ordered(keyType types.Type, ascending bool, key func(w *writer, in value) value) *codegen.Step {
	c.require("ordered", keyType)
	mode := task.Descending
	if ascending {
		mode = task.Ascending
	}
	return c.sink(c.element(), func(w *writer, in value) value { return w.Keyed(mode, key(w, in), in) })
}

func (c *Call) orderedByKey(ascending bool) *codegen.Step {
	key, _ := c.pairTypes("r")
	return c.ordered(key, ascending, func(_ *writer, in value) value { return in.Key() })
}

// orderedByFunction orders by a function argument or, without it, by the elements themselves.
func (c *Call) orderedByFunction(name string, ascending bool) *codegen.Step {
	f := c.function(name)
	if f == nil {
		return c.ordered(c.element(), ascending, itself)
	}
	return c.ordered(c.prelude.Result(f), ascending, func(w *writer, in value) value {
		w.About(in)
		return w.Call(f, in)
	})
}

// sort derives a sorted RDD. If it is sorted by its keys, ranges names its layout.
func (c *Call) sort(order *codegen.Step, ranges string) {
	n := c.partitions()
	c.derive(func(parent *node) *node {
		entries := parent.Then(order)
		sorted := entries.ScatterByRange(order.Input, cmp.Or(n, parent.Partitions)).Apply(task.Sort{})
		if entries.Hidden != nil {
			sorted.Unsorted = entries
		}
		if ranges != "" {
			sorted.Layout = lineage.Layout{Partitions: sorted.Partitions, Function: ranges}
		}
		return sorted
	})
}

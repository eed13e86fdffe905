package builtins

import (
	"go/types"
	"slices"

	"goshell/engine/codegen"
	"goshell/engine/scheduler"
	"goshell/engine/task"
)

func foldOps() []*Op {
	const (
		reduce    = "[T data](r RDD[T], f func(T, T) T) T"
		aggregate = "[T data, U data](r RDD[T], zero U, seq func(U, T) U, comb func(U, U) U) U"
		letters   = `(0, func(n int, s string) int { return n + len(s) }, func(a, b int) int { return a + b })`
	)
	return []*Op{{
		Name: "Count", Group: Action,
		Signatures: []string{"[T data](r RDD[T]) int"},
		Help:       "Gives the number of elements.",
		Example:    `sc.TextFile("sample:two_roads.txt").Count()`,
		Output:     "23\n",
		run: func(c *Call) {
			total := 0
			for _, size := range c.partitionSizes(c.source()) {
				total += size
			}
			c.give(total)
		},
	}, {
		Name: "Reduce", Group: Action,
		Signatures: []string{reduce},
		Help:       "Combines the elements with f, within each partition and then in partition order. It fails on an empty RDD.",
		Example:    `sc.Range(1, 6).Reduce(func(a, b int) int { return a * b })`,
		Output:     "120\n",
		run:        (*Call).reduce,
	}, {
		Name: "TreeReduce", Group: Action,
		Signatures: []string{reduce},
		Help:       "Is another name for Reduce.",
		Example:    `sc.Range(1, 6).TreeReduce(func(a, b int) int { return a + b })`,
		Output:     "15\n",
		run:        (*Call).reduce,
	}, {
		Name: "Fold", Group: Action,
		Signatures: []string{"[T data](r RDD[T], zero T, f func(T, T) T) T"},
		Help:       "Is Reduce that starts from a copy of zero in each partition, and once more to merge them.",
		Example:    `sc.Range(1, 4, 1, 2).Fold(100, func(a, b int) int { return a + b })`,
		Output:     "306\n",
		run: func(c *Call) {
			f := calling(c.function("f"))
			c.fold(c.constant("zero"), f, f)
		},
	}, {
		Name: "Aggregate", Group: Action,
		Signatures: []string{aggregate},
		Help:       "Is Fold for a result of another type: seq adds an element to it, and comb merges two partitions' results.",
		Example:    `sc.Parallelize([]string{"fig", "pear"}).Aggregate` + letters,
		Output:     "7\n",
		run:        (*Call).aggregate,
	}, {
		Name: "TreeAggregate", Group: Action,
		Signatures: []string{aggregate},
		Help:       "Is another name for Aggregate.",
		Example:    `sc.Parallelize([]string{"fig", "pear"}).TreeAggregate` + letters,
		Output:     "7\n",
		run:        (*Call).aggregate,
	}, {
		Name: "CountByValue", Group: Action,
		Signatures: []string{"[T key](r RDD[T]) map[T]int"},
		Help:       "Gives how often each element occurs.",
		Example:    `fmt.Println(sc.Parallelize([]string{"a", "b", "a"}).CountByValue())`,
		Output:     "map[a:2 b:1]\n",
		run:        func(c *Call) { c.countBy(c.element(), func(in value) value { return in }) },
	}, {
		Name: "CountByKey", Group: Action,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]]) map[K]int"},
		Help:       "Gives how many pairs have each key.",
		Example:    scores + `fmt.Println(scores.CountByKey())`,
		Output:     "map[ada:2 ben:1]\n",
		run:        func(c *Call) { c.countBy(codegen.Argument(c.element(), 0), value.Key) },
	}, {
		Name: "ReduceByKeyLocally", Group: Action,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], f func(V, V) V) map[K]V"},
		Help:       "Is ReduceByKey and then CollectAsMap.",
		Example:    scores + `fmt.Println(scores.ReduceByKeyLocally(func(a, b int) int { return max(a, b) }))`,
		Output:     "map[ada:4 ben:5]\n",
		run:        func(c *Call) { c.giveMap(c.combiner(c.element(), c.reducing())(c.source())) },
	}}
}

// partitionSizes counts each partition's records. A typed step counts its own, so that they are never encoded.
func (c *Call) partitionSizes(n *node) []int {
	if n.Step == nil || n.Storage() != nil {
		return decodeAll[int](c.collect(n.Apply(task.Count{})))
	}
	return decodeAll[int](c.collect(n.Then(c.step(n.RDD.Element, func(w *writer, in value) value {
		count := w.Variable(types.Typ[types.Int])
		w.Line("_ = ", in.Code(), "\n", count.Code(), "++")
		w.Drain()
		w.Once(codegen.Write("true"))
		return count
	}))))
}

func (c *Call) reduce() {
	f := calling(c.function("f"))
	c.fold(nil, f, f)
}

func (c *Call) aggregate() {
	c.fold(c.constant("zero"), calling(c.function("seq")), calling(c.function("comb")))
}

// fold folds each partition, and then their results in one more task.
func (c *Call) fold(zero *codegen.Kernel, add, merge binary) {
	total := c.Results[0].Go
	c.require("data", total)
	folded := c.source().Then(c.folding(c.element(), zero, add)).Gather().Then(c.folding(total, zero, merge))
	c.giveOnly(slices.Concat(c.run(scheduler.Job{Node: folded, Merges: true})...))
}

// folding makes the step that gives a partition's total. Without a zero it
// starts from the first record, and gives nothing for an empty partition.
func (c *Call) folding(input types.Type, zero *codegen.Kernel, next binary) *codegen.Step {
	totalType := c.Results[0].Go
	return c.step(input, func(w *writer, in value) value {
		total, started := w.Variable(totalType), w.Variable(types.Typ[types.Bool]).Code()
		w.About(in)
		w.Line("if !", started, " {\n", started, " = true")
		if zero == nil {
			w.Assign(total, w.Copy(in))
			w.Line("continue")
		} else {
			w.Assign(total, w.Constant(zero))
		}
		w.Line("}")
		w.Assign(total, next(w, total, in))
		w.Drain()
		if zero != nil {
			w.Line("if !", started, " {\n", started, " = true")
			w.Assign(total, w.Constant(zero))
			w.Line("}")
		}
		w.Once(started)
		return total
	})
}

func (c *Call) countBy(keyType types.Type, key func(in value) value) {
	one := codegen.Expression(types.Typ[types.Int], "1")
	ones := c.source().Then(c.step(c.element(), func(w *writer, in value) value { return w.PairOf(key(in), one) }))
	c.giveMap(c.combiner(c.prelude.Pair(keyType, one.Type), combining{one.Type, itself, adding, adding, true})(ones))
}

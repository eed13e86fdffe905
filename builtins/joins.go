package builtins

import "goshell/engine/task"

func joinOps() []*Op {
	const (
		both = "[K key, V data, W data](r RDD[Pair[K, V]], other RDD[Pair[K, W]], n? int) "
		data = `ages := sc.Parallelize([]Pair[string, int]{{"ada", 36}, {"ben", 7}}, 1)
pets := sc.Parallelize([]Pair[string, string]{{"ada", "cat"}, {"cleo", "eel"}}, 1)
`
	)
	return []*Op{{
		Name: "Join", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[V, W]]]"},
		Help: "Pairs each value with each of the other RDD's that has the same key. " +
			"A side that is already partitioned by key is not shuffled again.",
		Example: data + `ages.Join(pets).Collect()`,
		Output:  "ada\t36\tcat\n",
		run:     joining(task.Join{}),
	}, {
		Name: "LeftOuterJoin", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[V, *W]]]"},
		Help:       "Is Join that keeps this RDD's unmatched pairs, with nil for the other's value.",
		Example:    data + `ages.LeftOuterJoin(pets).Collect()`,
		Output:     "ada\t36\tcat\nben\t7\tnil\n",
		run:        joining(task.Join{KeepLeft: true}),
	}, {
		Name: "RightOuterJoin", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[*V, W]]]"},
		Help:       "Is Join that keeps the other RDD's unmatched pairs, with nil for this one's value.",
		Example:    data + `ages.RightOuterJoin(pets).Collect()`,
		Output:     "ada\t36\tcat\ncleo\tnil\teel\n",
		run:        joining(task.Join{KeepRight: true}),
	}, {
		Name: "FullOuterJoin", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[*V, *W]]]"},
		Help:       "Is Join that keeps the unmatched pairs of both RDDs.",
		Example:    data + `ages.FullOuterJoin(pets).Collect()`,
		Output:     "ada\t36\tcat\nben\t7\tnil\ncleo\tnil\teel\n",
		run:        joining(task.Join{KeepLeft: true, KeepRight: true}),
	}, {
		Name: "Cogroup", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[[]V, []W]]]"},
		Help:       "Gives each key of either RDD with its values from both, in input order.",
		Example:    data + `ages.Cogroup(pets).Collect()`,
		Output:     "ada\t[36]\t[\"cat\"]\nben\t[7]\t[]\ncleo\t[]\t[\"eel\"]\n",
		run:        joining(task.Group{}),
	}, {
		Name: "GroupWith", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, Pair[[]V, []W]]]"},
		Help:       "Is another name for Cogroup.",
		Example:    data + `ages.GroupWith(pets).Count()`,
		Output:     "3\n",
		run:        joining(task.Group{}),
	}, {
		Name: "SubtractByKey", Group: PairTransform,
		Signatures: []string{both + "RDD[Pair[K, V]]"},
		Help:       "Drops the pairs whose key is in the other RDD.",
		Example:    data + `ages.SubtractByKey(pets).Collect()`,
		Output:     "ben\t7\n",
		run:        joining(task.Join{Filter: true, KeepLeft: true}),
	}}
}

// joining brings the entries of two RDDs into one layout, and runs an operator on both.
func joining(operator task.Operator) func(*Call) {
	return func(c *Call) {
		leftKeys, rightKeys, n := c.byKey("r"), c.byKey("other"), c.partitions()
		c.deriveFromTwo(func(left, right *node) *node {
			partitions := n
			if join, ok := operator.(task.Join); ok && join.Filter && n == 0 && left.Layout != right.Layout {
				partitions = left.Partitions // the result is a part of the left
			}
			layout := leftKeys.layoutFor(partitions, left, right)
			return leftKeys.entries(left, layout).Apply(operator, rightKeys.entries(right, layout)).Placed(layout)
		})
	}
}

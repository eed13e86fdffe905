package builtins

import (
	"cmp"

	"goshell/engine/lineage"
	"goshell/engine/task"
)

func setOps() []*Op {
	return []*Op{{
		Name: "Distinct", Group: Transformation,
		Signatures: []string{"[T key](r RDD[T], n? int) RDD[T]"},
		Help:       "Drops repeated elements, with a shuffle.",
		Example:    `fmt.Println(sc.Parallelize([]int{3, 1, 3, 2, 1}).Distinct(1).Collect())`,
		Output:     "[3 1 2]\n",
		run: func(c *Call) {
			k, n := c.byElement("r"), c.partitions()
			c.derive(func(parent *node) *node { return k.distinct(parent, k.layoutFor(n, parent)).Apply(task.Unkey{}) })
		},
	}, {
		Name: "Intersection", Group: Transformation,
		Signatures: []string{"[T key](r RDD[T], other RDD[T], n? int) RDD[T]"},
		Help:       "Gives, once each, the elements that are in both RDDs.",
		Example:    `fmt.Println(sc.Range(4).Intersection(sc.Range(2, 9), 1).Collect())`,
		Output:     "[2 3]\n",
		run: func(c *Call) {
			k, n := c.byElement("r"), c.partitions()
			c.deriveFromTwo(func(left, right *node) *node {
				layout := k.layoutFor(n, left, right)
				return k.distinct(left, layout).Apply(task.Join{Filter: true}, k.distinct(right, layout))
			})
		},
	}, {
		Name: "Subtract", Group: Transformation,
		Signatures: []string{"[T key](r RDD[T], other RDD[T], n? int) RDD[T]"},
		Help:       "Drops the elements that are in the other RDD, and keeps the repeats of the rest.",
		Example:    `fmt.Println(sc.Parallelize([]int{1, 1, 2, 3}).Subtract(sc.Range(2, 3), 1).Collect())`,
		Output:     "[1 1 3]\n",
		run: func(c *Call) {
			k, n := c.byElement("r"), c.partitions()
			c.deriveFromTwo(func(left, right *node) *node {
				layout := lineage.Layout{Partitions: cmp.Or(n, left.Partitions)}
				return k.entries(left, layout).Apply(task.Join{Filter: true, KeepLeft: true}, k.distinct(right, layout))
			})
		},
	}}
}

// distinct gives one entry for each key, dropping repeats on both sides of the shuffle.
func (k keying) distinct(parent *node, layout lineage.Layout) *node {
	scatter := task.Scatter{Partitioner: hashPartitioner(k.key, layout), Combined: true}
	return parent.Then(k.step).Apply(task.Distinct{Partial: true}).Scatter(k.carried, scatter).Apply(task.Distinct{})
}

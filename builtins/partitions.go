package builtins

import (
	"context"
	"sort"
	"sync"

	"goshell/engine/lineage"
	"goshell/engine/task"
)

func partitionOps() []*Op {
	return []*Op{{
		Name: "Glom", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T]) RDD[[]T]"},
		Help:       "Makes each partition one element, a slice. It shows how data is partitioned.",
		Example:    `fmt.Println(sc.Range(0, 5, 1, 2).Glom().Collect())`,
		Output:     "[[0 1] [2 3 4]]\n",
		run:        func(c *Call) { c.derive(func(parent *node) *node { return parent.Apply(task.Glom{}) }) },
	}, {
		Name: "Coalesce", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], n int) RDD[T]"},
		Help:       "Joins neighbouring partitions, without a shuffle, until there are at most n.",
		Example:    `fmt.Println(sc.Range(0, 4, 1, 4).Coalesce(2).Glom().Collect())`,
		Output:     "[[0 1] [2 3]]\n",
		run:        (*Call).coalesce,
	}, {
		Name: "Repartition", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], n int) RDD[T]"},
		Help:       "Deals the elements evenly into n partitions, with a shuffle. For fewer partitions, Coalesce is cheaper.",
		Example:    `fmt.Println(sc.Range(0, 6, 1, 1).Repartition(3).Glom().Collect())`,
		Output:     "[[0 3] [1 4] [2 5]]\n",
		run: func(c *Call) {
			scatter, element := task.Scatter{Partitioner: task.Partitioner{Rule: task.RoundRobin, N: c.partitions()}}, c.element()
			c.derive(func(parent *node) *node { return parent.Scatter(element, scatter) })
		},
	}, {
		Name: "Union", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], other RDD[T]) RDD[T]"},
		Help:       "Gives this RDD's partitions and then the other's. It keeps duplicates.",
		Example:    `fmt.Println(sc.Range(2).Union(sc.Range(3)).Collect())`,
		Output:     "[0 1 0 1 2]\n",
		run:        func(c *Call) { c.union(c.rdd("r"), c.rdd("other")) },
	}, {
		Name: "Cartesian", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], other RDD[U]) RDD[Pair[T, U]]"},
		Help:       "Pairs each element with each of the other's. The sizes multiply, and so do the partition counts.",
		Example:    `fmt.Println(sc.Range(0, 2, 1, 1).Cartesian(sc.Parallelize([]string{"a", "b"}, 1)).Collect())`,
		Output:     "[{0 a} {0 b} {1 a} {1 b}]\n",
		run: func(c *Call) {
			c.deriveFromTwo(func(left, right *node) *node {
				return lineage.Rearrange(c.checkPartitions(left.Partitions*right.Partitions), task.Cartesian{}, func(i int) []lineage.Part {
					return []lineage.Part{{Node: left, Partition: i / right.Partitions}, {Node: right, Partition: i % right.Partitions}}
				}, left, right)
			})
		},
	}, {
		Name: "Zip", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], other RDD[U]) RDD[Pair[T, U]]"},
		Help:       "Pairs elements by position. Both RDDs need the same number of partitions, and of elements in each.",
		Example: `xs := sc.Range(3)
fmt.Println(xs.Zip(xs.Map(strconv.Itoa)).Collect())`,
		Output: "[{0 0} {1 1} {2 2}]\n",
		run: func(c *Call) {
			c.deriveFromTwo(func(left, right *node) *node {
				if left.Partitions != right.Partitions {
					c.fail("needs RDDs with the same number of partitions, and these have %d and %d", left.Partitions, right.Partitions)
				}
				return left.Apply(task.Zip{}, right)
			})
		},
	}, {
		Name: "ZipWithIndex", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T]) RDD[Pair[T, int]]"},
		Help:       "Pairs each element with its position, from 0. It takes an extra pass, to count the partitions.",
		Example:    `fmt.Println(sc.Parallelize([]string{"a", "b", "c"}).ZipWithIndex().Collect())`,
		Output:     "[{a 0} {b 1} {c 2}]\n",
		run:        func(c *Call) { c.derive(zipWithIndex) },
	}, {
		Name: "ZipWithUniqueId", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T]) RDD[Pair[T, int]]"},
		Help:       "Pairs each element with a number of its own, in one pass. With n partitions, the kth has k, k+n, k+2n and so on.",
		Example:    `fmt.Println(sc.Parallelize([]string{"a", "b", "c"}, 2).ZipWithUniqueId().Collect())`,
		Output:     "[{a 0} {b 1} {c 3}]\n",
		run: func(c *Call) {
			c.derive(func(parent *node) *node {
				return parent.ApplyEach(func(i int) task.Operator { return task.Number{Start: int64(i), Step: int64(parent.Partitions)} })
			})
		},
	}}
}

func (c *Call) coalesce() {
	n := c.partitions()
	c.derive(func(parent *node) *node {
		if n >= parent.Partitions {
			return parent
		}
		return lineage.Rearrange(n, task.Concat{}, func(i int) (parts []lineage.Part) {
			for from := i * parent.Partitions / n; from < (i+1)*parent.Partitions/n; from++ {
				parts = append(parts, lineage.Part{Node: parent, Partition: from})
			}
			return parts
		}, parent)
	})
}

func (c *Call) union(rdds ...*lineage.RDD) {
	c.give(c.newRDD(c.resultElement(), func(_ context.Context, parents []*node) *node {
		starts := make([]int, len(parents)+1)
		for i, parent := range parents {
			starts[i+1] = c.checkPartitions(starts[i] + parent.Partitions)
		}
		return lineage.Rearrange(starts[len(parents)], task.Concat{}, func(partition int) []lineage.Part {
			i := sort.SearchInts(starts, partition+1) - 1
			return []lineage.Part{{Node: parents[i], Partition: partition - starts[i]}}
		}, parents...)
	}, rdds...))
}

func zipWithIndex(parent *node) *node {
	if parent.Partitions == 1 {
		return parent.Apply(task.Number{Step: 1})
	}
	// The last partition's size is not needed.
	survey := &lineage.Survey{Input: lineage.Rearrange(parent.Partitions-1, task.Count{}, nil, parent)}
	starts := sync.OnceValue(func() []int64 {
		starts := []int64{0}
		for i, count := range decodeAll[int64](survey.Results...) {
			starts = append(starts, starts[i]+count)
		}
		return starts
	})
	numbered := parent.ApplyEach(func(i int) task.Operator { return task.Number{Start: starts()[i], Step: 1} })
	numbered.Survey = survey
	return numbered
}

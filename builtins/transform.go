package builtins

import (
	"go/types"
	"regexp"

	"github.com/kballard/go-shellquote"

	"goshell/engine/codegen"
	"goshell/engine/task"
)

func transformOps() []*Op {
	return []*Op{{
		Name: "Map", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], f func(T) U) RDD[U]"},
		Help:       "Applies f to each element. Two results make a Pair; a last result that is a non-nil error fails the job.",
		Example:    `fmt.Println(sc.Range(4).Map(func(x int) int { return x * x }).Collect())`,
		Output:     "[0 1 4 9]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.Call(f, in) })
		},
	}, {
		Name: "TryMap", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], f func(T) U) RDD[U]"},
		Help:       "Is Map that drops the elements on which f panics or returns an error. The job says how many, and shows the first.",
		Example:    `fmt.Println(sc.Parallelize([]string{"1", "two", "3"}).TryMap(strconv.Atoi).Collect())`,
		Output:     "[1 3]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.Try(func() value { return w.Call(f, in) }) })
		},
	}, {
		Name: "FlatMap", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], f func(T) []U) RDD[U]"},
		Help:       "Applies f to each element, and gives the elements of all the slices that it returns.",
		Example:    `fmt.Println(sc.Parallelize([]string{"to be", "or not"}).FlatMap(strings.Fields).Collect())`,
		Output:     "[to be or not]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.EachOf(f, in) })
		},
	}, {
		Name: "Filter", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], f func(T) bool) RDD[T]"},
		Help:       "Keeps the elements for which f is true.",
		Example:    `fmt.Println(sc.Range(6).Filter(func(x int) bool { return x%2 == 0 }).Collect())`,
		Output:     "[0 2 4]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transformInPlace(func(w *writer, in value) value {
				w.Keep(w.Call(f, in))
				return in
			})
		},
	}, {
		Name: "Grep", Group: Transformation,
		Signatures: []string{"(r RDD[string], pattern string) RDD[string]", "(r RDD[Line], pattern string) RDD[Line]"},
		Help:       "Keeps the lines that match a regular expression.",
		Example:    `sc.TextFile("sample:two_roads.txt").Grep("^Two").Count()`,
		Output:     "2\n",
		run: func(c *Call) {
			grep := task.Grep{Pattern: argument(c, "pattern", ""), OfLines: c.prelude.Name(c.element()) == "Line"}
			must(regexp.Compile(grep.Pattern))
			c.derive(func(parent *node) *node { return parent.Apply(grep) })
		},
	}, {
		Name: "KeyBy", Group: Transformation,
		Signatures: []string{"[T data, K data](r RDD[T], f func(T) K) RDD[Pair[K, T]]"},
		Help:       "Makes each element the value of a pair, whose key f gives.",
		Example:    `fmt.Println(sc.Parallelize([]string{"fig", "pear"}).KeyBy(func(s string) int { return len(s) }).Collect())`,
		Output:     "[{3 fig} {4 pear}]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.PairOf(w.Call(f, in), in) })
		},
	}, {
		Name: "MapPartitions", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], f func([]T) []U) RDD[U]"},
		Help:       "Applies f to each whole partition, empty ones too. The partition must fit in memory.",
		Example:    `fmt.Println(sc.Range(0, 5, 1, 2).MapPartitions(func(xs []int) []int { return []int{len(xs)} }).Collect())`,
		Output:     "[2 3]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.Each(w.Call(f, wholePartition(w, in))) })
		},
	}, {
		Name: "MapPartitionsWithIndex", Group: Transformation,
		Signatures: []string{"[T data, U data](r RDD[T], f func(int, []T) []U) RDD[U]"},
		Help:       "Is MapPartitions that also passes the partition's index.",
		Example: `label := func(i int, xs []int) []string { return []string{fmt.Sprint(i, ":", xs)} }
fmt.Println(sc.Range(0, 4, 1, 2).MapPartitionsWithIndex(label).Collect())`,
		Output: "[0:[0 1] 1:[2 3]]\n",
		run: func(c *Call) {
			f := c.function("f")
			c.transform(func(w *writer, in value) value { return w.Each(w.Call(f, w.Partition(), wholePartition(w, in))) })
		},
	}, {
		Name: "Pipe", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], command string) RDD[string]"},
		Help: "Runs a command once for each partition, with the elements as lines on its standard input, and gives its output's lines. " +
			"The command is split into words as a shell would, but no shell runs it: for a pipeline, use sh -c '...'.",
		Example: `fmt.Println(sc.Parallelize([]string{"b", "c", "a"}, 1).Pipe("sort").Collect())`,
		Output:  "[a b c]\n",
		run: func(c *Call) {
			words, text := must(shellquote.Split(argument(c, "command", ""))), c.asText()
			if len(words) == 0 {
				c.fail("needs a command")
			}
			c.derive(func(parent *node) *node { return text(parent).Apply(task.Pipe{Words: words}) })
		},
	}}
}

// recordStep makes a step on the receiver's elements, whose failures name the element.
func (c *Call) recordStep(write func(w *writer, in value) value) *codegen.Step {
	return c.step(c.element(), func(w *writer, in value) value {
		w.About(in)
		return write(w, in)
	})
}

// transform derives an RDD with one typed step.
func (c *Call) transform(write func(w *writer, in value) value) {
	step := c.recordStep(write)
	c.derive(func(parent *node) *node { return parent.Then(step) })
}

// transformInPlace is transform for a step that changes no key, so pairs stay partitioned as they were.
func (c *Call) transformInPlace(write func(w *writer, in value) value) {
	step := c.recordStep(write)
	c.derive(func(parent *node) *node { return parent.Then(step).Placed(parent.Layout) })
}

// wholePartition gathers the records, and goes on once, with a slice of them.
func wholePartition(w *writer, in value) value {
	all := w.Variable(types.NewSlice(in.Type))
	w.Line(all.Code(), " = append(", all.Code(), ", ", in.Code(), ")")
	w.Drain()
	w.AboutPartition()
	return all
}

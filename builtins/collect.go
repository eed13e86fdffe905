package builtins

import (
	"reflect"
	"slices"

	"goshell/engine/codegen"
	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/internal/interp"
)

func collectOps() []*Op {
	best := func(count, result string) []string {
		return []string{
			"[T ordered](r RDD[T]" + count + ") " + result,
			"[T data, K ordered](r RDD[T]" + count + ", key func(T) K) " + result,
		}
	}
	return []*Op{{
		Name: "Collect", Group: Action,
		Signatures: []string{"[T data](r RDD[T]) []T"},
		Help:       "Brings every element to the shell. For much data, use Take or SaveAsTextFile.",
		Example:    `fmt.Println(sc.Range(3).Collect())`,
		Output:     "[0 1 2]\n",
		run:        func(c *Call) { c.giveElements(c.collect(c.source())) },
	}, {
		Name: "Take", Group: Action,
		Signatures: []string{"[T data](r RDD[T], count int) []T"},
		Help:       "Gives the first elements, and computes no more than it needs.",
		Example:    `fmt.Println(sc.Range(1_000_000_000).Take(3))`,
		Output:     "[0 1 2]\n",
		run:        func(c *Call) { c.giveValue(c.take(c.Results[0].Reflect, c.count("count", 0))) },
	}, {
		Name: "First", Group: Action,
		Signatures: []string{"[T data](r RDD[T]) T"},
		Help:       "Gives the first element. It fails on an empty RDD.",
		Example:    `sc.Range(7, 10).First()`,
		Output:     "7\n",
		run:        func(c *Call) { c.giveOnly(c.head(1)) },
	}, {
		Name: "IsEmpty", Group: Action,
		Signatures: []string{"[T data](r RDD[T]) bool"},
		Help:       "Reports whether there are no elements. It stops at the first.",
		Example:    `sc.Range(0).IsEmpty()`,
		Output:     "true\n",
		run:        func(c *Call) { c.give(len(c.head(1)) == 0) },
	}, {
		Name: "Tail", Group: Action,
		Signatures: []string{"[T data](r RDD[T], count int) []T"},
		Help:       "Gives the last elements, and computes only the last partitions.",
		Example:    `fmt.Println(sc.Range(10).Tail(2))`,
		Output:     "[8 9]\n",
		run:        (*Call).tail,
	}, {
		Name: "Top", Group: Action,
		Signatures: best(", count int", "[]T"),
		Help:       "Gives the largest elements, largest first; by a key, if one is given. It needs no shuffle.",
		Example:    `fmt.Println(sc.Range(10).Top(3))`,
		Output:     "[9 8 7]\n",
		run:        func(c *Call) { c.giveElements(c.best(c.count("count", 0), false)) },
	}, {
		Name: "TakeOrdered", Group: Action,
		Signatures: best(", count int", "[]T"),
		Help:       "Gives the smallest elements, smallest first; by a key, if one is given.",
		Example:    `fmt.Println(sc.Range(10).TakeOrdered(3, func(x int) int { return x % 4 }))`,
		Output:     "[0 4 8]\n",
		run:        func(c *Call) { c.giveElements(c.best(c.count("count", 0), true)) },
	}, {
		Name: "Min", Group: Action,
		Signatures: best("", "T"),
		Help:       "Gives the smallest element; by a key, if one is given. Of equals it gives the first.",
		Example:    `sc.Parallelize([]string{"pear", "apple", "fig"}).Min()`,
		Output:     "apple\n",
		run:        func(c *Call) { c.giveOnly(c.best(1, true)) },
	}, {
		Name: "Max", Group: Action,
		Signatures: best("", "T"),
		Help:       "Gives the largest element; by a key, if one is given. Of equals it gives the first.",
		Example:    `sc.Parallelize([]string{"pear", "apple", "fig"}).Max(func(s string) int { return len(s) })`,
		Output:     "apple\n",
		run:        func(c *Call) { c.giveOnly(c.best(1, false)) },
	}, {
		Name: "CollectAsMap", Group: Action,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]]) map[K]V"},
		Help:       "Brings the pairs to the shell as a map. A repeated key keeps its last value.",
		Example:    scores + `fmt.Println(scores.CollectAsMap())`,
		Output:     "map[ada:4 ben:5]\n",
		run:        func(c *Call) { c.giveMap(c.source()) },
	}, {
		Name: "Lookup", Group: Action,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], k K) []V"},
		Help:       "Gives the values of one key. If the RDD is partitioned by a hash, it reads one partition.",
		Example:    scores + `fmt.Println(scores.Lookup("ada"))`,
		Output:     "[3 4]\n",
		run:        (*Call).lookup,
	}, {
		Name: "ToLocalIterator", Group: Action,
		Signatures: []string{"[T data](r RDD[T]) func(yield func(T) bool)"},
		Help:       "Gives the elements to range over, with one partition in the shell at a time.",
		Example:    `for x := range sc.Range(2).ToLocalIterator() { fmt.Println(x) }`,
		Output:     "0\n1\n",
		run:        (*Call).iterator,
	}}
}

func (c *Call) giveElements(batches []record.Batch) {
	c.giveValue(decodeElements(c.Results[0].Reflect, batches))
}

// giveOnly gives the first record as the result.
func (c *Call) giveOnly(batches []record.Batch) {
	if len(batches) == 0 {
		c.fail("needs at least one element, and the RDD is empty")
	}
	c.giveValue(decodeElements(reflect.SliceOf(c.Results[0].Reflect), batches).Index(0))
}

// head gives at least the receiver's first n records, or all that there are.
func (c *Call) head(n int) []record.Batch {
	if n == 0 {
		return nil
	}
	source := c.source()
	if needsNoSort(source, n) {
		return c.smallest(source.Unsorted, n)
	}
	return slices.Concat(c.run(scheduler.Job{Node: source, Enough: n})...)
}

// needsNoSort reports whether the first n records of a sort that has not run are
// better picked from its entries. A small sort does run, since a class should see it.
func needsNoSort(sorted *node, n int) bool {
	const few, large = 1000, 8 << 20
	if sorted.Unsorted == nil || sorted.Storage() != nil || n > few || len(sorted.Parents[0].Shuffle.Outputs.Partitions) > 0 {
		return false
	}
	var size int64
	for _, r := range sorted.RDD.Ancestry() {
		size += r.Resolved().Size
	}
	return size > large
}

func (c *Call) take(sliceType reflect.Type, n int) reflect.Value {
	elements := decodeElements(sliceType, c.head(n))
	n = min(n, elements.Len())
	return elements.Slice3(0, n, n)
}

func (c *Call) tail() {
	n, source := c.count("count", 0), c.source()
	var results [][]record.Batch
	if n > 0 {
		job := scheduler.Job{Node: source.Apply(task.Tail{N: n}), Enough: n, Whole: true}
		for i := range source.Partitions {
			job.Partitions = append(job.Partitions, source.Partitions-1-i)
		}
		results = c.run(job)
		slices.Reverse(results)
	}
	elements := decodeElements(c.Results[0].Reflect, slices.Concat(results...))
	c.giveValue(elements.Slice(max(elements.Len()-n, 0), elements.Len()))
}

// best gives the n records that sort first by the argument key.
func (c *Call) best(n int, ascending bool) []record.Batch {
	return c.smallest(c.source().Then(c.orderedByFunction("key", ascending)), n)
}

// smallest gives the records of the n entries with the least IDs.
func (c *Call) smallest(entries *node, n int) []record.Batch {
	smallest := task.Smallest{N: n}
	batches := task.Here(smallest, c.collect(entries.Apply(smallest))...)
	for i := range batches {
		batches[i].Keyed = true
	}
	return batches
}

// giveMap gives a node's pairs as the result, a map.
func (c *Call) giveMap(pairs *node) {
	t, batches := c.Results[0].Reflect, c.collect(pairs)
	result, codecs := reflect.MakeMapWithSize(t, countRecords(batches)), new(codec.Set)
	key, value := reflect.New(t.Key()), reflect.New(t.Elem())
	// Keys that are equal to the engine but not to Go, such as one instant in two zones, become the first of them.
	exact, identity, firsts := codec.ExactKey(t.Key()), &codec.Set{Identity: true}, map[string]int{}
	var keys, values []reflect.Value
	record.Replay(batches...).Each(func(rec []byte) {
		codecs.Decode(codecs.Decode(rec, key.Interface()), value.Interface())
		if exact {
			result.SetMapIndex(key.Elem(), value.Elem())
			return
		}
		id := string(identity.Append(nil, key.Interface()))
		if _, seen := firsts[id]; !seen {
			firsts[id], keys, values = len(keys), append(keys, key.Elem()), append(values, value.Elem())
		}
		values[firsts[id]] = value.Elem()
		key, value = reflect.New(t.Key()), reflect.New(t.Elem())
	})
	for i, key := range keys {
		if !key.Comparable() {
			c.fail("cannot make a map with a key that holds a list or an object")
		}
		result.SetMapIndex(key, values[i])
	}
	c.giveValue(result)
}

func (c *Call) lookup() {
	source, id := c.source(), encode(&codec.Set{Identity: true}, c.Args["k"].Data)
	job := scheduler.Job{Node: source.Then(c.byKey("r").step).Apply(task.Find{ID: id})}
	if source.Layout.Partitions > 0 && source.Layout.Function == "" {
		partitioner := hashPartitioner(codegen.Argument(c.element(), 0), source.Layout)
		job.Partitions = []int{partitioner.Partition(id)}
	}
	c.giveElements(slices.Concat(c.run(job)...))
}

func (c *Call) iterator() {
	r, sliceType := c.Args["r"], reflect.SliceOf(c.typeOf(c.element()).Reflect)
	c.giveValue(reflect.MakeFunc(c.Results[0].Reflect, func(args []reflect.Value) []reflect.Value {
		// The loop may be in a later snippet than the call.
		later := &Call{Context: c.Context, ctx: c.Running(), name: c.name, Invocation: Invocation{Pos: c.Pos, Args: map[string]interp.Value{"r": r}}}
		if err := later.attempt(func() { later.iterate(sliceType, args[0]) }); err != nil {
			interp.Abort(err)
		}
		return nil
	}))
}

func (c *Call) iterate(sliceType reflect.Type, yield reflect.Value) {
	source := c.source()
	for partition := range source.Partitions {
		for _, b := range c.run(scheduler.Job{Node: source, Partitions: []int{partition}})[0] {
			for _, element := range decodeElements(sliceType, []record.Batch{b}).Seq2() {
				if !yield.Call([]reflect.Value{element})[0].Bool() {
					return
				}
			}
		}
	}
}

package builtins

import (
	"cmp"
	"context"
	"math/bits"
	"reflect"

	"goshell/engine/input"
	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/engine/task/source"
)

func sourceOps() []*Op {
	const lines = "sc SparkContext, path string, n? int, header? HeaderOption, encoding? EncodingOption"
	return []*Op{{
		Name: "TextFile", Group: Source,
		Signatures: []string{"(" + lines + ") RDD[string]"},
		Help: "Reads the lines of a file, folder, glob or comma list, or of the built-in sample:NAME. " +
			"It makes at least 2 partitions; one plain file makes exactly n, unless its size calls for more.",
		Example: `sc.TextFile("sample:two_roads.txt").First()`,
		Output:  "Two roads diverged in a yellow wood,\n",
		run:     func(c *Call) { c.read(source.Text) },
	}, {
		Name: "Lines", Group: Source,
		Signatures: []string{"(" + lines + ") RDD[Line]"},
		Help:       "Is TextFile with each line's File and Number.",
		Example:    `sc.Lines("sample:two_roads.txt").Grep("sigh").First().Number`,
		Output:     "19\n",
		run:        func(c *Call) { c.read(source.Lines) },
	}, {
		Name: "WholeTextFiles", Group: Source,
		Signatures: []string{"(sc SparkContext, path string, n? int, encoding? EncodingOption) RDD[Pair[string, string]]"},
		Help:       "Gives each file's path and whole content.",
		Example:    `len(sc.WholeTextFiles("sample:two_roads.txt").First().Value)`,
		Output:     "728\n",
		run:        func(c *Call) { c.read(source.WholeFiles) },
	}, {
		Name: "CSVFile", Group: Source,
		Signatures: []string{"[T data](" + lines + ", skipBad? SkipBadOption) RDD[T]"},
		Help:       "Reads rows into a struct or a map. Header names match fields, ignoring case, spaces and underscores.",
		Example: `type Sale struct { Item string; UnitPrice float64 }
os.WriteFile("sales.csv", []byte("item,unit price\ntea,2.5\n"), 0o600)
sc.CSVFile[Sale]("sales.csv").First().UnitPrice`,
		Output: "2.5\n",
		run:    func(c *Call) { c.read(source.CSV) },
	}, {
		Name: "JSONFile", Group: Source,
		Signatures: []string{"[T data](" + lines + ", skipBad? SkipBadOption) RDD[T]"},
		Help:       "Reads JSON Lines into a struct or a map. Keys match fields, ignoring case, spaces and underscores.",
		Example: `type Order struct { OrderID int }
os.WriteFile("orders.jsonl", []byte("{\"order_id\": 7}\n"), 0o600)
sc.JSONFile[Order]("orders.jsonl").First().OrderID`,
		Output: "7\n",
		run:    func(c *Call) { c.read(source.JSON) },
	}, {
		Name: "Parallelize", Group: Source,
		Signatures: []string{"[T data](sc SparkContext, xs []T, n? int) RDD[T]"},
		Help:       "Copies a slice into n partitions, by default one for each core.",
		Example:    `fmt.Println(sc.Parallelize([]string{"a", "b", "c"}, 2).Glom().Collect())`,
		Output:     "[[a] [b c]]\n",
		run:        (*Call).parallelize,
	}, {
		Name: "Range", Group: Source,
		Signatures: []string{
			"(sc SparkContext, end int) RDD[int]",
			"(sc SparkContext, start int, end int, step? int, n? int) RDD[int]",
		},
		Help:    "Counts from start, or 0, up to but not including end.",
		Example: `fmt.Println(sc.Range(10, 0, -3).Collect())`,
		Output:  "[10 7 4 1]\n",
		run:     (*Call).integers,
	}, {
		Name: "Union", Group: Source,
		Signatures: []string{"[T data](sc SparkContext, rdds ...RDD[T]) RDD[T]"},
		Help:       "Gives the partitions of all the RDDs, one after another.",
		Example:    `fmt.Println(sc.Union(sc.Range(2), sc.Range(3)).Collect())`,
		Output:     "[0 1 0 1 2]\n",
		run: func(c *Call) {
			var parents []*lineage.RDD
			for _, r := range argument[[]*RDD](c, "rdds", nil) {
				parents = append(parents, c.unwrap(r))
			}
			if parents == nil {
				c.fail("needs at least one RDD")
			}
			c.union(parents...)
		},
	}}
}

func (c *Call) read(format source.Format) {
	request := input.Request{
		Path: argument(c, "path", ""), Format: format, Partitions: c.partitions(), SkipBad: c.has("skipBad"),
		Element: c.resultElement(),
	}
	if c.has("header") {
		request.SkipHeader = int(c.Args["header"].Data.Field(0).Int())
	}
	if c.has("encoding") {
		request.Encoding = c.Args["encoding"].Data.Field(0).String()
	}
	if err := request.Validate(); err != nil {
		c.fail("failed: %v", err)
	}
	r := c.newRDD(request.Element, func(ctx context.Context, _ []*node) *node {
		return lineage.Read(must(c.Engine.Catalog.List(ctx, request)))
	})
	r.lineage.Name = request.Path
	c.give(r)
}

// share gives where the ith of n equal shares of count things starts.
func share(i, n int, count uint64) uint64 {
	high, low := bits.Mul64(uint64(i), count)
	start, _ := bits.Div64(high, low, uint64(n))
	return start
}

// giveSource gives, as the call's result, an RDD without parents.
func (c *Call) giveSource(partitions int, size int64, operator func(partition int) task.Operator) {
	c.give(c.newRDD(c.resultElement(), func(context.Context, []*node) *node { return lineage.Source(partitions, size, operator) }))
}

func (c *Call) parallelize() {
	c.require("data", c.resultElement())
	xs, n := c.Args["xs"].Data, cmp.Or(c.partitions(), c.Engine.Parallelism())
	literals := make([]task.Literal, n)
	var size int64
	for i := range literals {
		for _, b := range encodeElements(partOf(xs, i, n)) {
			literals[i].Batches = append(literals[i].Batches, b.Data)
			size += int64(len(b.Data))
		}
	}
	c.giveSource(n, size, func(i int) task.Operator { return literals[i] })
}

func partOf(slice reflect.Value, i, n int) reflect.Value {
	count := uint64(slice.Len())
	return slice.Slice(int(share(i, n, count)), int(share(i+1, n, count)))
}

func (c *Call) integers() {
	start, end, step := argument[int64](c, "start", 0), argument[int64](c, "end", 0), argument[int64](c, "step", 1)
	var count uint64
	switch {
	case step == 0:
		c.fail("needs a step that is not 0")
	case step > 0 && start < end:
		count = (uint64(end-start)-1)/uint64(step) + 1
	case step < 0 && start > end:
		count = (uint64(start-end)-1)/uint64(-step) + 1
	}
	if count >= 1<<63 {
		c.fail("would have more elements than an int can count")
	}
	n := cmp.Or(c.partitions(), c.Engine.Parallelism())
	c.giveSource(n, 4*int64(min(count, 1<<50)), func(i int) task.Operator {
		from, to := share(i, n, count), share(i+1, n, count)
		return task.Range{Start: start + int64(from)*step, Step: step, Count: int64(to - from)}
	})
}

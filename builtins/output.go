package builtins

import (
	"fmt"
	"go/types"
	"reflect"

	"goshell/engine/codegen"
	"goshell/engine/task"
	"goshell/engine/task/record"
	"goshell/internal/diag"
	"goshell/internal/interp"
)

const (
	shownRows    = 20
	plottedPairs = 50
	plottedBins  = 10
)

func outputOps() []*Op {
	return []*Op{{
		Name: "Foreach", Group: Action,
		Signatures: []string{"[T data](r RDD[T], f func(T))"},
		Help:       "Runs f on each element, in tasks. To bring something back, add to an accumulator.",
		Example:    `sc.Range(2).Foreach(fmt.Println)`,
		Output:     "0\n1\n",
		run:        func(c *Call) { c.foreach(itself) },
	}, {
		Name: "ForeachPartition", Group: Action,
		Signatures: []string{"[T data](r RDD[T], f func([]T))"},
		Help:       "Runs f on each whole partition, in tasks.",
		Example:    `sc.Range(0, 4, 1, 2).ForeachPartition(func(xs []int) { fmt.Println(xs) })`,
		Output:     "[0 1]\n[2 3]\n",
		run:        func(c *Call) { c.foreach(wholePartition) },
	}, {
		Name: "SaveAsTextFile", Group: Action,
		Signatures: []string{"[T data](r RDD[T], dir string, codec? string, overwrite? OverwriteOption)"},
		Help: "Writes a new folder with a file of lines for each partition, and _SUCCESS. A pair is written (key,value). " +
			`The codec may be "gzip". Overwrite() replaces a folder that holds only such output.`,
		Example: scores + `scores.SaveAsTextFile("saved")
sc.TextFile("saved").Collect()`,
		Output: "(ada,3)\n(ben,5)\n(ada,4)\n",
		run:    (*Call).save,
	}, {
		Name: "Show", Group: Action,
		Signatures: []string{"[T data](r RDD[T], rows? int)", "[T data](xs []T, rows? int)", "[K data, V data](m map[K]V, rows? int)"},
		Help:       "Prints the first rows as a table, 20 unless told. It works on slices and maps too.",
		Example:    scores + `scores.Show()`,
		Output:     "Key  Value\n───  ─────\nada      3\nben      5\nada      4\n",
		run:        (*Call).show,
	}, {
		Name: "Plot", Group: Action,
		Signatures: []string{"[T data](r RDD[T])", "[T data](xs []T)", "[K data, V number](m map[K]V)"},
		Help:       "Draws a bar chart of pairs whose values are numbers, or a histogram of numbers. It works on slices and maps too.",
		Example:    scores + `scores.Take(2).Plot()`,
		Output:     "ada  3 │██████████████████████████████████████████▋\nben  5 │███████████████████████████████████████████████████████████████████████\n",
		run:        (*Call).plot,
	}}
}

func (c *Call) foreach(argument func(w *writer, in value) value) {
	f := c.function("f")
	step := c.recordStep(func(w *writer, in value) value {
		w.Call(f, argument(w, in))
		return w.Discard()
	})
	step.Ends = true
	c.collect(c.source().Then(step))
}

func (c *Call) save() {
	codec := argument(c, "codec", "")
	if codec != "" && codec != "gzip" {
		c.fail(`knows the codec "gzip", not %q`, codec)
	}
	lines := c.asText()(c.source())
	output := must(c.Engine.Catalog.BeginOutput(argument(c, "dir", ""), c.has("overwrite")))
	defer output.Abort()
	c.collect(lines.ApplyEach(func(i int) task.Operator { return task.Save{Part: output.Part(i, codec)} }))
	record.Check(output.Commit())
}

// firstRows gives at most n of the receiver's elements, as a slice, and whether it has more.
func (c *Call) firstRows(n int) (rows interp.Value, more bool) {
	switch {
	case c.has("r"):
		rows.Type = c.typeOf(types.NewSlice(c.element()))
		rows.Data = c.take(rows.Type.Reflect, min(n, 1<<40)+1)
	case c.has("m"):
		rows = c.pairsOf(c.Args["m"])
	default:
		rows = c.Args["xs"]
	}
	more = rows.Data.Len() > n
	rows.Data = rows.Data.Slice(0, min(n, rows.Data.Len()))
	return rows, more
}

// pairsOf gives a map's entries, sorted.
func (c *Call) pairsOf(m interp.Value) interp.Value {
	mapType := m.Type.Go.Underlying().(*types.Map)
	keys, values := m.Entries()
	t := c.typeOf(types.NewSlice(c.prelude.Pair(mapType.Key(), mapType.Elem())))
	pairs := reflect.MakeSlice(t.Reflect, len(keys), len(keys))
	for i := range keys {
		pairs.Index(i).Field(0).Set(keys[i].Data)
		pairs.Index(i).Field(1).Set(values[i].Data)
	}
	return interp.Value{Type: t, Data: pairs}
}

func (c *Call) show() { c.Display.Table(c.firstRows(c.count("rows", shownRows))) }

func (c *Call) plot() {
	var element types.Type
	switch {
	case c.has("r"):
		element = c.element()
	case c.has("xs"):
		element = c.Args["xs"].Type.Go.Underlying().(*types.Slice).Elem()
	}
	switch {
	case element == nil || c.prelude.Name(element) == "Pair" && isNumber(codegen.Argument(element, 1)):
		pairs, more := c.firstRows(plottedPairs)
		if c.Display.Bars(pairs); more {
			c.note(fmt.Sprintf("Plot shows the first %d pairs; Top or SortBy chooses others", plottedPairs))
		}
	case !isNumber(element):
		c.fail("needs numbers, or pairs whose values are numbers, and this holds %s; try CountByValue first", diag.TypeName(element))
	case c.has("r"):
		edges := c.equalEdges(plottedBins, c.moments())
		c.Display.Histogram(edges, c.histogram(edges))
	default:
		var floats []float64
		for _, x := range c.Args["xs"].Data.Seq2() {
			floats = append(floats, x.Convert(reflect.TypeFor[float64]()).Float())
		}
		records := encodeElements(reflect.ValueOf(floats))
		edges := c.equalEdges(plottedBins, mergeMoments(task.Here(task.Summarise{}, records...)))
		c.Display.Histogram(edges, decodeAll[[]int](task.Here(task.Histogram{Edges: edges}, records...))[0])
	}
}

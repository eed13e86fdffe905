package emit

import (
	"fmt"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

const libraryHint = "goshell has Go's standard library: strings, math, slices, regexp and the rest"

const dataFrameHint = `in Go, read rows into structs and use RDD operations: sc.CSVFile[Sale]("sales.csv").Filter(...)`

// foreign gives, for the first word of a path or for a method, what it belongs to and the Go for its job.
func foreign(word string) (what, hint string) {
	for _, library := range []struct{ words, what, hint string }{
		{"numpy np scipy breeze", "NumPy and its like", "in Go, a vector is a []float64, and a loop adds two: for i := range a { a[i] += b[i] }"},
		{"pandas pd toDF toDS toPandas createDataFrame Row SQLContext sqlContext HiveContext sql col", "DataFrames", dataFrameHint},
		{"matplotlib plt seaborn", "plotting", "in Go: counts.Take(10).Plot()"},
		{"json", "JSON", `in Go, lines are decoded into structs: sc.JSONFile[Order]("orders.jsonl")`},
		{"csv", "CSV", `in Go, rows are decoded into structs: sc.CSVFile[Sale]("sales.csv")`},
		{"datetime java", "dates and Java's libraries", "in Go: time.Parse(time.DateOnly, s)"},
		{"open Source io", "files", "in Go, a file's lines are sc.TextFile(path).Collect()"},
		{"StreamingContext", "streaming", ""},
		{"null", "null", "in Go, a value that may be missing is a pointer; Option translates to one"},
		{"Counter", "Counter", "in Go: rdd.CountByValue(), or counts[x]++ on a map"},
		{"type isinstance isInstanceOf getClass", "types at run time", `Go's types are fixed; fmt.Printf("%T\n", x) shows one`},
		{"saveAsPickleFile pickleFile saveAsSequenceFile sequenceFile saveAsObjectFile objectFile", "binary formats", "in Go: rdd.SaveAsTextFile(dir)"},
	} {
		if slices.Contains(strings.Fields(library.words), word) {
			return library.what, library.hint
		}
	}
	return "", ""
}

func (g *generator) refuseGlobal(path string, in *invocation) {
	if strings.HasPrefix(path, Continued) {
		g.refuse("a line that starts with a dot, after Go", "start it with the RDD's name")
	}
	for word := range strings.SplitSeq(path, ".") {
		if what, hint := foreign(word); what != "" && (path != word || in.called || word == "null") {
			g.refuse(path+": the subset leaves out "+what, hint)
		}
	}
	if strings.HasPrefix(path, "pyspark.") || strings.HasPrefix(path, "org.apache.") {
		g.refuse(path+": the subset has only Spark's RDDs", dataFrameHint)
	}
	if g.isGlobal(path) {
		g.refuse(path+g.describeArguments(in)+": these arguments are not in the subset", libraryHint)
	}
	if !strings.Contains(path, ".") && !in.called {
		syntax.Malformed(g.line, "%s is not defined", path)
	}
	g.refuse(path+": it is not defined, or not in the subset", libraryHint)
}

// noFrame gives v, unless it is a DataFrame that has not become an RDD.
func (g *generator) noFrame(v value) value {
	if v.typ.is(readerKind, frameKind) {
		g.refuse("spark.read: DataFrames and SQL are not RDDs", dataFrameHint)
	}
	return v
}

func (g *generator) refuseMethod(t *typ, name string, in *invocation) {
	if t.is(readerKind, frameKind) {
		g.refuse("spark.read's "+name+": DataFrames and SQL are not RDDs", dataFrameHint)
	}
	if what, hint := foreign(name); what != "" {
		g.refuse(name+": the subset leaves out "+what, hint)
	}
	hint := "Go has functions for this in its packages strings, slices and maps"
	if t.is(rddKind, contextKind) {
		hint = ":help lists the operations"
	}
	for _, r := range g.rules(name) {
		if r.receiver != nil && t.is(rddKind) && r.receiver.Name == "RDD" && r.code[0] == '.' {
			hint = r.usage(name)
			break
		}
	}
	if t.is(unknownKind) {
		g.refuse(name+" on an element of a collection that is empty so far", "its type is not known yet: give the collection a first element")
	}
	g.refuse(fmt.Sprintf("%s%s on %s", name, g.describeArguments(in), describe(t)), hint)
}

func (g *generator) describeArguments(in *invocation) string {
	if !in.called {
		return ""
	}
	described := make([]string, len(in.args))
	for i, arg := range in.args {
		described[i] = "..."
		if v, ok := in.values[i]; ok {
			described[i] = describe(v.typ)
		}
		if arg.Name != "" {
			described[i] = arg.Name + "=" + described[i]
		}
	}
	return "(" + strings.Join(described, ", ") + ")"
}

// usage says what an operation needs, and gives its Go form.
func (r *rule) usage(name string) string {
	var params []string
	needs := "any RDD"
	for _, p := range r.params {
		if !p.optional {
			params = append(params, p.name)
		}
	}
	switch element := r.receiver.Args[0]; element.Name {
	case "Tuple":
		needs = "an RDD of pairs whose keys are numbers, strings or tuples of them"
	case "N":
		needs = "an RDD of numbers"
	case "K", "S":
		needs = "an RDD of numbers, strings or tuples of them"
	}
	operation, _, _ := strings.Cut(r.code, "(")
	return fmt.Sprintf("%s works on %s; in Go: rdd%s(%s)", name, needs, operation, strings.Join(params, ", "))
}

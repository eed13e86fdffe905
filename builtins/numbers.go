package builtins

import (
	"go/types"
	"math"
	"reflect"
	"slices"

	"goshell/engine/codegen"
	"goshell/engine/task"
	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

func numberOps() []*Op {
	const numbers = `sc.Parallelize([]int{2, 4, 4, 4, 5, 5, 7, 9}, 1)`
	moment := func(name, help, output string, of func(task.Moments) float64) *Op {
		return &Op{
			Name: name, Group: Action, Signatures: []string{"[T number](r RDD[T]) float64"}, Help: help,
			Example: `fmt.Printf("%.3f\n", ` + numbers + "." + name + "())", Output: output,
			run: func(c *Call) { c.give(of(c.moments())) },
		}
	}
	return []*Op{{
		Name: "Sum", Group: Action,
		Signatures: []string{"[T number](r RDD[T]) T"},
		Help:       "Adds up the elements, in their own type.",
		Example:    `sc.Range(101).Sum()`,
		Output:     "5050\n",
		run: func(c *Call) {
			zero := encode(new(codec.Set), reflect.Zero(c.Results[0].Reflect))
			c.fold(codegen.Constant(c.element(), zero), adding, adding)
		},
	},
		moment("Mean", "Gives the average; 0 for an empty RDD, as in Spark.", "5.000\n", func(m task.Moments) float64 { return m.Mean }),
		moment("Variance", "Gives the population's variance.", "4.000\n", variance),
		moment("Stdev", "Gives the population's standard deviation.", "2.000\n", func(m task.Moments) float64 { return math.Sqrt(variance(m)) }),
		moment("SampleVariance", "Is Variance that divides by n-1.", "4.571\n", sampleVariance),
		moment("SampleStdev", "Is Stdev that divides by n-1.", "2.138\n", func(m task.Moments) float64 { return math.Sqrt(sampleVariance(m)) }),
		{
			Name: "Stats", Group: Action,
			Signatures: []string{"[T number](r RDD[T]) Stats"},
			Help:       "Gives Count, Sum, Mean, Stdev, Min and Max, in one pass.",
			Example:    `fmt.Printf("%+v\n", ` + numbers + `.Stats())`,
			Output:     "{Count:8 Sum:40 Mean:5 Stdev:2 Min:2 Max:9}\n",
			run:        (*Call).stats,
		}, {
			Name: "Histogram", Group: Action,
			Signatures: []string{
				"[T number](r RDD[T], buckets int) ([]float64, []int)",
				"[T number](r RDD[T], edges []float64) ([]float64, []int)",
			},
			Help: "Counts the elements in equal buckets from the least to the greatest, or between the given edges. " +
				"It gives the edges and the counts. Only the last bucket includes its upper edge.",
			Example: `fmt.Println(sc.Range(11).Histogram(2))`,
			Output:  "[0 5 10] [5 6]\n",
			run: func(c *Call) {
				edges := slices.Clone(argument[[]float64](c, "edges", nil))
				if c.has("buckets") {
					edges = c.equalEdges(argument(c, "buckets", 0), c.moments())
				} else if len(edges) < 2 || !rising(edges) {
					c.fail("needs at least two edges, each larger than the one before; these are %v", edges)
				}
				c.give(edges)
				c.give(c.histogram(edges))
			},
		}, {
			Name: "CountApproxDistinct", Group: Action,
			Signatures: []string{"[T key](r RDD[T], relativeSD? float64) int"},
			Help:       "Estimates the number of distinct elements, without a shuffle. The relative standard deviation is 0.05 unless given.",
			Example:    `sc.Range(1000).CountApproxDistinct(0.01)`,
			Output:     "1004\n",
			run:        (*Call).countApproxDistinct,
		}}
}

func variance(m task.Moments) float64 { return m.Squares / float64(m.Count) }

func sampleVariance(m task.Moments) float64 {
	if m.Count < 2 {
		return math.NaN()
	}
	return m.Squares / float64(m.Count-1)
}

func rising(edges []float64) bool {
	for i := 1; i < len(edges); i++ {
		if !(edges[i-1] < edges[i]) {
			return false
		}
	}
	return true
}

// floats gives the receiver's elements as float64s.
func (c *Call) floats() *node {
	float := types.Typ[types.Float64]
	if types.Identical(c.element().Underlying(), float) {
		return c.source()
	}
	return c.source().Then(c.step(c.element(), func(_ *writer, in value) value {
		return codegen.Expression(float, "float64(", in.Code(), ")")
	}))
}

func (c *Call) moments() task.Moments {
	return mergeMoments(c.collect(c.floats().Apply(task.Summarise{})))
}

func mergeMoments(results []record.Batch) task.Moments {
	total := task.NoMoments()
	for _, m := range decodeAll[task.Moments](results) {
		total.Merge(m)
	}
	return total
}

func (c *Call) stats() {
	m := c.moments()
	if m.NaNs > 0 {
		m.Min, m.Max = math.NaN(), math.NaN()
	}
	stats := reflect.New(c.Results[0].Reflect).Elem()
	stats.Field(0).SetInt(int64(m.Count))
	for i, figure := range []float64{m.Sum, m.Mean, math.Sqrt(variance(m)), m.Min, m.Max} {
		stats.Field(i + 1).SetFloat(figure)
	}
	c.giveValue(stats)
}

// equalEdges divides the span of some numbers into buckets; into one, if they are all equal.
func (c *Call) equalEdges(buckets int, m task.Moments) []float64 {
	const maxBuckets = 1_000_000
	switch {
	case buckets < 1 || buckets > maxBuckets:
		c.fail("needs from 1 to %d buckets, not %d", maxBuckets, buckets)
	case m.Count == m.NaNs:
		c.fail("needs at least one number to choose its buckets by")
	case math.IsInf(m.Max-m.Min, 0) || math.IsInf(m.Max, 0):
		c.fail("cannot divide the span from %v to %v into equal buckets; give it edges", m.Min, m.Max)
	case m.Min == m.Max:
		buckets = 1
	}
	edges, width := make([]float64, buckets), (m.Max-m.Min)/float64(buckets)
	for i := range edges {
		edges[i] = m.Min + float64(float64(i)*width)
	}
	return append(edges, m.Max)
}

func (c *Call) histogram(edges []float64) []int {
	total := make([]int, len(edges)-1)
	for _, counts := range decodeAll[[]int](c.collect(c.floats().Apply(task.Histogram{Edges: edges}))) {
		for i, count := range counts {
			total[i] += count
		}
	}
	return total
}

// countApproxDistinct is HyperLogLog, with linear counting while many registers are empty.
func (c *Call) countApproxDistinct() {
	const finest = 0.001
	deviation := argument(c, "relativeSD", 0.05)
	if !(deviation >= finest) {
		c.fail("needs a relative standard deviation of at least %v, not %v; Distinct().Count() is exact", finest, deviation)
	}
	sketch := task.Sketch{Precision: int(max(math.Ceil(2*math.Log2(1.04/deviation)), 7))}
	registers := make([]byte, 1<<sketch.Precision)
	for _, part := range decodeAll[[]byte](c.collect(c.source().Then(c.byElement("r").step).Apply(sketch))) {
		for i, rank := range part {
			registers[i] = max(registers[i], rank)
		}
	}
	size, empty, sum := float64(len(registers)), 0.0, 0.0
	for _, rank := range registers {
		if sum += math.Ldexp(1, -int(rank)); rank == 0 {
			empty++
		}
	}
	estimate := 0.7213 / (1 + 1.079/size) * size * size / sum
	if estimate <= 3*size && empty > 0 {
		estimate = size * math.Log(size/empty)
	}
	c.give(int(math.Round(estimate)))
}

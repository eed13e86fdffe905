package builtins

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"

	"goshell/engine/task"
	"goshell/engine/task/codec"
)

func samplingOps() []*Op {
	return []*Op{{
		Name: "Sample", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], withReplacement bool, fraction float64, seed? int) RDD[T]"},
		Help: "Keeps each element with the probability fraction or, with replacement, that many times on average. " +
			"One RDD is always the same sample; with a seed, so is every run.",
		Example: `sc.Range(0, 1000, 1, 2).Sample(false, 0.1, 42).Count()`,
		Output:  "114\n",
		run: func(c *Call) {
			replace := argument(c, "withReplacement", false)
			c.derive(sampler(task.Sample{Replace: replace, To: c.checkFraction(argument(c, "fraction", 0.0), replace)}, c.seed()))
		},
	}, {
		Name: "RandomSplit", Group: Transformation,
		Signatures: []string{"[T data](r RDD[T], weights []float64, seed? int) []RDD[T]"},
		Help:       "Divides the elements at random between RDDs, in proportion to the weights.",
		Example: `parts := sc.Range(0, 1000, 1, 2).RandomSplit([]float64{8, 2}, 42)
fmt.Println(parts[0].Count(), parts[1].Count())`,
		Output: "812 188\n",
		run:    (*Call).randomSplit,
	}, {
		Name: "SampleByKey", Group: PairTransform,
		Signatures: []string{"[K key, V data](r RDD[Pair[K, V]], withReplacement bool, fractions map[K]float64, seed? int) RDD[Pair[K, V]]"},
		Help:       "Is Sample with a fraction for each key.",
		Example: `pairs := sc.Range(6).KeyBy(func(x int) bool { return x%2 == 0 })
fmt.Println(pairs.SampleByKey(false, map[bool]float64{true: 1, false: 0}).Values().Collect())`,
		Output: "[0 2 4]\n",
		run:    (*Call).sampleByKey,
	}, {
		Name: "TakeSample", Group: Action,
		Signatures: []string{"[T data](r RDD[T], withReplacement bool, count int, seed? int) []T"},
		Help:       "Gives count elements chosen at random, in random order; without replacement, at most all of them.",
		Example:    `fmt.Println(sc.Range(100).TakeSample(false, 3, 42))`,
		Output:     "[99 52 71]\n",
		run:        (*Call).takeSample,
	}}
}

func (c *Call) checkFraction(fraction float64, replace bool) float64 {
	const maxCopies = 1e6
	switch {
	case !replace && (!(fraction >= 0) || fraction > 1):
		c.fail("needs a fraction from 0 to 1, not %v", fraction)
	case !(fraction >= 0) || fraction > maxCopies:
		c.fail("needs a fraction from 0 to %d, not %v", int(maxCopies), fraction)
	}
	return fraction
}

func sampler(sample task.Sample, seed uint64) func(parent *node) *node {
	return func(parent *node) *node {
		return parent.ApplyEach(func(i int) task.Operator {
			own := sample
			own.Seed = task.Seed{Seed: seed, Partition: uint64(i)}
			return own
		}).Placed(parent.Layout)
	}
}

func (c *Call) randomSplit() {
	weights, seed := argument[[]float64](c, "weights", nil), c.seed()
	var total, below float64
	for _, weight := range weights {
		total += weight
	}
	if !(total > 0) || math.IsInf(total, 0) || slices.Min(weights) < 0 {
		c.fail("needs weights that are not negative, and not all 0; these are %v", weights)
	}
	var parts []*RDD
	for _, weight := range weights {
		plan := sampler(task.Sample{From: below / total, To: (below + weight) / total}, seed)
		parts = append(parts, c.newRDD(c.element(), func(_ context.Context, parents []*node) *node { return plan(parents[0]) }, c.rdd("r")))
		below += weight
	}
	c.give(parts)
}

func (c *Call) sampleByKey() {
	replace, seed, keyed := argument(c, "withReplacement", false), c.seed(), c.byKey("r").step
	fractions, identity := map[string]float64{}, &codec.Set{Identity: true}
	for key, fraction := range c.Args["fractions"].Data.Seq2() {
		fractions[string(encode(identity, key))] = c.checkFraction(fraction.Float(), replace)
	}
	c.derive(func(parent *node) *node {
		return parent.Then(keyed).ApplyEach(func(i int) task.Operator {
			return task.SampleByKey{Seed: task.Seed{Seed: seed, Partition: uint64(i)}, Fractions: fractions, Replace: replace}
		}).Placed(parent.Layout)
	})
}

// takeSample counts the partitions, draws positions, and fetches the records there.
func (c *Call) takeSample() {
	const maxSample = 10_000_000
	wanted, replace, source := c.count("count", 0), argument(c, "withReplacement", false), c.source()
	sizes, total := c.partitionSizes(source), 0
	for _, size := range sizes {
		total += size
	}
	if total == 0 || !replace {
		wanted = min(wanted, total)
	}
	if wanted > maxSample {
		c.fail("takes at most %d elements; use Sample for more", maxSample)
	}
	random, drawn := task.Seed{Seed: c.seed()}.Source(), map[int]int{}
	for i := range wanted {
		if replace {
			drawn[random.IntN(total)]++
			continue
		}
		// Floyd's way to draw distinct positions.
		last := total - wanted + i
		position := random.IntN(last + 1)
		if drawn[position] > 0 {
			position = last
		}
		drawn[position]++
	}
	picks, partition, start := make([]task.Pick, len(sizes)), 0, 0
	for _, position := range slices.Sorted(maps.Keys(drawn)) {
		for ; position >= start+sizes[partition]; partition++ {
			start += sizes[partition]
		}
		picks[partition].Positions = append(picks[partition].Positions, slices.Repeat([]int{position - start}, drawn[position])...)
	}
	sample := decodeElements(c.Results[0].Reflect, c.collect(source.ApplyEach(func(i int) task.Operator { return picks[i] })))
	if sample.Len() != wanted {
		c.fail("found that the RDD changed between two passes; Cache it first")
	}
	random.Shuffle(wanted, reflect.Swapper(sample.Interface()))
	c.giveValue(sample)
}

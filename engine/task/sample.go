package task

import (
	"errors"
	"math"
	"math/rand/v2"

	"goshell/engine/task/record"
)

// Seed fixes one partition's random numbers.
type Seed struct{ Seed, Partition uint64 }

// Source starts the numbers afresh.
func (s Seed) Source() *rand.Rand {
	// PCG's first outputs are alike for seeds that are alike, so spread them.
	return rand.New(rand.NewPCG(scramble(s.Seed), scramble(s.Partition)))
}

func scramble(x uint64) uint64 {
	x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>29) * 0x94d049bb133111eb
	return x ^ x>>32
}

// Sample draws a number in [0, 1) for each record, and keeps the record if that
// is in [From, To). With Replace, it gives each record To times on average.
type Sample struct {
	Seed     Seed
	From, To float64
	Replace  bool
}

func (s Sample) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	random := s.Seed.Source()
	transform(inputs[0], yield, func(out *record.Writer, rec []byte) {
		for range s.copies(random) {
			out.Add(rec)
		}
	})
}

func (s Sample) copies(random *rand.Rand) int {
	if !s.Replace {
		if draw := random.Float64(); s.From <= draw && draw < s.To {
			return 1
		}
		return 0
	}
	// A Poisson count: the arrivals, at rate one, before time To.
	count := 0
	for t := -math.Log(1 - random.Float64()); t < s.To; t -= math.Log(1 - random.Float64()) {
		count++
	}
	return count
}

// SampleByKey samples entries with a fraction for each ID, and gives their records.
type SampleByKey struct {
	Seed      Seed
	Fractions map[string]float64
	Replace   bool
}

func (s SampleByKey) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	random := s.Seed.Source()
	transform(inputs[0], yield, func(out *record.Writer, entry []byte) {
		fraction, ok := s.Fractions[string(record.EntryID(entry))]
		if !ok {
			record.Check(errors.New("it needs a fraction for every key, and one has none; CountByKey lists them"))
		}
		for range (Sample{To: fraction, Replace: s.Replace}).copies(random) {
			out.Add(record.Carried(entry))
		}
	})
}

// Pick gives the records at the Positions, which rise and may repeat.
type Pick struct{ Positions []int }

func (p Pick) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	wanted, position := p.Positions, 0
	transform(inputs[0], yield, func(out *record.Writer, rec []byte) {
		for ; len(wanted) > 0 && wanted[0] == position; wanted = wanted[1:] {
			out.Add(rec)
		}
		position++
	})
}

// SampleIDs gives the number of entries, as an int, and then the IDs of up to N
// of them, chosen evenly. Range partitioning takes its bounds from those.
type SampleIDs struct {
	Seed Seed
	N    int
}

func (s SampleIDs) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	const longest = 1 << 10 // any bytes will do for a bound
	random := s.Seed.Source()
	var ids [][]byte
	seen := 0
	inputs[0].Each(func(entry []byte) {
		seen++
		slot := len(ids)
		if slot < s.N {
			ids = append(ids, nil)
		} else if slot = random.IntN(seen); slot >= s.N {
			return
		}
		id := record.EntryID(entry)
		ids[slot] = append(ids[slot][:0], id[:min(len(id), longest)]...)
	})
	out := record.Writer{Yield: yield}
	out.Add(record.AppendInt(nil, int64(seen)))
	for _, id := range ids {
		out.Add(id)
	}
	out.Flush()
}

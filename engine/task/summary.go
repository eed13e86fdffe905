package task

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"sort"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

// Here runs one of this file's operators, which need no worker, in the caller's process.
func Here[O interface {
	Operator
	Smallest | Summarise | Histogram
}](operator O, input ...record.Batch) (output []record.Batch) {
	operator.run(nil, []record.Stream{record.Replay(input...)}, func(b record.Batch) { output = append(output, b) })
	return output
}

// Smallest gives the N entries with the least IDs, in order; of equals, the first.
type Smallest struct{ N int }

func (s Smallest) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var best [][]byte
	var worst []byte // of N that are known
	trim := func() {
		slices.SortStableFunc(best, func(a, b []byte) int { return bytes.Compare(record.EntryID(a), record.EntryID(b)) })
		if best = best[:min(len(best), s.N)]; len(best) > 0 {
			worst = record.EntryID(best[len(best)-1])
		}
	}
	inputs[0].Each(func(entry []byte) {
		if s.N > 0 && (worst == nil || bytes.Compare(record.EntryID(entry), worst) < 0) {
			if best = append(best, bytes.Clone(entry)); len(best)/2 > s.N {
				trim()
			}
		}
	})
	trim()
	out := record.Writer{Yield: yield}
	for _, entry := range best {
		out.Add(entry)
	}
	out.Flush()
}

// Moments summarises numbers so that summaries can be merged without losing a
// small spread to a large offset.
type Moments struct {
	Count               int
	Sum, Mean, Min, Max float64
	Squares             float64 // the sum of squared distances from the mean
	NaNs                int     // Min and Max leave them out
}

// NoMoments is the summary of nothing.
func NoMoments() Moments { return Moments{Min: math.Inf(1), Max: math.Inf(-1)} }

// Merge adds other's numbers to m's.
func (m *Moments) Merge(other Moments) {
	if other.Count == 0 {
		return
	}
	count := m.Count + other.Count
	distance, share := other.Mean-m.Mean, float64(other.Count)/float64(count)
	if m.Count > 0 {
		// The conversions forbid fused multiply-adds, which only some processors have.
		m.Squares += float64(distance * distance * float64(m.Count) * share)
	}
	m.Squares += other.Squares
	m.Mean += float64(distance * share)
	m.Count, m.Sum, m.NaNs = count, m.Sum+other.Sum, m.NaNs+other.NaNs
	m.Min, m.Max = min(m.Min, other.Min), max(m.Max, other.Max)
}

// Summarise gives the Moments of float64 records.
type Summarise struct{}

func (Summarise) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	total := NoMoments()
	inputs[0].Each(func(rec []byte) {
		x, _ := record.Float64(rec)
		one := Moments{Count: 1, Sum: x, Mean: x, Min: x, Max: x}
		if math.IsNaN(x) {
			one.NaNs, one.Min, one.Max = 1, math.Inf(1), math.Inf(-1)
		}
		total.Merge(one)
	})
	yieldOne(yield, new(codec.Set).Append(nil, &total))
}

// Histogram counts float64 records between rising Edges, and gives a []int.
// The last bucket includes its upper edge.
type Histogram struct{ Edges []float64 }

func (h Histogram) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	counts := make([]int, len(h.Edges)-1)
	inputs[0].Each(func(rec []byte) {
		if x, _ := record.Float64(rec); h.Edges[0] <= x && x <= h.Edges[len(counts)] {
			counts[sort.Search(len(counts), func(i int) bool { return h.Edges[i] > x })-1]++
		}
	})
	yieldOne(yield, new(codec.Set).Append(nil, &counts))
}

// Sketch gives the HyperLogLog registers of its entries' IDs, as a []byte of
// length 1<<Precision.
type Sketch struct{ Precision int }

func (s Sketch) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	registers := make([]byte, 1<<s.Precision)
	inputs[0].Each(func(entry []byte) {
		hash := fixedHash(record.EntryID(entry))
		register := &registers[hash>>(64-s.Precision)]
		*register = max(*register, byte(bits.LeadingZeros64(hash<<s.Precision|1)+1))
	})
	yieldOne(yield, new(codec.Set).Append(nil, &registers))
}

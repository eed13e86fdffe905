package task

import (
	"strconv"

	"goshell/engine/task/block"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// Files reads a split of the user's files.
type Files struct{ Split source.Split }

func (f Files) run(r *run, _ []record.Stream, yield func(record.Batch)) {
	var skipped Skipped
	defer func() {
		if skipped.Count > 0 {
			r.result.Skipped = append(r.result.Skipped, skipped)
		}
	}()
	env := r.sourceEnv()
	env.Skipped = func(text, reason string) {
		if skipped.Count++; skipped.Count == 1 {
			skipped.First = Failure{Message: reason, Label: r.running, Record: text}
		}
	}
	record.Check(source.Read(f.Split, env, r.reading(yield)))
}

// Literal gives records that came with the task, as the Data of batches.
type Literal struct{ Batches [][]byte }

func (l Literal) run(r *run, _ []record.Stream, yield func(record.Batch)) {
	yield = r.reading(yield)
	for _, data := range l.Batches {
		yield(record.Batch{Data: data})
	}
}

// Range gives Count integers.
type Range struct{ Start, Step, Count int64 }

func (g Range) run(r *run, _ []record.Stream, yield func(record.Batch)) {
	out := record.Writer{Yield: r.reading(yield)}
	var buffer [10]byte
	for i := range g.Count {
		out.Add(record.AppendInt(buffer[:0], g.Start+i*g.Step))
	}
	out.Flush()
}

// Fetch reads a reduce partition's share of each map task's output, in order.
type Fetch struct {
	Extents []block.Extent
	// On a cluster, the Extents are found from these once the task has been placed.
	Shuffle   string
	Partition int
}

func (f Fetch) run(r *run, _ []record.Stream, yield func(record.Batch)) {
	yield = r.reading(yield)
	for _, extent := range f.Extents {
		r.result.Metrics.ShuffleReadBytes += extent.Size
		extent.Stream(yield)
	}
}

// Load reads a stored partition.
type Load struct {
	Extent block.Extent
	Hidden bool // the engine stored it for itself, so it is no cache hit
}

func (l Load) run(r *run, _ []record.Stream, yield func(record.Batch)) {
	if !l.Hidden {
		r.result.Metrics.CacheHits++
	}
	l.Extent.Stream(r.reading(func(b record.Batch) {
		r.result.Metrics.BytesIn += int64(len(b.Data))
		yield(b)
	}))
}

// Store keeps its input as a partition of a cache, whole, and then passes it on.
// Where one plan has the same Store twice, the second only reads.
type Store struct {
	Cache, Partition int
	Dir              string // if not the task's
	// On a cluster, the block is handed over under Name.
	// Shared says that another task stores it too, so it may be there already.
	Name   string
	Shared bool
}

// BlockName names a stored partition on a cluster: as Spark names a cached
// block or, with a folder, as a file there.
func BlockName(cache, partition int, dir string) string {
	const first = 1 << 30 // far from the IDs of Spark's own RDDs
	name := "rdd_" + strconv.Itoa(first+cache) + "_" + strconv.Itoa(partition)
	if dir == "" {
		return name
	}
	return source.Join(dir, name)
}

func (s Store) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	for _, stored := range r.result.Stored {
		if stored.Store == s {
			stored.Extent.Stream(yield)
			return
		}
	}
	file := r.create(s.Dir)
	var records int64
	inputs[0](func(b record.Batch) {
		records += int64(b.Count())
		file.Write(b)
	})
	file.Close()
	extent := file.Cut()
	r.result.Stored = append(r.result.Stored, Stored{s, extent, records})
	extent.Stream(yield)
}

// Save writes its input, which is strings, as one part of the user's output.
type Save struct{ Part source.Part }

func (s Save) run(r *run, inputs []record.Stream, _ func(record.Batch)) {
	record.Check(source.WritePart(s.Part, r.sourceEnv(), inputs[0]))
}

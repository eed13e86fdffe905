package task

import (
	"errors"
	"iter"

	"goshell/engine/task/block"
	"goshell/engine/task/record"
)

// Concat gives its inputs one after another.
type Concat struct{}

func (Concat) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	for _, input := range inputs {
		input(yield)
	}
}

// Unkey turns entries into the records that they carry.
type Unkey struct{}

func (Unkey) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	inputs[0](func(b record.Batch) { yield(record.Batch{Data: b.Data, Keyed: true}) })
}

// Limit gives the first N records, and then stops its input.
type Limit struct{ N int }

// enough is the panic with which a Limit stops its input.
type enough struct{ left *int }

func (l Limit) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	left := l.N
	if left <= 0 {
		return
	}
	out := record.Writer{Yield: yield}
	func() {
		defer func() {
			if left > 0 {
				return
			}
			if cause := recover(); cause != (enough{&left}) {
				panic(cause)
			}
		}()
		inputs[0].Each(func(rec []byte) {
			out.Add(rec)
			if left--; left == 0 {
				panic(enough{&left})
			}
		})
	}()
	out.Flush()
}

// Tail gives the last N records.
type Tail struct{ N int }

func (t Tail) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var batches []record.Batch
	count := 0
	inputs[0](func(b record.Batch) {
		batches, count = append(batches, b), count+b.Count()
		for len(batches) > 0 && count-batches[0].Count() >= t.N {
			batches, count = batches[1:], count-batches[0].Count()
		}
	})
	out := record.Writer{Yield: yield}
	for _, b := range batches {
		for rec := range b.Records() {
			if count--; count < t.N {
				out.Add(rec)
			}
		}
	}
	out.Flush()
}

// Count gives the number of records, as an int.
type Count struct{}

func (Count) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var count int64
	inputs[0](func(b record.Batch) { count += int64(b.Count()) })
	yieldOne(yield, record.AppendInt(nil, count))
}

func yieldOne(yield func(record.Batch), pieces ...[]byte) {
	out := record.Writer{Yield: yield, Eager: true}
	out.Add(pieces...)
}

// Glom gives all the records as one slice.
type Glom struct{}

func (Glom) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	var all []byte
	var count uint64
	inputs[0].Each(func(rec []byte) {
		all, count = append(all, rec...), count+1
		r.checkGroup(len(all), "a partition")
	})
	yieldOne(yield, record.AppendUint(nil, count+1), all)
}

// Number pairs each record with Start, Start+Step, and so on.
type Number struct{ Start, Step int64 }

func (n Number) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var buffer [10]byte
	next := n.Start
	transform(inputs[0], yield, func(out *record.Writer, rec []byte) {
		out.Add(rec, record.AppendInt(buffer[:0], next))
		next += n.Step
	})
}

// transform visits each record with a Writer that it flushes after each batch,
// so that it is as eager as its input.
func transform(input record.Stream, yield func(record.Batch), visit func(out *record.Writer, rec []byte)) {
	out := record.Writer{Yield: yield}
	input(func(b record.Batch) {
		for rec := range b.Records() {
			visit(&out, rec)
		}
		out.Flush()
	})
}

// Zip pairs the records of two inputs, which must be equally long.
type Zip struct{}

func (Zip) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	right, release := r.spool(inputs[1])
	defer release()
	next, stop := pull(right)
	defer stop()
	var rest []byte
	more := func() bool {
		for len(rest) == 0 {
			b, ok := next()
			if !ok {
				return false
			}
			rest = b.Framed().Data
		}
		return true
	}
	uneven := errors.New("it needs the same number of records in each partition of both RDDs; use ZipWithIndex and Join instead")
	transform(inputs[0], yield, func(out *record.Writer, left []byte) {
		if !more() {
			record.Check(uneven)
		}
		var rec []byte
		rec, rest = record.Cut(rest)
		out.Add(left, rec)
	})
	if more() {
		record.Check(uneven)
	}
}

// Cartesian pairs each record of the first input with each of the second.
type Cartesian struct{}

func (Cartesian) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	right, release := r.spool(inputs[1])
	defer release()
	transform(inputs[0], yield, func(out *record.Writer, left []byte) {
		right.Each(func(rec []byte) { out.Add(left, rec) })
	})
}

// spool reads a stream whole, and gives one that replays it from memory or disk.
func (r *run) spool(input record.Stream) (replay record.Stream, release func()) {
	var batches []record.Batch
	var file *block.Writer
	space := r.space()
	input(func(b record.Batch) {
		b = b.Framed()
		if space.Memory -= int64(len(b.Data)); space.Memory >= 0 {
			batches = append(batches, b)
			return
		}
		if file == nil {
			file = r.create("")
		}
		file.Write(b)
	})
	inMemory := record.Replay(batches...)
	if file == nil {
		return inMemory, func() {}
	}
	file.Close()
	extent := file.Cut()
	space.Spilled(extent.Size)
	return func(yield func(record.Batch)) {
		inMemory(yield)
		extent.Stream(yield)
	}, file.Remove
}

// pull turns a stream around. Its failures come out of next.
func pull(input record.Stream) (next func() (record.Batch, bool), stop func()) {
	return iter.Pull(func(yield func(record.Batch) bool) {
		stopped := false
		defer func() {
			if stopped {
				_ = recover() // the panic below
			}
		}()
		input(func(b record.Batch) {
			if stopped = !yield(b); stopped {
				panic(enough{})
			}
		})
	})
}

package task

import (
	"fmt"

	"goshell/engine/task/keyed"
	"goshell/engine/task/record"
)

// Sort sorts entries by ID, stably, and gives their records.
type Sort struct{}

func (Sort) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	sorter := keyed.NewSorter(r.space())
	defer sorter.Close()
	inputs[0](sorter.Add)
	drain(sorter, yield)
}

func drain(sorter *keyed.Sorter, yield func(record.Batch)) {
	out := record.Writer{Yield: yield}
	sorter.Each(func(entry []byte) { out.Add(record.Carried(entry)) })
	out.Flush()
}

// Group gives each key with a slice of its values from each input. Keys come in
// order of first appearance, and values in input order.
type Group struct{}

func (Group) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	grouper := keyed.NewGrouper(r.space())
	defer grouper.Close()
	ends := make([]uint64, len(inputs))
	for i, input := range inputs {
		input(grouper.Add)
		ends[i] = grouper.Added()
	}
	out := record.Writer{Yield: yield}
	// The pieces of a record are its key, then a length and values for each input.
	pieces := make([][]byte, 1+2*len(inputs))
	counts := make([]uint64, len(inputs))
	finish := func() {
		for i, count := range counts {
			pieces[1+2*i] = record.AppendUint(pieces[1+2*i][:0], count+1)
		}
		out.Add(pieces...)
		for i := range counts {
			counts[i], pieces[2+2*i] = 0, pieces[2+2*i][:0]
		}
	}
	grouper.Each(func(m keyed.Member) {
		if m.First {
			if m.Position > 0 {
				finish()
			}
			pieces[0] = m.Key
		}
		i := 0
		for m.Position >= ends[i] {
			i++
		}
		counts[i]++
		pieces[2+2*i] = append(pieces[2+2*i], m.Value...)
		r.checkGroup(len(pieces[2+2*i]), "the group of one key")
	})
	if grouper.Added() > 0 {
		finish()
	}
	out.Flush()
}

// checkGroup refuses a value that must be in memory whole, and is too large.
func (r *run) checkGroup(size int, what string) {
	if int64(size) > r.Group {
		r.refuseGroup(what)
	}
}

func (r *run) refuseGroup(what string) {
	record.Check(fmt.Errorf("%s is larger than the limit of %d MB; combine its values with ReduceByKey or Aggregate, "+
		"look at them with Take, write them with SaveAsTextFile, or raise --memory", what, r.Group>>20))
}

// Distinct gives the first entry with each ID, in input order.
type Distinct struct {
	// Partial allows repeats rather than spill. It suits the map side.
	Partial bool
}

func (d Distinct) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	table, space := keyed.NewTable(), r.space()
	overflow := keyed.NewGrouper(space)
	defer overflow.Close()
	out, toOverflow := record.Writer{Yield: yield}, record.Writer{Yield: overflow.Add}
	var total int64
	strides(inputs[0], func(entries [][]byte, ids []string) {
		total += int64(len(ids))
		full := 3*table.Size() > space.Memory
		if full && !d.Partial {
			for i, number := range table.Find(ids) {
				if number == keyed.Absent {
					toOverflow.Add(entries[i])
				}
			}
			return
		}
		if full {
			table = keyed.NewTable()
		}
		next := uint32(table.Len())
		for i, number := range table.Insert(ids) {
			if number == next {
				out.Add(entries[i])
				next++
			}
		}
	})
	table = nil
	toOverflow.Flush()
	var header []byte
	overflow.Each(func(m keyed.Member) {
		if m.First {
			header = record.AppendHeader(header[:0], m.ID, m.Key)
			out.Add(header, m.Value)
		}
	})
	out.Flush()
	r.combined = total
}

// strides visits entries and their IDs, as many at once as a Table takes.
func strides(input record.Stream, visit func(entries [][]byte, ids []string)) {
	entries, ids := make([][]byte, keyed.Stride), make([]string, keyed.Stride)
	input(func(b record.Batch) {
		for data := b.Data; len(data) > 0; {
			n := 0
			for ; n < keyed.Stride && len(data) > 0; n++ {
				entries[n], data = record.Cut(data)
				ids[n] = record.View(record.EntryID(entries[n]))
			}
			visit(entries[:n], ids[:n])
		}
	})
}

// Find gives the values of the entries with one ID.
type Find struct{ ID []byte }

func (f Find) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	transform(inputs[0], yield, func(out *record.Writer, entry []byte) {
		if e := record.ParseEntry(entry); string(e.ID) == string(f.ID) {
			out.Add(e.Value)
		}
	})
}

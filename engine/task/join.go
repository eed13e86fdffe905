package task

import (
	"encoding/binary"
	"math"

	"goshell/engine/task/keyed"
	"goshell/engine/task/record"
)

// Join matches the entries of a left and a right input by ID. Its records follow
// the left input's order, each with its matches in the right's order; unmatched
// right entries come last, in their own order.
type Join struct {
	KeepLeft  bool // unmatched left entries are kept, so right values are pointers
	KeepRight bool // and the reverse
	// Filter gives left records alone, once: those that are matched or, with KeepLeft, not.
	Filter bool
}

func (j Join) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	grouper := keyed.NewGrouper(r.space())
	defer grouper.Close()
	inputs[1](grouper.Add)
	if grouper.Spilled() {
		j.merge(r, inputs[0], grouper, yield)
		return
	}
	out := record.Writer{Yield: yield}
	j.probe(inputs[0], grouper.Index(), &out)
	out.Flush()
}

// probe streams the left input past the right's index.
func (j Join) probe(left record.Stream, index *keyed.Index, out *record.Writer) {
	var values [][]byte
	strides(left, func(entries [][]byte, ids []string) {
		for i, group := range index.Find(ids) {
			values = index.Values(values[:0], group, j.wanted())
			j.writeLeft(out, nil, record.ParseEntry(entries[i]), values)
		}
	})
	if j.KeepRight {
		index.EachUnfound(func(right record.Entry) { j.writeRight(out, nil, right) })
	}
}

// wanted gives how many of a key's right values matter.
func (j Join) wanted() int {
	if j.Filter {
		return 1
	}
	return math.MaxInt
}

// merge joins when the right input has spilled: it groups both, and sorts the
// results back into order.
func (j Join) merge(r *run, left record.Stream, grouper *keyed.Grouper, yield func(record.Batch)) {
	const unmatchedRight = 1 << 63 // added to a position, to put it after all left ones
	rights := grouper.Added()
	left(grouper.Add)
	sorter := keyed.NewSorter(r.space())
	defer sorter.Close()
	out := record.Writer{Yield: sorter.Add}
	var buffer []byte
	header := func(position uint64) []byte {
		var id [8]byte
		binary.BigEndian.PutUint64(id[:], position)
		buffer = record.AppendHeader(buffer[:0], id[:], nil)
		return buffer
	}
	var waiting []keyed.Member // the key's right entries, until a left one comes
	var values [][]byte
	size := 0
	finish := func() {
		for _, m := range waiting {
			j.writeRight(&out, header(unmatchedRight+m.Position), m.Entry)
		}
		waiting, values, size = waiting[:0], values[:0], 0
	}
	grouper.EachUnordered(func(m keyed.Member) {
		if m.First {
			finish()
		}
		if m.Position >= rights {
			waiting = waiting[:0]
			j.writeLeft(&out, header(m.Position), m.Entry, values)
			return
		}
		if len(values) < j.wanted() {
			const overhead = 24 // of a slice
			values, size = append(values, m.Value), size+len(m.Value)+overhead
			r.checkGroup(size, "the right side's group of one key")
		}
		if j.KeepRight {
			waiting = append(waiting, m)
		}
	})
	finish()
	out.Flush()
	grouper.Close()
	drain(sorter, yield)
}

// The encodings of a nil pointer, and of the start of any other.
const nilPointer, somePointer = "\x00", "\x01"

// writeLeft writes, after header, the records of a left entry and its matches.
func (j Join) writeLeft(out *record.Writer, header []byte, left record.Entry, rights [][]byte) {
	if j.Filter {
		if (len(rights) == 0) == j.KeepLeft {
			out.Add(header, left.Key, left.Value)
		}
		return
	}
	var leftFlag, rightFlag []byte
	if j.KeepRight {
		leftFlag = []byte(somePointer)
	}
	if j.KeepLeft {
		rightFlag = []byte(somePointer)
		if len(rights) == 0 {
			out.Add(header, left.Key, leftFlag, left.Value, []byte(nilPointer))
		}
	}
	for _, right := range rights {
		if header == nil && leftFlag == nil && rightFlag == nil {
			out.End(append(append(append(out.Begin(), left.Key...), left.Value...), right...))
		} else {
			out.Add(header, left.Key, leftFlag, left.Value, rightFlag, right)
		}
	}
}

// writeRight writes, after header, the record of an unmatched right entry.
func (j Join) writeRight(out *record.Writer, header []byte, right record.Entry) {
	flags := nilPointer
	if j.KeepLeft {
		flags = nilPointer + somePointer
	}
	out.Add(header, right.Key, []byte(flags), right.Value)
}

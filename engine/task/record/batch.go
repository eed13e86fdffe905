// Package record is the one format in which data moves through the engine:
// encoded records, gathered in batches.
//
// A record is a value without its type:
//
//	bool, uint8       one byte
//	signed integer    zigzag varint
//	unsigned integer  varint
//	float, complex    IEEE 754 bits, little-endian; the real part first
//	string            varint length, bytes
//	time.Time         see AppendTime
//	struct, array     the fields or elements in order
//	slice             0 if nil, else varint length+1 and the elements
//	map               0 if nil, else varint length+1 and key, value, key, value...
//	pointer           0 if nil, else 1 and what it points to
//	any               a Tag, then the value
package record

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// BatchSize is the size in bytes at which a batch is passed on.
const BatchSize = 128 << 10

// Batch is a run of records. Its Data is never written to again, so decoded
// strings may point into it.
type Batch struct {
	// Data is the records, each after its varint length; or, if Lines is set,
	// string records written as text, each ending in '\n'.
	Data  []byte
	Lines bool
	// Keyed says that Data holds entries, and the records are what they carry.
	Keyed bool
	// Locate, if not nil, says where the batch's ith record came from, as in
	// "sales.csv line 2". It is called only to report a failure, and may be slow.
	Locate func(i int) string
}

// Stream passes batches to yield, in order. Failing and stopping early are both
// panics, so a Stream releases what it holds with defer.
type Stream func(yield func(Batch))

// Count gives the number of records.
func (b Batch) Count() int {
	if b.Lines {
		return bytes.Count(b.Data, []byte{'\n'})
	}
	count := 0
	for data := b.Data; len(data) > 0; count++ {
		_, data = Cut(data)
	}
	return count
}

// Framed gives the batch as plain records, even if it was Lines or Keyed.
func (b Batch) Framed() Batch {
	if b.Keyed {
		framed := make([]byte, 0, len(b.Data))
		for data := b.Data; len(data) > 0; {
			var entry []byte
			entry, data = Cut(data)
			framed = AppendBytes(framed, Carried(entry))
		}
		return Batch{Data: framed}
	}
	if !b.Lines {
		return b
	}
	framed := make([]byte, 0, len(b.Data)+len(b.Data)/8+2*binary.MaxVarintLen32)
	for data := b.Data; len(data) > 0; {
		end := bytes.IndexByte(data, '\n')
		framed = AppendUint(framed, uint64(UintSize(uint64(end))+end))
		framed = AppendBytes(framed, data[:end])
		data = data[end+1:]
	}
	return Batch{Data: framed, Locate: b.Locate}
}

// Records yields each encoded record.
func (b Batch) Records() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for data := b.Framed().Data; len(data) > 0; {
			var record []byte
			record, data = Cut(data)
			if !yield(record) {
				return
			}
		}
	}
}

// Each calls visit with each encoded record.
func (s Stream) Each(visit func(record []byte)) {
	s(func(b Batch) {
		for record := range b.Records() {
			visit(record)
		}
	})
}

// Writer gathers records into batches.
type Writer struct {
	Yield func(Batch)
	// Eager passes each record on at once, so that a reader who stops early
	// has caused no work past its last record.
	Eager   bool
	data    []byte
	room    int // the next buffer's size; it grows, as most partitions are tiny
	largest int // of the recent records; with less room, the next would likely move the buffer
}

// Add writes one record, given in pieces.
func (w *Writer) Add(pieces ...[]byte) {
	data := w.Begin()
	for _, piece := range pieces {
		data = append(data, piece...)
	}
	w.End(data)
}

// Begin starts a record. The caller appends it to the result, and passes that to End.
func (w *Writer) Begin() []byte {
	if cap(w.data)-len(w.data) <= w.largest {
		w.renew()
	}
	return append(w.data, 0) // room for a short record's length
}

func (w *Writer) renew() {
	w.Flush()
	w.room = min(max(4*w.room, 1<<10), BatchSize)
	w.data = make([]byte, 0, w.room+w.largest)
	w.largest /= 2
}

// End finishes the record that Begin started.
func (w *Writer) End(data []byte) {
	start := len(w.data)
	size := len(data) - start - 1
	if size < 0x80 {
		data[start] = byte(size)
	} else {
		var length [binary.MaxVarintLen64]byte
		data = slices.Replace(data, start, start+1, AppendUint(length[:0], uint64(size))...)
	}
	w.data, w.largest = data, max(w.largest, len(data)-start)
	if w.Eager || len(data) >= BatchSize {
		w.Flush()
	}
}

// Flush passes on the records that are waiting.
func (w *Writer) Flush() {
	if size := len(w.data); size > 0 {
		full := w.data[:size:size]
		w.data = w.data[size:]
		w.Yield(Batch{Data: full})
	}
}

// Fault is the panic with which a Stream fails for a reason of its own.
type Fault struct{ Err error }

// Check panics with a Fault if err is not nil.
func Check(err error) {
	if err != nil {
		panic(Fault{err})
	}
}

// Catch, when deferred, turns a Fault into an error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Fault:
		*err = cause.Err
	default:
		panic(cause)
	}
}

// Replay gives a Stream of batches that are in memory.
func Replay(batches ...Batch) Stream {
	return func(yield func(Batch)) {
		for _, b := range batches {
			yield(b)
		}
	}
}

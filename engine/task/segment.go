package task

import (
	"bytes"
	"errors"
	"reflect"
	"unsafe"

	"goshell/engine/task/capture"
	"goshell/engine/task/codec"
	"goshell/engine/task/keyed"
	"goshell/engine/task/record"
)

// Fused runs a segment: the generated function for a run of typed steps.
type Fused struct {
	Key       string // names the function
	Source    string // a program that holds it, for the interpreted tier
	Partition int
	Kernels   []Captured
	// Repeat says that this work has been counted once, and was lost, so its
	// accumulator updates and skipped records are dropped.
	Repeat bool
}

// Captured is the data of one of a segment's functions.
type Captured struct {
	Variables    [][]byte
	Accumulators []int
}

// Segment is what generated code calls. It exchanges records with the code
// through slices, many at a time, so that the same code is quick whether it is
// compiled or interpreted. Every `any` is a pointer or a func of that code.
type Segment struct {
	run     *run
	fused   Fused
	label   int
	eager   bool
	codecs  codec.Set
	out     record.Writer
	finish  []func()
	skipped map[int]*Skipped
	scratch []byte
	cleanup func()

	next    func() (record.Batch, bool)
	batch   record.Batch
	rest    []byte // of the batch
	first   int    // the index in the batch of inputs[0]
	decoded int
	inputs  column

	keys, values column
	keyer        *keyer
}

func (f Fused) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	code, err := r.worker.Segment(f)
	record.Check(err)
	s := &Segment{run: r, fused: f, label: r.running, eager: r.eager, skipped: map[int]*Skipped{}}
	s.out = record.Writer{Yield: yield, Eager: s.eager}
	next, stop := pull(inputs[0])
	s.next = next
	// Deferred, since a Limit ends a segment by panicking through it.
	defer s.report()
	defer stop()
	code(s)
	s.out.Flush()
}

func (s *Segment) report() {
	if s.cleanup != nil {
		s.cleanup()
	}
	if s.fused.Repeat {
		return
	}
	for _, finish := range s.finish {
		finish()
	}
	for _, skipped := range s.skipped {
		s.run.result.Skipped = append(s.run.result.Skipped, *skipped)
	}
}

// Partition gives the index of the partition that the segment is computing.
func (s *Segment) Partition() int { return s.fused.Partition }

// Load gives a function fresh copies of its variables. Func values among them
// are taken from funcs.
func (s *Segment) Load(kernel int, funcs, variables []any) {
	codecs := capture.Decoding(funcs)
	for i, variable := range variables {
		codecs.Decode(s.fused.Kernels[kernel].Variables[i], variable)
	}
}

// Accumulate registers where a function sums its additions to an accumulator.
func (s *Segment) Accumulate(kernel, index int, total any, used *bool) {
	*used = false
	s.finish = append(s.finish, func() {
		if *used {
			update := Update{s.fused.Kernels[kernel].Accumulators[index], s.codecs.Append(nil, total)}
			s.run.result.Updates = append(s.run.result.Updates, update)
		}
	})
}

// Copy replaces a value with one that shares no memory with it.
func (s *Segment) Copy(value any) { s.codecs.Decode(s.codecs.Append(nil, value), value) }

// column is a slice of the generated code's, seen without its type.
type column struct {
	*codec.Codec
	element reflect.Type
	first   unsafe.Pointer
	size    int
	length  int
}

func (c *column) at(i int) unsafe.Pointer { return unsafe.Add(c.first, i*c.size) }

// strings gives the elements, if they are strings.
func (c *column) strings() []string {
	if c.element.Kind() != reflect.String {
		return nil
	}
	return unsafe.Slice((*string)(c.first), c.length)
}

// allocate makes a slice of at most length elements, and fewer if they are large.
func (s *Segment) allocate(slice any, length int) column {
	v := reflect.ValueOf(slice).Elem()
	element := v.Type().Elem()
	length = max(min(length, record.BatchSize/max(int(element.Size()), 1)), 1)
	v.Set(reflect.MakeSlice(v.Type(), length, length))
	return column{s.codecs.Of(element), element, v.UnsafePointer(), int(element.Size()), length}
}

// Input makes the slice that Next fills.
func (s *Segment) Input(slice any) { s.inputs = s.allocate(slice, keyed.Stride) }

// Next decodes more input, and gives the number of records; 0 at the end.
func (s *Segment) Next() int {
	s.first += s.decoded
	for len(s.rest) == 0 {
		batch, ok := s.next()
		if s.batch, s.rest, s.first, s.decoded = batch, batch.Data, 0, 0; !ok {
			return 0
		}
	}
	n, rest := 0, s.rest
	if s.batch.Lines {
		for lines := s.inputs.strings(); n < len(lines) && len(rest) > 0; n++ {
			end := bytes.IndexByte(rest, '\n')
			lines[n], rest = record.View(rest[:end]), rest[end+1:]
		}
	}
	for ; n < s.inputs.length && len(rest) > 0; n++ {
		var rec []byte
		if rec, rest = record.Cut(rest); s.batch.Keyed {
			rec = record.Carried(rec)
		}
		s.inputs.Decode(rec, s.inputs.at(n))
	}
	s.rest, s.decoded = rest, n
	return n
}

// room gives how many values may wait in a slice before they are encoded. One
// that can change must not wait: its function may use the same memory again.
func (s *Segment) room(slice any) int {
	if s.eager || codec.Mutable(reflect.TypeOf(slice).Elem().Elem()) {
		return 1
	}
	return keyed.Stride
}

// Output makes the slice that Emit reads.
func (s *Segment) Output(values any) { s.values = s.allocate(values, s.room(values)) }

// KeyedOutput makes the slices from which Emit makes entries, in a KeyMode.
// The values' length is the one to go by.
func (s *Segment) KeyedOutput(keys, values any, mode int) {
	s.allocateKeyed(keys, values, s.room(values), KeyMode(mode))
}

func (s *Segment) allocateKeyed(keys, values any, room int, mode KeyMode) {
	s.keys = s.allocate(keys, room)
	s.values = s.allocate(values, s.keys.length)
	s.keyer = newKeyer(s.keys, mode)
}

// Emit passes on the first n outputs.
func (s *Segment) Emit(n int) {
	for i := range n {
		data := s.out.Begin()
		if s.keyer != nil {
			data = s.keyer.appendHeader(data, s.keys.at(i))
		}
		s.out.End(s.values.Append(data, s.values.at(i)))
	}
}

// Fail ends the task with a function's error.
func (s *Segment) Fail(message string) { record.Check(errors.New(message)) }

// Blame, called while panicking, names the step that was running and its input.
// at is the index of the input record that it came from, or -1.
func (s *Segment) Blame(site, at int, parts []any) {
	if s.run.running == s.label {
		s.run.blame = s.blameOf(site, at, parts)
	}
}

func (s *Segment) blameOf(site, at int, parts []any) *Blame {
	blame := &Blame{Site: site}
	if at >= 0 && s.batch.Locate != nil {
		blame.Origin = s.batch.Locate(s.first + at)
	}
	defer record.Catch(new(error)) // the failure matters more than its record
	var rec []byte
	for _, part := range parts {
		rec = s.codecs.Append(rec, part)
	}
	blame.Record = rec
	return blame
}

// Skip counts a record on which a step has failed, with a panic's value or an error's text.
func (s *Segment) Skip(cause any, site, at int, parts []any) {
	if s.skipped[site] == nil {
		s.skipped[site] = &Skipped{First: Failure{Message: s.run.describe(cause), Label: s.label, Blame: s.blameOf(site, at, parts)}}
	}
	s.skipped[site].Count++
}

package task

import (
	"reflect"
	"runtime/metrics"
	"unsafe"

	"goshell/engine/task/codec"
	"goshell/engine/task/keyed"
	"goshell/engine/task/record"
)

// Combiner folds the values of each key, in input order, and ends its segment
// with an entry for each key, in order of first appearance.
//
// The generated code owns the totals, and folds. When they outgrow memory, they
// and all later values go to a Grouper, and each key's fold resumes from there:
// the functions see the same calls either way.
type Combiner struct {
	s      *Segment
	fold   func(groups []uint32)
	totals reflect.Value
	total  *codec.Codec
	clone  bool // a key's first value is copied, since the fold may change it

	integers bool // the keys are
	table    *keyed.Table
	strings  []string // the keys, if they are
	ids      []string
	headers  []byte // of the keys' entries, each after its length, unless keys are exact
	added    int64
	checkAt  int64

	overflow   *keyed.Grouper
	toOverflow record.Writer
	resumed    uint64 // how many of the overflow's first entries are totals
}

// Combiner makes the slices of keys and values that Add reads. For the ith of
// them, fold must update totals[groups[i]], or append it if it is the next.
// If merging is set, the values are totals, freshly decoded.
func (s *Segment) Combiner(keys, values, totals any, merging bool, fold func(groups []uint32)) *Combiner {
	room := keyed.Stride
	clone := !merging && codec.Mutable(reflect.TypeOf(values).Elem().Elem())
	if clone {
		room = 1
	}
	s.allocateKeyed(keys, values, room, Match)
	c := &Combiner{s: s, fold: fold, totals: reflect.ValueOf(totals).Elem(), clone: clone, table: keyed.NewTable()}
	c.strings, c.integers = s.keys.strings(), s.keys.element.Kind() <= reflect.Uintptr
	c.table.Expected = s.run.worker.keys[s.fused.Key]
	c.total = s.codecs.Of(c.totals.Type().Elem())
	s.cleanup = func() {
		if c.overflow != nil {
			c.overflow.Close()
		}
	}
	return c
}

// Add folds in the first n keys and values.
func (c *Combiner) Add(n int) {
	s := c.s
	c.added += int64(n)
	if c.overflow != nil {
		for i := range n {
			s.scratch = s.values.Append(s.keyer.appendHeader(s.scratch[:0], s.keys.at(i)), s.values.at(i))
			c.toOverflow.Add(s.scratch)
		}
		return
	}
	next := uint32(c.table.Len())
	groups := c.table.Insert(c.identify(n))
	if (c.clone || !s.keyer.exact) && int(next) < c.table.Len() {
		for i, group := range groups {
			if group == next {
				c.admit(i)
				next++
			}
		}
	}
	c.fold(groups)
	if c.added >= c.checkAt {
		if c.checkAt = c.added + 4096; c.full() {
			c.spill()
		}
	}
}

// identify gives what the table knows the first n keys by: the bytes of a
// string or an integer, or any other key's ID.
func (c *Combiner) identify(n int) []string {
	s := c.s
	if c.strings != nil {
		return c.strings[:n]
	}
	c.ids, s.scratch = c.ids[:0], s.scratch[:0]
	if c.integers {
		for i := range n {
			c.ids = append(c.ids, unsafe.String((*byte)(s.keys.at(i)), s.keys.size))
		}
		return c.ids
	}
	for i := range n {
		start := len(s.scratch)
		s.scratch = s.keyer.appendID(s.scratch, s.keys.at(i))
		c.ids = append(c.ids, record.View(s.scratch[start:]))
	}
	return c.ids
}

// admit handles the first appearance of the ith key.
func (c *Combiner) admit(i int) {
	s := c.s
	if !s.keyer.exact {
		c.headers = record.AppendBytes(c.headers, s.keyer.appendHeader(nil, s.keys.at(i)))
	}
	if c.clone {
		s.values.Decode(s.values.Append(nil, s.values.at(i)), s.values.at(i))
	}
}

func (c *Combiner) full() bool {
	budget, total := c.s.run.space().Memory, c.totals.Type().Elem()
	if 2*c.table.Size()+int64(len(c.headers))+2*int64(c.totals.Len())*int64(total.Size()) > 3*budget/2 {
		return true
	}
	if codec.Flat(total) {
		return false
	}
	// Only the collector knows how much the totals point to.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int64(live[0].Value.Uint64()) > max(3*budget/2, 16<<20)
}

func (c *Combiner) spill() {
	c.overflow = keyed.NewGrouper(c.s.run.space())
	c.toOverflow.Yield = c.overflow.Add
	c.resumed = uint64(c.table.Len())
	c.write(&c.toOverflow)
	c.table, c.headers = nil, nil
	c.totals.SetZero()
}

func (c *Combiner) totalAt(i int) unsafe.Pointer {
	return unsafe.Add(c.totals.UnsafePointer(), i*int(c.totals.Type().Elem().Size()))
}

// write gives the table's keys and their totals as entries.
func (c *Combiner) write(out *record.Writer) {
	s, keys, headers := c.s, c.table.Keys(), c.headers
	total, size := c.totals.UnsafePointer(), int(c.totals.Type().Elem().Size())
	for i := range c.table.Len() {
		entry := out.Begin()
		id, rest := record.Cut(keys)
		switch {
		case c.strings != nil:
			id = keys[:len(keys)-len(rest)]
			entry = record.AppendHeader(entry, id, id)
		case c.integers:
			copy(unsafe.Slice((*byte)(s.keys.at(0)), s.keys.size), id)
			entry = s.keyer.appendHeader(entry, s.keys.at(0))
		case s.keyer.exact:
			entry = record.AppendHeader(entry, id, id)
		default:
			id, headers = record.Cut(headers)
			entry = append(entry, id...)
		}
		keys = rest
		out.End(c.total.Append(entry, unsafe.Add(total, i*size)))
	}
}

// Finish passes on the entries.
func (c *Combiner) Finish() {
	worker := c.s.run.worker
	if worker.keys == nil {
		worker.keys = map[string]int{}
	}
	if c.overflow == nil {
		worker.keys[c.s.fused.Key] = c.table.Len()
		c.write(&c.s.out)
	} else {
		delete(worker.keys, c.s.fused.Key)
		c.resume()
	}
	c.s.run.combined = c.added
}

// resume finishes the folds one key at a time.
func (c *Combiner) resume() {
	s := c.s
	c.toOverflow.Flush()
	c.totals.Grow(1)
	var header []byte
	finish := func() {
		if header != nil {
			s.scratch = c.total.Append(s.scratch[:0], c.totalAt(0))
			s.out.Add(header, s.scratch)
		}
	}
	only := []uint32{0}
	c.overflow.Each(func(m keyed.Member) {
		if m.First {
			finish()
			header = record.AppendHeader(header[:0], m.ID, m.Key)
			s.keys.Decode(m.Key, s.keys.at(0))
			c.totals.SetLen(0)
		}
		if m.Position < c.resumed {
			c.totals.SetLen(1)
			c.total.Decode(m.Value, c.totalAt(0))
			return
		}
		s.values.Decode(m.Value, s.values.at(0))
		c.fold(only)
	})
	finish()
}

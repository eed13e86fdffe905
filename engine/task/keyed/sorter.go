package keyed

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"goshell/engine/task/block"
	"goshell/engine/task/record"
)

// MaxMemory is the most that a Space may offer, since offsets have 32 bits.
const MaxMemory = 2 << 30

// Space is what a structure may use: Memory bytes, and then files in Place.
type Space struct {
	Memory  int64
	Place   block.Place
	Spilled func(bytes int64)
}

// held is batches of entries, kept as they came.
type held struct {
	batches [][]byte
	size    int64
	touched byte // keeps the loads from being optimised away
}

// ref is where an entry's frame starts. Refs rise in input order.
type ref struct{ batch, offset uint32 }

// hold keeps a batch and visits its entries.
func (h *held) hold(data []byte, visit func(at ref, entry []byte)) {
	h.batches = append(h.batches, data)
	h.size += int64(len(data))
	for rest := data; len(rest) > 0; {
		at := ref{uint32(len(h.batches) - 1), uint32(len(data) - len(rest))}
		var entry []byte
		entry, rest = record.Cut(rest)
		visit(at, entry)
	}
}

func (h *held) entry(at ref) []byte {
	entry, _ := record.Cut(h.batches[at.batch][at.offset:])
	return entry
}

// touch loads the start of an entry, so that a later use finds it in the cache.
func (h *held) touch(at ref) { h.touched += h.batches[at.batch][at.offset] }

// item is an entry being sorted, with eight bytes of its ID.
type item struct {
	prefix uint64
	at     ref
}

// itemSize counts an item, its twin in the sort's second buffer, and room to grow.
const itemSize = 48

// Sorter sorts entries by ID, stably.
type Sorter struct {
	space   Space
	held    held
	items   []item
	runs    []*block.Writer
	extents []block.Extent
}

// NewSorter makes an empty Sorter. Close it after use.
func NewSorter(space Space) *Sorter { return &Sorter{space: space} }

// Add takes a batch of entries.
func (s *Sorter) Add(b record.Batch) {
	s.held.hold(b.Data, func(at ref, entry []byte) {
		s.items = append(reserve(s.items, 1), item{prefix(record.EntryID(entry)), at})
	})
	if s.held.size+itemSize*int64(len(s.items)) > s.space.Memory {
		s.spill(s.drain)
	}
}

// Each visits the entries in order, once.
func (s *Sorter) Each(visit func(entry []byte)) {
	if len(s.runs) == 0 {
		s.drain(visit)
		return
	}
	s.spill(s.drain)
	for len(s.extents) > maxFanIn {
		extents := s.extents
		s.extents = nil
		for len(extents) > 0 {
			n := min(len(extents), maxFanIn)
			s.spill(func(visit func([]byte)) { merge(extents[:n], visit) })
			extents = extents[n:]
		}
	}
	merge(s.extents, visit)
}

// Close removes the spilled runs.
func (s *Sorter) Close() {
	for _, run := range s.runs {
		run.Remove()
	}
}

// spill writes sorted entries as a run.
func (s *Sorter) spill(entries func(visit func([]byte))) {
	run := block.Create(s.space.Place)
	s.runs = append(s.runs, run)
	out := record.Writer{Yield: run.Write}
	entries(func(entry []byte) { out.Add(entry) })
	out.Flush()
	run.Close()
	extent := run.Cut()
	s.extents = append(s.extents, extent)
	s.space.Spilled(extent.Size)
}

// drain visits the entries in memory in order, and forgets them.
func (s *Sorter) drain(visit func(entry []byte)) {
	s.sort(s.items, make([]item, len(s.items)), 0)
	for i, it := range s.items {
		if i%64 == 0 {
			s.touch(s.items[i:])
		}
		visit(s.held.entry(it.at))
	}
	s.held, s.items = held{}, s.items[:0]
}

// prefix gives the first eight bytes of id, padded with zeros.
func prefix(id []byte) uint64 {
	if len(id) >= 8 {
		return binary.BigEndian.Uint64(id)
	}
	var padded [8]byte
	copy(padded[:], id)
	return binary.BigEndian.Uint64(padded[:])
}

// sort is a radix sort, most significant bits first. The items' IDs agree
// before depth, and their prefixes are the bytes from there on.
func (s *Sorter) sort(items, spare []item, depth int) {
	const small = 24
	for len(items) > small {
		var differing uint64
		for _, it := range items {
			differing |= it.prefix ^ items[0].prefix
		}
		if differing != 0 {
			s.distribute(items, spare, depth, max(bits.Len64(differing)-8, 0))
			return
		}
		depth += 8
		if len(s.id(items[0])) <= depth {
			return // no ID is a prefix of another, so all are equal
		}
		for i, it := range items {
			if i%64 == 0 {
				s.touch(items[i:])
			}
			items[i].prefix = prefix(s.id(it)[depth:])
		}
	}
	touched := false
	before := func(a, b item) bool {
		if a.prefix != b.prefix {
			return a.prefix < b.prefix
		}
		if !touched {
			touched = true
			s.touch(items)
		}
		return bytes.Compare(s.id(a), s.id(b)) < 0
	}
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && before(it, items[j-1]); j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}

// distribute orders items by the eight bits at shift, then sorts each bucket.
func (s *Sorter) distribute(items, spare []item, depth, shift int) {
	var ends [256]uint32
	for _, it := range items {
		ends[byte(it.prefix>>shift)]++
	}
	var total uint32
	for digit, count := range ends {
		ends[digit] = total
		total += count
	}
	for _, it := range items {
		digit := byte(it.prefix >> shift)
		spare[ends[digit]] = it
		ends[digit]++
	}
	copy(items, spare)
	var start uint32
	for _, end := range &ends {
		if end-start > 1 {
			s.sort(items[start:end], spare[start:end], depth)
		}
		start = end
	}
}

func (s *Sorter) id(it item) []byte { return record.EntryID(s.held.entry(it.at)) }

// touch loads the entries of the first 64 items, so that their cache misses overlap.
func (s *Sorter) touch(items []item) {
	for _, it := range items[:min(len(items), 64)] {
		s.held.touch(it.at)
	}
}

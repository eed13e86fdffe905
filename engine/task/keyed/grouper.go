package keyed

import (
	"bytes"
	"encoding/binary"

	"goshell/engine/task/record"
)

// member is an entry and the number of its key.
type member struct {
	at    ref
	group uint32
}

// memberSize counts a member, its place in the index, and room to grow.
const memberSize = 36

// Grouper brings entries with equal IDs together. Groups come in order of first
// appearance, and a group's entries in input order.
type Grouper struct {
	space Space
	added uint64

	// While the entries fit in memory:
	table   *Table
	held    held
	members []member
	ids     []string

	// After that, they are sorted by ID, each after its position in the input.
	byID    *Sorter
	toByID  record.Writer
	scratch []byte
}

// NewGrouper makes an empty Grouper. Close it after use.
func NewGrouper(space Space) *Grouper { return &Grouper{space: space, table: NewTable()} }

// Added gives the number of entries so far, which is the next one's position.
func (g *Grouper) Added() uint64 { return g.added }

// Spilled reports whether the entries have outgrown memory.
func (g *Grouper) Spilled() bool { return g.byID != nil }

// Add takes a batch of entries.
func (g *Grouper) Add(b record.Batch) {
	if g.Spilled() {
		g.addSorted(b.Data)
		return
	}
	g.held.hold(b.Data, func(at ref, entry []byte) {
		g.members = append(reserve(g.members, 1), member{at: at})
		g.ids = append(g.ids, record.View(record.EntryID(entry)))
		if len(g.ids) == Stride {
			g.number()
		}
	})
	g.number()
	g.added = uint64(len(g.members))
	if g.held.size+2*g.table.Size()+memberSize*int64(len(g.members)) > g.space.Memory {
		g.spill()
	}
}

// number gives the newest members their groups.
func (g *Grouper) number() {
	newest := g.members[len(g.members)-len(g.ids):]
	for i, group := range g.table.Insert(g.ids) {
		newest[i].group = group
	}
	g.ids = g.ids[:0]
}

func (g *Grouper) spill() {
	batches := g.held.batches
	g.table, g.held, g.members, g.ids, g.added = nil, held{}, nil, nil, 0
	g.byID = NewSorter(g.space)
	g.toByID.Yield = g.byID.Add
	for i, data := range batches {
		g.addSorted(data)
		batches[i] = nil
	}
}

func (g *Grouper) addSorted(data []byte) {
	for entry := range (record.Batch{Data: data}).Records() {
		e := record.ParseEntry(entry)
		g.scratch = record.AppendUint(record.AppendHeader(g.scratch[:0], e.ID, e.Key), g.added)
		g.toByID.Add(g.scratch, e.Value)
		g.added++
	}
}

// Member is an entry as a Grouper gives it back.
type Member struct {
	record.Entry
	Position uint64 // in the input, from 0
	First    bool   // of its group
}

// Each visits every entry, group by group, once.
func (g *Grouper) Each(visit func(Member)) {
	if !g.Spilled() {
		g.eachInMemory(visit)
		return
	}
	byFirst := NewSorter(g.space)
	defer byFirst.Close()
	out := record.Writer{Yield: byFirst.Add}
	var first [8]byte
	g.EachUnordered(func(m Member) {
		if m.First {
			binary.BigEndian.PutUint64(first[:], m.Position)
		}
		g.scratch = record.AppendUint(record.AppendHeader(g.scratch[:0], first[:], nil), m.Position)
		g.scratch = record.AppendHeader(g.scratch, m.ID, m.Key)
		out.Add(g.scratch, m.Value)
	})
	out.Flush()
	g.byID.Close()
	byFirst.Each(func(entry []byte) {
		outer := record.ParseEntry(entry)
		position, inner := record.Uint(outer.Value)
		visit(Member{record.ParseEntry(inner), position, position == binary.BigEndian.Uint64(outer.ID)})
	})
}

// EachUnordered is Each for a Grouper that has spilled, with the groups in no
// useful order. It saves a second sort.
func (g *Grouper) EachUnordered(visit func(Member)) {
	g.toByID.Flush()
	var previous []byte
	started := false
	g.byID.Each(func(entry []byte) {
		m := Member{Entry: record.ParseEntry(entry)}
		m.Position, m.Value = record.Uint(m.Value)
		m.First = !started || !bytes.Equal(m.ID, previous)
		previous, started = m.ID, true
		visit(m)
	})
}

// Close removes what was spilled.
func (g *Grouper) Close() {
	if g.Spilled() {
		g.byID.Close()
	}
}

// eachInMemory is Each for a Grouper that has not spilled.
func (g *Grouper) eachInMemory(visit func(Member)) {
	next := make([]uint32, g.table.Len()+1) // where each group's next member goes
	for _, m := range g.members {
		next[m.group+1]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	type placed struct {
		at       ref
		position uint32
	}
	sorted := make([]placed, len(g.members))
	for position, m := range g.members {
		sorted[next[m.group]] = placed{m.at, uint32(position)}
		next[m.group]++
	}
	g.members = nil
	start := 0
	for i, m := range sorted {
		if i%64 == 0 {
			for _, m := range sorted[i:min(i+64, len(sorted))] {
				g.held.touch(m.at)
			}
		}
		first := i == start
		if first {
			start, next = int(next[0]), next[1:]
		}
		visit(Member{record.ParseEntry(g.held.entry(m.at)), uint64(m.position), first})
	}
}

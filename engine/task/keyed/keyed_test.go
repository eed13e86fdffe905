package keyed

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"goshell/engine/task/block"
	"goshell/engine/task/record"
)

// randomEntries gives entries whose IDs share long prefixes and often repeat.
func randomEntries(random *rand.Rand) []record.Entry {
	entries := make([]record.Entry, random.IntN(1<<random.IntN(14)))
	distinct, shared := 1+random.IntN(1<<random.IntN(13)), strings.Repeat("\x00x", random.IntN(12))
	for i := range entries {
		key := random.IntN(distinct)
		id := record.AppendString(nil, fmt.Sprint(shared[:key%(len(shared)+1)], key))
		entries[i] = record.Entry{ID: id, Key: id, Value: fmt.Append(nil, i)}
		if key%3 == 0 {
			entries[i].Key = fmt.Append(nil, "spelling ", i)
		}
	}
	return entries
}

func feed(entries []record.Entry, add func(record.Batch)) {
	out := record.Writer{Yield: add}
	for i, e := range entries {
		if out.Add(record.AppendHeader(nil, e.ID, e.Key), e.Value); i%50 == 0 {
			out.Flush()
		}
	}
	out.Flush()
}

// eachSpace runs check on seeded inputs, with room for all, for some and for next to nothing.
func eachSpace(t *testing.T, check func(entries []record.Entry, space Space) (got, want []record.Entry)) {
	spills := 0
	for seed := range uint64(40) {
		entries := randomEntries(rand.New(rand.NewPCG(seed, 1)))
		for _, memory := range []int64{1 << 30, 64 << 10, 1} {
			space := Space{Memory: memory, Place: block.Place{Dir: t.TempDir()}, Spilled: func(int64) { spills++ }}
			got, want := check(slices.Clone(entries), space)
			if !slices.EqualFunc(got, want, func(a, b record.Entry) bool {
				return bytes.Equal(a.ID, b.ID) && bytes.Equal(a.Key, b.Key) && bytes.Equal(a.Value, b.Value)
			}) {
				t.Fatalf("seed %d, memory %d: %d entries differ from the model's %d", seed, memory, len(got), len(want))
			}
			if left, _ := os.ReadDir(space.Place.Dir); len(left) > 0 {
				t.Fatalf("seed %d, memory %d: %d spilled files are left", seed, memory, len(left))
			}
		}
	}
	if spills == 0 {
		t.Error("nothing spilled")
	}
}

func TestSorterIsAStableSort(t *testing.T) {
	eachSpace(t, func(entries []record.Entry, space Space) (got, want []record.Entry) {
		s := NewSorter(space)
		defer s.Close()
		feed(entries, s.Add)
		s.Each(func(entry []byte) { got = append(got, record.ParseEntry(entry)) })
		slices.SortStableFunc(entries, func(a, b record.Entry) int { return bytes.Compare(a.ID, b.ID) })
		return got, entries
	})
}

func TestGrouperKeepsFirstAppearanceOrder(t *testing.T) {
	eachSpace(t, func(entries []record.Entry, space Space) (got, want []record.Entry) {
		first := map[string]int{}
		for i, e := range slices.Backward(entries) {
			first[string(e.ID)] = i
		}
		g := NewGrouper(space)
		defer g.Close()
		feed(entries, g.Add)
		g.Each(func(m Member) {
			if string(m.Value) != fmt.Sprint(m.Position) || m.First != (first[string(m.ID)] == int(m.Position)) {
				t.Fatalf("entry %s has position %d, first %v", m.Value, m.Position, m.First)
			}
			got = append(got, m.Entry)
		})
		slices.SortStableFunc(entries, func(a, b record.Entry) int { return first[string(a.ID)] - first[string(b.ID)] })
		return got, entries
	})
}

// Keys are cut from one buffer, so some lie at the end of a page, and all have other bytes after them.
func TestTableNumbersKeysAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	buffer := make([]byte, 3*4096)
	for i := range buffer {
		buffer[i] = "\x00a"[random.IntN(2)]
	}
	text, table, model := string(buffer), NewTable(), map[string]uint32{}
	for range 200 {
		keys := make([]string, random.IntN(Stride+1))
		for i := range keys {
			start := random.IntN(len(text) - 20)
			keys[i] = text[start : start+random.IntN(20)]
		}
		for i, got := range table.Find(keys) {
			if want, ok := model[keys[i]]; ok != (got != Absent) || ok && got != want {
				t.Fatalf("Find(%q) = %d, want %d, %v", keys[i], got, want, ok)
			}
		}
		for i, got := range table.Insert(keys) {
			if _, ok := model[keys[i]]; !ok {
				model[keys[i]] = uint32(len(model))
			}
			if got != model[keys[i]] {
				t.Fatalf("Insert(%q) = %d, want %d", keys[i], got, model[keys[i]])
			}
		}
	}
}

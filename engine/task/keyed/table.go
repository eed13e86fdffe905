// Package keyed holds the structures behind the wide operators: a hash table,
// a sorter and a grouper. They work on bytes, so they are compiled once and
// serve every type on both tiers. The order of their output never depends on
// whether they spilled.
package keyed

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"unsafe"

	"goshell/engine/task/record"
)

// Stride is how many keys a Table takes at once. It loads all their slots
// before probing any, so the cache misses overlap.
const Stride = 256

// Absent is what Find gives for a key that is not in the table.
const Absent = ^uint32(0)

const (
	maxInline = 11   // the longest key that a slot holds itself
	longKey   = 0xff // in place of an inline key's length
	hashBits  = 24   // of a long key's hash, in each of a slot's two words
)

// slot holds a short key in low and high, with its length plus one in high's
// top byte. For a long key that byte is longKey, and the rest is 48 bits of its
// hash and its offset in the table's keys. An empty slot is zero.
type slot struct {
	low          uint64
	high, number uint32
}

func (s *slot) isLong() bool { return s.high>>hashBits == longKey }

func (s *slot) hash() uint64 {
	if s.isLong() {
		return s.low<<(64-hashBits)>>(64-2*hashBits) | uint64(s.high&(1<<hashBits-1))
	}
	return mix(s.low, s.high)
}

// probe is the slot that a key would fill, and where the search for it starts.
type probe struct {
	low        uint64
	high, home uint32
}

// Table numbers distinct keys from 0, in order of first appearance.
type Table struct {
	// Expected is how many keys a like table has held. Once this one is no
	// longer small, it grows straight to that size.
	Expected int

	slots   []slot
	keys    []byte // each after its length, in order
	count   int
	seed    maphash.Seed
	probes  [Stride]probe
	numbers [Stride]uint32
	touched uint32 // keeps the early loads from being optimised away
}

// NewTable makes an empty table.
func NewTable() *Table { return &Table{slots: make([]slot, 64), seed: maphash.MakeSeed()} }

// Len gives the number of keys.
func (t *Table) Len() int { return t.count }

// Size gives the bytes in use.
func (t *Table) Size() int64 {
	return int64(len(t.slots))*int64(unsafe.Sizeof(slot{})) + int64(cap(t.keys))
}

// Keys gives the keys in order, each after its length.
func (t *Table) Keys() []byte { return t.keys }

// Insert gives the numbers of at most Stride keys, adding those that are new.
// The result is valid until the next call.
func (t *Table) Insert(keys []string) []uint32 {
	for 2*(t.count+len(keys)) > len(t.slots) {
		t.grow()
	}
	return t.resolve(keys, true)
}

// Find is Insert that adds nothing.
func (t *Table) Find(keys []string) []uint32 { return t.resolve(keys, false) }

// Renumber replaces each key's number with its element of numbers. Only Find may follow.
func (t *Table) Renumber(numbers []uint32) {
	for i := range t.slots {
		if s := &t.slots[i]; s.high != 0 {
			s.number = numbers[s.number]
		}
	}
}

func (t *Table) resolve(keys []string, insert bool) []uint32 {
	probes, numbers := t.probes[:len(keys)], t.numbers[:len(keys)]
	slots, mask := t.slots, uint32(len(t.slots)-1)
	anyLong := false
	for i, key := range keys {
		if len(key) <= maxInline {
			low, high := pack(key)
			probes[i] = probe{low, high, uint32(mix(low, high)) & mask}
			continue
		}
		hash := maphash.String(t.seed, key)
		probes[i] = probe{hash >> hashBits & (1<<hashBits - 1), longKey<<hashBits | uint32(hash)&(1<<hashBits-1), uint32(hash) & mask}
		anyLong = true
	}
	if len(slots) > 1<<13 {
		t.touch(probes, anyLong)
	}
	for i, p := range probes {
		for at := p.home; ; at = (at + 1) & mask {
			s := &slots[at]
			if s.high == p.high && (s.low == p.low && !s.isLong() || s.isLong() && t.holdsLong(s, keys[i])) {
				numbers[i] = s.number
				break
			}
			if s.high == 0 {
				numbers[i] = Absent
				if insert {
					numbers[i] = t.fill(s, p, keys[i])
				}
				break
			}
		}
	}
	return numbers
}

// touch loads the memory that the probes will need.
func (t *Table) touch(probes []probe, anyLong bool) {
	var touched uint32
	slots, mask := t.slots, uint32(len(t.slots)-1)
	for _, p := range probes {
		touched += slots[p.home].high + slots[(p.home+1)&mask].high
	}
	for i := 0; anyLong && i < len(probes); i++ {
		if s := &slots[probes[i].home]; s.high == probes[i].high && s.isLong() {
			touched += uint32(t.keys[s.low>>hashBits])
		}
	}
	t.touched = touched
}

func (t *Table) holdsLong(s *slot, key string) bool {
	held, _ := record.Cut(t.keys[s.low>>hashBits:])
	return string(held) == key
}

func (t *Table) fill(s *slot, p probe, key string) uint32 {
	*s = slot{p.low, p.high, uint32(t.count)}
	if s.isLong() {
		s.low |= uint64(len(t.keys)) << hashBits
	}
	t.keys = record.AppendString(reserve(t.keys, len(key)+binary.MaxVarintLen64), key)
	t.count++
	return s.number
}

func (t *Table) grow() {
	old := t.slots
	size := 2 * len(old)
	for len(old) >= 1<<14 && size < 2*t.Expected {
		size *= 2
	}
	slots := make([]slot, size)
	mask := uint64(len(slots) - 1)
	for _, s := range old {
		if s.high != 0 {
			at := s.hash() & mask
			for slots[at].high != 0 {
				at = (at + 1) & mask
			}
			slots[at] = s
		}
	}
	t.slots = slots
}

// reserve makes room for n more elements by doubling, which copies far less
// than append's growth does for large slices.
func reserve[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}

func mix(low uint64, high uint32) uint64 {
	a, b := bits.Mul64(low^0x9e3779b97f4a7c15, uint64(high)^0xd6e8feb86659fd93)
	a, b = bits.Mul64(a^b, 0xa0761d6478bd642f)
	return a ^ b
}

// pack gives a short key's slot words. Where sixteen bytes lie within the key's
// page it loads them all and masks off the excess: a branch on the length
// would be mispredicted for every other word of a text.
//
//go:nocheckptr
//go:norace
func pack(key string) (low uint64, high uint32) {
	start := unsafe.Pointer(unsafe.StringData(key))
	var padded [16]byte
	source := &padded
	if len(key) > 0 && uintptr(start)%4096 <= 4096-16 {
		source = (*[16]byte)(start)
	} else {
		copy(padded[:], key)
	}
	width := uint(8 * len(key))
	low = binary.LittleEndian.Uint64(source[:]) & (1<<width - 1)
	high = binary.LittleEndian.Uint32(source[8:]) & (^uint32(0) >> (96 - width))
	return low, high | uint32(len(key)+1)<<hashBits
}

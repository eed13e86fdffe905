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
	maxInline = 15   // the longest key that a slot holds itself
	longKey   = 0xff // in place of an inline key's length
)

// slot holds a short key in low and high, with its length plus one in the top
// byte; or a long key's hash in low, and longKey and its offset in high.
// An empty slot is zero.
type slot struct {
	low, high uint64
	number    uint32
}

type probe struct{ low, high, hash uint64 }

// Table numbers distinct keys from 0, in order of first appearance.
type Table struct {
	slots   []slot
	keys    []byte // each after its length, in order
	count   int
	seed    maphash.Seed
	probes  [Stride]probe
	numbers [Stride]uint32
	touched uint64 // keeps the early loads from being optimised away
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
	for (t.count+len(keys))*8 > len(t.slots)*5 {
		t.grow()
	}
	return t.resolve(keys, true)
}

// Find is Insert that adds nothing.
func (t *Table) Find(keys []string) []uint32 { return t.resolve(keys, false) }

func (t *Table) resolve(keys []string, insert bool) []uint32 {
	probes, numbers := t.probes[:len(keys)], t.numbers[:len(keys)]
	slots, mask := t.slots, uint64(len(t.slots)-1)
	for i, key := range keys {
		if len(key) <= maxInline {
			low, high := pack(key)
			probes[i] = probe{low, high, mix(low, high)}
		} else {
			hash := maphash.String(t.seed, key)
			probes[i] = probe{hash, longKey << 56, hash}
		}
	}
	var touched uint64
	for i := range probes {
		touched += slots[probes[i].hash&mask].high
	}
	t.touched = touched
	for i := range probes {
		p := &probes[i]
		for at := p.hash & mask; ; at = (at + 1) & mask {
			s := &slots[at]
			if s.low == p.low && (s.high == p.high && p.high>>56 != longKey || t.holdsLong(s, keys[i])) {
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

func (t *Table) holdsLong(s *slot, key string) bool {
	if s.high>>56 != longKey {
		return false
	}
	held, _ := record.Cut(t.keys[s.high<<8>>8:])
	return string(held) == key
}

func (t *Table) fill(s *slot, p *probe, key string) uint32 {
	*s = slot{p.low, p.high, uint32(t.count)}
	if len(key) > maxInline {
		s.high |= uint64(len(t.keys))
	}
	t.keys = record.AppendString(reserve(t.keys, len(key)+binary.MaxVarintLen64), key)
	t.count++
	return s.number
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	mask := uint64(len(t.slots) - 1)
	for _, s := range old {
		if s.high == 0 {
			continue
		}
		at := s.low
		if s.high>>56 != longKey {
			at = mix(s.low, s.high)
		}
		for at &= mask; t.slots[at].high != 0; {
			at = (at + 1) & mask
		}
		t.slots[at] = s
	}
}

// reserve makes room for n more elements by doubling, which copies far less
// than append's growth does for large slices.
func reserve[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}

func mix(low, high uint64) uint64 {
	a, b := bits.Mul64(low^0x9e3779b97f4a7c15, high^0xd6e8feb86659fd93)
	a, b = bits.Mul64(a^b, 0xa0761d6478bd642f)
	return a ^ b
}

// pack gives a short key's slot words. Where sixteen bytes lie within the key's
// page it loads them all and masks off the excess: a branch on the length
// would be mispredicted for every other word of a text.
//
//go:nocheckptr
//go:norace
func pack(key string) (low, high uint64) {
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
	high = binary.LittleEndian.Uint64(source[8:]) & (^uint64(0) >> (128 - width))
	return low, high | uint64(len(key)+1)<<56
}

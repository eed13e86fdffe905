package quick

import (
	"encoding/binary"
	"unsafe"
)

// A word is eight bytes of text, the first in the lowest place. A test on all
// of them at once answers in the high bit of each.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	lows  = 0x7f * ones
)

// word gives the word at a position inside text, with zeros for what is past the end.
func word(text string, at int) (w uint64) {
	if len(text) < 8 {
		for i := len(text) - 1; i >= at; i-- {
			w = w<<8 | uint64(text[i])
		}
		return w
	}
	from := min(at, len(text)-8)
	eight := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(text)), from))
	return binary.LittleEndian.Uint64(eight[:]) >> (8 * (at - from) & 63)
}

func equal(w uint64, b byte) uint64 {
	w ^= uint64(b) * ones
	return ^(w&lows + lows | w) & highs
}

// between tests for a range of ASCII.
func between(w, first, last uint64) uint64 {
	return (w&lows + (0x80-first)*ones) &^ (w&lows + (0x7f-last)*ones) &^ w & highs
}

// gather packs a test's eight answers into the low bits.
func gather(answers uint64) uint64 { return (answers >> 7) * 0x0102040810204080 >> 56 }

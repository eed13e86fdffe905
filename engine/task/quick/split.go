// Package quick gives the results of some standard functions, sooner. Compiled
// workers call it in their place.
//
// A function with a parameter room puts its result there, if it fits; room may be nil.
package quick

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Room is enough for most lines. A new one costs no allocation unless the result outlives its function.
type Room [32]string

// NoRoom is nil, for code in which that name may be hidden.
func NoRoom() []string { return nil }

// Fields is strings.Fields.
func Fields(room []string, text string) []string {
	if room == nil {
		if parts := fields(new(Room)[:], text); parts != nil {
			return exactCopy(parts)
		}
	} else if parts := fields(room, text); parts != nil {
		return parts
	}
	return strings.Fields(text)
}

func exactCopy(parts []string) []string {
	exact := make([]string, len(parts))
	copy(exact, parts)
	return exact
}

// fields gives nil if the result does not fit, or if text has unusual spaces.
func fields(room []string, text string) []string {
	// Each 64 bytes become the bits of a number, so that no branch depends on one byte.
	parts, n := room[:cap(room)], 0
	start, inside, seen := 0, uint64(0), uint64(0)
	for base := 0; base <= len(text); base += 64 {
		length, blank := min(len(text)-base, 64), uint64(0)
		for i := 0; i < length; i += 8 {
			w := word(text, base+i)
			seen |= w
			blank |= gather(between(w, '\t', '\r')|equal(w, ' ')) << (i & 63)
		}
		filled := ^blank & (1<<length - 1)
		before := filled<<1 | inside
		starts, ends := filled&^before, before&^filled
		if n+bits.OnesCount64(ends) > len(parts) {
			return nil
		}
		if inside == 1 && ends != 0 {
			parts[n] = text[start : base+bits.TrailingZeros64(ends)]
			n, ends = n+1, ends&(ends-1)
		}
		for ; ends != 0; n, starts, ends = n+1, starts&(starts-1), ends&(ends-1) {
			parts[n] = text[base+bits.TrailingZeros64(starts) : base+bits.TrailingZeros64(ends)]
		}
		if inside = filled >> 63; starts != 0 {
			start = base + bits.TrailingZeros64(starts)
		}
	}
	if seen&highs != 0 && hasWideSpace(text) {
		return nil
	}
	return parts[:n:n]
}

// hasWideSpace reports whether text has white space that is not ASCII.
func hasWideSpace(text string) bool {
	for i := range len(text) {
		if b := text[i]; b == 0xc2 || b-0xe1 <= 2 { // all of it starts so
			if r, _ := utf8.DecodeRuneInString(text[i:]); unicode.IsSpace(r) {
				return true
			}
		}
	}
	return false
}

// Split is strings.Split.
func Split(room []string, text, separator string) []string {
	if room == nil {
		if parts := split(new(Room)[:], text, separator); parts != nil {
			return exactCopy(parts)
		}
	} else if parts := split(room, text, separator); parts != nil {
		return parts
	}
	return strings.Split(text, separator)
}

// split gives nil if the result does not fit, or if the separator is not one byte.
func split(room []string, text, separator string) []string {
	parts, n, start := room[:cap(room)], 0, 0
	if len(separator) != 1 || len(parts) == 0 {
		return nil
	}
	for base := 0; base < len(text); base += 64 {
		length, found := min(len(text)-base, 64), uint64(0)
		for i := 0; i < length; i += 8 {
			found |= gather(equal(word(text, base+i), separator[0])) << (i & 63)
		}
		for found &= 1<<length - 1; found != 0; found &= found - 1 {
			if n+1 >= len(parts) {
				return nil
			}
			end := base + bits.TrailingZeros64(found)
			parts[n], n, start = text[start:end], n+1, end+1
		}
	}
	parts[n] = text[start:]
	return parts[: n+1 : n+1]
}

// FieldsFunc is strings.FieldsFunc.
func FieldsFunc(room []string, text string, separates func(rune) bool) []string {
	if room == nil {
		return strings.FieldsFunc(text, separates)
	}
	parts, start := room[:0], -1
	for i, r := range text {
		switch between := separates(r); {
		case between && start >= 0:
			parts, start = append(parts, text[start:i]), -1
		case !between && start < 0:
			start = i
		}
	}
	if start >= 0 {
		parts = append(parts, text[start:])
	}
	return slices.Clip(parts)
}

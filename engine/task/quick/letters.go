package quick

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// ToLower is strings.ToLower.
func ToLower(text string) string { return switchCase(text, 'A', 'Z', strings.ToLower) }

// ToUpper is strings.ToUpper.
func ToUpper(text string) string { return switchCase(text, 'a', 'z', strings.ToUpper) }

// switchCase gives the other case to a range of letters, unless text needs the general function.
func switchCase(text string, first, last uint64, general func(string) string) string {
	var seen, letters uint64
	for i := 0; i < len(text); i += 8 {
		w := word(text, i)
		seen, letters = seen|w, letters|between(w, first, last)
	}
	if seen&highs != 0 {
		return general(text)
	} else if letters == 0 {
		return text
	}
	out := make([]byte, (len(text)+7)&^7)
	for i := 0; i < len(text); i += 8 {
		w := word(text, i)
		binary.LittleEndian.PutUint64(out[i:], w^between(w, first, last)>>2) // the cases differ in bit 5
	}
	return unsafe.String(&out[0], len(text))
}

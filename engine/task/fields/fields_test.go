package fields

import (
	"bytes"
	"testing"
)

func TestNumbersAreInOrder(t *testing.T) {
	// Each group is equal, and less than the next.
	groups := [][]string{
		{"-100"}, {"-9.5"}, {"-9", "-09.0"}, {"-0.25"}, {"0", "-0.0", "", "abc", "-"}, {".5", "0.50"}, {"0.51"}, {"2", "2x"}, {"10"},
		{"90071992547409921"}, {"90071992547409922"},
	}
	for _, reverse := range []bool{false, true} {
		s := Selection{"\t", []Span{{FirstField: 1, FirstByte: 1, Numeric: true, Reverse: reverse}}}
		var previous []byte
		for _, group := range groups {
			id := s.AppendOrder(nil, []byte(group[0]))
			if previous != nil && (bytes.Compare(previous, id) < 0) == reverse {
				t.Errorf("%s is out of order; reverse is %t", group[0], reverse)
			}
			for _, equal := range group {
				if !bytes.Equal(s.AppendOrder(nil, []byte(equal)), id) {
					t.Errorf("%q differs from %q", equal, group[0])
				}
			}
			previous = id
		}
	}
}

func TestSpans(t *testing.T) {
	for want, span := range map[string]Span{
		"cde::f": {FirstField: 2, FirstByte: 1},
		"ab":     {FirstField: 1, FirstByte: 1, LastField: 1},
		"b::cd":  {FirstField: 1, FirstByte: 2, LastField: 2, LastByte: 2},
		"f":      {FirstField: 3, FirstByte: 1, LastField: 7, LastByte: 1},
		"":       {FirstField: 4, FirstByte: 2, LastField: 1},
	} {
		if got := span.of([]byte("ab::cde::f"), "::"); string(got) != want {
			t.Errorf("%+v: got %q, want %q", span, got, want)
		}
	}
}

// Hadoop's Text starts from 1 and its key fields from 0, and Java's bytes are signed.
func TestHash(t *testing.T) {
	first := Selection{".", []Span{{FirstField: 1, FirstByte: 1, LastField: 1}}}
	got := [...]int{Selection{}.Hash([]byte("ab")), Selection{}.Hash([]byte{0xfe}), first.Hash([]byte("ab.c"))}
	if want := [...]int{(31+97)*31 + 98, 31 - 2, 97*31 + 98}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

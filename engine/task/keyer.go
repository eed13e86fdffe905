package task

import (
	"unsafe"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

// KeyMode is what an entry's ID is made for.
type KeyMode int

// The modes. Only with Match is the key part of the entry's record.
const (
	Match      KeyMode = iota // equal keys have equal IDs
	Route                     // the key is an int that picks a partition
	Ascending                 // IDs compare as keys do
	Descending                // or the reverse
)

// keyer makes the headers of entries.
type keyer struct {
	mode     KeyMode
	plain    *codec.Codec
	appendID func(dst []byte, key unsafe.Pointer) []byte
	exact    bool // a key is its own ID
	id, key  []byte
}

func newKeyer(keys column, mode KeyMode) *keyer {
	k := &keyer{mode: mode, plain: keys.Codec, exact: mode == Match && codec.ExactKey(keys.element)}
	if mode >= Ascending {
		k.appendID = codec.OrderOf(keys.element)
	} else {
		k.appendID = (&codec.Set{Identity: true}).Of(keys.element).Append
	}
	return k
}

func (k *keyer) appendHeader(dst []byte, key unsafe.Pointer) []byte {
	if k.exact {
		// Most keys are short enough to be encoded in place, after a header of one byte.
		start := len(dst)
		if dst = k.appendID(append(dst, 0), key); record.FinishHeader(dst[start:]) {
			return dst
		}
		dst = dst[:start]
	}
	k.id = k.appendID(k.id[:0], key)
	switch {
	case k.exact:
		return record.AppendHeader(dst, k.id, k.id)
	case k.mode == Match:
		k.key = k.plain.Append(k.key[:0], key)
	case k.mode == Descending:
		codec.Reverse(k.id)
	}
	return record.AppendHeader(dst, k.id, k.key)
}

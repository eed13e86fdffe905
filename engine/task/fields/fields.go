// Package fields finds the keys in lines of text, and hashes and orders them, by
// the rules of Hadoop Streaming.
package fields

import (
	"bytes"
	"encoding/binary"
	"math"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

// Format says that a line's key is its first Count fields, and what to put between it and the value.
type Format struct {
	Separator string
	Count     int
	Joiner    string
}

// Rewrite appends a line with the Joiner after its key, and gives the key too.
// A line with too few separators is all key, and stays as it is.
func (f Format) Rewrite(dst, line []byte) (key, rewritten []byte) {
	value, ok := skip(line, f.Separator, f.Count)
	if !ok {
		return line, append(dst, line...)
	}
	key = line[:value-len(f.Separator)]
	return key, append(append(append(dst, key...), f.Joiner...), line[value:]...)
}

// skip gives the offset after count separators.
func skip(text []byte, separator string, count int) (offset int, ok bool) {
	for range count {
		i := bytes.Index(text[offset:], []byte(separator))
		if i < 0 {
			return len(text), false
		}
		offset += i + len(separator)
	}
	return offset, true
}

// Selection is parts of a key. Without Spans it is the whole.
type Selection struct {
	Separator string
	Spans     []Span
}

// Span is what sort's -k option names. Fields and bytes count from 1. A
// LastField of 0 is the key's end, and a LastByte of 0 the field's.
type Span struct {
	FirstField, FirstByte int
	LastField, LastByte   int
	Numeric, Reverse      bool
}

// of gives the span's bytes, which are none if the key is too short.
func (s Span) of(key []byte, separator string) []byte {
	start, _ := skip(key, separator, s.FirstField-1)
	start, end := start+s.FirstByte-1, len(key)
	if s.LastField > 0 && s.LastByte > 0 {
		field, _ := skip(key, separator, s.LastField-1)
		end = min(field+s.LastByte, end)
	} else if next, ok := skip(key, separator, s.LastField); ok && s.LastField > 0 {
		end = next - len(separator)
	}
	return key[min(start, end):end]
}

// Hash gives the number by which Hadoop picks a key's reducer.
func (s Selection) Hash(key []byte) int {
	var hash int32
	add := func(data []byte) {
		for _, b := range data {
			hash = 31*hash + int32(int8(b))
		}
	}
	if len(s.Spans) == 0 {
		hash = 1
		add(key)
	}
	for _, span := range s.Spans {
		add(span.of(key, s.Separator))
	}
	return int(hash & math.MaxInt32)
}

// AppendOrder appends bytes that compare as keys should. None is a prefix of another's.
func (s Selection) AppendOrder(dst, key []byte) []byte {
	if len(s.Spans) == 0 {
		return codec.OrderString(dst, record.View(key))
	}
	for _, span := range s.Spans {
		start, text := len(dst), span.of(key, s.Separator)
		if span.Numeric {
			dst = appendNumber(dst, text)
		} else {
			dst = codec.OrderString(dst, record.View(text))
		}
		if span.Reverse {
			codec.Reverse(dst[start:])
		}
	}
	return dst
}

// appendNumber orders the decimal number that text starts with, of any length. Other text counts as 0.
func appendNumber(dst, text []byte) []byte {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	whole, text := digits(bytes.TrimLeft(text, "0"))
	var fraction []byte
	if text, ok := bytes.CutPrefix(text, []byte(".")); ok {
		fraction, _ = digits(text)
		fraction = bytes.TrimRight(fraction, "0")
	}
	start := len(dst)
	dst = binary.BigEndian.AppendUint32(dst, 1<<31|uint32(len(whole)))
	dst = append(append(append(dst, whole...), fraction...), 0)
	if negative && len(whole)+len(fraction) > 0 {
		codec.Reverse(dst[start:])
	}
	return dst
}

func digits(text []byte) (leading, rest []byte) {
	rest = bytes.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

// Package codec turns Go values into records and back. It walks a value's
// memory layout, which is the same for compiled and interpreted types, so one
// implementation serves the shell and both worker tiers.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"goshell/engine/task/record"
)

// MaxDepth is how deeply a value of a recursive type may nest. A cycle passes it.
const MaxDepth = 100_000

// Codec encodes and decodes the values of one type, given their address.
// A value that cannot be encoded is a record.Fault.
type Codec struct {
	Append func(dst []byte, value unsafe.Pointer) []byte
	// Decode overwrites the value, reusing none of its memory. Strings point into data.
	Decode func(data []byte, value unsafe.Pointer) (rest []byte)
}

// Set makes codecs. They share state, so they serve one goroutine.
type Set struct {
	// Identity makes equal keys encode equally: zeros, NaNs and instants each get
	// one form. Such a Set's encodings are for comparing, not for decoding.
	Identity bool
	// Sharing keeps equal pointers equal, and so allows cycles. Values must then
	// be decoded by one Set, in the order in which one Set encoded them.
	Sharing bool
	// Custom, if not nil, may supply the codec for a type.
	Custom func(reflect.Type) *Codec

	made    map[reflect.Type]*Codec
	zones   map[zone]*time.Location
	arena   []uint64
	depth   int
	numbers map[target]int   // of the shared pointers encoded
	targets []unsafe.Pointer // of those decoded
}

// Of gives the codec for t.
func (s *Set) Of(t reflect.Type) *Codec {
	if c, ok := s.made[t]; ok {
		if c.Append == nil {
			return s.recursive(c)
		}
		return c
	}
	if s.made == nil {
		s.made = map[reflect.Type]*Codec{}
	}
	c := new(Codec)
	s.made[t] = c
	*c = s.build(t)
	return c
}

// Append encodes the value that pointer points to.
func (s *Set) Append(dst []byte, pointer any) []byte {
	v := reflect.ValueOf(pointer)
	return s.Of(v.Type().Elem()).Append(dst, v.UnsafePointer())
}

// Decode fills the value that pointer points to.
func (s *Set) Decode(data []byte, pointer any) (rest []byte) {
	v := reflect.ValueOf(pointer)
	return s.Of(v.Type().Elem()).Decode(data, v.UnsafePointer())
}

// Of builds a Codec from typed functions.
func Of[T any](encode func([]byte, T) []byte, decode func([]byte) (T, []byte)) *Codec {
	return &Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte { return encode(dst, *(*T)(p)) },
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			*(*T)(p), data = decode(data)
			return data
		},
	}
}

func (s *Set) build(t reflect.Type) Codec {
	if s.Custom != nil {
		if c := s.Custom(t); c != nil {
			return *c
		}
	}
	if t == reflect.TypeFor[time.Time]() {
		return s.timeCodec()
	}
	switch t.Kind() {
	case reflect.Bool, reflect.Uint8:
		return Codec{appendByte, decodeByte}
	case reflect.Int:
		return signed[int]()
	case reflect.Int8:
		return signed[int8]()
	case reflect.Int16:
		return signed[int16]()
	case reflect.Int32:
		return signed[int32]()
	case reflect.Int64:
		return signed[int64]()
	case reflect.Uint, reflect.Uintptr:
		return unsigned[uint]()
	case reflect.Uint16:
		return unsigned[uint16]()
	case reflect.Uint32:
		return unsigned[uint32]()
	case reflect.Uint64:
		return unsigned[uint64]()
	case reflect.Float32:
		return s.float32Codec()
	case reflect.Float64:
		return s.float64Codec()
	case reflect.Complex64:
		return s.build(reflect.TypeFor[[2]float32]())
	case reflect.Complex128:
		return s.build(reflect.TypeFor[[2]float64]())
	case reflect.String:
		return Codec{appendString, decodeString}
	case reflect.Struct:
		return s.structCodec(t)
	case reflect.Array:
		return s.arrayCodec(t)
	case reflect.Slice:
		return s.sliceCodec(t)
	case reflect.Map:
		return s.mapCodec(t)
	case reflect.Pointer:
		return s.pointerCodec(t)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return *Of(s.appendAny, s.decodeAny)
		}
	}
	panic(record.Fault{Err: fmt.Errorf("a value of type %s is not data", t)})
}

// recursive stands in for a codec that is still being built.
func (s *Set) recursive(c *Codec) *Codec {
	return &Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			s.descend()
			dst = c.Append(dst, p)
			s.depth--
			return dst
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte { return c.Decode(data, p) },
	}
}

func (s *Set) descend() {
	if s.depth++; s.depth > MaxDepth {
		s.depth = 0
		record.Check(errors.New("a value points back to itself, or nests more than 100,000 deep, so it cannot be copied"))
	}
}

func appendByte(dst []byte, p unsafe.Pointer) []byte { return append(dst, *(*byte)(p)) }

func decodeByte(data []byte, p unsafe.Pointer) []byte {
	*(*byte)(p) = data[0]
	return data[1:]
}

func appendString(dst []byte, p unsafe.Pointer) []byte {
	return record.AppendString(dst, *(*string)(p))
}

func decodeString(data []byte, p unsafe.Pointer) []byte {
	text, rest := record.Cut(data)
	*(*string)(p) = record.View(text)
	return rest
}

func signed[T int | int8 | int16 | int32 | int64]() Codec {
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte { return record.AppendInt(dst, int64(*(*T)(p))) },
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			v, rest := record.Int(data)
			*(*T)(p) = T(v)
			return rest
		},
	}
}

func unsigned[T uint | uint16 | uint32 | uint64]() Codec {
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte { return record.AppendUint(dst, uint64(*(*T)(p))) },
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			v, rest := record.Uint(data)
			*(*T)(p) = T(v)
			return rest
		},
	}
}

func (s *Set) float64Codec() Codec {
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			if s.Identity {
				return record.AppendFloat64(dst, canonical(*(*float64)(p)))
			}
			return record.AppendFloat64(dst, *(*float64)(p))
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			*(*float64)(p), data = record.Float64(data)
			return data
		},
	}
}

func (s *Set) float32Codec() Codec {
	return *Of(func(dst []byte, v float32) []byte {
		if s.Identity {
			v = float32(canonical(float64(v)))
		}
		return record.AppendFloat32(dst, v)
	}, func(data []byte) (float32, []byte) {
		return math.Float32frombits(binary.LittleEndian.Uint32(data)), data[4:]
	})
}

// canonical gives one zero and one NaN.
func canonical(f float64) float64 {
	switch {
	case f == 0:
		return 0
	case math.IsNaN(f):
		return math.NaN()
	}
	return f
}

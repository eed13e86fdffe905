package codec

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"goshell/engine/task/record"
)

type field struct {
	Codec
	offset uintptr
}

func (s *Set) structCodec(t reflect.Type) Codec {
	var fields []field
	for f := range t.Fields() {
		// A blank field takes no part in equality, and an empty one has no address of its own.
		if f.Name != "_" && f.Type.Size() > 0 {
			fields = append(fields, field{*s.Of(f.Type), f.Offset})
		}
	}
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			for i := range fields {
				dst = fields[i].Append(dst, unsafe.Add(p, fields[i].offset))
			}
			return dst
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			for i := range fields {
				data = fields[i].Decode(data, unsafe.Add(p, fields[i].offset))
			}
			return data
		},
	}
}

// run encodes and decodes n elements that lie side by side.
type run struct {
	append func(dst []byte, first unsafe.Pointer, n int) []byte
	decode func(data []byte, first unsafe.Pointer, n int) []byte
}

func (s *Set) runOf(t reflect.Type) run {
	element, size := s.Of(t), int(t.Size())
	r := run{
		append: func(dst []byte, first unsafe.Pointer, n int) []byte {
			for i := range n {
				dst = element.Append(dst, unsafe.Add(first, i*size))
			}
			return dst
		},
		decode: func(data []byte, first unsafe.Pointer, n int) []byte {
			for i := range n {
				data = element.Decode(data, unsafe.Add(first, i*size))
			}
			return data
		},
	}
	switch t.Kind() {
	case reflect.Uint8:
		r.append = func(dst []byte, first unsafe.Pointer, n int) []byte {
			return append(dst, unsafe.Slice((*byte)(first), n)...)
		}
		r.decode = func(data []byte, first unsafe.Pointer, n int) []byte {
			return data[copy(unsafe.Slice((*byte)(first), n), data[:n]):]
		}
	case reflect.Float64:
		r.decode = func(data []byte, first unsafe.Pointer, n int) []byte {
			floats := unsafe.Slice((*float64)(first), n)
			for i := range floats {
				floats[i], data = record.Float64(data)
			}
			return data
		}
	}
	return r
}

func (s *Set) arrayCodec(t reflect.Type) Codec {
	elements, n := s.runOf(t.Elem()), t.Len()
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte { return elements.append(dst, p, n) },
		Decode: func(data []byte, p unsafe.Pointer) []byte { return elements.decode(data, p, n) },
	}
}

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	first            unsafe.Pointer
	length, capacity int
}

func (s *Set) sliceCodec(t reflect.Type) Codec {
	elements, size, flat := s.runOf(t.Elem()), int(t.Elem().Size()), Flat(t.Elem())
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			slice := (*sliceHeader)(p)
			if slice.first == nil {
				return append(dst, 0)
			}
			return elements.append(record.AppendUint(dst, uint64(slice.length)+1), slice.first, slice.length)
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			header, data := record.Uint(data)
			slice, n := (*sliceHeader)(p), int(header)-1
			*slice = sliceHeader{}
			switch {
			case n < 0:
				return data
			case n == 0 || flat:
				slice.first = s.allocate(n * size)
			default:
				reflect.NewAt(t, p).Elem().Grow(n)
			}
			slice.length, slice.capacity = n, n
			return elements.decode(data, slice.first, n)
		},
	}
}

// allocate gives zeroed memory for data without pointers. Small requests share
// an allocation, which makes decoding a short slice several times cheaper.
func (s *Set) allocate(size int) unsafe.Pointer {
	const arenaWords = 1 << 10
	words := max((size+7)/8, 1)
	if words > arenaWords/8 {
		return unsafe.Pointer(&make([]uint64, words)[0])
	}
	if len(s.arena) <= words {
		s.arena = make([]uint64, arenaWords)
	}
	first := &s.arena[0]
	s.arena = s.arena[words:]
	return unsafe.Pointer(first)
}

// Flat reports whether t's values hold no pointers at all.
func Flat(t reflect.Type) bool {
	return !contains(t, func(t reflect.Type) bool { return t.Kind() > reflect.Complex128 })
}

// Mutable reports whether a copy of a value of type t may share memory with
// the original that a program can write to.
func Mutable(t reflect.Type) bool {
	return contains(t, func(t reflect.Type) bool {
		return t.Kind() > reflect.Complex128 && t.Kind() != reflect.String && !isTime(t)
	})
}

// contains reports whether t, or any field or array element in it, matches.
func contains(t reflect.Type, matches func(reflect.Type) bool) bool {
	switch {
	case t.Kind() == reflect.Array:
		return contains(t.Elem(), matches)
	case t.Kind() == reflect.Struct && !isTime(t):
		for f := range t.Fields() {
			if contains(f.Type, matches) {
				return true
			}
		}
		return false
	}
	return matches(t)
}

// ExactKey reports whether equal keys of type t always have the same encoding.
func ExactKey(t reflect.Type) bool {
	return !contains(t, func(t reflect.Type) bool { return t.Kind() > reflect.Uintptr && t.Kind() != reflect.String })
}

// What an encoded pointer starts with. The last two are only written with Sharing.
const (
	nilPointer = iota
	ownPointer
	firstShared
	sharedAgain // plus its number
)

type target struct {
	address unsafe.Pointer
	typ     reflect.Type
}

func (s *Set) pointerCodec(t reflect.Type) Codec {
	element := s.Of(t.Elem())
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			address := *(*unsafe.Pointer)(p)
			switch {
			case address == nil:
				return append(dst, nilPointer)
			case !s.Sharing:
				return element.Append(append(dst, ownPointer), address)
			case s.numbers == nil:
				s.numbers = map[target]int{}
			}
			if number, ok := s.numbers[target{address, t}]; ok {
				return record.AppendUint(dst, uint64(sharedAgain+number))
			}
			s.numbers[target{address, t}] = len(s.numbers)
			return element.Append(append(dst, firstShared), address)
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			pointer := (*unsafe.Pointer)(p)
			mark, data := record.Uint(data)
			switch {
			case mark == nilPointer:
				*pointer = nil
				return data
			case mark >= sharedAgain:
				*pointer = s.targets[mark-sharedAgain]
				return data
			}
			if *pointer = reflect.New(t.Elem()).UnsafePointer(); mark == firstShared {
				s.targets = append(s.targets, *pointer)
			}
			return element.Decode(data, *pointer)
		},
	}
}

// mapCodec writes entries in the order of their bytes, so that equal maps encode equally.
func (s *Set) mapCodec(t reflect.Type) Codec {
	keys, values := s.Of(t.Key()), s.Of(t.Elem())
	return Codec{
		Append: func(dst []byte, p unsafe.Pointer) []byte {
			m := reflect.NewAt(t, p).Elem()
			if m.IsNil() {
				return append(dst, 0)
			}
			key, value := reflect.New(t.Key()), reflect.New(t.Elem())
			entries := make([][]byte, 0, m.Len())
			var buffer []byte
			for it := m.MapRange(); it.Next(); {
				key.Elem().SetIterKey(it)
				value.Elem().SetIterValue(it)
				start := len(buffer)
				buffer = values.Append(keys.Append(buffer, key.UnsafePointer()), value.UnsafePointer())
				entries = append(entries, buffer[start:])
			}
			if len(s.numbers) == 0 { // shared pointers are numbered in the order of writing
				slices.SortFunc(entries, bytes.Compare)
			}
			dst = record.AppendUint(dst, uint64(len(entries))+1)
			for _, entry := range entries {
				dst = append(dst, entry...)
			}
			return dst
		},
		Decode: func(data []byte, p unsafe.Pointer) []byte {
			header, data := record.Uint(data)
			m := reflect.NewAt(t, p).Elem()
			if header == 0 {
				m.SetZero()
				return data
			}
			m.Set(reflect.MakeMapWithSize(t, int(header-1)))
			key, value := reflect.New(t.Key()), reflect.New(t.Elem())
			for range header - 1 {
				data = values.Decode(keys.Decode(data, key.UnsafePointer()), value.UnsafePointer())
				m.SetMapIndex(key.Elem(), value.Elem())
			}
			return data
		},
	}
}

package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"goshell/engine/task/record"
)

// Order appends bytes that compare as the value does. None is a prefix of
// another's, so inverting them reverses the order.
type Order func(dst []byte, value unsafe.Pointer) []byte

// OrderOf gives the Order of an ordered type.
func OrderOf(t reflect.Type) Order {
	if isTime(t) {
		return func(dst []byte, p unsafe.Pointer) []byte {
			t := (*time.Time)(p)
			return binary.BigEndian.AppendUint32(orderInt(dst, t.Unix()), uint32(t.Nanosecond()))
		}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return appendByte
	case kind == reflect.Int:
		return func(dst []byte, p unsafe.Pointer) []byte { return orderInt(dst, int64(*(*int)(p))) }
	case kind <= reflect.Int64:
		return func(dst []byte, p unsafe.Pointer) []byte { return orderInt(dst, reflect.NewAt(t, p).Elem().Int()) }
	case kind <= reflect.Uintptr:
		return func(dst []byte, p unsafe.Pointer) []byte {
			return binary.BigEndian.AppendUint64(dst, reflect.NewAt(t, p).Elem().Uint())
		}
	case kind == reflect.Float32:
		return func(dst []byte, p unsafe.Pointer) []byte { return orderFloat(dst, float64(*(*float32)(p))) }
	case kind == reflect.Float64:
		return func(dst []byte, p unsafe.Pointer) []byte { return orderFloat(dst, *(*float64)(p)) }
	case kind == reflect.String:
		return func(dst []byte, p unsafe.Pointer) []byte { return OrderString(dst, *(*string)(p)) }
	case kind == reflect.Array:
		element, size, n := OrderOf(t.Elem()), int(t.Elem().Size()), t.Len()
		return func(dst []byte, p unsafe.Pointer) []byte {
			for i := range n {
				dst = element(dst, unsafe.Add(p, i*size))
			}
			return dst
		}
	case kind == reflect.Struct:
		return orderStruct(t)
	}
	panic(record.Fault{Err: fmt.Errorf("values of type %s have no order", t)})
}

func orderStruct(t reflect.Type) Order {
	var fields []Order
	var offsets []uintptr
	for f := range t.Fields() {
		if f.Type.Size() > 0 {
			fields, offsets = append(fields, OrderOf(f.Type)), append(offsets, f.Offset)
		}
	}
	return func(dst []byte, p unsafe.Pointer) []byte {
		for i, field := range fields {
			dst = field(dst, unsafe.Add(p, offsets[i]))
		}
		return dst
	}
}

func orderInt(dst []byte, v int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(v)^1<<63)
}

// orderFloat puts NaN first and the two zeros together, as cmp.Compare does.
func orderFloat(dst []byte, f float64) []byte {
	bits := math.Float64bits(canonical(f))
	switch {
	case math.IsNaN(f):
		bits = 0
	case f < 0:
		bits = ^bits
	default:
		bits |= 1 << 63
	}
	return binary.BigEndian.AppendUint64(dst, bits)
}

// Reverse turns what an Order has appended into its opposite.
func Reverse(ordered []byte) {
	for i := range ordered {
		ordered[i] = ^ordered[i]
	}
}

// OrderString is the Order of strings. It ends the string with 0 0, and writes a 0 within it as 0 1.
func OrderString(dst []byte, s string) []byte {
	for {
		i := strings.IndexByte(s, 0)
		if i < 0 {
			return append(append(dst, s...), 0, 0)
		}
		dst, s = append(append(dst, s[:i]...), 0, 1), s[i+1:]
	}
}

package builtins

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/internal/interp"
)

// encode gives a shell's value as a record.
func encode(codecs *codec.Set, v reflect.Value) []byte {
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	return codecs.Append(nil, held.Interface())
}

// decode gives a record as a new, addressable value.
func decode(t reflect.Type, rec []byte) reflect.Value {
	held := reflect.New(t)
	new(codec.Set).Decode(rec, held.Interface())
	return held.Elem()
}

// clone gives a value that shares no memory with v.
func clone(v reflect.Value) reflect.Value { return decode(v.Type(), encode(new(codec.Set), v)) }

// encodeElements gives a slice's elements as records.
func encodeElements(slice reflect.Value) (batches []record.Batch) {
	element := slice.Type().Elem()
	c, first := new(codec.Set).Of(element), slice.UnsafePointer()
	out := record.Writer{Yield: func(b record.Batch) { batches = append(batches, b) }}
	var rec []byte
	for i := range slice.Len() {
		rec = c.Append(rec[:0], unsafe.Add(first, i*int(element.Size())))
		out.Add(rec)
	}
	out.Flush()
	return batches
}

// decodeElements gives records as a slice of the type.
func decodeElements(sliceType reflect.Type, batches []record.Batch) reflect.Value {
	n, element := countRecords(batches), sliceType.Elem()
	slice := reflect.MakeSlice(sliceType, n, n)
	c, first, i := new(codec.Set).Of(element), slice.UnsafePointer(), 0
	record.Replay(batches...).Each(func(rec []byte) {
		c.Decode(rec, unsafe.Add(first, i*int(element.Size())))
		i++
	})
	return slice
}

// decodeAll gives the records of all partitions as values of one of the engine's own types.
func decodeAll[T any](partitions ...[]record.Batch) []T {
	return decodeElements(reflect.TypeFor[[]T](), slices.Concat(partitions...)).Interface().([]T)
}

func countRecords(batches []record.Batch) int {
	n := 0
	for _, b := range batches {
		n += b.Count()
	}
	return n
}

// format shows a record as at the prompt.
func (c *Context) format(t types.Type, rec []byte) string {
	described := c.typeOf(t)
	return c.Display.Format(interp.Value{Type: described, Data: decode(described.Reflect, rec)})
}

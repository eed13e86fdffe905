package codec

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"goshell/engine/task/record"
)

// taggedTypes is what an `any` may hold, indexed by record.Tag.
var taggedTypes = [...]reflect.Type{
	record.TagBool:       reflect.TypeFor[bool](),
	record.TagInt:        reflect.TypeFor[int](),
	record.TagInt8:       reflect.TypeFor[int8](),
	record.TagInt16:      reflect.TypeFor[int16](),
	record.TagInt32:      reflect.TypeFor[int32](),
	record.TagInt64:      reflect.TypeFor[int64](),
	record.TagUint:       reflect.TypeFor[uint](),
	record.TagUint8:      reflect.TypeFor[uint8](),
	record.TagUint16:     reflect.TypeFor[uint16](),
	record.TagUint32:     reflect.TypeFor[uint32](),
	record.TagUint64:     reflect.TypeFor[uint64](),
	record.TagUintptr:    reflect.TypeFor[uintptr](),
	record.TagFloat32:    reflect.TypeFor[float32](),
	record.TagFloat64:    reflect.TypeFor[float64](),
	record.TagComplex64:  reflect.TypeFor[complex64](),
	record.TagComplex128: reflect.TypeFor[complex128](),
	record.TagString:     reflect.TypeFor[string](),
	record.TagTime:       reflect.TypeFor[time.Time](),
	record.TagList:       reflect.TypeFor[[]any](),
	record.TagObject:     reflect.TypeFor[map[string]any](),
}

func (s *Set) appendAny(dst []byte, v any) []byte {
	t := reflect.TypeOf(v)
	tag := slices.Index(taggedTypes[:], t)
	if tag < 0 {
		record.Check(errors.New("an interface value can be copied only if it holds a bool, number, string, time.Time or decoded JSON; use the value's own type instead"))
	}
	dst = append(dst, byte(tag))
	if v == nil {
		return dst
	}
	held := reflect.New(t)
	held.Elem().Set(reflect.ValueOf(v))
	s.descend()
	dst = s.Of(t).Append(dst, held.UnsafePointer())
	s.depth--
	return dst
}

func (s *Set) decodeAny(data []byte) (any, []byte) {
	t := taggedTypes[data[0]]
	if t == nil {
		return nil, data[1:]
	}
	held := reflect.New(t)
	rest := s.Of(t).Decode(data[1:], held.UnsafePointer())
	return held.Elem().Interface(), rest
}

func isTime(t reflect.Type) bool { return t == reflect.TypeFor[time.Time]() }

func (s *Set) timeCodec() Codec {
	return *Of(func(dst []byte, t time.Time) []byte {
		if s.Identity {
			t = t.UTC()
		}
		return record.AppendTime(dst, t)
	}, s.decodeTime)
}

// zone is a location as one encoded time saw it.
type zone struct {
	location, name string
	offset         int
}

func (s *Set) decodeTime(data []byte) (time.Time, []byte) {
	seconds, data := record.Int(data)
	nanoseconds, data := record.Uint(data)
	t := time.Unix(seconds, int64(nanoseconds))
	size, data := record.Uint(data)
	if size == 0 {
		return t.UTC(), data
	}
	name, rest := record.Cut(data[size-1:])
	offset, rest := record.Int(rest)
	z := zone{record.View(data[:size-1]), record.View(name), int(offset)}
	location, ok := s.zones[z]
	if !ok {
		if s.zones == nil {
			s.zones = map[zone]*time.Location{}
		}
		location = z.locate(t)
		s.zones[z] = location
	}
	return t.In(location), rest
}

// locate gives the named location if it agrees with z at t, and a fixed zone if not.
func (z zone) locate(t time.Time) *time.Location {
	if location, err := time.LoadLocation(z.location); err == nil && z.location != "" {
		if name, offset := t.In(location).Zone(); name == z.name && offset == z.offset {
			return location
		}
	}
	return time.FixedZone(z.name, z.offset)
}

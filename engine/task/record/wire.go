package record

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"
	"unsafe"
)

// Tag says what an encoded `any` holds.
type Tag byte

// The tags.
const (
	TagNil Tag = iota
	TagBool
	TagInt
	TagInt8
	TagInt16
	TagInt32
	TagInt64
	TagUint
	TagUint8
	TagUint16
	TagUint32
	TagUint64
	TagUintptr
	TagFloat32
	TagFloat64
	TagComplex64
	TagComplex128
	TagString
	TagTime
	TagList   // []any
	TagObject // map[string]any
)

// AppendUint encodes an unsigned integer.
func AppendUint(dst []byte, v uint64) []byte {
	if v < 0x80 {
		return append(dst, byte(v))
	}
	return binary.AppendUvarint(dst, v)
}

// UintSize gives the length of v's encoding.
func UintSize(v uint64) int { return (bits.Len64(v|1) + 6) / 7 }

// AppendInt encodes a signed integer.
func AppendInt(dst []byte, v int64) []byte { return AppendUint(dst, uint64(v<<1)^uint64(v>>63)) }

// AppendFloat64 encodes a float64.
func AppendFloat64(dst []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
}

// AppendFloat32 encodes a float32.
func AppendFloat32(dst []byte, v float32) []byte {
	return binary.LittleEndian.AppendUint32(dst, math.Float32bits(v))
}

// AppendString encodes a string.
func AppendString(dst []byte, v string) []byte {
	return append(AppendUint(dst, uint64(len(v))), v...)
}

// AppendBytes encodes v as a string.
func AppendBytes(dst, v []byte) []byte { return append(AppendUint(dst, uint64(len(v))), v...) }

// AppendTime encodes the instant and the name of its location, which is empty
// for UTC. Any other location adds 1 to the name's length, and its zone.
func AppendTime(dst []byte, t time.Time) []byte {
	dst = AppendUint(AppendInt(dst, t.Unix()), uint64(t.Nanosecond()))
	if t.Location() == time.UTC {
		return append(dst, 0)
	}
	location := t.Location().String()
	zone, offset := t.Zone()
	dst = append(AppendUint(dst, uint64(len(location))+1), location...)
	return AppendInt(AppendString(dst, zone), int64(offset))
}

// Uint decodes an unsigned integer and gives what follows it.
func Uint(data []byte) (v uint64, rest []byte) {
	if data[0] < 0x80 {
		return uint64(data[0]), data[1:]
	}
	return longUint(data)
}

func longUint(data []byte) (v uint64, rest []byte) {
	for i := 0; ; i++ {
		v |= uint64(data[i]&0x7f) << (7 * i & 63)
		if data[i] < 0x80 {
			return v, data[i+1:]
		}
	}
}

// Int decodes a signed integer and gives what follows it.
func Int(data []byte) (v int64, rest []byte) {
	u, rest := Uint(data)
	return int64(u>>1) ^ -int64(u&1), rest
}

// Float64 decodes a float64 and gives what follows it.
func Float64(data []byte) (v float64, rest []byte) {
	return math.Float64frombits(binary.LittleEndian.Uint64(data)), data[8:]
}

// Cut splits off a string, or a batch's first record.
func Cut(data []byte) (content, rest []byte) {
	size, data := Uint(data)
	return data[:size:size], data[size:]
}

// View gives data as a string without copying it. Nothing may change data later.
func View(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

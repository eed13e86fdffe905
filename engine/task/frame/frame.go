// Package frame is the format in which goshell talks to its bridge in Spark's
// JVMs. A frame is a list of fields, each after its length as a big-endian
// uint32; on a stream, the whole comes after its own length. Numbers are
// decimal text. A request starts with its verb, and a reply with "ok",
// "missing" or "error".
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
)

// Frame is encoded fields. Reading one takes it off the front.
type Frame []byte

// Of makes a frame that starts with texts.
func Of(texts ...string) Frame { return Frame(nil).Text(texts...) }

// Text appends fields.
func (f Frame) Text(texts ...string) Frame {
	for _, text := range texts {
		f = append(binary.BigEndian.AppendUint32(f, uint32(len(text))), text...)
	}
	return f
}

// Bytes appends a field.
func (f Frame) Bytes(data []byte) Frame {
	return append(binary.BigEndian.AppendUint32(f, uint32(len(data))), data...)
}

// Int appends fields.
func (f Frame) Int(numbers ...int64) Frame {
	for _, n := range numbers {
		f = f.Text(strconv.FormatInt(n, 10))
	}
	return f
}

// NextBytes reads a field. Past the last one it gives nil.
func (f *Frame) NextBytes() []byte {
	if len(*f) == 0 {
		return nil
	}
	end := 4 + int(binary.BigEndian.Uint32(*f))
	field := (*f)[4:end:end]
	*f = (*f)[end:]
	return field
}

// NextText reads a field.
func (f *Frame) NextText() string { return string(f.NextBytes()) }

// NextInt reads a field that the other side wrote as a number.
func (f *Frame) NextInt() int64 {
	n, _ := strconv.ParseInt(f.NextText(), 10, 64)
	return n
}

// Outcome gives what follows a reply's "ok", or else its error.
// That of "missing" is fs.ErrNotExist.
func (f Frame) Outcome() (Frame, error) {
	switch f.NextText() {
	case "ok":
		return f, nil
	case "missing":
		return nil, fs.ErrNotExist
	}
	return nil, errors.New(f.NextText())
}

// Caller sends a request and gives the reply. It is safe for concurrent use.
type Caller func(request Frame) (reply Frame)

// Do gives the Outcome of a request.
func (call Caller) Do(request Frame) (Frame, error) { return call(request).Outcome() }

// MaxSize is the size of the largest frame, which a JVM holds in one array.
const MaxSize = 1<<31 - 16

// Write puts a frame on a stream.
func Write(w io.Writer, f Frame) error {
	if len(f) > MaxSize {
		return fmt.Errorf("%d MB is more than the limit of 2 GB that Spark can be sent at once", len(f)>>20)
	}
	_, err := w.Write(Frame(nil).Bytes(f))
	return err
}

// Read takes a frame off a stream.
func Read(r io.Reader) (Frame, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	f := make(Frame, binary.BigEndian.Uint32(header[:]))
	_, err := io.ReadFull(r, f)
	return f, err
}

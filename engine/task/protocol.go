package task

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
	"sync"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

// Message is what a worker says while it runs a task. The one with a Result is the last.
type Message struct {
	Records        []byte // a batch of the task's records
	Lines          bool
	Stdout, Stderr []byte // whole lines that the task has printed, but for its very last
	Note           string
	Progress       *Metrics
	Call           []byte // a frame for Spark's file systems; the worker waits for the reply
	Result         *Result
}

// operators lists every Operator. One is sent as its index here, then its fields.
func operators() []Operator {
	return []Operator{
		Files{}, Literal{}, Range{}, Fetch{}, Load{}, Store{}, Save{}, Fused{},
		Concat{}, Unkey{}, Limit{}, Tail{}, Count{}, Glom{}, Number{}, Zip{}, Cartesian{}, Grep{}, Pipe{},
		Sample{}, SampleByKey{}, Pick{}, SampleIDs{}, Smallest{}, Summarise{}, Histogram{}, Sketch{},
		Scatter{}, Preview{}, Sort{}, Group{}, Distinct{}, Join{}, Find{},
		Program{}, KeyLines{}, Reformat{},
	}
}

func protocolCodecs() *codec.Set {
	set, known := new(codec.Set), operators()
	encode := func(dst []byte, op Operator) []byte {
		t := reflect.TypeOf(op)
		fields := reflect.New(t)
		fields.Elem().Set(reflect.ValueOf(op))
		index := slices.IndexFunc(known, func(o Operator) bool { return reflect.TypeOf(o) == t })
		return set.Append(append(dst, byte(index)), fields.Interface())
	}
	decode := func(data []byte) (Operator, []byte) {
		fields := reflect.New(reflect.TypeOf(known[data[0]]))
		rest := set.Decode(data[1:], fields.Interface())
		return fields.Elem().Interface().(Operator), rest
	}
	set.Custom = func(t reflect.Type) *codec.Codec {
		if t == reflect.TypeFor[Operator]() {
			return codec.Of(encode, decode)
		}
		return nil
	}
	return set
}

// Sender writes Tasks or Messages, each after its length. It is safe for concurrent use.
type Sender[T Task | Message] struct {
	mutex  sync.Mutex
	to     io.Writer
	codecs *codec.Set
}

// NewSender makes a Sender.
func NewSender[T Task | Message](to io.Writer) *Sender[T] {
	return &Sender[T]{to: to, codecs: protocolCodecs()}
}

// Send writes one value.
func (s *Sender[T]) Send(value T) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer record.Catch(&err)
	frame := s.codecs.Append(make([]byte, 8, 512), &value)
	binary.LittleEndian.PutUint64(frame, uint64(len(frame)-8))
	_, err = s.to.Write(frame)
	return err
}

// Receiver reads what a Sender writes.
type Receiver[T Task | Message] struct {
	from   *bufio.Reader
	codecs *codec.Set
}

// NewReceiver makes a Receiver.
func NewReceiver[T Task | Message](from io.Reader) *Receiver[T] {
	return &Receiver[T]{bufio.NewReader(from), protocolCodecs()}
}

// Receive reads one value.
func (r *Receiver[T]) Receive() (value T, err error) {
	const largest = 1 << 36
	var header [8]byte
	if _, err := io.ReadFull(r.from, header[:]); err != nil {
		return value, err
	}
	size := binary.LittleEndian.Uint64(header[:])
	if size > largest {
		return value, fmt.Errorf("a worker sent %q, which is not a message", header)
	}
	frame := make([]byte, size)
	if _, err := io.ReadFull(r.from, frame); err != nil {
		return value, err
	}
	r.codecs.Decode(frame, &value)
	return value, nil
}

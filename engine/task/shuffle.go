package task

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sort"

	"goshell/engine/task/record"
)

// Rule is how a Partitioner reads an entry's ID.
type Rule byte

// The rules.
const (
	ByHash     Rule = iota
	ByInt           // the ID is a signed integer, taken mod N
	ByUint          // an unsigned one
	ByByte          // a uint8
	ByRange         // partition i takes the IDs up to Bounds[i]
	RoundRobin      // the input is plain records, dealt in turn from First
)

// Partitioner assigns entries to N reduce partitions.
type Partitioner struct {
	Rule   Rule
	N      int
	Bounds [][]byte
	First  int
}

// route visits each of the input's entries with its partition.
func (p Partitioner) route(input record.Stream, visit func(partition int, entry []byte)) {
	turn := p.First
	input.Each(func(entry []byte) {
		if p.Rule == RoundRobin {
			visit(turn%p.N, entry)
			turn++
			return
		}
		visit(p.Partition(record.EntryID(entry)), entry)
	})
}

// Partition gives the partition of an ID.
func (p *Partitioner) Partition(id []byte) int {
	switch p.Rule {
	case ByInt:
		key, _ := record.Int(id)
		if key %= int64(p.N); key < 0 {
			key += int64(p.N)
		}
		return int(key)
	case ByUint:
		key, _ := record.Uint(id)
		return int(key % uint64(p.N))
	case ByByte:
		return int(id[0]) % p.N
	case ByRange:
		return sort.Search(len(p.Bounds), func(i int) bool { return bytes.Compare(id, p.Bounds[i]) <= 0 })
	}
	partition, _ := bits.Mul64(fixedHash(id), uint64(p.N))
	return int(partition)
}

// fixedHash is the same in every process and on every platform.
func fixedHash(data []byte) uint64 {
	hash := uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		hash = scramble(hash ^ binary.LittleEndian.Uint64(data))
	}
	var tail uint64
	for _, b := range data {
		tail = tail<<8 | uint64(b)
	}
	return scramble(hash ^ tail)
}

// Scatter writes its input as a map task's output, and gives no records.
type Scatter struct {
	Partitioner Partitioner
	Combined    bool // its input comes straight from a map-side combine
}

// bucket is the entries that wait for one reduce partition.
type bucket struct {
	data []byte
	ends []int // where its full batches end
	next int   // where the unfinished one starts
}

func (s Scatter) run(r *run, inputs []record.Stream, _ func(record.Batch)) {
	file, metrics := r.create(""), &r.result.Metrics
	buckets := make([]bucket, s.Partitioner.N)
	waiting := 0
	flush := func() {
		for partition := range buckets {
			b := &buckets[partition]
			if len(b.data) == 0 {
				continue
			}
			start := 0
			for _, end := range append(b.ends, len(b.data)) {
				file.Write(record.Batch{Data: b.data[start:end]})
				start = end
			}
			r.result.Shuffle = append(r.result.Shuffle, Bucket{partition, file.Cut()})
			if cap(b.data) > 4*len(b.data) {
				b.data = nil // or sorted input would leave every bucket large
			}
			*b = bucket{data: b.data[:0]}
		}
		metrics.ShuffleWriteBytes += int64(waiting)
		waiting = 0
	}
	// Small buffers stay in the processor's cache; with many partitions, larger ones make fewer extents.
	limit := min(int(r.Memory/8), max(1<<20, len(buckets)*record.BatchSize))
	s.Partitioner.route(inputs[0], func(partition int, entry []byte) {
		b := &buckets[partition]
		if len(b.data)-b.next >= record.BatchSize {
			b.ends, b.next = append(b.ends, len(b.data)), len(b.data)
		}
		b.data = record.AppendBytes(b.data, entry)
		metrics.ShuffleWriteRecords++
		if waiting += len(entry) + 1; waiting > limit {
			flush()
		}
	})
	flush()
	file.Close()
	if len(r.result.Shuffle) == 0 {
		file.Remove()
	}
	if metrics.RecordsIn = metrics.ShuffleWriteRecords; s.Combined {
		metrics.RecordsIn = r.combined
	}
}

// Preview shows where a Scatter would send its input: it gives each record after
// its partition, as an int, and at most N records for a partition.
type Preview struct {
	Partitioner Partitioner
	N           int
}

func (p Preview) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	out := record.Writer{Yield: yield}
	sent := make([]int, p.Partitioner.N)
	p.Partitioner.route(inputs[0], func(partition int, entry []byte) {
		if sent[partition]++; sent[partition] > p.N {
			return
		}
		if p.Partitioner.Rule != RoundRobin {
			entry = record.Carried(entry)
		}
		out.Add(record.AppendInt(nil, int64(partition)), entry)
	})
	out.Flush()
}

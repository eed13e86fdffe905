package lineage

import (
	"bytes"
	"go/types"
	"slices"
	"sync"

	"goshell/engine/task"
	"goshell/engine/task/record"
)

// Shuffle moves entries between partitions. Its map output is kept for later jobs.
type Shuffle struct {
	Scatter *Node      // whose operator is a task.Scatter
	Carried types.Type // of the records in the entries
	Outputs Blocks[[]task.Bucket]
	Name    string // on a cluster, which holds the Outputs
}

// Survey is a pass over a node whose records, which must be few, go to the shell.
type Survey struct {
	Input   *Node
	Results [][]record.Batch // by partition; nil until it has run
}

// Stream gives one partition's results.
func (s *Survey) Stream(partition int) record.Stream { return record.Replay(s.Results[partition]...) }

// Gather gives a node whose one partition holds all of n's records, which must be few.
func (n *Node) Gather() *Node {
	survey := &Survey{Input: n}
	gathered := Source(1, 0, func(int) task.Operator {
		var literal task.Literal
		for _, b := range slices.Concat(survey.Results...) {
			literal.Batches = append(literal.Batches, b.Framed().Data)
		}
		return literal
	})
	gathered.Survey = survey
	return gathered
}

// Scatter shuffles the node's entries, which carry records of the given type.
func (n *Node) Scatter(carried types.Type, scatter task.Scatter) *Node {
	return shuffled(scatter.Partitioner.N, carried, n.ApplyEach(func(partition int) task.Operator {
		own := scatter
		own.Partitioner.First = partition
		return own
	}))
}

func shuffled(partitions int, carried types.Type, scatter *Node) *Node {
	return &Node{Partitions: partitions, Shuffle: &Shuffle{Scatter: scatter, Carried: carried}}
}

// ScatterByRange shuffles the entries of a new node so that IDs rise from each
// partition to the next. The entries are stored while they are sampled, so no
// user's function runs twice.
func (n *Node) ScatterByRange(carried types.Type, partitions int) *Node {
	if partitions == 1 {
		return n.Scatter(carried, task.Scatter{Partitioner: task.Partitioner{Rule: task.ByRange, N: 1}})
	}
	n.Hidden = &Cache{Transient: true}
	size := min(max(200*partitions/n.Partitions, 200), 100_000)
	survey := &Survey{Input: n.ApplyEach(func(partition int) task.Operator {
		return task.SampleIDs{Seed: task.Seed{Partition: uint64(partition)}, N: size}
	})}
	bounds := sync.OnceValue(func() [][]byte { return survey.bounds(partitions) })
	scatter := n.ApplyEach(func(int) task.Operator {
		return task.Scatter{Partitioner: task.Partitioner{Rule: task.ByRange, N: partitions, Bounds: bounds()}}
	})
	scatter.Survey = survey
	return shuffled(partitions, carried, scatter)
}

// bounds divides the results of task.SampleIDs into ranges of about equal weight.
func (s *Survey) bounds(partitions int) [][]byte {
	type sample struct {
		id     []byte
		weight float64
	}
	var samples []sample
	var total float64
	for partition := range s.Results {
		var records [][]byte
		s.Stream(partition).Each(func(rec []byte) { records = append(records, rec) })
		count, _ := record.Int(records[0])
		total += float64(count)
		for _, id := range records[1:] {
			samples = append(samples, sample{id, float64(count) / float64(len(records)-1)})
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return bytes.Compare(a.id, b.id) })
	var bounds [][]byte
	var below float64
	for _, sample := range samples {
		below += sample.weight
		repeated := len(bounds) > 0 && bytes.Equal(bounds[len(bounds)-1], sample.id)
		if len(bounds) < partitions-1 && !repeated && below >= total*float64(len(bounds)+1)/float64(partitions) {
			bounds = append(bounds, sample.id)
		}
	}
	return bounds
}

// From gives the RDD whose records the shuffle moves.
func (s *Shuffle) From() *RDD {
	n := s.Scatter
	for n.RDD == s.Scatter.RDD {
		n = n.Parents[0]
	}
	return n.RDD
}

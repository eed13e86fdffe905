package scheduler

import (
	"context"
	"maps"
	"slices"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/engine/task/record"
)

// stage computes a node's partitions for a shuffle, a survey or, with neither, the job.
type stage struct {
	event.Stage
	root    *lineage.Node
	shuffle *lineage.Shuffle
	survey  *lineage.Survey
	silent  bool

	// As discover last found them:
	nodes []*lineage.Node // from the root up
	size  int64           // about how many bytes it reads

	// These only grow.
	segments []*segment
	byNode   map[*lineage.Node]*segment // by their last node
	labelled []*lineage.Node            // a task's labels index these
	labels   map[*lineage.Node]int

	// While it runs. A position is an index into partitions.
	partitions []int
	finished   map[int]task.Result // by position
	records    [][]record.Batch    // by position
	printed    *printer
	heard      map[int][2]int // on a cluster, the bytes printed so far, by position and stream
	stored     bool
}

// complete reports whether the stage's output is all there.
func (st *stage) complete() bool {
	if st.shuffle != nil {
		return len(st.shuffle.Outputs.Partitions) == st.root.Partitions
	}
	return st.survey != nil && st.survey.Results != nil
}

// isStored reports whether all of a node's partitions can be read without computing them.
func isStored(n *lineage.Node) bool {
	cache := n.Storage()
	return cache != nil && (cache.Final || len(cache.Partitions) == n.Partitions)
}

// computes reports whether the stage may have to compute a node from its parents.
func (st *stage) computes(n *lineage.Node) bool {
	sampledFirst := n.Hidden != nil && st.root.Survey != nil && st.root.Survey.Results == nil
	return !isStored(n) && !sampledFirst
}

// discover finds the stage's nodes, given what is stored now.
func (st *stage) discover() {
	st.nodes, st.size, st.InputBytes, st.RDDs = nil, 0, 0, nil
	st.root.Walk(func(n *lineage.Node) bool {
		st.nodes = append(st.nodes, n)
		return st.computes(n)
	})
	var rdds []*lineage.RDD
	for _, n := range st.nodes {
		switch {
		case isStored(n):
			st.size += n.Storage().Size()
		case n.Shuffle != nil:
			st.size += n.Shuffle.Outputs.Size()
		case n.Listing != nil:
			st.InputBytes += n.Size
			fallthrough
		default:
			st.size += n.Size
		}
		if n.RDD != nil && n.RDD.Resolved() == n {
			rdds = append(rdds, n.RDD)
		}
	}
	slices.SortFunc(rdds, func(a, b *lineage.RDD) int { return a.ID - b.ID })
	for _, r := range rdds {
		st.RDDs = append(st.RDDs, r.Describe())
	}
	if st.State != event.Skipped {
		st.fuse()
	}
}

// needs gives unplanned stages for the shuffles and surveys that the stage reads.
func (st *stage) needs() []*stage {
	var needed []*stage
	for _, n := range st.nodes {
		switch {
		case !st.computes(n):
		case n.Shuffle != nil:
			needed = append(needed, &stage{root: n.Shuffle.Scatter, shuffle: n.Shuffle})
		case n.Survey != nil && n.Survey.Results == nil:
			needed = append(needed, &stage{root: n.Survey.Input, survey: n.Survey})
		}
	}
	return needed
}

// begin lists the partitions that the stage must compute.
func (st *stage) begin(j *job) {
	if st == j.result {
		st.partitions = j.spec.Partitions
	}
	if st.partitions == nil {
		for partition := range st.root.Partitions {
			if st.shuffle == nil || st.shuffle.Outputs.Partitions[partition] == nil {
				st.partitions = append(st.partitions, partition)
			}
		}
	}
	st.Tasks, st.finished, st.records = len(st.partitions), map[int]task.Result{}, make([][]record.Batch, len(st.partitions))
	st.printed, st.heard = newPrinter(j.scheduler.Stdout, j.scheduler.Stderr), map[int][2]int{}
}

// width gives the most partitions in anything that the stage computes or reads.
func (st *stage) width() int {
	width := 0
	for _, n := range st.nodes {
		if width = max(width, n.Partitions); n.Shuffle != nil {
			width = max(width, n.Shuffle.Scatter.Partitions)
		}
	}
	return width
}

// dropLost forgets the block in a damaged file, and any other input whose file is gone.
func (st *stage) dropLost(damaged string) {
	for _, n := range st.nodes {
		if cache := n.Storage(); cache != nil {
			cache.DropLost(damaged)
		}
		if n.Shuffle != nil {
			n.Shuffle.Outputs.DropLost(damaged)
		}
	}
}

// results gives the finished tasks' results in partition order.
func (st *stage) results() []task.Result {
	var results []task.Result
	for _, position := range slices.Sorted(maps.Keys(st.finished)) {
		results = append(results, st.finished[position])
	}
	return results
}

// mergeAccumulators adds each finished task's updates to the shell's totals.
func (st *stage) mergeAccumulators(ctx context.Context) error {
	merges := map[int]func(context.Context, []byte) error{}
	for _, s := range st.segments {
		for _, k := range s.Kernels {
			for _, a := range k.Accumulators {
				merges[a.ID] = a.Merge
			}
		}
	}
	for _, result := range st.results() {
		for _, update := range result.Updates {
			if err := merges[update.Accumulator](ctx, update.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

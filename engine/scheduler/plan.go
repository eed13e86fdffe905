package scheduler

import (
	"fmt"
	"slices"

	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/engine/task/block"
	"goshell/internal/diag"
)

// maxFused bounds the steps in a segment: both tiers are slow to take in a huge function.
const maxFused = 24

// segment is fused steps, and the node that feeds the first of them.
type segment struct {
	*codegen.Segment
	input *lineage.Node
}

// fuse writes a segment for each run of typed steps that the stage may compute.
func (st *stage) fuse() {
	if st.byNode == nil {
		st.byNode, st.labels = map[*lineage.Node]*segment{}, map[*lineage.Node]int{}
	}
	seen := map[*lineage.Node]bool{}
	var visit func(n *lineage.Node)
	visit = func(n *lineage.Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		switch {
		case !st.computes(n):
		case n.Step != nil:
			visit(st.segmentAt(n).input)
		default:
			for _, parent := range n.Parents {
				visit(parent)
			}
		}
	}
	visit(st.root)
}

func (st *stage) segmentAt(last *lineage.Node) *segment {
	if s := st.byNode[last]; s != nil {
		return s
	}
	steps, input := []*codegen.Step{last.Step}, last.Parents[0]
	for ; input.Step != nil && !input.Step.Ends && input.Storage() == nil && len(steps) < maxFused; input = input.Parents[0] {
		steps = append(steps, input.Step)
	}
	slices.Reverse(steps)
	s := &segment{codegen.Fuse(steps), input}
	if s.HasGlobals {
		twins := 0
		for _, other := range st.segments {
			if other.Source == s.Source {
				twins++
			}
		}
		s.Key += fmt.Sprint("-", twins) // each gets its own copy of the code
	}
	st.segments, st.byNode[last] = append(st.segments, s), s
	return s
}

func (st *stage) label(n *lineage.Node) int {
	if _, ok := st.labels[n]; !ok {
		st.labels[n], st.labelled = len(st.labelled), append(st.labelled, n)
	}
	return st.labels[n]
}

// planner makes the plan of one task.
type planner struct {
	stage   *stage
	buckets map[*lineage.Shuffle][][]block.Extent // by reduce partition; shared by a stage's tasks
	stores  []lineage.Part                        // the partitions that the task will store
	names   *naming                               // nil unless a Cluster runs it
	impure  bool                                  // running it twice could be noticed
	err     error
}

// plan gives the operators for a partition. If repeat is set, it has been
// computed once already, and lost.
func (p *planner) plan(n *lineage.Node, partition int, repeat bool) task.Plan {
	cache, label := n.Storage(), p.stage.label(n)
	if cache == nil {
		return p.compute(n, partition, repeat)
	}
	if stored := cache.Partitions[partition]; stored != nil {
		return task.Plan{Operator: task.Load{Extent: stored.Content.Extent, Hidden: cache == n.Hidden}, Label: label}
	}
	if cache.Final {
		p.err = diag.Errorf(n.RDD.Pos, "partition %d of this RDD's checkpoint is lost, and its lineage has been cut; make the RDD again", partition)
		return task.Plan{}
	}
	part, store := lineage.Part{Node: n, Partition: partition}, task.Store{Cache: label, Partition: partition, Dir: cache.Dir}
	if p.stores = append(p.stores, part); p.names != nil {
		p.names.store(&store, part)
	}
	return task.Plan{
		Operator: store, Label: label,
		Inputs: []task.Plan{p.compute(n, partition, repeat || store.Shared || cache.WasLost(partition))},
	}
}

func (p *planner) compute(n *lineage.Node, partition int, repeat bool) task.Plan {
	plan := task.Plan{Label: p.stage.label(n)}
	switch {
	case n.Shuffle != nil && p.names != nil:
		plan.Operator = task.Fetch{Shuffle: n.Shuffle.Name, Partition: partition}
	case n.Shuffle != nil:
		plan.Operator = task.Fetch{Extents: p.extents(n)[partition]}
	case n.Step != nil:
		s := p.stage.segmentAt(n)
		p.check(s)
		plan.Operator = task.Fused{Key: s.Key, Source: s.Source, Partition: partition, Kernels: s.Captured(), Repeat: repeat}
		plan.Inputs = []task.Plan{p.plan(s.input, partition, repeat)}
	default:
		plan.Operator = n.Operator(partition)
		if _, pipes := plan.Operator.(task.Pipe); pipes {
			p.impure = true
		}
		for _, input := range n.Inputs(partition) {
			plan.Inputs = append(plan.Inputs, p.plan(input.Node, input.Partition, repeat))
		}
	}
	return plan
}

func (p *planner) check(s *segment) {
	p.impure = p.impure || !s.Pure()
	if s.Err != nil {
		p.err = s.Err
	}
	for _, k := range s.Kernels {
		for _, need := range k.Needs {
			if err := need(); err != nil {
				p.err = err
			}
		}
	}
}

// extents gives each reduce partition's share of a shuffle, in map order.
func (p *planner) extents(n *lineage.Node) [][]block.Extent {
	if p.buckets[n.Shuffle] == nil {
		extents := make([][]block.Extent, n.Partitions)
		for from := range n.Shuffle.Scatter.Partitions {
			for _, bucket := range n.Shuffle.Outputs.Partitions[from].Content {
				extents[bucket.Partition] = append(extents[bucket.Partition], bucket.Extent)
			}
		}
		p.buckets[n.Shuffle] = extents
	}
	return p.buckets[n.Shuffle]
}

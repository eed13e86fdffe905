// Package lineage is the lazy graph of RDDs, and what has been computed of it.
//
// An RDD is a step as the user wrote it. When a job first needs it, it is
// resolved into Nodes, the engine's few primitives: a source, a typed step, an
// operator on some parent partitions, and the reading of a shuffle. Resolving
// waits until then because partition counts depend on files.
package lineage

import (
	"context"
	"go/types"

	"goshell/engine/event"
	"goshell/internal/diag"
)

// RDD is one step of a lineage.
type RDD struct {
	ID       int
	Op       string
	Pos      diag.Pos
	Name     string
	Element  types.Type
	TypeName string // of Element, as users write it
	Parents  []*RDD
	// Plan builds new nodes on the parents'. It may be called again, for a trace.
	Plan func(ctx context.Context, parents []*Node) (*Node, error)

	Cache      *Cache // nil unless persisted
	Checkpoint *Cache // nil unless marked for a checkpoint

	node *Node
}

// Resolve gives the node that yields the RDD's records.
func (r *RDD) Resolve(ctx context.Context) (*Node, error) {
	if r.node != nil {
		return r.node, nil
	}
	parents := make([]*Node, len(r.Parents))
	for i, parent := range r.Parents {
		var err error
		if parents[i], err = parent.Resolve(ctx); err != nil {
			return nil, err
		}
	}
	node, err := r.Plan(ctx, parents)
	if err != nil {
		return nil, err
	}
	if node.RDD != nil { // the step had nothing to do
		node = node.Same()
	}
	node.Claim(r)
	r.node = node
	return node, nil
}

// Resolved gives the RDD's node, or nil if no job has needed it yet.
func (r *RDD) Resolved() *Node { return r.node }

// IsCheckpointed reports whether the lineage has been cut here.
func (r *RDD) IsCheckpointed() bool { return r.Checkpoint != nil && r.Checkpoint.Final }

// CutLineage makes the RDD start from its checkpoint, which must be complete.
// What only its parents held on to can then be freed.
func (r *RDD) CutLineage() {
	r.Checkpoint.Final = true
	r.Parents = nil
	*r.node = Node{RDD: r, Partitions: r.node.Partitions, Layout: r.node.Layout}
}

// Describe gives the RDD as events show it. It must have been resolved.
func (r *RDD) Describe() event.RDD {
	described := event.RDD{
		ID: r.ID, Op: r.Op, Name: r.Name, Type: r.TypeName, Pos: r.Pos, Partitions: r.node.Partitions,
		Wide: len(r.Shuffles()) > 0, Persisted: r.Cache != nil, Checkpointed: r.IsCheckpointed(),
	}
	if cache := r.node.Storage(); cache != nil {
		described.Cached = len(cache.Partitions)
	}
	for _, parent := range r.Parents {
		described.Parents = append(described.Parents, parent.ID)
	}
	return described
}

// Shuffles gives the shuffles that the resolved RDD itself makes.
func (r *RDD) Shuffles() []*Shuffle {
	var shuffles []*Shuffle
	r.node.Walk(func(n *Node) bool {
		if n.RDD == r && n.Shuffle != nil {
			shuffles = append(shuffles, n.Shuffle)
		}
		return n.RDD == r
	})
	return shuffles
}

// Ancestry gives the RDD and all that it derives from, parents first.
func (r *RDD) Ancestry() []*RDD {
	var all []*RDD
	seen := map[*RDD]bool{}
	var visit func(*RDD)
	visit = func(r *RDD) {
		if seen[r] {
			return
		}
		seen[r] = true
		for _, parent := range r.Parents {
			visit(parent)
		}
		all = append(all, r)
	}
	visit(r)
	return all
}

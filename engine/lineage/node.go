package lineage

import (
	"goshell/engine/codegen"
	"goshell/engine/input"
	"goshell/engine/task"
)

// Node is a primitive step. It has a Step, an Operator or a Shuffle; or none,
// once a checkpoint has replaced it.
type Node struct {
	RDD        *RDD // the RDD that it is part of; nil if it is part of an action
	Partitions int
	Layout     Layout

	Parents []*Node
	// Reads gives a partition's inputs. If nil, they are that partition of each parent.
	Reads func(partition int) []Part

	Step     *codegen.Step
	Operator func(partition int) task.Operator
	Shuffle  *Shuffle

	// Survey, if not nil, must have run before Operator is called.
	Survey *Survey
	// Listing is the files of a source, and Size about how many bytes it gives.
	Listing *input.Listing
	Size    int64
	// Unsorted, if not nil, is the stored entries that the node's shuffle sorts.
	Unsorted *Node
	// Hidden is a cache of the engine's own.
	Hidden *Cache
}

// Part is one partition of a node.
type Part struct {
	Node      *Node
	Partition int
}

// Layout says how pairs are placed by key. Nodes with the same Layout, if it is
// not zero, have equal keys in the same partition.
type Layout struct {
	Partitions int
	Function   string // identifies what places them; empty for the hash
}

// Source makes a node without parents.
func Source(partitions int, size int64, operator func(partition int) task.Operator) *Node {
	return &Node{Partitions: partitions, Size: size, Operator: operator}
}

// Read makes a node with a partition for each split of a listing.
func Read(listing *input.Listing) *Node {
	n := Source(len(listing.Splits), 0, func(i int) task.Operator { return task.Files{Split: listing.Splits[i]} })
	for _, split := range listing.Splits {
		n.Size += split.Size()
	}
	n.Listing = listing
	return n
}

// Then adds a typed step.
func (n *Node) Then(step *codegen.Step) *Node {
	return &Node{Partitions: n.Partitions, Parents: []*Node{n}, Step: step}
}

// Apply runs an operator on each partition, with that partition of the others as further inputs.
func (n *Node) Apply(operator task.Operator, others ...*Node) *Node {
	return n.ApplyEach(func(int) task.Operator { return operator }, others...)
}

// ApplyEach is Apply with an operator that depends on the partition.
func (n *Node) ApplyEach(operator func(partition int) task.Operator, others ...*Node) *Node {
	return &Node{Partitions: n.Partitions, Parents: append([]*Node{n}, others...), Operator: operator}
}

// Rearrange makes each partition by running an operator on any of the parents' partitions.
func Rearrange(partitions int, operator task.Operator, reads func(partition int) []Part, parents ...*Node) *Node {
	return &Node{Partitions: partitions, Parents: parents, Reads: reads, Operator: func(int) task.Operator { return operator }}
}

// Same gives a new node with the same records.
func (n *Node) Same() *Node { return n.Apply(task.Concat{}).Placed(n.Layout) }

// Placed sets a new node's Layout, and gives the node.
func (n *Node) Placed(layout Layout) *Node {
	n.Layout = layout
	return n
}

// Inputs gives the partitions that one partition is computed from.
func (n *Node) Inputs(partition int) []Part {
	if n.Reads != nil {
		return n.Reads(partition)
	}
	parts := make([]Part, len(n.Parents))
	for i, parent := range n.Parents {
		parts[i] = Part{parent, partition}
	}
	return parts
}

// Storage gives the cache that keeps the node's partitions, or nil.
func (n *Node) Storage() *Cache {
	switch r := n.RDD; {
	case r == nil || r.node != n:
		return n.Hidden
	case r.Checkpoint != nil && (r.Cache == nil || r.Checkpoint.Final):
		return r.Checkpoint
	default:
		return r.Cache
	}
}

// Walk visits the node and, while visit returns true, its parents, each once.
// It does not cross shuffles or surveys.
func (n *Node) Walk(visit func(*Node) bool) {
	seen := map[*Node]bool{}
	var walk func(*Node)
	walk = func(n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if visit(n) {
			for _, parent := range n.Parents {
				walk(parent)
			}
		}
	}
	walk(n)
}

// Claim makes every node that leads here, and has no RDD yet, part of r.
func (n *Node) Claim(r *RDD) {
	n.Walk(func(n *Node) bool {
		if n.RDD != nil {
			return false
		}
		n.RDD = r
		if n.Shuffle != nil {
			n.Shuffle.Scatter.Claim(r)
		}
		if n.Survey != nil {
			n.Survey.Input.Claim(r)
		}
		return true
	})
}

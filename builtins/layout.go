package builtins

import (
	"go/types"

	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/engine/task"
)

// keying turns an RDD's records into entries, to be matched by key.
type keying struct {
	step    *codegen.Step
	key     types.Type
	carried types.Type // of the entries' records
	ofPairs bool       // the keys are the RDD's own, so its Layout tells where they are
}

// keyBy makes a keying from what split writes.
func (c *Call) keyBy(element, key, carried types.Type, split func(w *writer, in value) (key, value value)) keying {
	c.require("key", key)
	return keying{key: key, carried: carried, step: c.sink(element, func(w *writer, in value) value {
		key, value := split(w, in)
		return w.Keyed(task.Match, key, value)
	})}
}

// byKey keys an RDD argument of pairs by their keys.
func (c *Call) byKey(name string) keying {
	element := c.rdd(name).Element
	k := c.keyBy(element, codegen.Argument(element, 0), element, func(_ *writer, in value) (value, value) { return in.Key(), in.Value() })
	k.ofPairs = true
	return k
}

// byElement keys an RDD argument by its whole elements.
func (c *Call) byElement(name string) keying {
	element := c.rdd(name).Element
	return c.keyBy(element, element, element, func(_ *writer, in value) (value, value) { return in, codegen.Nothing() })
}

// placed reports whether the parent's keys already lie as a layout wants.
func (k keying) placed(parent *node, layout lineage.Layout) bool {
	return k.ofPairs && parent.Layout == layout
}

// entries gives the parent's entries in a layout, shuffling them only if they are not in it.
func (k keying) entries(parent *node, layout lineage.Layout) *node {
	if k.placed(parent, layout) {
		return parent.Then(k.step)
	}
	return parent.Then(k.step).Scatter(k.carried, task.Scatter{Partitioner: hashPartitioner(k.key, layout)})
}

// hashPartitioner sends an integer key to partition key mod n, and hashes any other.
func hashPartitioner(key types.Type, layout lineage.Layout) task.Partitioner {
	p := task.Partitioner{Rule: task.ByHash, N: layout.Partitions}
	basic, ok := key.Underlying().(*types.Basic)
	switch {
	case !ok || basic.Info()&types.IsInteger == 0:
	case basic.Kind() == types.Uint8:
		p.Rule = task.ByByte
	case basic.Info()&types.IsUnsigned != 0:
		p.Rule = task.ByUint
	default:
		p.Rule = task.ByInt
	}
	return p
}

// layoutFor chooses where a wide operation puts keys. Given no partition count
// it does as Spark does: it keeps a parent's layout, unless that has ten times
// fewer partitions than another parent; else it takes the largest count.
func (k keying) layoutFor(n int, parents ...*node) lineage.Layout {
	if n > 0 {
		return lineage.Layout{Partitions: n}
	}
	shared, hashed := k.ofPairs, 0
	for _, parent := range parents {
		n = max(n, parent.Partitions)
		shared = shared && parent.Layout == parents[0].Layout
		if k.ofPairs {
			hashed = max(hashed, parent.Layout.Partitions)
		}
	}
	switch {
	case shared && hashed > 0:
		return parents[0].Layout
	case 10*hashed > n:
		n = hashed
	}
	return lineage.Layout{Partitions: n}
}

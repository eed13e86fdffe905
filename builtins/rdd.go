package builtins

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"goshell/engine/codegen"
	"goshell/engine/lineage"
	"goshell/engine/scheduler"
	"goshell/engine/task/record"
	"goshell/internal/diag"
)

// RDD is the shell's value of type RDD[T].
type RDD struct{ lineage *lineage.RDD }

// Describe gives a line about the RDD, without touching its files.
func (r *RDD) Describe() string {
	if r == nil {
		return "no RDD yet"
	}
	text := fmt.Sprintf("%s at %s", r.lineage.Op, r.lineage.Pos)
	if r.lineage.Cache != nil {
		text += ", cached"
	}
	return text
}

// String makes fmt show the RDD's type and origin; its records need an action.
func (r *RDD) String() string {
	if r == nil {
		return r.Describe()
	}
	return fmt.Sprintf("RDD[%s] (%s)", r.lineage.TypeName, r.Describe())
}

// Shorter names for what every operation uses.
type (
	node   = lineage.Node
	writer = codegen.Writer
	value  = codegen.Value
)

// rdd gives an RDD argument.
func (c *Call) rdd(name string) *lineage.RDD { return c.unwrap(c.Args[name].Data.Interface().(*RDD)) }

func (c *Call) unwrap(r *RDD) *lineage.RDD {
	if r == nil {
		c.fail("was given an RDD variable that has no value yet")
	}
	return r.lineage
}

// element gives the element type of the receiver.
func (c *Call) element() types.Type { return c.rdd("r").Element }

// pairTypes gives the key and value types of an RDD argument of pairs.
func (c *Call) pairTypes(name string) (key, value types.Type) {
	return codegen.Argument(c.rdd(name).Element, 0), codegen.Argument(c.rdd(name).Element, 1)
}

// resultElement gives the element type of the RDD that the call makes.
func (c *Call) resultElement() types.Type { return codegen.Argument(c.Results[0].Go, 0) }

// newRDD makes an RDD. Its plan runs later, so it must not read the call's arguments.
func (c *Call) newRDD(element types.Type, plan func(ctx context.Context, parents []*node) *node, parents ...*lineage.RDD) *RDD {
	c.require("data", element)
	return &RDD{&lineage.RDD{
		ID: int(c.rdds.Add(1)) - 1, Op: c.name, Pos: c.Pos, Element: element, TypeName: diag.TypeName(element), Parents: parents,
		Plan: func(ctx context.Context, parents []*node) (planned *node, err error) {
			err = c.attempt(func() { planned = plan(ctx, parents) })
			return planned, err
		},
	}}
}

// derive gives, as the call's result, an RDD made from the receiver.
func (c *Call) derive(plan func(parent *node) *node) {
	c.give(c.newRDD(c.resultElement(), func(_ context.Context, parents []*node) *node { return plan(parents[0]) }, c.rdd("r")))
}

// deriveFromTwo is derive for the receiver and the argument other.
func (c *Call) deriveFromTwo(plan func(left, right *node) *node) {
	c.give(c.newRDD(c.resultElement(), func(_ context.Context, parents []*node) *node {
		return plan(parents[0], parents[1])
	}, c.rdd("r"), c.rdd("other")))
}

// step makes a typed step that gives records.
func (c *Call) step(input types.Type, write func(w *writer, in value) value) *codegen.Step {
	return &codegen.Step{Prelude: c.prelude, Op: c.name, Pos: c.Pos, Input: input, Write: write}
}

// sink makes a typed step that ends its segment.
func (c *Call) sink(input types.Type, write func(w *writer, in value) value) *codegen.Step {
	step := c.step(input, write)
	step.Ends = true
	return step
}

// resolve gives an RDD's node, listing its files if no job has yet.
func (c *Call) resolve(r *lineage.RDD) *node {
	c.running.Lock()
	defer c.running.Unlock()
	return must(r.Resolve(c.ctx))
}

// source gives the receiver's node.
func (c *Call) source() *node { return c.resolve(c.rdd("r")) }

// run runs an action's job, and then makes the checkpoints that its lineage asks for.
func (c *Call) run(job scheduler.Job) [][]record.Batch {
	c.running.Lock()
	defer c.running.Unlock()
	job.Action, job.Pos, job.Format = c.name, c.Pos, c.format
	results := must(c.Engine.Run(c.ctx, job))
	if c.checkpointing && c.has("r") {
		c.makeCheckpoints(c.rdd("r"))
	}
	return results
}

// collect gives all of a node's records.
func (c *Call) collect(n *node) []record.Batch {
	return slices.Concat(c.run(scheduler.Job{Node: n})...)
}

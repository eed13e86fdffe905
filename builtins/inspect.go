package builtins

import (
	"context"
	"go/types"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/record"
)

// What a trace computes and shows.
const (
	tracedRecords    = 1000 // that go through a step, in each partition
	tracedPartitions = 8
	tracedSteps      = 30
	shownRecords     = 30
)

// inspect runs a command's work on an RDD, as if it were an operation.
func (c *Context) inspect(ctx context.Context, name string, r *RDD, work func(call *Call, r *lineage.RDD, n *node)) error {
	call := &Call{Context: c, ctx: ctx, name: name}
	return call.attempt(func() {
		rdd := call.unwrap(r)
		call.Pos = rdd.Pos
		work(call, rdd, call.resolve(rdd))
	})
}

// Explain gives the stages that an action on the RDD would have. It runs nothing.
func (c *Context) Explain(ctx context.Context, r *RDD) (stages []event.Stage, err error) {
	err = c.inspect(ctx, ":explain", r, func(_ *Call, r *lineage.RDD, n *node) {
		stages = c.Engine.Explain(scheduler.Job{Action: "the action", Pos: r.Pos, Node: n})
		stages = append(spared(r, stages), stages...)
	})
	return stages, err
}

// spared gives the part of a lineage that is in none of its stages, if any, as an event.Spared stage.
func spared(r *lineage.RDD, stages []event.Stage) []event.Stage {
	planned := map[int]bool{}
	for _, stage := range stages {
		for _, step := range stage.RDDs {
			planned[step.ID] = true
		}
	}
	rest := event.Stage{ID: event.Spared, Span: event.Span{State: event.Skipped}}
	for _, step := range r.Ancestry() {
		if !planned[step.ID] {
			rest.RDDs = append(rest.RDDs, step.Describe())
		}
	}
	if rest.RDDs == nil {
		return nil
	}
	return []event.Stage{rest}
}

// PartitionSizes runs a job that counts each partition's records.
func (c *Context) PartitionSizes(ctx context.Context, r *RDD) (sizes []int, err error) {
	err = c.inspect(ctx, ":partitions", r, func(call *Call, _ *lineage.RDD, n *node) { sizes = call.partitionSizes(n) })
	return sizes, err
}

// Lose drops a cached partition, as the death of a machine would.
func (c *Context) Lose(r *RDD, partition int) error {
	return c.inspect(context.Background(), ":lose", r, func(call *Call, r *lineage.RDD, n *node) {
		switch {
		case r.IsCheckpointed():
			call.fail("spares a checkpoint, which has no lineage to be computed from")
		case r.Cache == nil:
			call.fail("needs a cached RDD; call Cache() on it, and run an action")
		case partition < 0 || partition >= n.Partitions:
			call.fail("needs a partition from 0 to %d, not %d", n.Partitions-1, partition)
		case r.Cache.Partitions[partition] == nil:
			call.fail("finds partition %d is not in the cache; run an action first", partition)
		}
		r.Cache.Drop(partition)
		c.Engine.EmitStorage(r)
	})
}

// Trace computes the start of each step of a lineage. It works on a copy, so
// caches, shuffles and accumulators stay as they were.
func (c *Context) Trace(ctx context.Context, r *RDD) (trace event.Trace, err error) {
	err = c.inspect(ctx, ":trace", r, func(call *Call, r *lineage.RDD, _ *node) {
		c.running.Lock()
		defer c.running.Unlock()
		t := tracer{Call: call, copies: map[*lineage.RDD]*lineage.RDD{}}
		ancestry := r.Ancestry()
		for i, step := range ancestry {
			if t.copy(step); i >= len(ancestry)-tracedSteps {
				t.show(step)
			}
		}
		trace = t.trace
	})
	return trace, err
}

type tracer struct {
	*Call
	copies map[*lineage.RDD]*lineage.RDD
	trace  event.Trace
}

// copy makes a twin of an RDD that is cut short and cached.
func (t *tracer) copy(r *lineage.RDD) {
	twin := &lineage.RDD{ID: r.ID, Op: r.Op, Pos: r.Pos, Element: r.Element, Cache: new(lineage.Cache)}
	for _, parent := range r.Parents {
		twin.Parents = append(twin.Parents, t.copies[parent])
	}
	twin.Plan = func(ctx context.Context, parents []*node) (n *node, err error) {
		if len(parents) > 0 {
			if n, err = r.Plan(ctx, parents); err != nil {
				return nil, err
			}
		} else {
			n = new(*r.Resolved())
			if n.RDD = nil; r.IsCheckpointed() {
				n.Hidden = r.Checkpoint
			}
			t.trace.Partial = t.trace.Partial || n.Partitions > 8*tracedPartitions
		}
		return n.ApplyEach(func(i int) task.Operator {
			if len(parents) == 0 && i >= 8*tracedPartitions {
				return task.Limit{}
			}
			return task.Limit{N: tracedRecords}
		}).Placed(n.Layout), nil
	}
	t.copies[r] = twin
}

// first gives the records of a node's first partitions.
func (t *tracer) first(n *node) [][]record.Batch {
	job := scheduler.Job{Action: t.name, Pos: t.Pos, Node: n, Dry: true, Format: t.format}
	for i := range min(n.Partitions, tracedPartitions) {
		job.Partitions = append(job.Partitions, i)
	}
	return must(t.Engine.Run(t.ctx, job))
}

func (t *tracer) show(r *lineage.RDD) {
	twin, step := t.copies[r], event.TraceStep{RDD: r.Describe()}
	for _, batches := range t.first(must(twin.Resolve(t.ctx))) {
		var partition event.TracePartition
		record.Replay(batches...).Each(func(rec []byte) { t.add(&partition, r.Element, rec) })
		step.Partitions = append(step.Partitions, partition)
		t.trace.Partial = t.trace.Partial || countRecords(batches) == tracedRecords
	}
	for _, shuffle := range twin.Shuffles() {
		step.Shuffles = append(step.Shuffles, t.sent(shuffle))
	}
	t.trace.Steps = append(t.trace.Steps, step)
}

// sent routes a shuffle's entries again, with its own partitioner.
func (t *tracer) sent(shuffle *lineage.Shuffle) event.TraceShuffle {
	scatter := func(i int) task.Scatter { return shuffle.Scatter.Operator(i).(task.Scatter) }
	traced := event.TraceShuffle{Parent: shuffle.From().ID, Pos: shuffle.Scatter.RDD.Pos, Combined: scatter(0).Combined}
	for _, batches := range t.first(shuffle.Scatter.Parents[0].ApplyEach(func(i int) task.Operator {
		return task.Preview{Partitioner: scatter(i).Partitioner, N: tracedRecords}
	})) {
		sent := make([]event.TracePartition, min(scatter(0).Partitioner.N, tracedPartitions))
		record.Replay(batches...).Each(func(rec []byte) {
			if to, rec := record.Int(rec); int(to) < len(sent) {
				t.add(&sent[to], shuffle.Carried, rec)
			}
		})
		traced.Sent = append(traced.Sent, sent)
	}
	return traced
}

func (t *tracer) add(partition *event.TracePartition, element types.Type, rec []byte) {
	if len(partition.Records) == shownRecords {
		partition.More++
	} else {
		partition.Records = append(partition.Records, t.format(element, rec))
	}
}

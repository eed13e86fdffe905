// Package task is all that runs inside a worker: the operators, the runtime of
// generated code, and the protocol. It and its sub-packages use only the
// standard library, because their source is embedded in goshell and compiled
// into every generated worker.
package task

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"goshell/engine/task/block"
	"goshell/engine/task/keyed"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// Task is the work of one partition of a stage. Its result is its plan's records.
type Task struct {
	Plan Plan
	Limits
	Dir     string   // for blocks and spills
	Owner   string   // of those files, so that they can be found if the worker dies
	Goshell string   // the goshell binary, which decodes compressed files
	WorkDir string   // the shell's, if the task should follow it
	Environ []string // likewise
	Reply   []byte   // if not nil, this is no task: see Replying
}

// Replying gives what answers a Message's Call.
func Replying(reply []byte) Task { return Task{Plan: Plan{Operator: Concat{}}, Reply: reply} }

// Limits bounds a task's memory, in bytes.
type Limits struct {
	Memory int64 // for the whole process; an operator spills at a third of it
	Group  int64 // for the encoded values of one key
}

// Plan is a tree of operators.
type Plan struct {
	Operator Operator
	Inputs   []Plan
	Label    int // identifies the operator in a Failure
}

// Operator turns its inputs' records into its own. It is plain data, and is
// listed in operators so that it can be sent.
type Operator interface {
	run(r *run, inputs []record.Stream, yield func(record.Batch))
}

// Metrics counts a task's work. It converts to the event package's Metrics.
type Metrics struct {
	RecordsIn           int64
	BytesIn             int64
	ShuffleReadBytes    int64
	ShuffleWriteRecords int64
	ShuffleWriteBytes   int64
	SpilledBytes        int64
	CacheHits           int64
}

// Result is what a task leaves, besides its records.
type Result struct {
	Metrics Metrics
	Shuffle []Bucket
	Stored  []Stored
	Updates []Update
	Skipped []Skipped
	Failure *Failure // if set, the rest is void
}

// Bucket is map output for one reduce partition.
type Bucket struct {
	Partition int
	Extent    block.Extent
}

// Stored is a partition that a Store operator has written.
type Stored struct {
	Store   Store
	Extent  block.Extent
	Records int64
}

// Update is what a task has added to an accumulator.
type Update struct {
	Accumulator int
	Value       []byte
}

// Skipped counts the records that one step, or the reader, has dropped as bad.
type Skipped struct {
	Count int64
	First Failure
}

// Failure is why a task, or one record, failed.
type Failure struct {
	Message string
	Label   int // of the operator
	Blame   *Blame
	Record  string // as text, if it never became a value
	Lost    string // the path of a block that must be computed again
}

// Blame names the call in generated code that was running, and its record.
type Blame struct {
	Site   int
	Record []byte // encoded; nil if the step has none, or it cannot be encoded
	Origin string // "sales.csv line 2", if known
}

// run is the state of one task.
type run struct {
	*Task
	worker   *Worker
	send     func(Message)
	result   Result
	blame    *Blame
	files    []*block.Writer // to be removed if the task fails
	combined int64           // the records that went into the latest combine
	reported time.Time
	running  int  // the label of the operator whose code is running
	holding  bool // an operator has asked for space
	eager    bool // of the operator that is starting
}

// open gives a plan's records. Below a Limit, generated code is eager: it
// passes on each record at once, so that it never runs on one that is not wanted.
func (r *run) open(p Plan, eager bool) record.Stream {
	below := eager
	switch p.Operator.(type) {
	case Limit:
		below = true
	case Store, Sort, Group, Glom:
		below = false
	}
	inputs := make([]record.Stream, len(p.Inputs))
	for i, input := range p.Inputs {
		inputs[i] = r.open(input, below)
	}
	return func(yield func(record.Batch)) {
		consumer := r.running
		r.eager, r.running = eager, p.Label
		p.Operator.run(r, inputs, func(b record.Batch) {
			r.running = consumer
			yield(b)
			r.running = p.Label
		})
		r.running = consumer
	}
}

// execute runs the task to its end.
func (r *run) execute() {
	finished := false
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(cause)
		} else if !finished {
			panic("runtime.Goexit ended the task's goroutine") // it cannot be stopped, so the worker must go
		}
	}()
	r.open(r.Plan, false)(func(b record.Batch) {
		if b.Keyed {
			b = b.Framed()
		}
		r.send(Message{Records: b.Data, Lines: b.Lines})
	})
	finished = true
}

func (r *run) fail(cause any) {
	failure := &Failure{Message: r.describe(cause), Label: r.running, Blame: r.blame}
	if fault, ok := cause.(record.Fault); ok {
		if lost, ok := errors.AsType[*block.LostError](fault.Err); ok {
			failure.Lost = lost.Path
		}
	}
	r.result = Result{Failure: failure}
	for _, file := range r.files {
		file.Remove()
	}
}

func (r *run) describe(cause any) string {
	if fault, ok := cause.(record.Fault); ok {
		return fault.Err.Error()
	}
	if r.worker.Describe != nil {
		return r.worker.Describe(cause)
	}
	return fmt.Sprint(cause)
}

// create makes a block that outlives the task, in dir if that is not empty.
func (r *run) create(dir string) *block.Writer {
	w := block.Create(block.Place{Dir: cmp.Or(dir, r.Dir), Owner: r.Owner})
	r.files = append(r.files, w)
	return w
}

// space gives what an operator that holds records may use.
func (r *run) space() keyed.Space {
	r.holding = true
	return keyed.Space{Memory: min(r.Memory/3, keyed.MaxMemory), Place: block.Place{Dir: r.Dir, Owner: r.Owner}, Spilled: func(n int64) { r.result.Metrics.SpilledBytes += n }}
}

// reading counts the records that enter the task, and reports progress.
func (r *run) reading(yield func(record.Batch)) func(record.Batch) {
	return func(b record.Batch) {
		r.result.Metrics.RecordsIn += int64(b.Count())
		if r.holding {
			r.worker.noteInput(len(b.Data), r.Memory)
		}
		if now := time.Now(); now.Sub(r.reported) > 100*time.Millisecond {
			r.reported = now
			metrics := r.result.Metrics
			r.send(Message{Progress: &metrics})
		}
		yield(b)
	}
}

func (r *run) sourceEnv() source.Env {
	return source.Env{
		FS:       r.worker.FS,
		Goshell:  r.Goshell,
		Progress: func(n int64) { r.result.Metrics.BytesIn += n },
		Note:     func(note string) { r.send(Message{Note: note}) },
	}
}

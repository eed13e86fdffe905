// Package scheduler runs actions.
//
// An action is a job. A job is cut into stages wherever it reads a shuffle or a
// survey, and a stage has one task for each partition. Within a stage the steps
// are narrow: a partition is computed from a few known partitions, in one
// worker, with nothing written down between them. Stages run one after another,
// parents first, and one whose output is already there is skipped.
package scheduler

import (
	"context"
	"errors"
	"go/types"
	"io"
	"runtime"
	"sync"
	"time"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/scratch"
	"goshell/engine/task"
	"goshell/engine/task/record"
	"goshell/engine/worker"
	"goshell/internal/diag"
)

// Config is what a Scheduler works with.
type Config struct {
	Slots   int // tasks at once
	Exec    Exec
	Limits  task.Limits
	Results int64 // the most bytes that a job may bring to the shell

	Goshell        string // the path of this binary
	Pool           *worker.Pool
	Cluster        Cluster // if not nil, it runs the tasks
	Builder        *worker.Builder
	Space          *scratch.Space
	Stdout, Stderr io.Writer // for what tasks print
	Listener       event.Listener
}

// Scheduler runs jobs. It must be used by one goroutine at a time.
type Scheduler struct {
	Config
	jobs, stages int // the next IDs
	names        int // how many have been made for a Cluster
	tiers        tiers
	uncollected  int64 // bytes of blocks written since the last garbage collection

	emitting sync.Mutex
}

// New makes a Scheduler.
func New(config Config) *Scheduler {
	return &Scheduler{Config: config, tiers: tiers{spent: map[string]time.Duration{}, noted: map[string]bool{}}}
}

// Job is an action: a node whose records the shell wants.
type Job struct {
	Action string
	Pos    diag.Pos
	Node   *lineage.Node
	// Partitions lists those to compute, in order. If nil, it is all.
	Partitions []int
	// Enough, if not 0, is the number of records after which the job may stop.
	// It then reads one partition, four, sixteen and so on, each only as far as needed
	// unless Whole is set.
	Enough int
	Whole  bool
	// Merges says that the last stage only merges the results of the one
	// before it, so the user is not told about it.
	Merges bool
	// Dry makes the job leave no mark: no events, output or accumulator updates.
	Dry bool
	// Format shows an encoded record in a message.
	Format func(t types.Type, rec []byte) string
}

// Run runs a job, and gives the records of each partition that it computed, in order.
// Its error is a *diag.Error or ctx's.
func (s *Scheduler) Run(ctx context.Context, spec Job) ([][]record.Batch, error) {
	s.collectBlocks()
	j := s.plan(spec)
	if !spec.Dry {
		s.jobs, s.stages = s.jobs+1, j.nextStage
	}
	j.State, j.Start = event.Running, time.Now()
	j.emit(j.Job)
	for _, st := range j.stages {
		if st.State == event.Skipped {
			j.emitStage(st)
		}
	}
	err := j.verifyFiles()
	if err == nil {
		j.buildEarly()
		err = j.run(ctx, j.result)
		j.rememberIfSlow()
	}
	finish(&j.Span, err)
	j.emit(j.Job)
	return j.result.records, err
}

// Explain gives the stages that a job would have, parents first. It runs nothing.
func (s *Scheduler) Explain(spec Job) []event.Stage {
	spec.Dry = true
	return s.plan(spec).Stages
}

// Emit sends an event. Any goroutine may call it.
func (s *Scheduler) Emit(e event.Event) {
	s.emitting.Lock()
	defer s.emitting.Unlock()
	if s.Listener != nil {
		s.Listener(e)
	}
}

// EmitStorage says what an RDD's cache now holds.
func (s *Scheduler) EmitStorage(r *lineage.RDD) {
	if r.Resolved() == nil {
		return
	}
	storage := event.Storage{RDD: r.Describe()}
	if cache := r.Resolved().Storage(); cache != nil {
		storage.Level = cache.Level
		for i := range storage.RDD.Partitions {
			if block := cache.Partitions[i]; block != nil {
				storage.Partitions = append(storage.Partitions, event.StoredPartition{Index: i, Records: block.Content.Records, Bytes: block.Size})
			}
		}
	}
	s.Emit(storage)
}

// collectBlocks frees the files of RDDs that the user can no longer reach. The
// shell allocates too little for that to happen by itself.
func (s *Scheduler) collectBlocks() {
	if s.uncollected > 8<<20 {
		s.uncollected /= 4 // they may still be in use, so look again later
		go runtime.GC()
	}
}

func finish(span *event.Span, err error) {
	span.End = time.Now()
	switch {
	case err == nil:
		span.State = event.Done
	case errors.Is(err, context.Canceled):
		span.State = event.Cancelled
	default:
		span.State, span.Error = event.Failed, err.Error()
	}
}

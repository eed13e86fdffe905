package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/internal/diag"
)

// maxLosses is how often a stage may find its input lost, for each partition that it has or reads.
const maxLosses = 8

// job is one run of a Job.
type job struct {
	event.Job
	scheduler *Scheduler
	spec      Job

	stages    []*stage // parents first
	byRoot    map[*lineage.Node]*stage
	result    *stage
	nextStage int

	resultBytes int64
	recurs      bool          // an earlier session has run it, and found it worth compiling
	interpreted time.Duration // its tasks' time on that tier
}

func (s *Scheduler) plan(spec Job) *job {
	j := &job{scheduler: s, spec: spec, byRoot: map[*lineage.Node]*stage{}, nextStage: s.stages}
	j.Job = event.Job{ID: s.jobs, Action: spec.Action, Pos: spec.Pos}
	j.result = &stage{root: spec.Node, silent: spec.Merges}
	j.add(j.result)
	for _, st := range j.stages {
		if !st.silent {
			j.Stages = append(j.Stages, st.Stage)
		}
	}
	return j
}

// add plans a stage, after those that it needs.
func (j *job) add(st *stage) {
	st.State, st.Job, st.Op, st.Pos = event.Pending, j.ID, j.spec.Action, j.spec.Pos
	if r := st.root.RDD; r != nil && st != j.result {
		st.Op, st.Pos = r.Op, r.Pos
		if st.survey != nil {
			st.Op, st.Survey = st.Op+" survey", true
		}
	}
	st.Tasks = st.root.Partitions
	if st == j.result && j.spec.Partitions != nil {
		st.Tasks = len(j.spec.Partitions)
	}
	if st.complete() {
		st.State = event.Skipped
	}
	st.discover()
	if st.State != event.Skipped {
		for _, parent := range j.parents(st) {
			st.Parents = append(st.Parents, parent.ID)
			if !parent.complete() && parent.shuffle != nil {
				st.size += parent.size
			}
		}
	}
	if st.ID = j.nextStage; !st.silent {
		j.nextStage++
	}
	j.stages, j.byRoot[st.root] = append(j.stages, st), st
}

// parents gives the stages whose output a stage reads. One that has been run or
// skipped, and has lost output since, is planned anew.
func (j *job) parents(st *stage) []*stage {
	var parents []*stage
	for _, wanted := range st.needs() {
		parent := j.byRoot[wanted.root]
		if parent == nil || parent.State != event.Pending && !parent.complete() {
			parent = wanted
			j.add(parent)
		}
		if !slices.Contains(parents, parent) {
			parents = append(parents, parent)
		}
	}
	return parents
}

// verifyFiles checks that the files which the job reads are as they were first seen.
func (j *job) verifyFiles() error {
	seen := map[*lineage.Node]bool{}
	for _, st := range j.stages {
		for _, n := range st.nodes {
			if n.Listing == nil || st.State == event.Skipped || isStored(n) || seen[n] {
				continue
			}
			seen[n] = true
			note, err := n.Listing.Verify()
			if err != nil {
				return &diag.Error{Message: err.Error(), Pos: n.RDD.Pos}
			}
			if note != "" {
				j.emit(event.Note{Message: note, Pos: n.RDD.Pos})
			}
		}
	}
	return nil
}

// run completes a stage. Where input turns out to be lost, it runs the stages
// that made that input again, and resumes.
func (j *job) run(ctx context.Context, st *stage) (err error) {
	defer func() {
		if st.State == event.Running {
			j.finishStage(ctx, st, &err)
		}
	}()
	for losses := 0; ; losses++ {
		if err := j.runParents(ctx, st); err != nil {
			return err
		}
		if st.State == event.Pending {
			st.State, st.Start = event.Running, time.Now()
			st.begin(j)
		}
		err := j.runTasks(ctx, st)
		lost, ok := errors.AsType[*lostInput](err)
		if !ok {
			return err
		}
		if cluster := j.scheduler.Cluster; cluster != nil {
			st.dropMissing(cluster, lost.path)
		} else {
			st.dropLost(lost.path)
		}
		if losses > maxLosses*st.width() {
			return &diag.Error{Message: "scratch data is lost again and again; is the disk failing? --local-dir moves it", Pos: j.spec.Pos}
		}
	}
}

func (j *job) runParents(ctx context.Context, st *stage) error {
	for {
		st.discover()
		parents := j.parents(st)
		if !j.spec.Dry {
			j.scheduler.stages = j.nextStage
		}
		i := slices.IndexFunc(parents, func(parent *stage) bool { return !parent.complete() })
		if i < 0 {
			return nil
		}
		if err := j.run(ctx, parents[i]); err != nil {
			return err
		}
	}
}

// finishStage hands on what the stage's finished tasks have left, even if it failed.
func (j *job) finishStage(ctx context.Context, st *stage, err *error) {
	if st.survey != nil && *err == nil {
		st.survey.Results = st.records
	}
	for _, n := range st.nodes {
		switch cache := n.Storage(); {
		case cache == nil || j.spec.Dry:
		case cache.Transient && st.shuffle != nil && *err == nil:
			cache.DropAll()
		case cache != n.Hidden && st.stored:
			j.scheduler.EmitStorage(n.RDD)
		}
	}
	if !j.spec.Dry {
		j.reportSkipped(st)
		if merging := st.mergeAccumulators(context.WithoutCancel(ctx)); *err == nil {
			*err = merging
		}
	}
	finish(&st.Span, *err)
	j.emitStage(st)
	st.finished = nil
}

func (j *job) emit(e event.Event) {
	if !j.spec.Dry {
		j.scheduler.Emit(e)
	}
}

func (j *job) emitStage(st *stage) {
	if !st.silent {
		j.emit(st.Stage)
	}
}

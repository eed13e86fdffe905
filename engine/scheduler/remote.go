package scheduler

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/internal/diag"
)

// clusterGrace is grace on a Cluster, where a task takes longer to start.
const clusterGrace = 2 * time.Second

// remoteWave is a wave whose tasks a Cluster places and retries. Any of them may
// therefore finish more than once, and only its first result counts.
type remoteWave struct {
	*wave
	partitions []int       // by the index of their plan
	positions  map[int]int // of the unfinished tasks, by partition
	live       map[int64]*remoteAttempt
	busy       []bool // by core; a core is only a lane in the timeline
	impure     bool
	cancel     context.CancelFunc
}

type remoteAttempt struct {
	attempt
	printed [2]int // bytes, by stream
}

// runOnCluster runs the wave's queue. Its tasks cannot change tier one by one,
// so the whole rest is submitted again if they are pure, and else compiled first.
func (w *wave) runOnCluster(ctx context.Context) error {
	r := &remoteWave{wave: w, positions: map[int]int{}, live: map[int64]*remoteAttempt{}}
	for _, position := range w.queue {
		r.positions[w.st.partitions[position]] = position
	}
	for len(r.positions) > 0 && r.failure == nil {
		if err := r.awaitBuild(ctx); err != nil {
			return err
		}
		submission, err := r.plan()
		if err != nil {
			return err
		}
		r.submit(ctx, submission)
	}
	if _, resumes := errors.AsType[*lostInput](r.failure); r.failure != nil && !resumes {
		r.st.printed.flushThrough(r.failedAt)
	}
	return r.failure
}

func (r *remoteWave) awaitBuild(ctx context.Context) error {
	for r.tier.waiting {
		select {
		case <-r.tier.built:
			r.switchToCompiled()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (r *remoteWave) plan() (Submission, error) {
	s, st := r.scheduler, r.st
	submission := Submission{Title: st.Op, Binary: r.tier.binary, Limits: s.Limits}
	if st.Pos.IsValid() {
		submission.Title += fmt.Sprint(" at ", st.Pos)
	}
	r.partitions = slices.Sorted(maps.Keys(r.positions))
	if st.shuffle != nil {
		submission.Shuffle = s.shuffleName(st.shuffle)
		submission.Reducers = st.root.Operator(0).(task.Scatter).Partitioner.N
		r.partitions = make([]int, st.root.Partitions)
		for i := range r.partitions {
			r.partitions[i] = i
		}
	}
	names := &naming{Scheduler: s, caches: map[*lineage.Cache]int{}, owned: map[lineage.Part]bool{}}
	for _, partition := range r.partitions {
		p := planner{stage: st, names: names}
		plan := r.planTask(&p, partition)
		if p.err != nil {
			return submission, p.err
		}
		r.impure = r.impure || p.impure
		if _, wanted := r.positions[partition]; wanted {
			for _, part := range p.stores {
				names.owned[part] = true
			}
		}
		submission.Plans = append(submission.Plans, plan)
	}
	return submission, nil
}

// submit runs the tasks until they are done, one has failed, or a faster tier is ready.
func (r *remoteWave) submit(ctx context.Context, submission Submission) {
	var running context.Context
	running, r.cancel = context.WithCancel(ctx)
	defer r.cancel()
	reports, ended := make(chan Report), make(chan error)
	go func() {
		ended <- r.scheduler.Cluster.Run(running, submission, func(report Report) { reports <- report })
	}()
	for {
		select {
		case report := <-reports:
			r.hearReport(report)
		case <-r.tier.built:
			if r.switchToCompiled(); r.tier.binary != "" && !r.impure && r.failure == nil {
				r.cancel()
			}
		case <-r.tier.timer:
			r.tierTimedOut()
		case <-r.graceOver:
			r.cancel()
		case err := <-ended:
			r.abandon(func(*remoteAttempt) bool { return true }, context.Canceled)
			switch {
			case ctx.Err() != nil:
				r.failure, r.failedAt = ctx.Err(), -1
			case r.failure != nil:
			case err == nil: // an attempt from before a loss may have made what is left
				for partition, position := range r.positions {
					r.accept(&attempt{Task: event.Task{Partition: partition}, position: position}, task.Result{})
				}
				clear(r.positions)
			case running.Err() == nil:
				r.fail(-1, diag.Errorf(r.st.Pos, "%s failed: %v", r.st.Op, err))
			}
			return
		}
	}
}

func (r *remoteWave) hearReport(report Report) {
	m := report.Message
	failed := report.Crash != nil || m.Result != nil && m.Result.Failure != nil
	if report.Plan < 0 {
		if failed { // planning its stage again either mends the cause or names it
			r.failOnCluster(-1, &lostInput{})
		}
		return
	}
	partition := r.partitions[report.Plan]
	position, wanted := r.positions[partition]
	a := r.live[report.Attempt]
	if a == nil && wanted {
		a = r.begin(report.Attempt, partition, position)
	}
	switch {
	case failed:
		var err error
		if report.Crash != nil {
			err = r.explainCrash(r.st, report.Crash)
		} else {
			err = r.explain(r.st, *m.Result.Failure)
		}
		r.abandon(func(other *remoteAttempt) bool { return other == a }, err)
		r.failOnCluster(position, err)
	case a == nil && m.Result != nil:
		r.keepStored(*m.Result)
	case a == nil:
	case m.Result != nil:
		r.succeed(report.Attempt, *m.Result)
	case len(m.Stdout)+len(m.Stderr) > 0:
		m.Stdout, m.Stderr = r.unheard(a, 0, m.Stdout), r.unheard(a, 1, m.Stderr)
		fallthrough
	default:
		if r.hear(&a.attempt, m); r.failure != nil && r.failedAt < 0 {
			r.cancel()
		}
	}
}

func (r *remoteWave) begin(id int64, partition, position int) *remoteAttempt {
	core := slices.Index(r.busy, false)
	if core < 0 {
		core, r.busy = len(r.busy), append(r.busy, false)
	}
	a := &remoteAttempt{attempt: attempt{position: position}}
	a.Task = event.Task{Job: r.ID, Stage: r.st.ID, Partition: partition, Attempt: r.attempts[position], Core: core, Tier: r.tier.name()}
	a.State, a.Start = event.Running, time.Now()
	r.live[id], r.busy[core] = a, true
	r.attempts[position]++
	r.st.TasksRunning++
	r.emitTask(&a.attempt)
	return a
}

// unheard drops the start of what an attempt prints, as far as another has printed already.
func (r *remoteWave) unheard(a *remoteAttempt, stream int, text []byte) []byte {
	heard := r.st.heard[a.position]
	repeated := min(heard[stream]-a.printed[stream], len(text))
	a.printed[stream] += len(text)
	heard[stream] += len(text) - repeated
	r.st.heard[a.position] = heard
	return text[repeated:]
}

func (r *remoteWave) close(id int64, err error) {
	a := r.live[id]
	delete(r.live, id)
	r.busy[a.Core] = false
	r.st.TasksRunning--
	finish(&a.Span, err)
}

func (r *remoteWave) succeed(id int64, result task.Result) {
	a := r.live[id]
	r.close(id, nil)
	delete(r.positions, a.Partition)
	r.measure(&a.attempt, result.Metrics)
	r.spend(&a.attempt)
	r.accept(&a.attempt, result)
	r.emitTask(&a.attempt)
	if r.attempts[a.position] > 1 {
		r.abandon(func(other *remoteAttempt) bool { return other.position == a.position }, errors.New("the cluster ran it again"))
	}
	r.cancelIfSettled()
}

// abandon ends attempts that will have no result.
func (r *remoteWave) abandon(which func(*remoteAttempt) bool, err error) {
	for id, a := range r.live {
		if which(a) {
			r.close(id, err)
			r.measure(&a.attempt, task.Metrics{})
			r.dropRecords(&a.attempt)
			r.emitTask(&a.attempt)
		}
	}
}

func (r *remoteWave) failOnCluster(position int, err error) {
	if r.fail(position, err); r.graceOver != nil {
		r.graceOver = time.After(clusterGrace)
	}
	r.cancelIfSettled()
}

// cancelIfSettled stops the tasks after a failure, unless an earlier partition may yet fail too.
func (r *remoteWave) cancelIfSettled() {
	if r.failure == nil {
		return
	}
	if _, lost := errors.AsType[*lostInput](r.failure); !lost {
		for _, position := range r.positions {
			if position < r.failedAt {
				return
			}
		}
	}
	r.cancel()
}

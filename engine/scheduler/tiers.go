package scheduler

import (
	"context"
	"errors"
	"slices"
	"time"

	"goshell/engine/codegen"
	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/worker"
)

// Exec is how tasks' functions run. Results never depend on it.
type Exec string

// The choices. Auto compiles a stage that reads much, or that has taken long interpreted.
const (
	Auto      Exec = "auto"
	Interpret Exec = "interpret"
	Compile   Exec = "compile"
)

const (
	// largeInput is about what the interpreter gets through in the time of a build.
	largeInput = 2 << 20
	// notableInput is the least for which a job is remembered, so that it is compiled if a later session runs it too.
	notableInput = 64 << 10
	// slow is the time that a segment may take interpreted, over all its jobs, before it is compiled.
	slow = 150 * time.Millisecond
	// patience is how long a large stage waits for a build. Only one that finds
	// Go's build cache empty takes longer; pure tasks then start interpreted.
	patience = 2 * time.Second
)

// tiers is what the choice of tier remembers between jobs.
type tiers struct {
	spent map[string]time.Duration // interpreting each segment
	noted map[string]bool
}

// tier is how a wave runs its tasks for now, and what may change that.
type tier struct {
	binary  string // as worker.Pool takes it
	build   *worker.Build
	waiting bool // for the build, before any task starts
	wait    event.Build
	built   <-chan struct{}
	timer   <-chan time.Time
}

func (t *tier) name() string {
	if t.binary == "" {
		return "interpreted"
	}
	return "compiled"
}

func (j *job) isLarge(st *stage) bool {
	// A Take stops early, unless a cache or a shuffle makes it read a whole partition.
	readsLittle := st == j.result && !j.spec.Whole && j.spec.Enough > 0 && j.spec.Enough < 10_000 &&
		!slices.ContainsFunc(st.nodes, func(n *lineage.Node) bool { return n.Shuffle != nil || n.Storage() != nil && !isStored(n) })
	return len(st.segments) > 0 && st.State != event.Skipped && (st.size > largeInput && !readsLittle || j.recurs)
}

// buildEarly starts a build that some stage will want, so that others can run meanwhile.
func (j *job) buildEarly() {
	s := j.scheduler
	if s.Exec != Auto {
		return
	}
	// What this session has already interpreted is built in the background instead.
	tried := func(segment *codegen.Segment) bool { return s.tiers.spent[segment.Key] > 0 }
	if segments := j.notableSegments(); segments != nil && !slices.ContainsFunc(segments, tried) {
		j.recurs = s.Builder.Recalls(segments)
	}
	if i := slices.IndexFunc(j.stages, j.isLarge); i >= 0 {
		j.startBuild(j.stages[i])
	}
}

// rememberIfSlow makes a script that is run again and again pay for one build, on its second run.
func (j *job) rememberIfSlow() {
	if segments := j.notableSegments(); segments != nil && j.scheduler.Exec == Auto && j.interpreted > slow/5 {
		j.scheduler.Builder.Remember(segments)
	}
}

func (j *job) notableSegments() []*codegen.Segment {
	if !slices.ContainsFunc(j.stages, func(st *stage) bool { return st.size > notableInput }) {
		return nil
	}
	return segmentsOf(j.stages...)
}

// startBuild gives a build for a stage. A new one holds the whole job's segments.
func (j *job) startBuild(st *stage) *worker.Build {
	if build := j.scheduler.Builder.Known(segmentsOf(st)); build != nil {
		return build
	}
	return j.scheduler.Builder.Start(segmentsOf(j.stages...))
}

func segmentsOf(stages ...*stage) []*codegen.Segment {
	var segments []*codegen.Segment
	seen := map[string]bool{}
	for _, st := range stages {
		for _, s := range st.segments {
			if !seen[s.Key] {
				seen[s.Key], segments = true, append(segments, s.Segment)
			}
		}
	}
	return segments
}

func (w *wave) chooseTier() {
	s, t := w.scheduler, &w.tier
	switch {
	case len(w.st.segments) == 0:
		t.binary = worker.AnyWorker
	case s.Exec == Interpret:
	case s.Exec == Compile || w.isLarge(w.st) || s.Cluster != nil && !w.st.isPure():
		if w.follow(w.startBuild(w.st)); t.built != nil {
			t.waiting, t.wait = true, event.Build{Job: w.ID, Span: event.Span{State: event.Running, Start: time.Now()}}
			w.emit(t.wait)
			if s.Exec == Auto && s.Cluster == nil {
				t.timer = time.After(patience)
			}
		}
	default:
		if build := s.Builder.Known(segmentsOf(w.st)); build != nil {
			w.follow(build)
		} else {
			t.timer = time.After(slow - s.tiers.spent[w.st.segments[0].Key])
		}
	}
}

// follow makes the wave use a build, now or once it is ready.
func (w *wave) follow(build *worker.Build) {
	if w.tier.build, w.tier.built = build, build.Done; build.Ready() {
		w.switchToCompiled()
	}
}

func (w *wave) tierTimedOut() {
	if w.tier.build == nil {
		w.follow(w.startBuild(w.st))
	} else if w.st.isPure() {
		w.endWait(context.Canceled)
	}
}

// isPure reports whether running the stage's functions twice cannot be noticed.
func (st *stage) isPure() bool {
	return !slices.ContainsFunc(st.segments, func(s *segment) bool { return !s.Pure() })
}

// switchToCompiled starts later tasks compiled, and restarts the running ones
// that nobody can see run twice.
func (w *wave) switchToCompiled() {
	t := &w.tier
	t.built, t.timer = nil, nil
	w.endWait(t.build.Err)
	switch {
	case errors.Is(t.build.Err, worker.ErrNoToolchain):
		w.scheduler.noteOnce("tasks are interpreted, since there is no go command on PATH; installing Go makes large jobs many times faster")
	case t.build.Err != nil:
		w.scheduler.noteOnce("tasks are interpreted, since building a worker failed: " + t.build.Err.Error())
	default:
		t.binary = t.build.Path
		w.stop(func(a *attempt) bool { return a.pure })
	}
}

func (w *wave) endWait(err error) {
	if t := &w.tier; t.waiting {
		t.waiting = false
		finish(&t.wait.Span, err)
		w.emit(t.wait)
	}
}

// spend counts the time of an interpreted task, unless it was too short to gain from compiling.
func (w *wave) spend(a *attempt) {
	if w.tier.binary != "" {
		return
	}
	took := a.End.Sub(a.Start)
	if w.interpreted += took; took > slow/5 || w.st.size > notableInput {
		w.scheduler.tiers.spent[w.st.segments[0].Key] += took
	}
}

func (s *Scheduler) noteOnce(message string) {
	if !s.tiers.noted[message] {
		s.tiers.noted[message] = true
		s.Emit(event.Note{Message: message})
	}
}

// Package history keeps a bounded record of the engine's events, for the
// shell's commands and the web UI to read.
package history

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"goshell/engine/event"
)

// The bounds. Past one, the oldest entries go first.
const (
	MaxJobs         = 200
	MaxStages       = 2000  // in all jobs; the newest job is kept whatever its size
	MaxTasks        = 20000 // in all stages
	MaxStageTasks   = 1000  // in one stage, which keeps its first ones and its failures
	MaxAccumulators = 200
)

// History is safe for concurrent use. What its methods return is the caller's
// to read, and later events do not change it.
type History struct {
	mu           sync.Mutex
	jobs         []event.Job // oldest first; their Stages hold only IDs
	droppedJobs  int
	stages       map[int]*stage
	withTasks    []*stage // oldest first
	taskCount    int
	storage      map[int]event.Storage
	accumulators map[int]event.Accumulator
	trace        event.Trace
}

type stage struct {
	current event.Stage
	tasks   map[attempt]event.Task
}

type attempt struct{ partition, number int }

// New makes an empty History.
func New() *History {
	return &History{
		stages:       map[int]*stage{},
		storage:      map[int]event.Storage{},
		accumulators: map[int]event.Accumulator{},
	}
}

// Record is an event.Listener.
func (h *History) Record(e event.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch e := e.(type) {
	case event.Job:
		h.recordJob(e)
	case event.Stage:
		h.recordStage(e)
	case event.Task:
		h.recordTask(e)
	case event.Storage:
		h.storage[e.RDD.ID] = e
		if len(e.Partitions) == 0 {
			delete(h.storage, e.RDD.ID)
		}
	case event.Accumulator:
		h.accumulators[e.ID] = e
		if len(h.accumulators) > MaxAccumulators {
			delete(h.accumulators, slices.Min(slices.Collect(maps.Keys(h.accumulators))))
		}
	}
}

func (h *History) job(id int) *event.Job {
	for i := len(h.jobs) - 1; i >= 0; i-- {
		if h.jobs[i].ID == id {
			return &h.jobs[i]
		}
	}
	return nil
}

func (h *History) recordJob(e event.Job) {
	planned := e.Stages
	job := h.job(e.ID)
	if job == nil {
		e.Stages = nil
		h.jobs = append(h.jobs, e)
		job = &h.jobs[len(h.jobs)-1]
	}
	job.Span = e.Span
	for _, s := range planned {
		if h.stages[s.ID] == nil {
			s.Job = e.ID
			h.recordStage(s)
		}
	}
	for len(h.jobs) > MaxJobs || len(h.stages) > MaxStages && len(h.jobs) > 1 {
		h.dropOldestJob()
	}
}

func (h *History) dropOldestJob() {
	for _, s := range h.jobs[0].Stages {
		h.dropTasks(h.stages[s.ID])
		delete(h.stages, s.ID)
	}
	h.jobs = slices.Delete(h.jobs, 0, 1)
	h.droppedJobs++
}

func (h *History) recordStage(e event.Stage) {
	if s := h.stages[e.ID]; s != nil {
		s.current = e
	} else if job := h.job(e.Job); job != nil {
		h.stages[e.ID] = &stage{current: e}
		job.Stages = append(job.Stages, event.Stage{ID: e.ID})
	}
}

func (h *History) recordTask(e event.Task) {
	s := h.stages[e.Stage]
	if s == nil {
		return
	}
	key := attempt{e.Partition, e.Attempt}
	if _, known := s.tasks[key]; !known {
		if len(s.tasks) >= MaxStageTasks && e.State != event.Failed {
			return
		}
		if s.tasks == nil {
			s.tasks = map[attempt]event.Task{}
			h.withTasks = append(h.withTasks, s)
		}
		h.taskCount++
	}
	s.tasks[key] = e
	for h.taskCount > MaxTasks {
		h.dropTasks(h.withTasks[0])
	}
}

func (h *History) dropTasks(s *stage) {
	if i := slices.Index(h.withTasks, s); i >= 0 {
		h.withTasks = slices.Delete(h.withTasks, i, i+1)
		h.taskCount -= len(s.tasks)
		s.tasks = nil
	}
}

// SetTrace keeps t as the last trace.
func (h *History) SetTrace(t event.Trace) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trace = t
}

// Trace gives the last trace. It has no steps if there was none.
func (h *History) Trace() event.Trace {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.trace
}

// Jobs gives the jobs, oldest first, with their stages as they are now, and how
// many older jobs are forgotten.
func (h *History) Jobs() (jobs []event.Job, dropped int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, job := range h.jobs {
		jobs = append(jobs, h.withCurrentStages(job))
	}
	return jobs, h.droppedJobs
}

// Job gives one job, with its stages as they are now.
func (h *History) Job(id int) (event.Job, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if job := h.job(id); job != nil {
		return h.withCurrentStages(*job), true
	}
	return event.Job{}, false
}

func (h *History) withCurrentStages(job event.Job) event.Job {
	job.Stages = slices.Clone(job.Stages)
	for i, s := range job.Stages {
		job.Stages[i] = h.stages[s.ID].current
	}
	return job
}

// Stages gives the stages of all jobs, oldest first.
func (h *History) Stages() []event.Stage {
	jobs, _ := h.Jobs()
	var stages []event.Stage
	for _, job := range jobs {
		stages = append(stages, job.Stages...)
	}
	return stages
}

// Stage gives one stage and those of its tasks that are kept, by partition and attempt.
func (h *History) Stage(id int) (event.Stage, []event.Task, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := h.stages[id]
	if s == nil {
		return event.Stage{}, nil, false
	}
	return s.current, slices.SortedFunc(maps.Values(s.tasks), func(a, b event.Task) int {
		return cmp.Or(cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Attempt, b.Attempt))
	}), true
}

// Storage gives the cached RDDs, by ID.
func (h *History) Storage() []event.Storage {
	h.mu.Lock()
	defer h.mu.Unlock()
	return byKey(h.storage)
}

// Accumulators gives the accumulators, by ID.
func (h *History) Accumulators() []event.Accumulator {
	h.mu.Lock()
	defer h.mu.Unlock()
	return byKey(h.accumulators)
}

func byKey[V any](m map[int]V) []V {
	var values []V
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}

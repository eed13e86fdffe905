// Package event describes what the engine is doing. The progress line, the log,
// the shell's commands and the web UI read these events and nothing else.
package event

import (
	"time"

	"goshell/internal/diag"
)

// Event is a Job, Stage, Task, Storage, Accumulator, Build or Note. Each is a
// whole snapshot that replaces the previous one with the same identity.
type Event interface{ event() }

// Listener receives events one at a time, in order. It must return quickly.
type Listener func(Event)

// State is how far a job, stage or task has come.
type State string

// The states. Only a stage can be Skipped: its output was already there.
const (
	Pending   State = "pending"
	Running   State = "running"
	Done      State = "done"
	Skipped   State = "skipped"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Span is the state and timing of a job, stage or task.
type Span struct {
	State      State
	Start, End time.Time // zero until they happen
	Error      string    // why it failed
}

// Metrics counts the work of a task, or of a stage's tasks so far.
type Metrics struct {
	RecordsIn           int64 // read from files, slices, caches and shuffles
	BytesIn             int64 // read from files and caches
	ShuffleReadBytes    int64
	ShuffleWriteRecords int64
	ShuffleWriteBytes   int64
	SpilledBytes        int64
	CacheHits           int64 // partitions read from a cache or checkpoint
}

// RDD is one step of a lineage.
type RDD struct {
	ID           int
	Op           string // "ReduceByKey"
	Name         string // from SetName, or a reader's path
	Type         string // of its elements: "Pair[string, int]"
	Pos          diag.Pos
	Partitions   int
	Parents      []int // RDD IDs; one in another stage is reached through a shuffle
	Wide         bool  // it reads a shuffle
	Persisted    bool  // marked for caching
	Cached       int   // partitions now in the cache
	Checkpointed bool
}

// Job is the work of one action.
type Job struct {
	Span
	ID     int
	Action string // "Take"
	Pos    diag.Pos
	Stages []Stage // as planned, parents first; each is Pending or Skipped
}

// Stage is a run of narrow steps, ending in a shuffle or in the job's result.
// Stage IDs are never reused: a skipped stage gets a new one in each job.
type Stage struct {
	Span
	ID, Job      int
	Op           string // the shuffle or action that it feeds
	Pos          diag.Pos
	Survey       bool  // it ends by sampling or counting records for Op, not in a shuffle
	Parents      []int // stage IDs
	RDDs         []RDD // computed in this stage, parents first
	Tasks        int
	TasksDone    int
	TasksRunning int
	InputBytes   int64 // the size of the files that it will read
	Metrics      Metrics
}

// Spared is the ID of a Stage in an explanation that holds the steps which no
// job would reach, because what follows them is cached or shuffled already.
const Spared = -1

// Task is one attempt at one partition of a stage.
type Task struct {
	Span
	Job, Stage, Partition, Attempt int
	Core                           int    // which of the back end's slots ran it
	Tier                           string // "interpreted" or "compiled"
	Metrics                        Metrics
}

// Storage is the cached part of one RDD. With no Partitions, it is gone.
type Storage struct {
	RDD        RDD
	Level      string
	Partitions []StoredPartition
}

// StoredPartition is one cached partition.
type StoredPartition struct {
	Index          int
	Records, Bytes int64
}

// Accumulator is an accumulator's value after a job.
type Accumulator struct {
	ID    int
	Pos   diag.Pos
	Value string
}

// Build is the compiling of a worker that a job waits for.
type Build struct {
	Span
	Job int
}

// Note is something that the user should hear at any log level but error.
type Note struct {
	Message string
	Pos     diag.Pos
}

func (Job) event()         {}
func (Stage) event()       {}
func (Task) event()        {}
func (Storage) event()     {}
func (Accumulator) event() {}
func (Build) event()       {}
func (Note) event()        {}

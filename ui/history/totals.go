package history

import "goshell/engine/event"

// Tally counts the stages and tasks of a job. Skipped ones are in no other count.
type Tally struct {
	Stages, StagesDone, StagesSkipped int
	Tasks, TasksDone                  int
}

// TallyOf counts the stages and tasks of job.
func TallyOf(job event.Job) Tally {
	var t Tally
	for _, s := range job.Stages {
		if s.State == event.Skipped {
			t.StagesSkipped++
			continue
		}
		t.Stages++
		t.Tasks += s.Tasks
		t.TasksDone += s.TasksDone
		if s.State == event.Done {
			t.StagesDone++
		}
	}
	return t
}

// Stored sums the cached partitions of s. Its Index means nothing.
func Stored(s event.Storage) event.StoredPartition {
	var total event.StoredPartition
	for _, p := range s.Partitions {
		total.Records += p.Records
		total.Bytes += p.Bytes
	}
	return total
}

// Presence tells, for each partition of the RDD of s, whether it is cached.
func Presence(s event.Storage) []bool {
	cached := make([]bool, s.RDD.Partitions)
	for _, p := range s.Partitions {
		if p.Index < len(cached) {
			cached[p.Index] = true
		}
	}
	return cached
}

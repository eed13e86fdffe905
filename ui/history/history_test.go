package history

import (
	"testing"

	"goshell/engine/event"
	"goshell/ui/internal/fixture"
)

func TestJobsHaveTheirStagesAsTheyAreNow(t *testing.T) {
	h := New()
	h.Record(event.Job{ID: 7, Stages: fixture.Join()})
	before, _ := h.Job(7)
	fixture.Run(h.Record, 7, fixture.Join())
	after, _ := h.Job(7)
	if got, want := TallyOf(before), (Tally{Stages: 3, StagesSkipped: 1, Tasks: 6}); got != want {
		t.Errorf("the earlier snapshot has %+v, want %+v", got, want)
	}
	if got, want := TallyOf(after), (Tally{3, 3, 1, 6, 6}); got != want {
		t.Errorf("the finished job has %+v, want %+v", got, want)
	}
}

// run records a job with that many stages, of that many tasks each.
func run(h *History, job, stages, tasks int) {
	plan := make([]event.Stage, stages)
	for i := range plan {
		plan[i] = event.Stage{ID: job*10000 + i, Tasks: tasks}
	}
	fixture.Run(h.Record, job, plan)
}

func TestOldJobsAreForgotten(t *testing.T) {
	h := New()
	for job := range MaxJobs + 5 {
		run(h, job, 1, 1)
	}
	if jobs, dropped := h.Jobs(); len(jobs) != MaxJobs || dropped != 5 || jobs[0].ID != 5 || h.taskCount != MaxJobs {
		t.Errorf("kept %d jobs from %d on, with %d tasks, and dropped %d", len(jobs), jobs[0].ID, h.taskCount, dropped)
	}
	run(h, 999, MaxStages+1, 0)
	if jobs, _ := h.Jobs(); len(jobs) != 1 || len(h.Stages()) != MaxStages+1 {
		t.Errorf("kept %d jobs and %d stages beside a huge job", len(jobs), len(h.Stages()))
	}
}

func TestTasksAreBounded(t *testing.T) {
	h := New()
	const last = MaxTasks / MaxStageTasks
	run(h, 0, last+1, MaxStageTasks+10)
	h.Record(event.Task{Span: event.Span{State: event.Failed}, Stage: last, Partition: 5000})
	if _, tasks, _ := h.Stage(0); len(tasks) != 0 || h.taskCount > MaxTasks {
		t.Errorf("the oldest stage keeps %d tasks, of %d in all", len(tasks), h.taskCount)
	}
	if _, tasks, _ := h.Stage(last); len(tasks) != MaxStageTasks+1 || tasks[MaxStageTasks].State != event.Failed {
		t.Errorf("the newest stage keeps %d tasks, want its first ones and its failure", len(tasks))
	}
}

func TestStorageAndAccumulatorsAreReplaced(t *testing.T) {
	h := New()
	h.Record(fixture.Storage())
	h.Record(fixture.Storage())
	if n := len(h.Storage()); n != 1 {
		t.Errorf("%d cached RDDs, want 1", n)
	}
	h.Record(event.Storage{RDD: fixture.Storage().RDD})
	if n := len(h.Storage()); n != 0 {
		t.Errorf("%d cached RDDs after the last partition went", n)
	}
	for id := range MaxAccumulators + 1 {
		h.Record(event.Accumulator{ID: id, Value: "old"})
		h.Record(event.Accumulator{ID: id, Value: "new"})
	}
	if all := h.Accumulators(); len(all) != MaxAccumulators || all[0].ID != 1 || all[0].Value != "new" {
		t.Errorf("%d accumulators, from %+v", len(all), all[0])
	}
}

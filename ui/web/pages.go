package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"goshell/engine/event"
	"goshell/internal/diag"
	"goshell/ui"
	"goshell/ui/history"
	"goshell/ui/words"
)

const (
	mostStageRows = 200
	mostBars      = 2000 // in a job's timeline
)

// source gives the line that was typed at pos.
func source(pos diag.Pos) string {
	return ui.Shorten(strings.ReplaceAll(strings.TrimSpace(pos.Text), "\t", " "), 200)
}

// volume is words.Volume, which a narrow column may break only before the bracket.
func volume(records, bytes int64) string {
	return strings.NewReplacer(" (", " (", " ", "\u00a0").Replace(words.Volume(records, bytes))
}

func (s *site) jobs(*http.Request) page {
	jobs, dropped := s.history.Jobs()
	slices.Reverse(jobs)
	return page{Name: "jobs", Title: "Jobs", Tab: "jobs", Data: struct {
		Jobs    []event.Job
		Dropped int
	}{jobs, dropped}}
}

// stageList is the data of a table of stages.
type stageList struct {
	Stages  []event.Stage
	Earlier int // how many are left out
}

func latest(stages []event.Stage) stageList {
	earlier := max(len(stages)-mostStageRows, 0)
	return stageList{stages[earlier:], earlier}
}

func (s *site) job(r *http.Request) page {
	job, ok := s.history.Job(id(r))
	if !ok {
		return missing(fmt.Sprintf("There is no such job. Only the last %d are kept.", history.MaxJobs))
	}
	var tasks []event.Task
	for _, stage := range job.Stages {
		if _, more, _ := s.history.Stage(stage.ID); len(tasks)+len(more) <= mostBars {
			tasks = append(tasks, more...)
		}
	}
	return page{Name: "job", Title: fmt.Sprint("Job ", job.ID), Tab: "jobs", Data: struct {
		Job      event.Job
		DAG      dag
		List     stageList
		Timeline *timeline
	}{job, drawDAG(job.Stages), latest(job.Stages), drawTimeline(tasks, history.TallyOf(job).TasksDone, time.Now())}}
}

func (s *site) stages(*http.Request) page {
	list := latest(s.history.Stages())
	slices.Reverse(list.Stages)
	return page{Name: "stages", Title: "Stages", Tab: "stages", Data: list}
}

func (s *site) stage(r *http.Request) page {
	stage, tasks, ok := s.history.Stage(id(r))
	if !ok {
		return missing("There is no such stage. Only those of the latest jobs are kept.")
	}
	return page{Name: "stage", Title: fmt.Sprint("Stage ", stage.ID), Tab: "stages", Data: struct {
		Stage    event.Stage
		Tasks    []event.Task
		Timeline *timeline
	}{stage, tasks, drawTimeline(tasks, stage.TasksDone, time.Now())}}
}

func (s *site) storage(*http.Request) page {
	return page{Name: "storage", Title: "Storage", Tab: "storage", Data: s.history.Storage()}
}

func (s *site) accumulators(*http.Request) page {
	return page{Name: "accumulators", Title: "Accumulators", Tab: "accumulators", Data: s.history.Accumulators()}
}

func (s *site) trace(r *http.Request) page {
	step, _ := strconv.Atoi(r.URL.Query().Get("step")) // anything else means the first
	return page{Name: "trace", Title: "Trace", Tab: "trace", Data: drawTrace(s.history.Trace(), step)}
}

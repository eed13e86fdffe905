package scheduler

import (
	"fmt"
	"slices"
	"strings"

	"goshell/engine/event"
	"goshell/engine/task"
	"goshell/internal/diag"
)

// lostInput is a task's finding that a block must be computed again.
type lostInput struct{ path string }

func (*lostInput) Error() string { return "its input was lost, and is computed again" }

// place names the operation in which a task failed, and the record if that is known.
func (j *job) place(st *stage, f task.Failure) (op string, pos diag.Pos, record string) {
	n := st.labelled[f.Label]
	op, pos, record = j.spec.Action, j.spec.Pos, f.Record
	if n.RDD != nil {
		op, pos = n.RDD.Op, n.RDD.Pos
	}
	if f.Blame == nil {
		return op, pos, record
	}
	site := st.byNode[n].Sites[f.Blame.Site]
	if site.Record != nil && f.Blame.Record != nil {
		if record = j.spec.Format(site.Record, f.Blame.Record); f.Blame.Origin != "" {
			record += " (" + f.Blame.Origin + ")"
		}
	}
	return site.Step.Op, site.Step.Pos, record
}

func reason(f task.Failure) string { return strings.TrimPrefix(f.Message, "runtime error: ") }

func (j *job) explain(st *stage, f task.Failure) error {
	if f.Lost != "" {
		return &lostInput{f.Lost}
	}
	op, pos, record := j.place(st, f)
	err := &diag.Error{Message: op + " failed: " + reason(f), Pos: pos, Record: record}
	if op == "Map" && f.Blame != nil {
		err.Hint = "TryMap skips the records that fail, and reports them"
	}
	return err
}

// explainCrash words the death of a worker, which cannot say which function was running.
func (j *job) explainCrash(st *stage, cause error) error {
	var suspects []string
	op, pos := st.Op, st.Pos
	for _, s := range slices.Backward(st.segments) {
		for _, site := range s.Sites[1:] {
			if name := fmt.Sprintf("%s at %s", site.Step.Op, site.Step.Pos); !slices.Contains(suspects, name) {
				op, pos, suspects = site.Step.Op, site.Step.Pos, append(suspects, name)
			}
		}
	}
	if len(suspects) < 2 {
		return diag.Errorf(pos, "%s failed: %v", op, cause)
	}
	const shown = 5
	if len(suspects) > shown {
		suspects = append(suspects[:shown], "others")
	}
	err := diag.Errorf(j.spec.Pos, "a task of %s failed: %v", j.spec.Action, cause)
	err.Hint = "it was running " + strings.Join(suspects, ", ")
	return err
}

func (j *job) tooMuch() error {
	err := diag.Errorf(j.spec.Pos, "%s would bring more than the limit of %d MB into the shell", j.spec.Action, j.scheduler.Results>>20)
	err.Hint = "look at a part with Take, write it all with SaveAsTextFile, or raise --memory"
	return err
}

// reportSkipped says how many records each step of a stage has dropped as bad, and the first.
func (j *job) reportSkipped(st *stage) {
	site := func(s task.Skipped) int {
		if s.First.Blame == nil {
			return 0
		}
		return s.First.Blame.Site
	}
	upstreamFirst := func(a, b task.Skipped) int {
		if a.First.Label != b.First.Label {
			return b.First.Label - a.First.Label
		}
		return site(a) - site(b)
	}
	var totals []task.Skipped
	for _, result := range st.results() {
		for _, skipped := range result.Skipped {
			if at, found := slices.BinarySearchFunc(totals, skipped, upstreamFirst); found {
				totals[at].Count += skipped.Count
			} else {
				totals = slices.Insert(totals, at, skipped)
			}
		}
	}
	for _, total := range totals {
		op, pos, record := j.place(st, total.First)
		count := fmt.Sprintf("%d records; the first was", total.Count)
		if total.Count == 1 {
			count = "1 record,"
		}
		j.emit(event.Note{Message: fmt.Sprintf("%s skipped %s %s: %s", op, count, record, reason(total.First)), Pos: pos})
	}
}

package ui

import (
	"fmt"
	"time"

	"goshell/engine/event"
	"goshell/ui/words"
)

func stateStyle(s event.State) Style {
	switch s {
	case event.Done:
		return Good
	case event.Running:
		return Accent
	case event.Failed:
		return Bad
	case event.Cancelled:
		return Warning
	}
	return Faint
}

func stageTitle(s event.Stage) string {
	return fmt.Sprintf("Stage %d (%s) ", s.ID, words.At(s.Op, s.Pos))
}

// stageClauses describes a stage that is over.
func stageClauses(s event.Stage) []line {
	title := styled(Faint, stageTitle(s))
	if s.State == event.Skipped {
		return []line{join(title, styled(Good, "skipped"), styled(Faint, ": its shuffle output is reused"))}
	}
	clauses := []line{join(title, styledf(Faint, "%d/%d tasks", s.TasksDone, s.Tasks))}
	return append(clauses, outcome(s.Span, s.Metrics)...)
}

func taskClauses(t event.Task) []line {
	clauses := []line{styledf(Faint, "  Task %d of stage %d on core %d", t.Partition, t.Stage, t.Core)}
	if t.Attempt > 0 {
		clauses = append(clauses, styledf(Faint, "retry %d", t.Attempt))
	}
	if t.Tier != "" {
		clauses = append(clauses, styled(Faint, t.Tier))
	}
	return append(clauses, outcome(t.Span, t.Metrics)...)
}

// outcome gives the clauses for what a stage or task did and how it ended.
func outcome(s event.Span, m event.Metrics) []line {
	var clauses []line
	if m.CacheHits > 0 {
		clauses = append(clauses, styled(Good, words.Number(m.CacheHits)+" read from cache"))
	}
	clauses = append(clauses, styled(Faint, words.Count(m.RecordsIn, "record")+" in"))
	if m.ShuffleWriteRecords > 0 {
		clauses = append(clauses, styled(Faint, words.Number(m.ShuffleWriteRecords)+" shuffled"))
	}
	if m.SpilledBytes > 0 {
		clauses = append(clauses, styled(Warning, words.Bytes(m.SpilledBytes)+" spilled"))
	}
	took := words.Duration(s.End.Sub(s.Start))
	if s.State != event.Done {
		return append(clauses, join(styled(stateStyle(s.State), string(s.State)), styled(Faint, " after "+took)))
	}
	return append(clauses, styled(Faint, took))
}

func jobClauses(j event.Job, unshownStages int) []line {
	link := " after "
	if j.State == event.Done {
		link = " in "
	}
	clauses := []line{join(
		styledf(Faint, "Job %d (%s) ", j.ID, words.At(j.Action, j.Pos)),
		styled(stateStyle(j.State), string(j.State)),
		styled(Faint, link+words.Duration(j.End.Sub(j.Start))),
	)}
	if unshownStages > 0 {
		clauses = append(clauses, styled(Faint, words.Count(unshownStages, "more stage")+" in :stages"))
	}
	return clauses
}

// liveStage describes a running stage. Its figures come first in the claim on
// width, then its name, then the bar.
func liveStage(s event.Stage, now time.Time, width int) line {
	const leastBar, mostBar = 6, 24
	figures := fmt.Sprintf("%d/%d tasks, %d running", s.TasksDone, s.Tasks, s.TasksRunning)
	done := float64(s.TasksDone) / float64(max(s.Tasks, 1))
	if read := s.Metrics.BytesIn + s.Metrics.ShuffleReadBytes; read > 0 {
		figures += ", " + words.Bytes(read)
		if seconds := now.Sub(s.Start).Seconds(); seconds > 0 {
			figures += ", " + words.Bytes(int64(float64(read)/seconds)) + "/s"
		}
	} else {
		figures += ", " + words.Elapsed(s.Span, now)
	}
	if s.InputBytes > 0 {
		done = max(done, float64(s.Metrics.BytesIn)/float64(s.InputBytes))
	}
	// The layout allows for long figures, so that it holds still as they change.
	room := width - max(len(figures), len("10/16 tasks, 2 running, 480 MB, 120 MB/s"))
	title := styled(Bold, stageTitle(s))
	if title.width()+leastBar >= room {
		title = styledf(Bold, "Stage %d (%s) ", s.ID, s.Op)
	}
	if size := min(room-title.width()-1, mostBar); size >= leastBar {
		filled := int(min(done, 1) * float64(size))
		title = join(title, repeat(Accent, "█", filled), repeat(Faint, "░", size-filled), spaces(1))
	}
	return join(title, plain(figures))
}

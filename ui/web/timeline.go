package web

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"goshell/engine/event"
	"goshell/ui/words"
)

// timeline is a lane for each core, with a bar for each task that it ran.
// Places and widths are percentages of the whole time.
type timeline struct {
	Lanes   []lane
	Ticks   []string // evenly spaced, from the start to the end
	Missing int      // finished tasks that are not shown
}

type lane struct {
	Core int
	Bars []taskBar
}

type taskBar struct {
	Task     event.Task
	X, Width string
	Labelled bool // it is wide enough for its number
}

// drawTimeline draws those of tasks that have started, out of done finished ones.
// It gives nil if there are none.
func drawTimeline(tasks []event.Task, done int, now time.Time) *timeline {
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t event.Task) bool { return t.Start.IsZero() })
	if len(tasks) == 0 {
		return nil
	}
	start, end := tasks[0].Start, tasks[0].Start
	for i, t := range tasks {
		if t.End.IsZero() {
			tasks[i].End = now
		}
		if t.Start.Before(start) {
			start = t.Start
		}
		if tasks[i].End.After(end) {
			end = tasks[i].End
		}
		if t.State == event.Done {
			done--
		}
	}
	whole := max(end.Sub(start), 1)
	percent := func(d time.Duration) float64 { return 100 * float64(d) / float64(whole) }
	bars := map[int][]taskBar{}
	for _, t := range tasks {
		width := max(percent(t.End.Sub(t.Start)), 0.2)
		bars[t.Core] = append(bars[t.Core], taskBar{
			Task: t, Labelled: width >= 3,
			X: fmt.Sprintf("%.2f%%", min(percent(t.Start.Sub(start)), 100-width)), Width: fmt.Sprintf("%.2f%%", width),
		})
	}
	line := &timeline{Missing: max(done, 0), Ticks: []string{"0", words.Duration(whole / 2), words.Duration(whole)}}
	for _, core := range slices.Sorted(maps.Keys(bars)) {
		line.Lanes = append(line.Lanes, lane{core, bars[core]})
	}
	return line
}

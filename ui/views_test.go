package ui

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"goshell/engine/event"
	"goshell/ui/internal/fixture"
)

func TestExplain(t *testing.T) {
	golden(t, 20, func(u *UI) {
		u.Explain(fixture.WordCount())
		u.Explain(fixture.Join())
		plan := fixture.Join()[:2]
		plan[0].ID, plan[1].Parents, plan[1].RDDs[0].Cached = event.Spared, nil, 2
		u.Explain(plan)
		plan = chain(3)
		plan[0].Op, plan[0].Survey, plan[1].Op, plan[1].RDDs = "SortBy survey", true, "SortBy", nil
		plan[2].RDDs[0].ID, plan[2].RDDs[0].Op = 4, "SortBy"
		u.Explain(plan)
	})
}

// chain plans n stages, each reading the one before.
func chain(n int) []event.Stage {
	plan := make([]event.Stage, n)
	for i := range plan {
		plan[i] = fixture.WordCount()[1]
		plan[i].ID, plan[i].Parents = i, []int{i - 1}
	}
	return plan
}

func TestExplainLeavesOutTheMiddleOfALongLineage(t *testing.T) {
	got := onTerminal(80, func(u *UI) { u.Explain(chain(300)) })
	for _, want := range []string{"Stage 0 ", "… 270 more stages", "Stage 299 ", "600 tasks in 300 stages"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTrace(t *testing.T) {
	golden(t, 20, func(u *UI) {
		u.Trace(fixture.Trace(true))
		u.Trace(fixture.Trace(false))
	})
}

func TestTracePartial(t *testing.T) {
	step := event.TraceStep{RDD: event.RDD{Op: "Range", Type: "int", Partitions: 12}, Partitions: make([]event.TracePartition, 12)}
	for i := range 200 {
		step.Partitions[0].Records = append(step.Partitions[0].Records, fmt.Sprint(i))
	}
	step.Partitions[1] = event.TracePartition{Records: []string{"世界🙂", "\x1b[2J"}, More: 998}
	golden(t, 20, func(u *UI) { u.Trace(event.Trace{Partial: true, Steps: []event.TraceStep{step}}) })
}

func TestTraceCountsAreLowerBoundsWhenPartitionsAreLeftOut(t *testing.T) {
	trace := fixture.Trace(true)
	trace.Steps = trace.Steps[2:]
	trace.Steps[0].RDD.Partitions = 50
	got := onTerminal(200, func(u *UI) { u.Trace(trace) })
	for _, want := range []string{"8+ records", "leaves 6+ records to send", "… 48 more partitions", "only a part", "last 2 steps"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTraceSaysWhenACombineSavesNothing(t *testing.T) {
	trace := fixture.Trace(false)
	trace.Steps[3].Shuffles[0].Combined = true
	if got := onTerminal(200, func(u *UI) { u.Trace(trace) }); !strings.Contains(got, "no key twice in a partition: 8 records to send") {
		t.Error(got)
	}
}

func TestPartitions(t *testing.T) {
	golden(t, 20, func(u *UI) {
		u.Partitions([]int{120, 0, 9500, 1, 800})
		u.Partitions([]int{2, 3})
		u.Partitions([]int{0, 0})
		u.Partitions(nil)
	})
}

func TestHistogram(t *testing.T) {
	golden(t, 20, func(u *UI) {
		u.Histogram([]float64{0, 10.0 / 3, 20.0 / 3, 10}, []int{1, 4000, 250})
		u.Histogram([]float64{1000.001, 1000.002, 1000.003}, []int{2, 1})
		u.Histogram([]float64{math.Inf(-1), 0, 2500000}, []int{2, 1})
		u.Histogram([]float64{5, 5}, []int{3})
	})
}

func TestLists(t *testing.T) {
	golden(t, 20, func(u *UI) {
		lists := func() {
			u.Jobs()
			u.Stages()
			u.Storage()
		}
		lists()
		fixture.Run(u.History().Record, 0, fixture.WordCount())
		fixture.Run(u.History().Record, 1, fixture.Join())
		u.Listen(fixture.Storage())
		lists()
	})
}

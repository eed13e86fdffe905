package words

import (
	"fmt"
	"slices"
	"strings"

	"goshell/engine/event"
)

// Dependency gives "source", "narrow" or "wide".
func Dependency(r event.RDD) string {
	switch {
	case r.Wide:
		return "wide"
	case len(r.Parents) == 0:
		return "source"
	}
	return "narrow"
}

// RDDs gives "#2 and #5", or counts them if they are many.
func RDDs(ids []int) string {
	if len(ids) > 4 {
		return Count(len(ids), "RDD")
	}
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = fmt.Sprint("#", id)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// amount is a number of traced records, which is a lower bound if partitions are left out.
type amount struct {
	n    int
	more bool
}

func (a amount) String() string {
	switch {
	case a.more && a.n == 0:
		return "records not shown"
	case a.more:
		return Number(a.n) + "+ records"
	}
	return Count(a.n, "record")
}

// tally counts the records in runs, which are the first of that many partitions.
func tally(runs []event.TracePartition, partitions int) amount {
	a := amount{more: len(runs) < partitions}
	for _, run := range runs {
		a.n += len(run.Records) + run.More
	}
	return a
}

func tallyStep(step event.TraceStep) amount { return tally(step.Partitions, step.RDD.Partitions) }

func tallySent(t event.Trace, s event.TraceShuffle, reader event.RDD) amount {
	parent, _ := Step(t, s.Parent)
	a := amount{more: len(s.Sent) < parent.RDD.Partitions}
	for _, runs := range s.Sent {
		from := tally(runs, reader.Partitions)
		a.n, a.more = a.n+from.n, a.more || from.more
	}
	return a
}

// Step finds the step of t for the RDD with that ID.
func Step(t event.Trace, id int) (event.TraceStep, bool) {
	if i := slices.IndexFunc(t.Steps, func(s event.TraceStep) bool { return s.RDD.ID == id }); i >= 0 {
		return t.Steps[i], true
	}
	return event.TraceStep{}, false
}

// Records counts the records at a step of t: "6 records", or "20+ records" if partitions are left out.
func Records(t event.Trace, step event.TraceStep) string {
	if t.Partial {
		return tallyStep(step).String() + " traced"
	}
	return tallyStep(step).String()
}

// Sent counts the records that a shuffle of t sends to reader.
func Sent(t event.Trace, s event.TraceShuffle, reader event.RDD) string {
	return tallySent(t, s, reader).String()
}

// Shuffle says what a shuffle of t sends to reader, and what a map-side combine saved.
func Shuffle(t event.Trace, s event.TraceShuffle, reader event.RDD) string {
	sent := tallySent(t, s, reader)
	if !s.Combined {
		return "no map-side combine, so all are sent: " + sent.String()
	}
	if parent, ok := Step(t, s.Parent); ok && !sent.more && !tallyStep(parent).more {
		if sent == tallyStep(parent) {
			return fmt.Sprintf("map-side combine finds no key twice in a partition: %s to send", sent)
		}
		return fmt.Sprintf("map-side combine first, so %s to send instead of %s", sent, Number(tallyStep(parent).n))
	}
	return fmt.Sprintf("map-side combine first, which leaves %s to send", sent)
}

// Caveat says what t leaves out, or "" if nothing. If clipped, its drawing left out more.
func Caveat(t event.Trace, clipped bool) string {
	earlier := false
	goesOn := func(run event.TracePartition) bool { return run.More > 0 }
	for _, step := range t.Steps {
		clipped = clipped || tallyStep(step).more || slices.ContainsFunc(step.Partitions, goesOn)
		for _, s := range step.Shuffles {
			clipped = clipped || tallySent(t, s, step.RDD).more || slices.ContainsFunc(slices.Concat(s.Sent...), goesOn)
		}
		for _, id := range step.RDD.Parents {
			_, known := Step(t, id)
			earlier = earlier || !known
		}
	}
	var caveats []string
	if t.Partial {
		caveats = append(caveats, "The data is large, so only the start of it was traced: totals are of that part.")
	}
	if clipped {
		caveats = append(caveats, "This shows only a part of the records: … marks where there are more.")
	}
	if earlier {
		caveats = append(caveats, "Only the last "+Count(len(t.Steps), "step")+" are shown.")
	}
	return strings.Join(caveats, " ")
}

package words

import (
	"fmt"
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

// Records counts the records in runs: "6 records", or "over 20 records" if some are left out.
func Records(runs ...event.TracePartition) string {
	n, more := tally(runs)
	switch {
	case more && n == 0:
		return "some records"
	case more:
		return "over " + Count(n, "record")
	}
	return Count(n, "record")
}

func tally(runs []event.TracePartition) (n int, more bool) {
	for _, run := range runs {
		n, more = n+len(run.Records), more || run.More
	}
	return n, more
}

// Shuffle says what a shuffle of t sends, and what a map-side combine saved.
func Shuffle(t event.Trace, s event.TraceShuffle) string {
	var sent []event.TracePartition
	for _, from := range s.Sent {
		sent = append(sent, from...)
	}
	if !s.Combined {
		return "no map-side combine, so every record is sent: " + Records(sent...)
	}
	for _, step := range t.Steps {
		if before, more := tally(step.Partitions); step.RDD.ID == s.Parent && !more {
			return fmt.Sprintf("map-side combine first, so %s to send instead of %s", Records(sent...), Number(before))
		}
	}
	return "map-side combine first, which leaves " + Records(sent...) + " to send"
}

// IsPartial reports whether t leaves out any records or partitions.
func IsPartial(t event.Trace) bool {
	for _, step := range t.Steps {
		if _, more := tally(step.Partitions); more || len(step.Partitions) < step.RDD.Partitions {
			return true
		}
		for _, s := range step.Shuffles {
			for _, from := range s.Sent {
				if _, more := tally(from); more {
					return true
				}
			}
		}
	}
	return false
}

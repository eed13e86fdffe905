// Package words puts the engine's figures into words, the same in the terminal
// and on the web.
package words

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"goshell/engine/event"
	"goshell/internal/diag"
)

// Number gives "1,234".
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Count gives "1 task" or "1,234 tasks".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Bytes gives "1.5 MB".
func Bytes(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// Duration gives "0.4 ms", "14 ms", "2.4 s" or "3 min 5 s".
func Duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}

// Elapsed gives how long s took or has run, or "" if it never started.
func Elapsed(s event.Span, now time.Time) string {
	if s.Start.IsZero() || s.State == event.Skipped {
		return ""
	}
	if !s.End.IsZero() {
		now = s.End
	}
	return Duration(now.Sub(s.Start))
}

// At gives "ReduceByKey at in[2]:1".
func At(op string, pos diag.Pos) string {
	if !pos.IsValid() {
		return op
	}
	return op + " at " + pos.String()
}

// Volume gives "99 (1.2 kB)" for records and their size, leaving out a zero.
func Volume(records, bytes int64) string {
	switch {
	case bytes == 0 && records == 0:
		return ""
	case bytes == 0:
		return Number(records)
	case records == 0:
		return Bytes(bytes)
	}
	return Number(records) + " (" + Bytes(bytes) + ")"
}

// Caching says how much of an RDD is kept, or "" if it is not meant to be.
func Caching(r event.RDD) string {
	switch {
	case r.Checkpointed:
		return "checkpointed"
	case r.Cached > 0 && r.Cached >= r.Partitions:
		return "cached"
	case r.Cached > 0:
		return fmt.Sprintf("%d of %d cached", r.Cached, r.Partitions)
	case r.Persisted:
		return "to be cached"
	}
	return ""
}

// Ranges gives "0-3, 5" for ascending numbers.
func Ranges(numbers []int) string {
	var runs []string
	for i := 0; i < len(numbers); i++ {
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		run := fmt.Sprint(numbers[first])
		if i > first {
			run += fmt.Sprint("-", numbers[i])
		}
		runs = append(runs, run)
	}
	return strings.Join(runs, ", ")
}

// Place gives "in[2]:1", or "" for nowhere.
func Place(pos diag.Pos) string {
	if !pos.IsValid() {
		return ""
	}
	return pos.String()
}

// Relay says what a stage with no RDDs of its own does: it is the second pass of a sort.
const Relay = "routes the surveyed records to their partitions"

package ui

import (
	"fmt"
	"strconv"
	"time"

	"goshell/engine/event"
	"goshell/ui/history"
	"goshell/ui/words"
)

const mostListed = 30 // jobs or stages on a terminal

// Jobs lists the latest jobs.
func (u *UI) Jobs() {
	jobs, dropped := u.history.Jobs()
	t := table{columns: []column{
		{heading: "Job", numeric: true}, {heading: "Action"}, {heading: "At"}, {heading: "State"},
		{heading: "Stages"}, {heading: "Tasks", numeric: true}, {heading: "Time", numeric: true},
	}}
	for _, j := range jobs {
		tally := history.TallyOf(j)
		stages := plain(fraction(tally.StagesDone, tally.Stages))
		if tally.StagesSkipped > 0 {
			stages = join(stages, plain(", "), styledf(Good, "%d skipped", tally.StagesSkipped))
		}
		t.add(plain(strconv.Itoa(j.ID)), styled(Bold, j.Action), styled(Faint, words.Place(j.Pos)), state(j.State),
			stages, plain(fraction(tally.TasksDone, tally.Tasks)), plain(words.Elapsed(j.Span, time.Now())))
	}
	u.printLatest(t, dropped, "job", "No jobs yet. An action, such as Count, starts one.")
}

// Stages lists the stages of the latest jobs.
func (u *UI) Stages() {
	t := table{columns: []column{
		{heading: "Stage", numeric: true}, {heading: "Job", numeric: true}, {heading: "For"}, {heading: "State"},
		{heading: "Tasks", numeric: true}, {heading: "Records in", numeric: true},
		{heading: "Shuffled", numeric: true, optional: true}, {heading: "Time", numeric: true},
		{heading: "Spilled", numeric: true, optional: true}, {heading: "Cached", numeric: true, optional: true},
	}}
	roomy := u.Width() >= 110
	for _, s := range u.history.Stages() {
		m := s.Metrics
		op, tasks := styled(Bold, s.Op), fraction(s.TasksDone, s.Tasks)
		if roomy {
			op = join(op, styled(Faint, " "+words.Place(s.Pos)))
		} else {
			m.BytesIn, m.ShuffleWriteBytes = 0, 0
		}
		if s.State == event.Skipped {
			tasks = ""
		}
		t.add(plain(strconv.Itoa(s.ID)), plain(strconv.Itoa(s.Job)), op, state(s.State), plain(tasks),
			plain(words.Volume(m.RecordsIn, m.BytesIn)), plain(words.Volume(m.ShuffleWriteRecords, m.ShuffleWriteBytes)),
			plain(words.Elapsed(s.Span, time.Now())), styled(Warning, words.Volume(0, m.SpilledBytes)), styled(Good, words.Volume(m.CacheHits, 0)))
	}
	u.printLatest(t, 0, "stage", "No stages yet. An action, such as Count, runs some.")
}

// printLatest prints the last rows of t, after a count of the earlier ones.
func (u *UI) printLatest(t table, earlier int, noun, ifEmpty string) {
	if len(t.rows) == 0 {
		u.print(paragraph(Faint, ifEmpty, u.Width())...)
		return
	}
	width := unlimited
	if u.IsTerminal() {
		width = u.Width()
		extra := max(len(t.rows)-mostListed, 0)
		t.rows, earlier = t.rows[extra:], earlier+extra
	}
	if earlier > 0 {
		u.print(styled(Faint, ellipsis+" "+words.Count(earlier, "earlier "+noun)))
	}
	u.print(t.lines(width)...)
}

// Storage lists the cached RDDs, and which of their partitions are there.
func (u *UI) Storage() {
	t := table{columns: []column{
		{heading: "RDD", numeric: true}, {heading: "Made by"}, {heading: "Name", optional: true}, {heading: "Level"},
		{heading: "Cached"}, {heading: "Records", numeric: true}, {heading: "Size", numeric: true},
	}}
	for _, s := range u.history.Storage() {
		total := history.Stored(s)
		t.add(styledf(Plain, "#%d", s.RDD.ID), join(styled(Bold, s.RDD.Op), styled(Faint, " "+words.Place(s.RDD.Pos))),
			plain(s.RDD.Name), plain(s.Level), cachedPartitions(s), plain(words.Number(total.Records)), plain(words.Bytes(total.Bytes)))
	}
	u.printLatest(t, 0, "RDD", "Nothing is cached. Call Cache on an RDD, then run an action on it.")
}

// cachedPartitions gives "2/3 ■□■", with the squares only if they are few.
func cachedPartitions(s event.Storage) line {
	const mostSquares = 12
	l := plain(fraction(len(s.Partitions), s.RDD.Partitions) + " ")
	if s.RDD.Partitions > mostSquares {
		return l.trim()
	}
	for _, cached := range history.Presence(s) {
		if cached {
			l = join(l, styled(Good, "■"))
		} else {
			l = join(l, styled(Faint, "□"))
		}
	}
	return l
}

func fraction(done, total int) string { return fmt.Sprintf("%d/%d", done, total) }

func state(s event.State) line { return styled(stateStyle(s), string(s)) }

package ui

import (
	"fmt"
	"slices"

	"goshell/engine/event"
	"goshell/ui/words"
)

const (
	mostTracedPartitions = 8
	mostTracedLines      = 8 // in one partition's box
	mostSentLines        = 4 // from one partition to one other
)

// Trace draws the records at each step, a box for each partition, and at a
// shuffle what each partition sends to which. The web UI shows it too.
func (u *UI) Trace(t event.Trace) {
	u.history.SetTrace(t)
	d := traceDrawing{width: u.Width()}
	for i, step := range t.Steps {
		previous := -1
		if i > 0 {
			previous = t.Steps[i-1].RDD.ID
		}
		for _, s := range step.Shuffles {
			d.shuffle(t, s, step.RDD, s.Parent == previous && len(step.Shuffles) == 1)
		}
		d.step(t, step, previous)
	}
	if caveat := words.Caveat(t, d.partial); caveat != "" {
		d.add(paragraph(Warning, caveat, d.width)...)
	}
	u.print(d.lines...)
}

type traceDrawing struct {
	lines   []line
	width   int
	partial bool // something was left out
}

func (d *traceDrawing) add(lines ...line) { d.lines = append(d.lines, lines...) }

// heading adds marker and then parts, on as few lines as they fit.
func (d *traceDrawing) heading(marker line, parts ...line) {
	d.add(hang(marker, flow(parts, styled(Faint, " · "), d.width-marker.width()))...)
}

func (d *traceDrawing) step(t event.Trace, step event.TraceStep, previous int) {
	r := step.RDD
	marker, kind := plain("▼ "), dependency(r)
	switch {
	case len(r.Parents) == 0:
		marker = plain("● ")
		if previous >= 0 {
			d.add(nil)
		}
	case r.Wide:
		marker = styled(Warning, "▼ ")
	}
	if len(r.Parents) > 1 || len(r.Parents) == 1 && r.Parents[0] != previous {
		kind = join(kind, plain(", from "+words.RDDs(r.Parents)))
	}
	parts := []line{join(styled(Bold, r.Op), styledf(Faint, " #%d", r.ID)), kind, plain(words.Records(t, step))}
	if r.Type != "" {
		parts = append(parts, styled(Type, r.Type))
	}
	if r.Pos.IsValid() {
		parts = append(parts, styled(Faint, r.Pos.String()))
	}
	d.heading(marker, parts...)
	height := mostTracedLines
	if len(step.Partitions) > 4 { // they take several rows
		height /= 2
	}
	d.boxes(len(step.Partitions), r.Partitions, widestRecord(step.Partitions), "",
		func(i, room int) []line { return d.records(step.Partitions[i], Plain, room, height) })
}

// shuffle draws the sending side of s. Records take the colour of the box that they go to.
func (d *traceDrawing) shuffle(t event.Trace, s event.TraceShuffle, reader event.RDD, followsParent bool) {
	title := styled(Warning, "Shuffle")
	if !followsParent {
		title = join(title, styledf(Warning, " of #%d", s.Parent))
	}
	d.heading(styled(Warning, "▼ "), title, plain(words.Shuffle(t, s, reader)))
	parent, _ := words.Step(t, s.Parent)
	labelWidth := TextWidth(fmt.Sprintf("to %d: ", max(reader.Partitions-1, 0)))
	d.boxes(len(s.Sent), parent.RDD.Partitions, labelWidth+widestRecord(slices.Concat(s.Sent...)), " sends", func(from, room int) []line {
		var lines []line
		shown := 0
		for to, run := range s.Sent[from] {
			if len(run.Records) == 0 {
				continue
			}
			if shown++; shown > mostTracedPartitions {
				d.partial = true
				return append(lines, styled(Faint, ellipsis))
			}
			style := partitionStyle(to)
			label := styledf(style, "to %d: ", to).left(labelWidth)
			lines = append(lines, hang(label, d.records(run, style, room-labelWidth, mostSentLines))...)
		}
		if len(s.Sent[from]) < reader.Partitions {
			return append(lines, styled(Faint, ellipsis))
		}
		if lines == nil {
			return []line{styled(Faint, "nothing")}
		}
		return lines
	})
}

func widestRecord(runs []event.TracePartition) int {
	widest := 0
	for _, run := range runs {
		for _, record := range run.Records {
			widest = max(widest, plain(record).width())
		}
	}
	return widest
}

// records lays out run in at most height lines, ending with a count of the rest.
func (d *traceDrawing) records(run event.TracePartition, style Style, room, height int) []line {
	if len(run.Records) == 0 {
		return []line{styled(Faint, "empty")}
	}
	items := make([]line, len(run.Records))
	for i, record := range run.Records {
		items[i] = styled(style, record)
	}
	for n := len(items); ; n-- {
		shown := items[:n:n]
		if more := len(items) - n + run.More; more > 0 {
			shown, d.partial = append(shown, styled(Faint, ellipsis+" "+words.Number(more)+" more")), true
		}
		if lines := flow(shown, spaces(1), room); len(lines) <= height {
			return lines
		}
	}
}

// boxes draws the first of total partitions, of which known have content, side by
// side in as many rows as it takes to give most records the columns that they want.
func (d *traceDrawing) boxes(known, total, wanted int, suffix string, content func(partition, room int) []line) {
	const mostWanted = 34
	n := min(known, mostTracedPartitions)
	least := max(min(wanted, mostWanted), len("partition 0"+suffix)+1) + boxMargin
	fit := max((d.width+1)/(least+1), 1)
	rows := max((n+fit-1)/fit, 1)
	across := max((n+rows-1)/rows, 1)
	width := (d.width+1)/across - 1
	for first := 0; first < n; first += across {
		var contents [][]line
		height := 0
		for i := first; i < min(first+across, n); i++ {
			contents = append(contents, content(i, width-boxMargin))
			height = max(height, len(contents[i-first]))
		}
		row := make([]line, height+2)
		for i, lines := range contents {
			edge := partitionStyle(first + i)
			if suffix != "" {
				edge = Faint
			}
			lines = append(lines, make([]line, height-len(lines))...)
			for y, l := range box(edge, styledf(edge, "partition %d%s", first+i, suffix), lines, width) {
				row[y] = join(row[y], l, spaces(1))
			}
		}
		d.add(row...)
	}
	if total = max(total, known); n < total {
		d.add(rest(total-n, "partition"))
		d.partial = true
	}
}

package web

import (
	"fmt"
	"slices"

	"goshell/engine/event"
	"goshell/ui"
	"goshell/ui/words"
)

const (
	colours         = 8 // .c0 to .c7 in style.css
	uncoloured      = -1
	mostTracedBoxes = colours
	mostRecordChars = 120
)

// traceView is one frame of a trace, and the way to the others.
type traceView struct {
	Frame          frame
	Steps          []stepLink
	Previous, Next int // frame numbers, from 1; 0 for none
	Caveat         string
}

type stepLink struct {
	Number        int
	Name          string
	Wide, Current bool
}

// frame is one move of the records: from the rows above to the row below.
type frame struct {
	Name, Caption string
	RDD           event.RDD
	Wide          bool
	Above         []row
	Arrows        []traceArrow
	Below         row
}

// row is the partitions of an RDD at one moment.
type row struct {
	Label  string
	Boxes  []partitionBox
	Hidden int // further partitions
}

type partitionBox struct {
	Colour int
	Groups []group
}

// group is records that are shown together, such as those bound for one partition.
type group struct {
	Label   string
	Colour  int
	Records []string
	More    int
}

type traceArrow struct {
	From, To string // percentages of the width
	Colour   int
}

// drawTrace gives the frame of t with that number, or the nearest one. It gives nil for no trace.
func drawTrace(t event.Trace, number int) *traceView {
	var frames []frame
	for _, step := range t.Steps {
		frames = append(frames, framesOf(t, step)...)
	}
	if len(frames) == 0 {
		return nil
	}
	number = min(max(number, 1), len(frames))
	view := &traceView{Frame: frames[number-1], Previous: number - 1, Next: (number + 1) % (len(frames) + 1), Caveat: words.Caveat(t, false)}
	for i, f := range frames {
		view.Steps = append(view.Steps, stepLink{i + 1, f.Name, f.Wide, i+1 == number})
	}
	return view
}

// framesOf gives the frames that lead to step: two for each shuffle, and one for its own work.
func framesOf(t event.Trace, step event.TraceStep) []frame {
	var frames []frame
	last := frame{Name: step.RDD.Op, RDD: step.RDD, Below: stepRow(t, step)}
	for _, id := range step.RDD.Parents {
		if !slices.ContainsFunc(step.Shuffles, func(s event.TraceShuffle) bool { return s.Parent == id }) {
			last.Above = append(last.Above, parentRows(t, id)...)
		}
	}
	for _, s := range step.Shuffles {
		sent, received, arrows := shuffleRows(t, s, step.RDD)
		prepare := frame{
			Name: "address", RDD: step.RDD, Wide: true, Above: parentRows(t, s.Parent), Arrows: straightDown(sent), Below: sent,
			Caption: "Each record is given the partition that it will go to (" + words.Shuffle(t, s, step.RDD) + ").",
		}
		if s.Combined {
			prepare.Name = "combine"
			prepare.Caption = "Within each partition, records with the same key are merged (" + words.Shuffle(t, s, step.RDD) + ")."
		}
		frames = append(frames, prepare, frame{
			Name: "shuffle", RDD: step.RDD, Wide: true, Above: []row{sent}, Arrows: arrows, Below: received,
			Caption: "The records move between partitions. One stage ends here and the next begins.",
		})
		last.Above = append(last.Above, received)
	}
	switch {
	case len(step.Shuffles) > 0:
		last.Caption = "Each partition finishes the work on what it received."
	case len(step.RDD.Parents) == 0:
		last.Caption = "The records start out divided among the partitions."
	default:
		last.Caption = "A narrow step: it needs no shuffle."
	}
	// Partition i feeds partition i unless the step rearranges them, as Union and Coalesce do.
	if len(last.Above) > 0 {
		last.Arrows = straightDown(last.Below)
		if slices.ContainsFunc(last.Above, func(r row) bool { return r.size() != last.Below.size() }) {
			last.Arrows = []traceArrow{{"50%", "50%", uncoloured}}
		}
	}
	return append(frames, last)
}

func (r row) size() int { return len(r.Boxes) + r.Hidden }

func parentRows(t event.Trace, id int) []row {
	if step, ok := words.Step(t, id); ok {
		return []row{stepRow(t, step)}
	}
	return nil
}

func newRow(label string, known, total int) row {
	r := row{Label: label, Boxes: make([]partitionBox, min(known, mostTracedBoxes))}
	r.Hidden = max(total, known) - len(r.Boxes)
	for i := range r.Boxes {
		r.Boxes[i].Colour = i
	}
	return r
}

func (b *partitionBox) add(label string, colour int, run event.TracePartition) {
	if len(run.Records) == 0 {
		return
	}
	g := group{Label: label, Colour: colour, More: run.More}
	for _, record := range run.Records {
		g.Records = append(g.Records, ui.Shorten(record, mostRecordChars))
	}
	b.Groups = append(b.Groups, g)
}

func stepRow(t event.Trace, step event.TraceStep) row {
	label := fmt.Sprintf("%s #%d: %s", step.RDD.Op, step.RDD.ID, words.Records(t, step))
	r := newRow(label, len(step.Partitions), step.RDD.Partitions)
	for i := range r.Boxes {
		r.Boxes[i].add("", uncoloured, step.Partitions[i])
	}
	return r
}

// shuffleRows gives both ends of s and the arrows between them. Records and
// arrows have the colour of the partition that they go to.
func shuffleRows(t event.Trace, s event.TraceShuffle, reader event.RDD) (sent, received row, arrows []traceArrow) {
	targets := 0
	for _, runs := range s.Sent {
		targets = max(targets, len(runs))
	}
	amount := words.Sent(t, s, reader)
	parent, _ := words.Step(t, s.Parent)
	sent = newRow("To send: "+amount, len(s.Sent), parent.RDD.Partitions)
	received = newRow(fmt.Sprintf("Received from #%d: %s", s.Parent, amount), targets, reader.Partitions)
	for from, runs := range s.Sent {
		for to, run := range runs {
			if from < len(sent.Boxes) {
				sent.Boxes[from].add(fmt.Sprint("to ", to), to%colours, run)
			}
			if to < len(received.Boxes) {
				received.Boxes[to].add(fmt.Sprint("from ", from), to, run)
			}
			if from < len(sent.Boxes) && to < len(received.Boxes) && len(run.Records) > 0 {
				arrows = append(arrows, traceArrow{sent.point(from, to, targets), received.point(to, from, len(s.Sent)), to})
			}
		}
	}
	return sent, received, arrows
}

// point gives the place of the nth of some arrows along the middle of box i.
func (r row) point(i, nth, of int) string {
	within := 0.3 + 0.4*(float64(nth)+0.5)/float64(min(of, mostTracedBoxes))
	return fmt.Sprintf("%.2f%%", 100*(float64(i)+within)/float64(len(r.Boxes)))
}

func straightDown(r row) []traceArrow {
	var arrows []traceArrow
	for i := range r.Boxes {
		at := r.point(i, 0, 1)
		arrows = append(arrows, traceArrow{at, at, uncoloured})
	}
	return arrows
}

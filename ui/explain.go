package ui

import (
	"fmt"
	"slices"
	"strings"

	"goshell/engine/event"
	"goshell/ui/words"
)

const (
	mostExplainedStages = 30
	mostExplainedSteps  = 40 // in one stage
)

// Explain draws a lineage as the stages that a job would run, parents first.
func (u *UI) Explain(stages []event.Stage) {
	half := mostExplainedStages / 2
	shown := stages
	if len(stages) > mostExplainedStages {
		shown = slices.Concat(stages[:half], stages[len(stages)-half:])
	}
	contents, inner := stepLines(shown, u.Width()-boxMargin)
	for _, s := range shown {
		inner = max(inner, min(explainTitle(s).width()+2, u.Width()-boxMargin))
	}
	var lines []line
	for i, s := range shown {
		if i == half && len(shown) < len(stages) {
			lines = append(lines, rest(len(stages)-len(shown), "stage"), nil)
		}
		edge := Accent
		if s.State == event.Skipped {
			edge = Faint
		}
		lines = append(lines, box(edge, explainTitle(s), contents[i], inner+boxMargin)...)
		if i < len(shown)-1 {
			lines = append(lines, shuffleLink(s, shown[i+1], stages, u.Width())...)
		}
	}
	u.print(append(lines, paragraph(Plain, planSummary(stages), u.Width())...)...)
}

func explainTitle(s event.Stage) line {
	if s.ID == event.Spared {
		return join(styled(Good, "Not needed"), styled(Faint, ": what follows is cached or already shuffled"))
	}
	title := styledf(Bold, "Stage %d", s.ID)
	if s.State == event.Skipped {
		return join(title, styled(Faint, " · "), styled(Good, "skipped"), styled(Faint, ": its shuffle output is reused"))
	}
	return join(title, styled(Faint, " · "), plain(words.Count(s.Tasks, "task")))
}

// shuffleLink says where the output of s goes, with an arrow if that is the next box.
func shuffleLink(s, next event.Stage, stages []event.Stage, width int) []line {
	var readers []int
	for _, other := range stages {
		if slices.Contains(other.Parents, s.ID) {
			readers = append(readers, other.ID)
		}
	}
	what := join(styled(Warning, "shuffle"), plain(" for "+words.At(s.Op, s.Pos)))
	if s.Survey {
		what = join(styled(Warning, "survey"), plain(" of the records for "+words.At(strings.TrimSuffix(s.Op, " survey"), s.Pos)))
	}
	if len(readers) == 1 && readers[0] == next.ID {
		return []line{join(styled(Warning, "  ┃ "), what).cut(width), styled(Warning, "  ▼")}
	}
	if len(readers) == 0 {
		return []line{styled(Faint, "  ┊")}
	}
	slices.Sort(readers)
	to := "stage "
	if len(readers) > 1 {
		to = "stages "
	}
	return []line{join(styled(Warning, "  ┗━▶ "), styled(Bold, to+words.Ranges(readers)), plain(": "), what).cut(width), nil}
}

// stepLines gives the inside of each stage's box, with columns that line up
// from box to box, and the width of the widest.
func stepLines(stages []event.Stage, room int) (contents [][]line, width int) {
	const typeColumn, placeColumn = 3, 5
	var widths [6]int
	for _, s := range stages {
		for _, r := range s.RDDs {
			for i, cell := range stepCells(r) {
				widths[i] = max(widths[i], cell.width())
			}
		}
	}
	excess := -columnGap - room
	for _, w := range widths {
		excess += w + columnGap
	}
	for _, i := range []int{typeColumn, placeColumn} {
		cut := max(min(excess, widths[i]-12), 0)
		widths[i], excess = widths[i]-cut, excess-cut
	}
	for _, s := range stages {
		var content []line
		if len(s.RDDs) == 0 {
			content = paragraph(Plain, words.Relay, room)
		}
		for n, r := range s.RDDs {
			if half := mostExplainedSteps / 2; n >= half && n < len(s.RDDs)-half {
				if n == half {
					content = append(content, rest(len(s.RDDs)-mostExplainedSteps, "step"))
				}
				continue
			}
			var l line
			for i, cell := range stepCells(r) {
				if i == placeColumn && cell.width() > widths[i] { // the line number matters most
					cell = styled(Faint, columns().TruncateLeft(cell[0].text, cell.width()-widths[i]+1, ellipsis))
				}
				l = join(l, cell.left(widths[i]), spaces(columnGap))
			}
			notes := stepNotes(r, s.RDDs[:n])
			if len(notes) > 0 {
				oneLine := flow(notes, plain(", "), unlimited)[0]
				if l.width()+oneLine.width() <= room {
					l, notes = join(l, oneLine), nil
				}
			}
			indent := widths[0] + widths[1] + 2*columnGap
			content = append(content, l.trim())
			content = append(content, hang(join(spaces(indent), styled(Faint, "└ ")), flow(notes, plain(", "), room-indent-2))...)
		}
		for i, l := range content {
			if s.State == event.Skipped {
				content[i] = l.restyle(Faint)
			}
			width = max(width, min(l.width(), room))
		}
		contents = append(contents, content)
	}
	return contents, width
}

func stepCells(r event.RDD) [6]line {
	return [...]line{
		dependency(r), styledf(Faint, "#%d", r.ID), styled(Bold, r.Op),
		styled(Type, r.Type), plain(words.Count(r.Partitions, "partition")), styled(Faint, words.Place(r.Pos)),
	}
}

func dependency(r event.RDD) line {
	style := Plain
	if r.Wide {
		style = Warning
	}
	return styled(style, words.Dependency(r))
}

// stepNotes gives what else there is to say of r, which comes after earlier in its stage.
func stepNotes(r event.RDD, earlier []event.RDD) []line {
	var notes []line
	if caching := words.Caching(r); caching != "" {
		notes = append(notes, styled(Good, caching))
	}
	followsParent := len(r.Parents) == 1 && (len(earlier) == 0 || earlier[len(earlier)-1].ID == r.Parents[0])
	if len(r.Parents) > 0 && !followsParent {
		notes = append(notes, plain("from "+words.RDDs(r.Parents)))
	}
	if r.Name != "" {
		notes = append(notes, plain(r.Name))
	}
	return notes
}

func planSummary(stages []event.Stage) string {
	var run, skipped, tasks int
	for _, s := range stages {
		switch {
		case s.State != event.Skipped:
			run, tasks = run+1, tasks+s.Tasks
		case s.ID != event.Spared:
			skipped++
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "An action would run %s in %s", words.Count(tasks, "task"), words.Count(run, "stage"))
	if skipped > 0 {
		fmt.Fprintf(&b, ", and skip %s", words.Count(skipped, "stage"))
	}
	return b.String() + "."
}

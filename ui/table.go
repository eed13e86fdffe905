package ui

import "slices"

const (
	columnGap        = 2
	leastColumnWidth = 8 // a column is not cut narrower to make room
)

// table is rows of cells under headings.
type table struct {
	columns []column
	rows    [][]line
}

type column struct {
	heading  string
	numeric  bool // aligned right, and cut only as a last resort
	optional bool // left out if all its cells are empty
}

func (t *table) add(cells ...line) { t.rows = append(t.rows, cells) }

// lines draws t within width. It narrows the widest columns, and then leaves
// out the last ones and says so.
func (t *table) lines(width int) []line {
	var shown, widths []int
	for i, c := range t.columns {
		w := 0
		for _, row := range t.rows {
			w = max(w, row[i].width())
		}
		if w > 0 || !c.optional {
			shown, widths = append(shown, i), append(widths, max(w, plain(c.heading).width(), 1))
		}
	}
	wanted := len(shown)
	widths = t.fit(shown, widths, width)
	shown = shown[:len(widths)]

	draw := func(cell func(column, width int) line) line {
		var l line
		for n, i := range shown {
			align := line.left
			if t.columns[i].numeric {
				align = line.right
			}
			l = append(l, join(align(cell(i, widths[n]), widths[n]), spaces(columnGap))...)
		}
		return l.trim()
	}
	lines := []line{
		draw(func(i, _ int) line { return styled(Bold, t.columns[i].heading) }),
		draw(func(_, width int) line { return repeat(Faint, "─", width) }),
	}
	for _, row := range t.rows {
		lines = append(lines, draw(func(i, _ int) line { return row[i] }))
	}
	if len(shown) < wanted {
		lines = append(lines, rest(wanted-len(shown), "column"))
	}
	return lines
}

// fit gives the widths of as many of the shown columns as fit in room.
func (t *table) fit(shown, natural []int, room int) []int {
	capped := func(n, limit int) (widths []int, total int) {
		for i, w := range natural[:n] {
			if !t.columns[shown[i]].numeric {
				w = min(w, limit)
			}
			widths, total = append(widths, w), total+w+columnGap
		}
		return widths, total - columnGap
	}
	for n := len(shown); n > 0; n-- {
		if _, total := capped(n, leastColumnWidth); total > room {
			continue
		}
		for limit := min(slices.Max(natural), room); ; limit-- {
			if widths, total := capped(n, limit); total <= room {
				return widths
			}
		}
	}
	if len(shown) == 0 {
		return nil
	}
	return []int{room}
}

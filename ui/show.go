package ui

import (
	"go/types"

	"goshell/internal/interp"
	"goshell/ui/words"
)

// Table prints rows, a slice or map, for Show. Pairs, structs and maps with
// string keys are spread over columns. If more, it says that rows go on.
func (u *UI) Table(rows interp.Value, more bool) {
	s := sheet{index: map[string]int{}, budget: unlimited}
	width := unlimited
	if u.IsTerminal() {
		width = u.Width()
		s.budget = 4 * width
	}
	if rows = target(rows); isMap(rows) {
		keys, values := rows.Entries()
		for i := range keys {
			s.add()
			s.spread("Key", keys[i], 1)
			s.spread("Value", values[i], 1)
		}
	} else {
		for i := range rows.Len() {
			s.add()
			s.spread("", rows.Index(i), 0)
		}
	}
	if len(s.rows) == 0 {
		if !more {
			u.print(styled(Faint, "no rows"))
		}
		return
	}
	for i, row := range s.rows {
		s.rows[i] = append(row, make([]line, len(s.columns)-len(row))...)
	}
	lines := s.lines(width)
	if more {
		lines = append(lines, styled(Faint, "only the first "+words.Count(len(s.rows), "row")))
	}
	u.print(lines...)
}

func isMap(v interp.Value) bool {
	_, ok := v.Type.Go.Underlying().(*types.Map)
	return ok
}

// sheet is a table whose columns appear as its cells are filled.
type sheet struct {
	table
	index  map[string]int // of the columns, by heading
	budget int            // for one cell
}

// spread puts v in the last row: its parts in a column each, or else itself under heading.
func (s *sheet) spread(heading string, v interp.Value, depth int) {
	const mostDepth = 2
	under := func(name string) string {
		if heading == "" {
			return name
		}
		return heading + "." + name
	}
	// What is behind a pointer stays in one column below the top, since it may be nil.
	inner := v
	if depth == 0 {
		inner = target(v)
	}
	switch t := shape(inner).(type) {
	case *types.Struct:
		if fields := visibleFields(t); depth < mostDepth && len(fields) > 0 {
			for _, i := range fields {
				s.spread(under(t.Field(i).Name()), inner.Field(i), depth+1)
			}
			return
		}
	case *types.Map:
		if key, ok := t.Key().Underlying().(*types.Basic); ok && key.Kind() == types.String && depth == 0 && inner.Len() > 0 {
			keys, values := inner.Entries()
			for i, key := range keys {
				s.set(key.Data.String(), values[i])
			}
			return
		}
	}
	if heading == "" {
		heading = "Value"
	}
	s.set(heading, v)
}

func (s *sheet) set(heading string, v interp.Value) {
	i, known := s.index[heading]
	if !known {
		i = len(s.columns)
		s.index[heading] = i
		s.columns = append(s.columns, column{heading: heading, numeric: true})
	}
	row := &s.rows[len(s.rows)-1]
	for len(*row) <= i {
		*row = append(*row, nil)
	}
	if isNil(target(v)) {
		(*row)[i] = styled(Faint, "nil")
		return
	}
	if _, numeric := number(v); !numeric {
		s.columns[i].numeric = false
	}
	(*row)[i] = plain(label(v, s.budget))
}

// label is format, with a string unquoted.
func label(v interp.Value, budget int) string {
	f := formatter{budget: budget}
	f.bareWithin(v, 0)
	return string(f.out)
}

package source

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"goshell/engine/task/record"
)

const (
	delimiters = ",;\t|"
	headSize   = 8 << 10 // of a file's top, searched for the header
)

// header is a CSV file's first row, and how it fills the element type.
type header struct {
	dialect
	names   []string // without unnamed columns at the end
	lines   int      // from the top of the text that it was found in to its end
	columns []column // in the order of encoding
	missing *Field   // the first field that has no column
	matched int
	// doubtful is set if 1.234 may be 1234: semicolons suggest a decimal comma,
	// and no number near the top shows a decimal point beyond doubt.
	doubtful bool
}

// column is one part of an encoded row.
type column struct {
	prefix   string // encoded bytes that come first: a map's key, or a zero field
	index    int    // of its cell; -1 if there is only the prefix
	field    *Field
	typ      *Type
	nullable bool
}

// readHead reads the top of a file, and gives how many lines the cursor had passed before it.
func readHead(from *cursor) (head []byte, first int, err error) {
	for size := 0; size < headSize; {
		lines, index, err := from.next(noEnd)
		if head == nil {
			first = index
		}
		if lines == nil {
			return head, first, err
		}
		head, size = append(head, lines...), size+len(bytes.TrimSpace(lines))
	}
	return head, first, nil
}

// findHeader reads the first row of head, which follows skipped lines of the
// named file. It gives nil if there is no row.
func findHeader(schema Schema, head, name string, skipped int) (*header, error) {
	h, start := firstRow(schema, head)
	if h == nil {
		return nil, nil
	}
	at := fmt.Sprintf("%s line %d", name, skipped+start+1)
	if line, ok := h.belowTitle(schema, head); ok {
		return nil, fmt.Errorf("%s is not the header, which seems to be on line %d; pass SkipHeader(%d) to skip what is above it",
			at, skipped+line+1, skipped+line)
	}
	if len(h.names) == 0 {
		return nil, fmt.Errorf("%s cannot be read as a header: its quotes do not pair up", at)
	}
	if h.missing != nil {
		return nil, fmt.Errorf("%s: no column matches the field %s; the header has %s. Rename the field, or tag it `csv:\"NAME\"`, or `csv:\"-\"` to leave it zero",
			at, h.missing.Name, listNames(h.names))
	}
	for _, c := range h.columns {
		if c.index < 0 {
			continue
		}
		twin := slices.IndexFunc(h.names[c.index+1:], func(name string) bool {
			return name == h.names[c.index] || c.field.Key != "" && likeness(name, c.field.Key) == likeness(h.names[c.index], c.field.Key)
		})
		if twin >= 0 {
			return nil, fmt.Errorf("%s: columns %d and %d are both named %s; rename one", at, c.index+1, c.index+twin+2, quote(h.names[c.index]))
		}
	}
	h.doubtful = h.delimiter == ';' && !showsDecimalPoint(head)
	return h, nil
}

func showsDecimalPoint(head string) bool {
	for cell := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == ';' || c == '\n' }) {
		cell = strings.Trim(cell, ` "`)
		if _, err := strconv.ParseFloat(cell, 64); err == nil && strings.Contains(cell, ".") && !mayBeThousands(cell) {
			return true
		}
	}
	return false
}

// firstRow binds the first row that is not blank, with the delimiter that
// matches the most fields, or else gives the most columns. It also gives its first line's index.
func firstRow(schema Schema, head string) (best *header, start int) {
	candidates := delimiters
	for ; head != ""; start++ {
		line, rest, _ := strings.Cut(head, "\n")
		if declared, ok := strings.CutPrefix(line, "sep="); ok && len(declared) == 1 && declared != `"` && declared != " " { // Excel's
			candidates = declared
		} else if strings.Trim(line, delimiters+` "`) != "" {
			break
		}
		head = rest
	}
	if head == "" {
		return nil, start
	}
	for _, delimiter := range []byte(candidates) {
		h := parseHeader(head, delimiter)
		h.lines += start
		h.bind(schema)
		if best == nil || h.matched > best.matched || h.matched == best.matched && len(h.names) > len(best.names) {
			best = h
		}
	}
	return best, start
}

func parseHeader(head string, delimiter byte) *header {
	h := &header{dialect: dialect{delimiter: delimiter}}
	size, open := 0, false
	for line := range strings.Lines(head) {
		h.lines, size = h.lines+1, size+len(line)
		if open = h.endsInQuotes(line, open); !open {
			break
		}
	}
	names, bad := h.cells(nil, head[:size-1])
	if bad != nil {
		return h
	}
	spaced := 0
	for i, name := range names {
		if i > 0 && strings.HasPrefix(name, " ") || i < len(names)-1 && strings.HasSuffix(name, " ") {
			spaced++
		}
		if names[i] = strings.TrimSpace(name); names[i] != "" {
			h.names = names[:i+1]
		}
	}
	h.padded = spaced > 0 && spaced >= len(names)-1
	return h
}

// belowTitle gives the line of a later row that is the true header, if h looks like a title.
func (h *header) belowTitle(schema Schema, head string) (line int, ok bool) {
	const maxTitleRows = 20
	isMap := schema[0].Shape == Map
	if isMap && len(h.names) > 1 || !isMap && h.missing == nil {
		return 0, false
	}
	for row := h; line < maxTitleRows; {
		for range row.lines {
			_, head, _ = strings.Cut(head, "\n")
		}
		line += row.lines
		var start int
		if row, start = firstRow(schema, head); row == nil {
			break
		}
		if isMap && len(row.names) > 1 || !isMap && row.missing == nil && row.matched > 0 {
			return line + start, true
		}
	}
	return 0, false
}

// bind matches the names to the fields, or makes them a map's keys.
func (h *header) bind(schema Schema) {
	add := func(prefix string, index int, field *Field) {
		c := column{prefix: prefix, index: index, field: field, typ: &schema[field.Type]}
		if c.nullable = c.typ.Shape == Pointer; c.nullable {
			c.typ = &schema[c.typ.Elem]
		}
		h.columns = append(h.columns, c)
	}
	if row := &schema[0]; row.Shape == Map {
		h.columns = []column{{prefix: string(record.AppendUint(nil, uint64(len(h.names))+1)), index: -1}}
		for i, name := range h.names {
			add(string(record.AppendString(nil, name)), i, &Field{Type: row.Elem})
		}
		slices.SortStableFunc(h.columns[1:], func(a, b column) int { return strings.Compare(a.prefix, b.prefix) })
		return
	}
	for i := range schema[0].Fields {
		field := &schema[0].Fields[i]
		index, best := -1, 0
		for j, name := range h.names {
			if rating := likeness(name, field.Key); rating > best {
				index, best = j, rating
			}
		}
		if index >= 0 {
			add("", index, field)
			h.matched++
			continue
		}
		h.columns = append(h.columns, column{prefix: schema[field.Type].Zero, index: -1})
		if field.Key != "" && !field.Optional && h.missing == nil {
			h.missing = field
		}
	}
}

func listNames(names []string) string {
	const limit = 20
	var quoted []string
	for _, name := range names[:min(len(names), limit)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > limit {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-limit))
	}
	return strings.Join(quoted, ", ")
}

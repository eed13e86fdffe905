package source

import (
	"fmt"
	"slices"
	"strings"

	"goshell/engine/task/record"
)

// maxOpenRow bounds how far into a row a quoted cell may hold a line break. It
// stops a stray quote from swallowing a file, and bounds the search for a piece's first row.
const maxOpenRow = 4 << 20

// csvReader reads the rows that start in one piece.
type csvReader struct {
	*pieceReader
	*header
	out     *rows
	foreign bool   // the lines so far end a row of an earlier piece
	open    []byte // the lines so far of a row with a quoted line break
	opened  int    // the index of that row's first line
	row     []string
	encoded []byte
}

func (p *pieceReader) readCSV() error {
	h, lines, skip, err := p.readHeader()
	if h == nil {
		return err
	}
	r := &csvReader{pieceReader: p, header: h, out: p.rows()}
	if p.piece.Start > 0 {
		if r.foreign, err = p.inQuotesAt(p.piece.Start, h.dialect, skip); err != nil {
			return err
		}
	}
	for {
		chunk, first, err := p.next(lines)
		if err != nil {
			return err
		}
		if chunk == nil {
			return r.finishRow(lines)
		}
		for index := first; len(chunk) > 0; index++ {
			var line []byte
			line, chunk = cutLine(chunk)
			if err := r.addLine(record.View(line), index); err != nil {
				return err
			}
		}
		r.out.flush()
	}
}

// readHeader also gives the piece's lines below the header, and how many lines
// of the file the header ends. It gives no header if the file has no rows.
func (p *pieceReader) readHeader() (h *header, body *cursor, skip int, err error) {
	if p.decoded {
		body, err = p.body(p.SkipHeader)
	} else {
		body, err = p.bodyFrom(0, noEnd, p.SkipHeader)
	}
	if err != nil {
		return nil, nil, 0, err
	}
	head, first, err := readHead(body)
	if err != nil {
		return nil, nil, 0, err
	}
	h, err = findHeader(p.Schema, record.View(head), p.file.Name, first)
	if h == nil {
		return nil, nil, 0, err
	}
	skip = first + h.lines
	if p.piece.Start == 0 {
		size := 0
		for range h.lines {
			size += firstLineEnd(head[size:])
		}
		if err := p.checkEncoding(head[:size], first); err != nil {
			return nil, nil, 0, err
		}
	}
	if p.decoded {
		body.unread(head)
		body.skip = h.lines
	} else if body, err = p.body(skip); err != nil {
		return nil, nil, 0, err
	}
	return h, body, skip, nil
}

// finishRow reads past the piece's end to close its last row.
func (r *csvReader) finishRow(lines *cursor) error {
	for r.open != nil {
		chunk, _, err := lines.next(noEnd)
		if err != nil {
			return err
		}
		if chunk == nil {
			return fmt.Errorf("%s: a quote opens here and is never closed", r.locate(r.opened))
		}
		for r.open != nil && len(chunk) > 0 {
			var line []byte
			line, chunk = cutLine(chunk)
			if err := r.addLine(record.View(line), r.opened); err != nil {
				return err
			}
		}
	}
	r.out.flush()
	return nil
}

func (r *csvReader) addLine(line string, index int) error {
	switch {
	case r.foreign:
		r.foreign = r.endsInQuotes(line, true)
		return nil
	case r.open == nil:
		var bad *flaw
		if r.row, bad = r.cells(r.row[:0], line); bad == nil || !r.endsInQuotes(line, false) {
			return r.addRow(line, index, bad)
		}
		r.opened = index
	case !r.endsInQuotes(line, true):
		text := record.View(append(r.open, line...))
		var bad *flaw
		r.row, bad = r.cells(r.row[:0], text)
		r.open = nil
		return r.addRow(text, r.opened, bad)
	}
	if r.open = append(append(r.open, line...), '\n'); len(r.open) > maxOpenRow {
		r.out.flush()
		return fmt.Errorf("%s: a quote opens here and is not closed within 4 MB, the limit for a row of several lines", r.locate(r.opened))
	}
	return nil
}

// addRow encodes the cells in r.row, which came from text.
func (r *csvReader) addRow(text string, index int, bad *flaw) error {
	if bad == nil {
		if r.isFiller(text) {
			return nil
		}
		bad = r.encode()
	}
	if bad != nil {
		return r.reject(index, text, bad)
	}
	r.out.add(index, r.encoded, nil)
	return nil
}

// isFiller reports whether the row is blank, or the header again, as in files joined by cat.
func (r *csvReader) isFiller(text string) bool {
	first := r.row[0]
	if (first == "" || first[0] <= ' ') && isBlank(r.row, text) {
		return true
	}
	return len(r.names) > 1 && len(r.row) >= len(r.names) && strings.TrimPrefix(first, utf8Mark) == r.names[0] &&
		slices.EqualFunc(r.row[1:len(r.names)], r.names[1:], func(cell, name string) bool { return strings.TrimSpace(cell) == name })
}

func (r *csvReader) encode() *flaw {
	if len(r.row) != len(r.names) {
		if bad := r.checkWidth(); bad != nil {
			return bad
		}
	}
	dst := r.encoded[:0]
	for i := range r.columns {
		c := &r.columns[i]
		if c.prefix != "" {
			dst = append(dst, c.prefix...)
		}
		if c.index < 0 {
			continue
		}
		cell := r.row[c.index]
		if c.nullable {
			if cell == "" || c.typ.Shape != String && isMissing(strings.TrimSpace(cell)) {
				dst = append(dst, 0)
				continue
			}
			dst = append(dst, 1)
		}
		var err error
		switch {
		case c.typ.Shape == String:
			dst = record.AppendString(dst, cell)
		case r.doubtful && c.typ.Shape == Float && c.field.Decimal == "" && mayBeThousands(cell):
			err = fmt.Errorf("%s %s", quote(cell), pointInDoubt)
		default:
			dst, err = appendScalar(dst, c.typ, c.field, cell)
		}
		if err != nil {
			return &flaw{fmt.Sprintf("column %d (%s)", c.index+1, quote(r.names[c.index])), err.Error()}
		}
	}
	r.encoded = dst
	return nil
}

// checkWidth lets only empty cells follow the last named column.
func (r *csvReader) checkWidth() *flaw {
	cause := func() string {
		return fmt.Sprintf("the header has %d columns but this row has %d", len(r.names), len(r.row))
	}
	if len(r.row) < len(r.names) {
		return &flaw{fmt.Sprintf("column %d (%s)", len(r.row)+1, quote(r.names[len(r.row)])), cause()}
	}
	for i := len(r.names); i < len(r.row); i++ {
		if strings.TrimSpace(r.row[i]) != "" {
			return &flaw{fmt.Sprintf("column %d", i+1), fmt.Sprintf("%s; a cell that holds %q must be in quotes", cause(), r.delimiter)}
		}
	}
	return nil
}

// inQuotesAt reports whether the first line at or after an offset continues a
// quoted cell. It reads from some way back under both assumptions, in quotes
// and not, until they agree or one breaks maxOpenRow. The top of the file settles any doubt.
func (c *content) inQuotesAt(offset int64, d dialect, skip int) (bool, error) {
	for back := int64(firstChunk); ; back = max(2*back, maxOpenRow+maxOpenRow/8) {
		from := max(offset-back, 0)
		lines, err := c.bodyFrom(from, offset, skip)
		if err != nil {
			return false, err
		}
		outside, inside := quoteGuess{}, quoteGuess{open: true, wrong: from == 0}
		for {
			chunk, _, err := lines.next(offset)
			if err != nil {
				return false, err
			}
			if chunk == nil {
				break
			}
			outside.follow(d, record.View(chunk))
			inside.follow(d, record.View(chunk))
		}
		switch {
		case inside.wrong || inside.open == outside.open:
			return outside.open, nil
		case outside.wrong:
			return inside.open, nil
		}
	}
}

// quoteGuess follows the rows of a file under one assumption about where it began.
type quoteGuess struct {
	open  bool
	size  int  // of the open row so far
	wrong bool // it broke maxOpenRow; if it was right all the same, an earlier piece fails
}

func (g *quoteGuess) follow(d dialect, lines string) {
	pass := func(size int) {
		if g.size += size; !g.open {
			g.size = 0
		}
		g.wrong = g.wrong || g.size > maxOpenRow
	}
	if !strings.Contains(lines, `"`) {
		pass(len(lines))
		return
	}
	for line := range strings.Lines(lines) {
		g.open = d.endsInQuotes(line, g.open)
		pass(len(line))
	}
}

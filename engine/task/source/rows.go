package source

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"goshell/engine/task/record"
)

// rows gathers a piece's encoded records in batches, and remembers their lines.
type rows struct {
	piece *pieceReader
	data  []byte
	room  int
	count int    // records in data
	jumps []jump // the records that do not start on the line after the one before
	next  int    // the line after the last record's
}

type jump struct{ record, line int }

func (p *pieceReader) rows() *rows {
	if p.out == nil {
		p.out = &rows{piece: p, room: int(min(2*(p.piece.End-p.piece.Start), firstChunk))}
	}
	return p.out
}

// add writes a record, given in two parts, that starts on the piece's line of that index.
func (r *rows) add(line int, head, tail []byte) {
	size := len(head) + len(tail)
	if need := size + binary.MaxVarintLen32; cap(r.data)-len(r.data) < need {
		r.flush()
		r.data = make([]byte, 0, max(need, r.room))
		r.room = min(4*cap(r.data), record.BatchSize)
	}
	if r.count == 0 || line != r.next {
		r.jumps = append(r.jumps, jump{r.count, line})
	}
	r.count, r.next = r.count+1, line+1
	r.data = append(append(record.AppendUint(r.data, uint64(size)), head...), tail...)
}

func (r *rows) flush() {
	if r.count == 0 {
		return
	}
	size, jumps := len(r.data), r.jumps
	full := r.data[:size:size]
	r.data, r.count, r.jumps = r.data[size:], 0, nil
	r.piece.yield(record.Batch{Data: full, Locate: func(i int) string {
		last := len(jumps) - 1
		for jumps[last].record > i {
			last--
		}
		return r.piece.locate(jumps[last].line + i - jumps[last].record)
	}})
}

// flaw is why a record cannot be read.
type flaw struct {
	column string // as in `column 3 ("price")`; may be empty
	cause  string
}

func (f *flaw) String() string {
	if f.column == "" {
		return f.cause
	}
	return f.column + ": " + f.cause
}

// reject skips a bad record under SkipBad. Otherwise it gives its error, once
// the good records before it have been passed on.
func (p *pieceReader) reject(line int, text string, why *flaw) error {
	if p.SkipBad {
		if p.env.Skipped != nil {
			p.env.Skipped(fmt.Sprintf("%s (%s)", quote(text), p.locate(line)), why.String())
		}
		return nil
	}
	p.rows().flush()
	separator := ", "
	if why.column == "" {
		separator = ": "
	}
	return &BadRecord{p.locate(line) + separator + why.String()}
}

// BadRecord is the error for a record that SkipBad would skip.
type BadRecord struct{ message string }

func (b *BadRecord) Error() string { return b.message }

// quote shows the start of a user's text safely.
func quote(text string) string {
	const limit = 80
	count := 0
	for i := range text {
		if count++; count > limit {
			return strconv.Quote(text[:i]) + "..."
		}
	}
	return strconv.Quote(text)
}

package source

import (
	"fmt"
	"io"
	"math"
)

// cursor gives a file's lines from some offset on, in chunks.
type cursor struct {
	splitter
	name  string
	skip  int    // lines still to drop
	again []byte // lines that were given back
	line  int    // lines passed on or dropped so far
}

// linesFrom starts at the first line that starts at or after an offset, or
// gives up at end. The content must not need decoding.
func (c *content) linesFrom(start, end int64) (*cursor, error) {
	lines := c.cursorBefore(start)
	if start == 0 {
		return lines, nil
	}
	return lines, lines.skipLine(end)
}

// cursorBefore stands on the byte before start, whose line belongs to an earlier piece.
func (c *content) cursorBefore(start int64) *cursor {
	offset := max(start-1, c.mark)
	lines := newCursor(c.file.Name, c.from(offset), c.file.Size-offset)
	if start == 0 { // the first line starts at 0, even behind a byte order mark
		lines.mark = c.mark
	} else {
		lines.offset = offset
	}
	return lines
}

func newCursor(name string, input io.Reader, size int64) *cursor {
	return &cursor{name: name, splitter: splitter{input: input, left: size, room: firstChunk}}
}

// next gives more lines that start before end, or nil, and how many lines the
// cursor had passed before them.
func (c *cursor) next(end int64) (lines []byte, first int, err error) {
	for {
		if lines, c.again = c.again, nil; lines == nil {
			lines, err = c.splitter.next(end)
		}
		if err == errLongLine {
			err = fmt.Errorf("cannot read %s: %w", c.name, err)
		}
		if lines == nil {
			return nil, c.line, err
		}
		for ; c.skip > 0 && len(lines) > 0; c.skip-- {
			_, lines = cutLine(lines)
			c.line++
		}
		if len(lines) > 0 {
			first := c.line
			c.line += countLines(lines)
			return lines, first, nil
		}
	}
}

// unread gives back the lines that were read last.
func (c *cursor) unread(lines []byte) {
	c.again = lines
	c.line -= countLines(lines)
}

// each visits the chunks of lines that start before end, until visit returns false.
func (c *content) each(start, end int64, visit func(lines []byte) bool) error {
	cursor, err := c.linesFrom(start, end)
	for err == nil {
		var lines []byte
		if lines, _, err = cursor.next(end); lines == nil || !visit(lines) {
			break
		}
	}
	return err
}

// count gives the number of lines that start in [start, end), or limit if there are more.
func (c *content) count(start, end int64, limit int) (int, error) {
	if limit == 0 {
		return 0, nil
	}
	count := 0
	err := c.each(start, end, func(lines []byte) bool {
		count += countLines(lines)
		return count < limit
	})
	return min(count, limit), err
}

// bodyFrom is linesFrom without the file's first skip lines.
func (c *content) bodyFrom(start, end int64, skip int) (*cursor, error) {
	before, err := c.count(0, start, skip)
	if err != nil {
		return nil, err
	}
	lines, err := c.linesFrom(start, end)
	lines.skip = skip - before
	return lines, err
}

// CountLines gives the number of lines that start in a piece, or 0 if its file needs decoding.
func CountLines(piece Piece, options Options, files FS) (int, error) {
	c, err := openContent(&piece.File, &options, files)
	if err != nil {
		return 0, err
	}
	defer closeQuietly(c.stored)
	if c.decoded {
		return 0, nil
	}
	return c.count(piece.Start, piece.End, math.MaxInt)
}

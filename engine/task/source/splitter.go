package source

import (
	"bytes"
	"errors"
	"io"
	"math"
)

const (
	// MaxRecord is the size in bytes of the longest line or whole file.
	MaxRecord = 1 << 30

	firstChunk = 16 << 10 // small, as Take needs no more
	fullChunk  = 256 << 10
	noEnd      = math.MaxInt64
)

var errLongLine = errors.New("a line is longer than the limit of 1 GB")

// splitter cuts a stream into chunks of whole lines. A line ends at LF, CRLF or
// a lone CR, and is passed on ending in LF. Chunks are never written to again.
type splitter struct {
	input   io.Reader
	left    int64  // the most that input may still hold
	offset  int64  // of pending in the file
	mark    int64  // bytes before pending that count as part of the first line
	pending []byte // read but not passed on
	room    int    // how much to read next
}

// skipLine drops the rest of the current line without keeping it in memory.
// It gives up once it is past end.
func (s *splitter) skipLine(end int64) error {
	for s.offset < end {
		if size := firstLineEnd(s.decided()); size > 0 {
			s.take(size)
			return nil
		}
		s.take(len(s.decided()))
		if s.left == 0 {
			return nil
		}
		if err := s.fill(); err != nil {
			return err
		}
	}
	return nil
}

// next gives some of the lines that start before end, or nil if there are no more.
func (s *splitter) next(end int64) ([]byte, error) {
	for s.offset < end {
		data := s.decided()
		size := 0
		if last := max(end-1-s.offset-s.mark, 0); last < int64(len(data)) {
			if size = firstLineEnd(data[last:]); size > 0 {
				size += int(last)
			}
		}
		if size == 0 {
			size = lastLineEnd(data)
		}
		switch {
		case size > 0:
			return normalise(s.take(size)), nil
		case s.left == 0 && len(data) == 0:
			return nil, nil
		case s.left == 0:
			s.take(len(data))
			return append(data, '\n'), nil // fill left room for this
		case len(data) > MaxRecord:
			return nil, errLongLine
		}
		if err := s.fill(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// decided gives the pending bytes without a last CR, which an LF may yet follow.
func (s *splitter) decided() []byte {
	if size := len(s.pending); size > 0 && s.left > 0 && s.pending[size-1] == '\r' {
		return s.pending[:size-1]
	}
	return s.pending
}

func (s *splitter) take(size int) []byte {
	taken := s.pending[:size:size]
	s.pending = s.pending[size:]
	s.offset, s.mark = s.offset+s.mark+int64(size), 0
	return taken
}

// fill moves the pending bytes to a new buffer and reads more behind them.
func (s *splitter) fill() error {
	kept := len(s.pending)
	want := int(min(int64(max(s.room-kept-1, min(kept, MaxRecord+2-kept), 1)), s.left))
	s.room = min(4*s.room, fullChunk)
	buffer := make([]byte, kept+want, kept+want+1)
	copy(buffer, s.pending)
	for kept < len(buffer) && s.left > 0 {
		n, err := s.input.Read(buffer[kept:])
		kept += n
		s.left -= int64(n)
		if err == io.EOF {
			s.left = 0
		} else if err != nil {
			return err
		}
	}
	s.pending = buffer[:kept]
	if kept < cap(buffer)/4 { // a short stream must not pin a long buffer
		s.pending = append(make([]byte, 0, kept+1), s.pending...)
	}
	return nil
}

// firstLineEnd gives the length of data's first line with its ending, or 0 if it has none.
func firstLineEnd(data []byte) int {
	lf := bytes.IndexByte(data, '\n')
	if lf >= 0 {
		data = data[:max(lf-1, 0)]
	}
	if cr := bytes.IndexByte(data, '\r'); cr >= 0 {
		return cr + 1
	}
	return lf + 1
}

// lastLineEnd gives the length of all of data's whole lines.
func lastLineEnd(data []byte) int {
	if firstLineEnd(data) == 0 { // far quicker through one long line than the loop below
		return 0
	}
	size := len(data)
	for data[size-1] != '\n' && data[size-1] != '\r' {
		size--
	}
	return size
}

// normalise turns CRLF and lone CR into LF, in place.
func normalise(lines []byte) []byte {
	kept := bytes.IndexByte(lines, '\r')
	if kept < 0 {
		return lines
	}
	for rest := lines[kept:]; len(rest) > 0; {
		if rest = rest[1:]; len(rest) == 0 || rest[0] != '\n' {
			lines[kept] = '\n'
			kept++
		}
		run := bytes.IndexByte(rest, '\r')
		if run < 0 {
			run = len(rest)
		}
		kept += copy(lines[kept:], rest[:run])
		rest = rest[run:]
	}
	return lines[:kept:kept]
}

func countLines(lines []byte) int { return bytes.Count(lines, []byte{'\n'}) }

// cutLine splits off the first of some normalised lines, without its LF.
func cutLine(lines []byte) (line, rest []byte) {
	end := bytes.IndexByte(lines, '\n')
	return lines[:end], lines[end+1:]
}

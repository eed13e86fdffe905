package ui

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-colorable"
	"golang.org/x/term"
)

// Stream is standard output or standard error.
type Stream struct {
	Writer io.Writer
	Size   func() (columns, rows int) // nil if it is not a terminal
	Color  bool
	Dumb   bool // a terminal that cannot move its cursor
}

// Detect describes f. Only a terminal gets colours, and none does under NO_COLOR.
func Detect(f *os.File) Stream {
	fd := int(f.Fd())
	if !term.IsTerminal(fd) {
		return Stream{Writer: f}
	}
	dumb := os.Getenv("TERM") == "dumb"
	return Stream{
		Writer: colorable.NewColorable(f),
		Color:  !dumb && os.Getenv("NO_COLOR") == "",
		Dumb:   dumb,
		Size: func() (int, int) {
			columns, rows, _ := term.GetSize(fd) // zero if unknown
			return columns, rows
		},
	}
}

const (
	defaultWidth = 80
	leastWidth   = 20
)

func (s Stream) isTerminal() bool { return s.Size != nil }

func (s Stream) width() int {
	if s.isTerminal() {
		if columns, _ := s.Size(); columns > 0 {
			return max(columns, leastWidth)
		}
	}
	return defaultWidth
}

// screen is the two streams, and the live lines that are drawn below all
// other output and erased before any more is written.
type screen struct {
	stdout, stderr Stream
	liveLines      int     // how many are drawn; the cursor is below the last
	unfinished     *Stream // the terminal stream whose last write did not end its line
}

func (s *screen) write(to Stream, p []byte) (int, error) {
	if to.isTerminal() && len(p) > 0 {
		s.eraseLive()
		s.unfinished = nil
		if p[len(p)-1] != '\n' {
			s.unfinished = &to
		}
	}
	return to.Writer.Write(p)
}

// print writes lines, starting on a fresh one. There is nowhere to report a
// failure to write, so it is dropped.
func (s *screen) print(to Stream, lines ...line) {
	if to.isTerminal() {
		s.endLine()
	}
	_, _ = s.write(to, []byte(to.render(lines)))
}

func (s *screen) endLine() {
	if s.unfinished != nil {
		_, _ = s.write(*s.unfinished, []byte("\n"))
	}
}

// drawLive replaces the live lines in one write, so that they do not flicker.
// They are cut to fit, because erasing counts on each taking one row.
func (s *screen) drawLive(lines []line) {
	s.endLine()
	columns, rows := s.stderr.Size()
	if rows > 0 {
		lines = lines[:min(len(lines), rows-1)]
	}
	if columns <= 0 {
		columns = defaultWidth
	}
	var b strings.Builder
	b.WriteString(s.eraser())
	for _, l := range lines {
		b.WriteString(s.stderr.render([]line{l.cut(columns - 1)}))
	}
	_, _ = io.WriteString(s.stderr.Writer, b.String())
	s.liveLines = len(lines)
}

func (s *screen) eraseLive() {
	if s.liveLines > 0 {
		_, _ = io.WriteString(s.stderr.Writer, s.eraser())
		s.liveLines = 0
	}
}

// eraser gives the codes that go up to the first live line and clear from there.
func (s *screen) eraser() string {
	if s.liveLines == 0 {
		return ""
	}
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", s.liveLines)
}

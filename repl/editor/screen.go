package editor

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"goshell/ui"
)

const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l"
	eraseRight   = "\x1b[K"
	eraseBelow   = "\x1b[J"
	eraseScreen  = "\x1b[H\x1b[2J"
)

// screen draws frames, writing only what differs from the frame before. It
// leaves the last column free, where terminals disagree about the cursor.
type screen struct {
	terminal Terminal
	paint    func(ui.Style, string) string
	restore  func() error // nil while the terminal is not raw
	shown    frame
	width    int // the terminal's, when shown was drawn
	top      int // the first row shown of a text that is taller than the terminal
	out      strings.Builder
}

func (s *screen) size() (width, height int) {
	width, height = s.terminal.Size()
	if width < 4 || height < 2 {
		return 80, 24
	}
	return width, height
}

// open takes the terminal, and starts on a fresh line.
func (s *screen) open() (err error) {
	if s.restore, err = s.terminal.MakeRaw(); err != nil {
		return err
	}
	s.shown = frame{}
	s.width, _ = s.size()
	// A row of spaces wraps only if the last output lacked its line break.
	s.out.WriteString(markPastes + strings.Repeat(" ", s.width) + "\r" + eraseRight)
	return nil
}

// close gives the terminal back, if it was taken.
func (s *screen) close() error {
	if s.restore == nil {
		return nil
	}
	s.out.WriteString(unmarkPastes + "\r\n")
	err := s.restore()
	s.restore = nil
	s.flush()
	return err
}

func (s *screen) suspend(v view) error {
	s.finish(v, "^Z")
	if err := s.close(); err != nil {
		return err
	}
	s.terminal.Suspend()
	return s.open()
}

func (s *screen) clear() {
	s.out.WriteString(eraseScreen)
	s.shown = frame{}
}

func (s *screen) flush() {
	_, _ = io.WriteString(s.terminal, s.out.String()) // a lost terminal shows in the next read
	s.out.Reset()
}

// draw shows v, scrolled so that the cursor is in sight.
func (s *screen) draw(v view) {
	width, height := s.size()
	f := v.lines().wrap(width - 1)
	room := max(height-len(v.footer), 1)
	s.top = max(min(s.top, f.y, len(f.rows)-room), f.y-room+1, 0)
	f.rows, f.y = f.rows[s.top:min(s.top+room, len(f.rows))], f.y-s.top
	for _, r := range v.footer {
		f.rows = append(f.rows, r.clip(width-1))
	}
	s.show(f)
	s.flush()
}

// finish leaves all of v's text on the terminal, followed by mark. Long lines
// are left for the terminal to wrap, so that they can be copied whole.
func (s *screen) finish(v view, mark string) {
	width, height := s.size()
	v.text += mark
	v.cursor = len(v.text)
	f := v.lines()
	if s.top == 0 && len(f.rows) <= height && len(f.wrap(width-1).rows) == len(f.rows) {
		s.show(f)
		return
	}
	prompt := plainRow(v.prompt, promptStyle).clip(width - 1)
	s.show(frame{rows: []row{prompt}, x: len(prompt)})
	s.out.WriteString(f.rows[0][min(len(prompt), len(f.rows[0])):].painted(s.paint))
	for _, r := range f.rows[1:] {
		s.out.WriteString("\r\n" + r.painted(s.paint))
	}
}

func (s *screen) show(f frame) {
	s.noticeResize()
	old := s.shown.rows
	for y, r := range f.rows {
		var was row
		if y < len(old) {
			if was = old[y]; slices.Equal(was, r) {
				continue
			}
		}
		same := 0
		for same < min(len(was), len(r)) && was[same] == r[same] {
			same++
		}
		s.moveTo(r, same, y)
		s.out.WriteString(r[same:].painted(s.paint))
		if same < len(was) {
			s.out.WriteString(eraseRight)
		}
		s.shown.x = len(r)
	}
	if last := len(f.rows) - 1; len(old) > len(f.rows) {
		s.moveTo(f.rows[last], len(f.rows[last]), last)
		s.out.WriteString(eraseBelow)
	}
	s.moveTo(f.rows[f.y], f.x, f.y)
	s.shown = f
}

// moveTo puts the cursor before r[x], in row y. Terminals disagree about the
// width of some characters, so those are written again instead of counted.
func (s *screen) moveTo(r row, x, y int) {
	plain := slices.IndexFunc(r[:x], func(c cell) bool { return len(c.text) > 1 })
	if plain < 0 {
		plain = x
	}
	if x == s.shown.x && y == s.shown.y {
		return
	}
	s.up(s.shown.y - y)
	s.out.WriteString("\r" + strings.Repeat("\n", max(y-s.shown.y, 0)))
	if plain > 0 {
		fmt.Fprintf(&s.out, "\x1b[%dC", plain)
	}
	s.out.WriteString(r[plain:x].painted(s.paint))
	s.shown.x, s.shown.y = x, y
}

func (s *screen) up(rows int) {
	if rows > 0 {
		fmt.Fprintf(&s.out, "\x1b[%dA", rows)
	}
}

// noticeResize erases what was drawn for another width, which the terminal has rewrapped.
func (s *screen) noticeResize() {
	width, _ := s.size()
	if width == s.width {
		return
	}
	s.up(s.shown.wrap(width).y)
	s.out.WriteString("\r" + eraseBelow)
	s.shown, s.width = frame{}, width
}

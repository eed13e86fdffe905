// Package termtest is a small terminal emulator, with which tests check what a
// person would see instead of the escape codes that drew it.
package termtest

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

var (
	sequence    = regexp.MustCompile(`^\x1b\[([0-9;?]*)([@-~])`)
	cutSequence = regexp.MustCompile(`^\x1b(\[[0-9;?]*)?$`)
)

// Screen is a terminal that keeps the rows that scroll off its top. It knows
// cursor movement and erasing, and ignores colours and modes.
type Screen struct {
	width, height int
	rows          [][]string // cells; a wide character's second cell is empty
	x, y          int
	rest          string // input that is not yet a whole character or sequence
}

// New makes an empty Screen.
func New(width, height int) *Screen {
	return &Screen{width: width, height: height, rows: make([][]string, 1)}
}

// Cursor gives the cursor's column and its row in Text, both from 0.
func (s *Screen) Cursor() (x, y int) { return s.x, s.y }

// Text gives every row, without the blanks that end rows or the screen.
func (s *Screen) Text() string {
	lines := make([]string, len(s.rows))
	for y, cells := range s.rows {
		lines[y] = strings.TrimRight(strings.Join(cells, ""), " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// Write draws a program's output.
func (s *Screen) Write(p []byte) (int, error) {
	input := s.rest + string(p)
	for utf8.FullRuneInString(input) {
		char, size := utf8.DecodeRuneInString(input)
		if char != '\x1b' {
			s.put(char)
		} else if match := sequence.FindStringSubmatch(input); match != nil {
			size = len(match[0])
			s.command(match[2], match[1])
		} else if cutSequence.MatchString(input) {
			break
		}
		input = input[size:]
	}
	s.rest = input
	return len(p), nil
}

func (s *Screen) put(char rune) {
	width := runewidth.RuneWidth(char)
	switch {
	case char == '\r':
		s.x = 0
	case char == '\n':
		s.down()
	case char == '\t':
		s.x = min(s.x/8*8+8, s.width-1)
	case width > 0:
		if s.x+width > s.width {
			s.x = 0
			s.down()
		}
		for len(s.rows[s.y]) < s.x+width {
			s.rows[s.y] = append(s.rows[s.y], " ")
		}
		copy(s.rows[s.y][s.x:], []string{string(char), ""}[:width])
		s.x += width
	}
}

func (s *Screen) down() {
	if s.y++; s.y == len(s.rows) {
		s.rows = append(s.rows, nil)
	}
}

func (s *Screen) command(name, argument string) {
	n, _ := strconv.Atoi(argument) // a missing number is 0
	top := max(len(s.rows)-s.height, 0)
	switch name {
	case "A":
		s.y = max(s.y-max(n, 1), top)
	case "C":
		s.x = min(s.x+max(n, 1), s.width-1)
	case "H":
		s.x, s.y = 0, top
	case "K", "J":
		s.rows[s.y] = s.rows[s.y][:min(s.x, len(s.rows[s.y]))]
		if n == 2 {
			s.rows[s.y] = nil
		}
		if name == "J" {
			clear(s.rows[s.y+1:])
		}
	}
}

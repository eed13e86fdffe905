package pattern

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	// stepsPerByte is about what regexp spends on a byte, in steps of this package's.
	stepsPerByte = 32
	// maxDepth bounds the choices that are open at once, and so the stack.
	maxDepth = 2000
)

// search is the matching of one program against one text.
type search struct {
	*program
	text   string
	budget int // below 0, the search has given up and its results mean nothing
	marks  [maxSlots]int32
}

// begin starts a search, which gives up at once without a program.
func (s *search) begin(p *program, text string) {
	s.program, s.text, s.budget = p, text, -1
	if p != nil && len(text) < unbounded/stepsPerByte-16 {
		s.budget = stepsPerByte * (len(text) + 16)
	}
}

func (s *search) gaveUp() bool { return s.budget < 0 }

// group gives the text of a group of the last match; 0 is the whole match.
func (s *search) group(n int) string {
	if s.marks[2*n] < 0 {
		return ""
	}
	return s.text[s.marks[2*n]:s.marks[2*n+1]]
}

// find looks for the first match at or after a position, and leaves it in marks.
func (s *search) find(at int) bool {
	if s.gaveUp() {
		return false
	}
	for i := range s.marks[:s.slots] {
		s.marks[i] = -1
	}
	text := s.text
	if s.anchored {
		s.marks[0] = 0
		return at == 0 && s.match(s.start, 0, 0)
	}
	if at == 0 && len(s.required) > len(s.prefix) && !strings.Contains(text, s.required) {
		return false
	}
	for first := s.start.first; !s.gaveUp(); at += widthAt(text, at) {
		if s.prefix != "" {
			skip := strings.Index(text[at:], s.prefix)
			if skip < 0 {
				return false
			}
			at += skip
		}
		// This cannot stop inside a rune: a set with a rune's later bytes has all first bytes too.
		for uint(at) < uint(len(text)) && !first[text[at]] {
			at++
		}
		if s.marks[0] = int32(at); s.match(s.start, at, 0) {
			return true
		}
		if s.leading != nil { // a start inside the same run would try the same ends again
			at = s.leading.class.takeAll(text, at)
		}
		if at == len(text) {
			break
		}
	}
	return false
}

// widthAt is the length of the rune at a position, and 1 at the end.
func widthAt(text string, at int) int {
	if at >= len(text) || text[at] < utf8.RuneSelf {
		return 1
	}
	_, width := utf8.DecodeRuneInString(text[at:])
	return width
}

// match reports whether the rest of the pattern, from a step, matches at a position.
func (s *search) match(st *step, at, depth int) bool {
	if depth > maxDepth {
		s.budget = -1
	}
	for text := s.text; ; st = st.next {
		if s.budget--; s.gaveUp() {
			return false
		}
		switch st.op {
		case opAccept:
			s.marks[1] = int32(at)
			return true
		case opLiteral:
			if len(text)-at < len(st.text) {
				return false
			}
			for i := range len(st.text) {
				if text[at+i] != st.text[i] {
					s.budget -= i
					return false
				}
			}
			at += len(st.text)
		case opRun:
			shortest, count := st.class.take(text, at, st.least)
			if s.budget -= count; count < st.least {
				return false
			}
			if st.lazy {
				return s.lengthen(st, shortest, depth+1)
			}
			if at = shortest; st.most == unbounded {
				at = st.class.takeAll(text, at)
			} else if st.most > st.least {
				at, _ = st.class.take(text, at, st.most-st.least)
			}
			if s.budget -= at - shortest; !st.possessive && at > shortest {
				return s.shorten(st, shortest, at, depth+1)
			}
		case opChoice:
			for ; st.op == opChoice && !st.next.first.has(text, at); s.budget-- {
				st = st.other
			}
			if st.op != opChoice {
				return s.match(st, at, depth+1)
			}
			if st.other.first.has(text, at) {
				return s.match(st.next, at, depth+1) || s.match(st.other, at, depth+1)
			}
		case opMark:
			old := s.marks[st.slot]
			if s.marks[st.slot] = int32(at); st.undo {
				if s.match(st.next, at, depth+1) {
					return true
				}
				s.marks[st.slot] = old
				return false
			}
		case opAssert:
			if !holds(st.condition, text, at) {
				return false
			}
		}
	}
}

// shorten tries what follows a greedy run, at each of its ends from the longest.
func (s *search) shorten(st *step, shortest, at, depth int) bool {
	for !st.next.first.has(s.text, at) || !s.match(st.next, at, depth) {
		if at == shortest || s.gaveUp() {
			return false
		}
		if s.text[at-1] < utf8.RuneSelf {
			at--
		} else {
			_, width := utf8.DecodeLastRuneInString(s.text[shortest:at])
			at -= width
		}
	}
	return true
}

// lengthen tries what follows a lazy run, at each of its ends from the shortest.
func (s *search) lengthen(st *step, at, depth int) bool {
	for count := st.least; !st.next.first.has(s.text, at) || !s.match(st.next, at, depth); count++ {
		end, _ := st.class.take(s.text, at, 1)
		if s.budget--; end == at || count == st.most || s.gaveUp() {
			return false
		}
		at = end
	}
	return true
}

func holds(condition syntax.EmptyOp, text string, at int) bool {
	// Conditions ask only about ASCII, so a byte can stand for its rune.
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(text[at-1])
	}
	if at < len(text) {
		after = rune(text[at])
	}
	return syntax.EmptyOpContext(before, after)&condition != 0
}

// all yields once for each of the first n matches, or for all if n is negative.
// As in regexp, an empty match that touches the match before it does not count.
func (s *search) all(n int, yield func(start, end int)) {
	for at, lastEnd := 0, -1; n != 0 && at <= len(s.text) && s.find(at); {
		start, end := int(s.marks[0]), int(s.marks[1])
		if end != lastEnd {
			yield(start, end)
			n--
		}
		if at, lastEnd = end, end; start == end {
			at += widthAt(s.text, at)
		}
	}
}

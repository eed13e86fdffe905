package source

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"goshell/engine/task/record"
)

const maxJSONDepth = 1000

// jsonScanner reads the tokens of one line. It panics with a *flaw, which jsonParser.parse recovers.
type jsonScanner struct {
	text      string
	at        int
	depth     int
	unescaped []byte
}

func (s *jsonScanner) fail(format string, args ...any) {
	column := utf8.RuneCountInString(s.text[:s.at]) + 1
	panic(&flaw{fmt.Sprintf("column %d", column), fmt.Sprintf(format, args...)})
}

func (s *jsonScanner) unexpected(wanted string) {
	if s.at == len(s.text) {
		s.fail("the line ends where JSON needs %s; each value must be whole on one line (jq -c writes them so)", wanted)
	}
	found, _ := utf8.DecodeRuneInString(s.text[s.at:])
	s.fail("found %q where JSON needs %s", found, wanted)
}

// peek skips spaces and gives the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\t' {
			return c
		}
	}
	return 0
}

// accept passes a word if it comes next.
func (s *jsonScanner) accept(word string) bool {
	if !strings.HasPrefix(s.text[s.at:], word) {
		return false
	}
	s.at += len(word)
	return true
}

// enter passes an opening bracket, and reports whether anything precedes the closing one.
func (s *jsonScanner) enter(closing byte) bool {
	if s.depth == maxJSONDepth {
		s.fail("values are nested deeper than the limit of %d", maxJSONDepth)
	}
	if s.at++; s.peek() == closing {
		s.at++
		return false
	}
	s.depth++
	return true
}

// more passes a comma or the closing bracket, and reports which.
func (s *jsonScanner) more(closing byte) bool {
	c := s.peek()
	if c != ',' {
		if c != closing {
			s.unexpected(fmt.Sprintf("',' or '%c'", closing))
		}
		s.depth--
	}
	s.at++
	return c == ','
}

// key reads an object's key and its colon. The result lasts until the next string is read.
func (s *jsonScanner) key() string {
	if s.peek() != '"' {
		s.unexpected("a key in double quotes")
	}
	key := s.string()
	if s.peek() != ':' {
		s.unexpected("':'")
	}
	s.at++
	return key
}

// string reads a string. The result lasts until the next one is read.
func (s *jsonScanner) string() string {
	rest := s.text[s.at+1:]
	size := plainLength(rest)
	if size < len(rest) && rest[size] == '"' {
		s.at += size + 2
		return rest[:size]
	}
	s.at++
	s.unescaped = s.unescaped[:0]
	for {
		s.unescaped = append(s.unescaped, s.text[s.at:s.at+size]...)
		if s.at += size; s.accept(`"`) {
			return record.View(s.unescaped)
		}
		if !s.accept(`\`) {
			s.unexpected("a closing quote")
		}
		s.unescaped = utf8.AppendRune(s.unescaped, s.escape())
		size = plainLength(s.text[s.at:])
	}
}

// plainLength gives the number of bytes before the first quote or backslash, testing eight at a time.
func plainLength(text string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	at := 0
	for ; at+8 <= len(text); at += 8 {
		word := load64(text[at:])
		quotes, slashes := word^'"'*ones, word^'\\'*ones
		if found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & tops; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

func load64(text string) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), 8))
}

// escape reads what follows a backslash. Half a surrogate pair is U+FFFD.
func (s *jsonScanner) escape() rune {
	if s.at < len(s.text) {
		if i := strings.IndexByte(`"\/bfnrt`, s.text[s.at]); i >= 0 {
			s.at++
			return rune("\"\\/\b\f\n\r\t"[i])
		}
	}
	if !s.accept("u") {
		s.unexpected(`an escape such as \\ or \n`)
	}
	first := s.hex()
	if after := s.at; utf16.IsSurrogate(first) && s.accept(`\u`) {
		if both := utf16.DecodeRune(first, s.hex()); both != utf8.RuneError {
			return both
		}
		s.at = after
	}
	return first
}

func (s *jsonScanner) hex() rune {
	digits := s.text[s.at:min(s.at+4, len(s.text))]
	v, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) < 4 {
		s.unexpected("four hex digits")
	}
	s.at += 4
	return rune(v)
}

// number reads a number, or one of the words that Python writes for those JSON lacks.
func (s *jsonScanner) number() string {
	start := s.at
	s.accept("-")
	if !s.accept("0") && !s.digits() {
		if !s.accept("Infinity") && (s.at > start || !s.accept("NaN")) {
			s.unexpected("a value")
		}
		return s.text[start:s.at]
	}
	if s.accept(".") && !s.digits() {
		s.unexpected("a digit")
	}
	if s.at < len(s.text) && s.text[s.at]|0x20 == 'e' {
		if s.at++; !s.accept("+") {
			s.accept("-")
		}
		if !s.digits() {
			s.unexpected("a digit")
		}
	}
	return s.text[start:s.at]
}

func (s *jsonScanner) digits() bool {
	start, at := s.at, s.at
	for at < len(s.text) && s.text[at]-'0' <= 9 {
		at++
	}
	s.at = at
	return at > start
}

// skip passes a value, which must be valid too.
func (s *jsonScanner) skip() {
	switch s.peek() {
	case '"':
		s.string()
	case '{':
		for more := s.enter('}'); more; more = s.more('}') {
			s.key()
			s.skip()
		}
	case '[':
		for more := s.enter(']'); more; more = s.more(']') {
			s.skip()
		}
	default:
		if !s.accept("null") && !s.accept("true") && !s.accept("false") {
			s.number()
		}
	}
}

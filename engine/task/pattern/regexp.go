package pattern

import (
	"regexp"
	"strings"
)

// Regexp has the methods of a *regexp.Regexp that are most used on records.
// One with a parameter room puts its result there, if it fits; room may be nil.
type Regexp struct {
	re    *regexp.Regexp
	cache *Cache
}

// MatchString is as in regexp.
func (r Regexp) MatchString(text string) bool {
	var s search
	s.begin(r.program(), text)
	return s.find(0) || s.gaveUp() && r.re.MatchString(text)
}

// FindString is as in regexp.
func (r Regexp) FindString(text string) string {
	var s search
	if s.begin(r.program(), text); s.find(0) {
		return s.group(0)
	} else if s.gaveUp() {
		return r.re.FindString(text)
	}
	return ""
}

// FindStringSubmatch is as in regexp.
func (r Regexp) FindStringSubmatch(room []string, text string) []string {
	var s search
	if s.begin(r.program(), text); s.find(0) {
		return s.groups(room)
	} else if s.gaveUp() {
		return r.re.FindStringSubmatch(text)
	}
	return nil
}

func (s *search) groups(room []string) []string {
	n := s.slots / 2
	if cap(room) < n {
		room = make([]string, n)
	}
	room = room[:n:n]
	for i := range room {
		room[i] = s.group(i)
	}
	return room
}

// firstCapacity is what regexp gives a list of matches, and so what append makes of it.
const firstCapacity = 10

// FindAllString is as in regexp.
func (r Regexp) FindAllString(room []string, text string, n int) []string {
	var s search
	s.begin(r.program(), text)
	found := room[:0]
	s.all(n, func(start, end int) {
		if found == nil {
			found = make([]string, 0, firstCapacity)
		}
		found = append(found, text[start:end])
	})
	if s.gaveUp() {
		return r.re.FindAllString(text, n)
	} else if len(found) == 0 {
		return nil
	}
	return found
}

// FindAllStringSubmatch is as in regexp.
func (r Regexp) FindAllStringSubmatch(text string, n int) (found [][]string) {
	var s search
	s.begin(r.program(), text)
	s.all(n, func(int, int) {
		if found == nil {
			found = make([][]string, 0, firstCapacity)
		}
		found = append(found, s.groups(nil))
	})
	if s.gaveUp() {
		return r.re.FindAllStringSubmatch(text, n)
	}
	return found
}

// ReplaceAllString is as in regexp.
func (r Regexp) ReplaceAllString(text, template string) string {
	var s search
	s.begin(r.program(), text)
	expands := strings.Contains(template, "$")
	var room [256]byte
	out, copied := room[:0], -1
	s.all(-1, func(start, end int) {
		out, copied = append(out, text[max(copied, 0):start]...), end
		if !expands {
			out = append(out, template...)
			return
		}
		var marks [maxSlots]int
		for i, mark := range s.marks[:s.slots] {
			marks[i] = int(mark)
		}
		out = r.re.ExpandString(out, template, text, marks[:s.slots])
	})
	if s.gaveUp() {
		return r.re.ReplaceAllString(text, template)
	} else if copied < 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}

// Split is as in regexp.
func (r Regexp) Split(room []string, text string, n int) []string {
	var s search
	s.begin(r.program(), text)
	parts, from, empty := room[:0], 0, false
	if n < 0 {
		s.all(-1, func(start, end int) {
			parts, from, empty = append(parts, text[from:start]), end, empty || start == end
		})
	}
	// Limits and empty separators are rare, and have rules of their own.
	if s.gaveUp() || n >= 0 || empty {
		return r.re.Split(text, n)
	}
	return append(parts, text[from:])
}

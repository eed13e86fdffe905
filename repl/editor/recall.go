package editor

import (
	"strings"
	"unicode/utf8"
)

// recall is a walk through the history with Up and Down.
type recall struct {
	entries  []string
	at       int            // len(entries) is the new snippet
	edited   map[int]string // what the buffer held when the walk left each place
	browsing bool           // the last key was a step, so Up and Down pass over whole entries
}

func (r *recall) step(direction int, b *buffer) {
	to := r.at + direction
	if to < 0 || to > len(r.entries) {
		return
	}
	if r.edited == nil {
		r.edited = map[int]string{}
	}
	r.edited[r.at] = b.text()
	text, visited := r.edited[to]
	if !visited {
		text = r.entries[to]
	}
	b.set(text, len(text))
	r.at, r.browsing = to, true
}

// search is a Ctrl-R search, from the newest entry back.
type search struct {
	entries  []string
	original string // the buffer's text before the search
	query    string
	at       int // the entry shown; len(entries) for none
	failed   bool
}

func newSearch(entries []string, original string) *search {
	return &search{entries: entries, original: original, at: len(entries)}
}

func (s *search) status() string {
	if s.failed {
		return "search history (no match): " + s.query
	}
	return "search history: " + s.query
}

// find shows the newest entry, up to index from, that holds the query and is not skip.
// A query without capitals ignores case.
func (s *search) find(from int, skip string, b *buffer) {
	for i := min(from, len(s.entries)-1); i >= 0; i-- {
		entry := s.entries[i]
		offset := strings.Index(entry, s.query)
		if offset < 0 && strings.Contains(strings.ToLower(entry), s.query) {
			offset = len(entry)
		}
		if offset >= 0 && entry != skip {
			b.set(entry, offset)
			s.at, s.failed = i, false
			return
		}
	}
	s.failed = true
}

// pressInSearch reports whether the search used the key. Any other key ends it
// and acts on the entry that was found.
func (ed *edit) pressInSearch(k key) bool {
	s := ed.search
	switch k.code {
	case keyText, keyPaste, keyLine:
		text, entered := strings.CutSuffix(k.text, "\n")
		s.query += text
		s.find(s.at, "", ed.buffer)
		if entered {
			ed.search, ed.emptied = nil, true
			ed.enter()
		}
	case keyBackspace:
		_, size := utf8.DecodeLastRuneInString(s.query)
		s.query = s.query[:len(s.query)-size]
		s.find(len(s.entries), "", ed.buffer)
	case keySearch:
		s.find(s.at-1, ed.buffer.text(), ed.buffer)
	case keyCancel:
		ed.buffer.set(s.original, len(s.original))
		ed.search = nil
	default:
		ed.search, ed.emptied = nil, true
		return k.code == keyTab
	}
	return true
}

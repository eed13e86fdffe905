package editor

import (
	"fmt"
	"strings"
	"unicode"

	"goshell/ui"
)

// menu lists the completions under the input. Tab steps through them.
type menu struct {
	start      int // where the completed word starts
	typed      string
	candidates []Candidate
	chosen     int // -1 before the first step
}

// complete handles Tab: it indents, or extends the word as far as is certain and lists the rest.
func (ed *edit) complete() {
	if strings.TrimSpace(ed.buffer.lineBefore()) == "" {
		ed.buffer.insert("\t")
		return
	}
	before := ed.buffer.before()
	start, candidates := ed.Language.Complete(before)
	switch len(candidates) {
	case 0:
	case 1:
		ed.buffer.replace(start, candidates[0].Text)
		ed.note = candidates[0].Detail
	default:
		typed := before[start:]
		if shared := sharedPrefix(candidates); len(shared) > len(typed) {
			typed = shared
		}
		ed.buffer.replace(start, typed)
		ed.menu = &menu{start: start, typed: typed, candidates: candidates, chosen: -1}
	}
}

// pressInMenu reports whether the menu used the key. Any other key closes it.
func (ed *edit) pressInMenu(k key) bool {
	m, count := ed.menu, len(ed.menu.candidates)
	switch k.code {
	case keyTab:
		m.chosen = (m.chosen + 1) % count
	case keyBackTab:
		m.chosen = (max(m.chosen, 0) + count - 1) % count
	case keyCancel:
		ed.buffer.replace(m.start, m.typed)
		ed.menu = nil
		return true
	default:
		ed.menu = nil
		return k.code == keyEnter && m.chosen >= 0
	}
	ed.buffer.replace(m.start, m.candidates[m.chosen].Text)
	return true
}

func sharedPrefix(candidates []Candidate) string {
	shared := []rune(candidates[0].Text)
	for _, c := range candidates[1:] {
		text, n := []rune(c.Text), 0
		for n < min(len(shared), len(text)) && unicode.ToLower(shared[n]) == unicode.ToLower(text[n]) {
			n++
		}
		shared = shared[:n]
	}
	return string(shared)
}

// rows lays the candidates out in columns, a page of at most height rows at a time.
func (m *menu) rows(width, height int) (rows []row) {
	column := 0
	for _, c := range m.candidates {
		column = max(column, plainRow(c.Text, ui.Plain).width()+2)
	}
	perRow := max((width+2)/column, 1)
	perPage := perRow * max(height-1, 1)
	first := max(m.chosen, 0) / perPage * perPage
	last := min(first+perPage, len(m.candidates))
	for i := first; i < last; i++ {
		style := ui.Plain
		if i == m.chosen {
			style = ui.Accent
		}
		name := plainRow(m.candidates[i].Text, style)
		if (i-first)%perRow == 0 {
			rows = append(rows, name)
			continue
		}
		r := &rows[len(rows)-1]
		gap := strings.Repeat(" ", (i-first)%perRow*column-r.width())
		*r = append(append(*r, plainRow(gap, ui.Plain)...), name...)
	}
	switch {
	case m.chosen >= 0 && m.candidates[m.chosen].Detail != "":
		rows = append(rows, plainRow(m.candidates[m.chosen].Detail, ui.Faint))
	case last < len(m.candidates):
		more := fmt.Sprintf("and %d more: type a letter, or press Tab to step through them", len(m.candidates)-last)
		rows = append(rows, plainRow(more, ui.Faint))
	}
	return rows
}

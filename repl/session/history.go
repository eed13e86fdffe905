package session

import (
	"go/types"
	"slices"
	"strings"

	"goshell/repl/snippet"
)

// entry is what ran of one snippet.
type entry struct {
	text  string
	whole bool // text replays it, comments and all
	steps []step
}

type step struct {
	item    snippet.Item
	results []string // the names that its values were given
}

func (s *Session) newEntry(text string) *entry {
	e := &entry{text: strings.TrimSpace(text), whole: true}
	s.history = append(s.history, e)
	return e
}

func (e *entry) add(it snippet.Item, results []*types.Var) {
	added := step{item: it}
	for _, result := range results {
		added.results = append(added.results, result.Name())
	}
	e.steps = append(e.steps, added)
}

// Record adds a command that has run to what Script replays.
func (s *Session) Record(command string) {
	parsed, err := snippet.Parse("", command)
	if err == nil && len(parsed.Items) == 1 {
		s.newEntry(command).add(parsed.Items[0], nil)
	}
}

// Script gives a script that replays all that has run without an error. A resN
// that was used becomes an ordinary variable, as a script numbers its own.
func (s *Session) Script() string {
	var lines []string
	used := map[string]bool{}
	isUsed := func(name string) bool { return used[name] }
	for _, e := range slices.Backward(s.history) {
		var steps []string
		whole := e.whole
		for _, st := range slices.Backward(e.steps) {
			text := st.item.Text()
			if slices.ContainsFunc(st.results, isUsed) {
				text, whole = strings.Join(st.results, ", ")+" := "+text, false
				for _, name := range st.results {
					delete(used, name)
				}
			}
			for name := range st.item.Identifiers() {
				used[name] = true
			}
			steps = append(steps, text+"\n")
		}
		if whole && e.text != "" {
			steps = []string{e.text + "\n"}
		}
		lines = append(lines, steps...)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

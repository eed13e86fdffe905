package repl

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"goshell/examples"
	"goshell/repl/editor"
)

const samplePrefix = "sample:"

// complete gives the completions of the text left of the cursor.
func (sh *shell) complete(before string) (start int, candidates []editor.Candidate) {
	name, argument, ok := cutCommand(before)
	if !ok {
		return sh.completeCode(before)
	}
	if argument == "" && strings.HasSuffix(before, name) && name != "!" {
		return len(before) - len(name), completeCommand(name)
	}
	c := findCommand(name)
	if c == nil {
		return 0, nil
	}
	from := strings.Index(before, ":") + 1 + len(name)
	typed := strings.TrimLeft(before[from:], " \t")
	from = len(before) - len(typed)
	switch c.takes {
	case goCode:
		start, candidates = sh.completeCode(typed)
	case fileName:
		start, candidates = completePath(typed)
	case commandLine:
		word := strings.LastIndexByte(typed, ' ') + 1
		start, candidates = completePath(typed[word:])
		start += word
	case helpTopic:
		start, candidates = sh.completeTopic(typed)
	case choice:
		candidates = matching(typed, c.choices)
	}
	return from + start, candidates
}

// completeCode completes Go, or inside a string, the last path of a comma list.
func (sh *shell) completeCode(before string) (start int, candidates []editor.Candidate) {
	from, inString := openString(before)
	if !inString {
		return sh.completeNames(before)
	}
	raw := before[from-1] == '`'
	from += strings.LastIndexByte(before[from:], ',') + 1
	typed := before[from:]
	if name, ok := strings.CutPrefix(typed, samplePrefix); ok {
		return from + len(samplePrefix), matching(name, examples.Samples())
	}
	start, candidates = completePath(typed)
	for i, c := range candidates {
		if quoted := strconv.Quote(c.Text); !raw {
			candidates[i].Text = quoted[1 : len(quoted)-1]
		}
	}
	return from + start, append(candidates, matching(typed, []string{samplePrefix})...)
}

func completeCommand(typed string) (candidates []editor.Candidate) {
	for _, c := range commands() {
		if strings.HasPrefix(c.name, typed) {
			candidates = append(candidates, editor.Candidate{Text: c.name, Detail: c.usage() + "  " + c.summary})
		}
	}
	return candidates
}

// completePath completes a path's last element. A folder's name ends in a slash.
func completePath(typed string) (start int, candidates []editor.Candidate) {
	dir, base := filepath.Split(typed)
	folder, _ := resolve(dir + ".")
	files, _ := os.ReadDir(folder) // what cannot be listed has no completions
	for _, file := range files {
		name := file.Name()
		if !strings.HasPrefix(name, base) || base == "" && strings.HasPrefix(name, ".") {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			name += "/"
		}
		candidates = append(candidates, editor.Candidate{Text: name})
	}
	return len(dir), candidates
}

// matching gives the words that start with typed, in any case.
func matching(typed string, words []string) (candidates []editor.Candidate) {
	for _, word := range words {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed)) {
			candidates = append(candidates, editor.Candidate{Text: word})
		}
	}
	return candidates
}

func (sh *shell) completeNames(before string) (start int, candidates []editor.Candidate) {
	start, names := sh.session.Complete(before)
	for _, name := range names {
		detail := name.Name + " " + name.Detail
		if name.Callable {
			detail = name.Name + name.Detail
		}
		candidates = append(candidates, editor.Candidate{Text: name.Name, Detail: detail})
	}
	return start, candidates
}

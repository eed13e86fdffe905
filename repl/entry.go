package repl

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"goshell/repl/snippet"
)

// bareCommand matches a line that holds one of the commands that people type without a colon.
var bareCommand = regexp.MustCompile(`(?m)^[ \t]*(exit|quit|help)(?:\(\))?[ \t\r]*$`)

// cutCommand splits ":name argument". The shell escape ":!" needs no space after it.
func cutCommand(text string) (name, argument string, ok bool) {
	text, ok = strings.CutPrefix(strings.TrimSpace(text), ":")
	end := strings.IndexFunc(text, unicode.IsSpace)
	if strings.HasPrefix(text, "!") {
		end = 1
	} else if end < 0 {
		end = len(text)
	}
	return text[:end], strings.TrimSpace(text[end:]), ok
}

// addColons makes commands of the lines exit, quit and help, unless those names are declared.
func (sh *shell) addColons(text string) string {
	if !bareCommand.MatchString(text) {
		return text
	}
	parsed, err := snippet.Parse("", text)
	if err != nil {
		return text
	}
	lines := strings.Split(parsed.Text, "\n")
	var declared []string
	for _, item := range parsed.Items {
		declared = append(declared, item.Names...)
		pos := item.Position()
		if match := bareCommand.FindStringSubmatch(pos.Text); match != nil &&
			!slices.Contains(declared, match[1]) && sh.session.Lookup(match[1]) == nil {
			lines[pos.Line-1] = ":" + match[1]
		}
	}
	return strings.Join(lines, "\n")
}

// splitSnippets cuts a script into the pieces in which it could be typed.
// Comments go with the code under them. The script may have errors.
func splitSnippets(script string, unfinished func(string) bool) (snippets []string) {
	lines := strings.Split(snippet.Clean(script), "\n")
	for first, end := 0, 1; end <= len(lines); end++ {
		open := strings.Join(lines[first:end], "\n")
		switch {
		case strings.TrimSpace(open) == "":
			first = end
		case end == len(lines) || hasCode(open) && !startsWithDot(lines[end:]) && !unfinished(open):
			snippets, first = append(snippets, strings.TrimRight(open, "\n")), end
		}
	}
	return snippets
}

func startsWithDot(lines []string) bool {
	first := slices.IndexFunc(lines, hasCode)
	return first >= 0 && strings.HasPrefix(strings.TrimSpace(lines[first]), ".")
}

func hasCode(text string) bool {
	for l := range lexemes(text) {
		if l.token != token.COMMENT {
			return true
		}
	}
	return false
}

// blankLines empties text's first lines, so that the rest keep their numbers.
func blankLines(text string, count int) string {
	lines := strings.Split(snippet.Clean(text), "\n")
	clear(lines[:min(count, len(lines))])
	return strings.Join(lines, "\n")
}

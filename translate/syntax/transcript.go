package syntax

import (
	"regexp"
	"strings"
)

// Prompts are the marks that a shell puts before a statement's first line and its others.
type Prompts struct{ First, More *regexp.Regexp }

var (
	quoted    = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*|// .*`)
	looksCode = regexp.MustCompile(`^(\(?\w+(\.\w+)+[({]|\(\w+\s*$|\w+ = |(val|var) \w+ = |def \w+\(.*[:={]|for .*[:{]\s*$|print(ln)?\(|import |from \S+ import )`)
)

// Strip turns a transcript of a shell into the code that was typed, with every
// line in its place. Source without prompts is returned as it is.
//
// A line without a prompt is output, unless it continues the statement above,
// or belongs to a paragraph of its own that starts as code does.
func (p Prompts) Strip(source string) string {
	lines := strings.Split(source, "\n")
	if !p.In(source) {
		return source
	}
	open, continued := 0, false
	typed, paragraph, afterBlank := false, false, true
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		switch {
		case p.First.MatchString(line):
			line, typed, paragraph, open = p.First.ReplaceAllString(line, ""), true, false, 0
		case typed && p.More.MatchString(line):
			line = p.More.ReplaceAllString(line, "")
		case typed && (open > 0 || continued || strings.HasPrefix(trimmed, ".")), paragraph:
		case afterBlank && looksCode.MatchString(trimmed):
			paragraph = true
		default:
			line, typed = "", false
		}
		lines[i] = line
		afterBlank = trimmed == "" || afterBlank && (trimmed[0] == '#' || strings.HasPrefix(trimmed, "//"))
		bare := strings.TrimSpace(quoted.ReplaceAllString(line, ""))
		continued = strings.HasSuffix(bare, `\`) || strings.HasSuffix(bare, ".")
		for _, pair := range []string{"()", "[]", "{}"} {
			open += strings.Count(bare, pair[:1]) - strings.Count(bare, pair[1:])
		}
	}
	return strings.Join(lines, "\n")
}

// In reports whether a line of source starts with the first prompt.
func (p Prompts) In(source string) bool {
	for line := range strings.SplitSeq(source, "\n") {
		if p.First.MatchString(line) {
			return true
		}
	}
	return false
}

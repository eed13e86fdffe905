package snippet

import (
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The prompts, by which a pasted transcript is known.
const (
	Prompt             = "goshell> "
	ContinuationPrompt = "     ... "
)

const fence = "```"

// Clean removes what comes along when code is copied: Windows line ends, odd
// spaces outside literals, a #! line, Markdown's fences and prose, and a
// transcript's prompts and output. Every line keeps its number.
func Clean(text string) string {
	lines := plainLines(text)
	if inputs := transcript(lines); inputs != nil {
		clear(lines)
		for _, in := range inputs {
			copy(lines[in.first:], in.lines)
		}
	}
	return plainSpaces(strings.Join(lines, "\n"))
}

// Inputs gives the entries of a pasted transcript one by one, :commands
// included, or nil if text is no transcript.
func Inputs(text string) []string {
	var entries []string
	for _, in := range transcript(plainLines(text)) {
		entries = append(entries, strings.Join(in.lines, "\n"))
	}
	return entries
}

// plainLines splits text into lines, and blanks those of Markdown and a #! line.
func plainLines(text string) []string {
	text = strings.TrimPrefix(text, "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	lines := strings.Split(text, "\n")
	if strings.HasPrefix(text, "#!") {
		lines[0] = ""
	}
	if startsCodeLine(lines, fence) {
		unfence(lines)
	}
	return lines
}

// startsCodeLine reports whether marker starts a line outside literals and comments.
func startsCodeLine(lines []string, marker string) bool {
	text := strings.Join(lines, "\n")
	if !strings.Contains(text, marker) {
		return false
	}
	previousEnd := -1
	for _, l := range lex(text) {
		firstOnLine := previousEnd < 0 || strings.Contains(text[min(previousEnd, l.start):l.start], "\n")
		if firstOnLine && strings.HasPrefix(text[l.start:], marker) {
			return true
		}
		previousEnd = l.end
	}
	return false
}

// unfence blanks fence lines, blocks marked as output, and prose between blocks.
func unfence(lines []string) {
	var fences []int
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), fence) {
			fences = append(fences, i)
		}
	}
	outside := 0
	for ; len(fences) >= 2; fences = fences[2:] {
		opening, closing := fences[0], fences[1]
		dropProse(lines[outside:opening])
		if strings.TrimSpace(lines[opening]) == fence+"output" {
			clear(lines[opening:closing])
		}
		lines[opening], lines[closing], outside = "", "", closing
	}
	if len(fences) == 1 {
		lines[fences[0]] = "" // the selection missed its partner
		return
	}
	dropProse(lines[outside:])
}

// dropProse blanks lines unless they are Go.
func dropProse(lines []string) {
	if !isGo(lines) {
		clear(lines)
	}
}

func isGo(lines []string) bool {
	_, err := parseClean("", plainSpaces(strings.Join(lines, "\n")))
	return err == nil
}

// input is what was typed at one prompt of a transcript.
type input struct {
	first int // its first line's index
	lines []string
}

// transcript gives the inputs of lines, or nil if they are no transcript.
func transcript(lines []string) []input {
	prompt, more := strings.TrimSpace(Prompt), strings.TrimSpace(ContinuationPrompt)
	if !startsCodeLine(lines, prompt) {
		return nil
	}
	var inputs []input
	continuable := false
	for i, line := range lines {
		if typed, ok := afterPrompt(line, prompt); ok {
			// A selection often starts just after the first prompt.
			if inputs == nil && strings.TrimSpace(strings.Join(lines[:i], "")) != "" && isGo(lines[:i]) {
				inputs = append(inputs, input{0, append([]string(nil), lines[:i]...)})
			}
			inputs, continuable = append(inputs, input{i, []string{typed}}), true
		} else if typed, ok := afterPrompt(line, more); ok && continuable && continues(inputs[len(inputs)-1], line, typed) {
			last := &inputs[len(inputs)-1]
			last.lines = append(last.lines, typed)
		} else {
			continuable = false
		}
	}
	return inputs
}

// continues tells a continuation line from output that starts with dots.
func continues(in input, line, typed string) bool {
	return strings.HasPrefix(line, ContinuationPrompt) || isGo([]string{typed}) || !isGo(in.lines)
}

func afterPrompt(line, prompt string) (typed string, ok bool) {
	typed, ok = strings.CutPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), prompt)
	if space, size := utf8.DecodeRuneInString(typed); unicode.IsSpace(space) {
		typed = typed[size:]
	}
	return typed, ok
}

// plainSpaces turns the spaces of web pages into Go's, and drops invisible
// characters, wherever Go would refuse them.
func plainSpaces(text string) string {
	if !strings.ContainsFunc(text, isOddSpace) {
		return text
	}
	var plain strings.Builder
	done := 0
	for _, l := range lex(text) {
		r, size := utf8.DecodeRuneInString(text[l.start:])
		if l.token == token.ILLEGAL && isOddSpace(r) {
			plain.WriteString(text[done:l.start])
			if unicode.IsSpace(r) {
				plain.WriteByte(' ')
			}
			done = l.start + size
		}
	}
	return plain.String() + text[done:]
}

func isOddSpace(r rune) bool {
	return r == '\f' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

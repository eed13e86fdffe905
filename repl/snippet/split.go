package snippet

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// split cuts the code at the semicolons and line ends that are outside brackets.
func (s *Snippet) split() []Item {
	var items []Item
	lexemes := lex(s.code)
	first, depth, inHeader := 0, 0, false
	cut := func(end int) {
		if end > first {
			items = append(items, s.item(lexemes[first:end]))
		}
		first, depth, inHeader = end+1, 0, false
	}
	for i, l := range lexemes {
		depth += nesting(l.token)
		switch {
		case depth > 0:
		case l.token == token.FOR || l.token == token.IF || l.token == token.SWITCH:
			inHeader = true
		case l.token != token.SEMICOLON:
		case l.endsLine() || !inHeader:
			cut(i)
		case lexemes[i-1].token == token.RBRACE && s.item(lexemes[first:i]).parses():
			cut(i) // the brace ended the body, and not a literal in the header
		}
	}
	cut(len(lexemes))
	return items
}

func (s *Snippet) item(lexemes []lexeme) Item {
	last := lexemes[len(lexemes)-1]
	if last.endsLine() {
		last = lexemes[len(lexemes)-2]
	}
	return Item{Kind: kindOf(lexemes), snippet: s, start: lexemes[0].start, end: last.end}
}

func kindOf(lexemes []lexeme) Kind {
	switch lexemes[0].token {
	case token.PACKAGE:
		return packageClause
	case token.IMPORT:
		return Import
	case token.PERIOD:
		return Continuation
	case token.VAR:
		return Variables
	case token.CONST, token.TYPE:
		return Declaration
	case token.FUNC:
		if declaresFunc(lexemes[1:]) {
			return Declaration
		}
	}
	return Statement
}

// declaresFunc tells a declaration from a literal by what follows "func".
func declaresFunc(rest []lexeme) bool {
	if startsWith(rest, token.IDENT) {
		return true
	}
	depth := 0
	closing := slices.IndexFunc(rest, func(l lexeme) bool {
		depth += nesting(l.token)
		return depth == 0
	})
	rest = rest[closing+1:]
	return startsWith(rest, token.IDENT, token.LPAREN) ||
		startsWith(rest, token.IDENT, token.LBRACK, token.IDENT, token.IDENT) // a generic method, for the parser to refuse
}

func startsWith(lexemes []lexeme, tokens ...token.Token) bool {
	return len(lexemes) >= len(tokens) &&
		slices.EqualFunc(lexemes[:len(tokens)], tokens, func(l lexeme, t token.Token) bool { return l.token == t })
}

// takeCommands finds the lines that start with a colon outside brackets and
// literals. It gives them as items, and Text with those lines blanked.
func (s *Snippet) takeCommands() (code string, commands []Item) {
	blanked := []byte(s.Text)
	base, done, depth := 0, 0, 0
	for lexemes := lex(s.Text); len(lexemes) > 0; {
		tok, start := lexemes[0].token, base+lexemes[0].start
		lexemes = lexemes[1:]
		if start < done {
			continue
		}
		depth += nesting(tok)
		if tok != token.COLON || depth != 0 || !startsLine(s.Text, start) {
			continue
		}
		line := commandAt(s.Text[start:])
		done = start + len(line)
		commands = append(commands, Item{Kind: Command, snippet: s, start: start, end: done})
		copy(blanked[start:], strings.Repeat(" ", len(line)))
		if strings.Contains(line, "`") || strings.Contains(line, "/*") {
			base, lexemes = done, lex(s.Text[done:]) // that was no literal or comment
		}
	}
	return string(blanked), commands
}

// goCommand matches the name of a command that takes Go, and so may go on over several lines.
var goCommand = regexp.MustCompile(`^:(explain|trace|partitions|lose|time|type|t)[ \t]`)

// commandAt gives the command that text starts with.
func commandAt(text string) string {
	command, _, _ := strings.Cut(text, "\n")
	if !commandUnfinished(command) {
		return command
	}
	name := len(goCommand.FindString(command))
	depth := 0
	for _, l := range lex(text[name:]) {
		if depth += nesting(l.token); l.endsLine() && depth <= 0 {
			return text[:name+l.start]
		}
	}
	return text
}

func commandUnfinished(command string) bool {
	name := goCommand.FindString(command)
	return name != "" && StatusOf(command[len(name):]) == Unfinished
}

func startsLine(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

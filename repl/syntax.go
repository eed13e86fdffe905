package repl

import (
	"go/scanner"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"goshell/repl/editor"
	"goshell/ui"
)

// lexeme is a Go token and the bytes that it covers.
type lexeme struct {
	token      token.Token
	start, end int
}

// lexemes gives the tokens and comments of text, which need not be valid Go.
func lexemes(text string) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		file := token.NewFileSet().AddFile("", -1, len(text))
		var s scanner.Scanner
		s.Init(file, []byte(text), nil, scanner.ScanComments)
		for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
			if literal == "" {
				literal = tok.String()
			}
			start := file.Offset(pos)
			if literal != "\n" && !yield(lexeme{tok, start, min(start+len(literal), len(text))}) {
				return
			}
		}
	}
}

// openString gives the offset of the content of a string literal that text ends inside.
func openString(text string) (start int, ok bool) {
	var last lexeme
	for last = range lexemes(text + "x") {
	}
	return last.start + 1, last.token == token.STRING
}

// indentAfter gives a tab for each line of text that leaves a bracket open, and
// one for a chain. Inside a raw string it gives none.
func indentAfter(text string) int {
	if _, ok := openString(text + "\n"); ok {
		return 0
	}
	var open []int // the lines of the open brackets, and of the dot that ends a chain's first line
	line, done, chained := 0, 0, false
	var previous token.Token
	for l := range lexemes(text + "\nx") {
		if breaks := strings.Count(text[min(done, len(text)):min(l.start, len(text))], "\n"); breaks > 0 || l.start > len(text) {
			if len(open) == 0 {
				chained = previous == token.PERIOD
			}
			line++
		}
		switch l.token {
		case token.COMMENT:
			continue
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, line)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			open = open[:max(len(open)-1, 0)]
		}
		previous, done = l.token, l.end
	}
	tabs := len(slices.Compact(open))
	if chained {
		tabs++
	}
	return tabs
}

// highlight gives the colours of Go text, or of a command and the Go that it takes.
func highlight(text string) (spans []editor.Span) {
	from := 0
	if name, _, ok := cutCommand(text); ok {
		from = strings.Index(text, ":") + 1 + len(name)
		spans = append(spans, editor.Span{End: from, Style: ui.Bold})
		if c := findCommand(name); c == nil || c.takes != goCode {
			return spans
		}
	}
	code := text[from:]
	var previous token.Token
	for l := range lexemes(code) {
		if style := styleOf(l.token, code[l.start:l.end], previous == token.PERIOD); style != ui.Plain {
			spans = append(spans, editor.Span{Start: from + l.start, End: from + l.end, Style: style})
		}
		previous = l.token
	}
	return spans
}

func styleOf(tok token.Token, text string, afterDot bool) ui.Style {
	switch {
	case tok == token.COMMENT:
		return ui.Comment
	case afterDot: // so .map is no keyword
		return ui.Plain
	case tok.IsKeyword():
		return ui.Keyword
	case tok == token.STRING || tok == token.CHAR:
		return ui.String
	case tok != token.IDENT && tok.IsLiteral():
		return ui.Number
	}
	switch types.Universe.Lookup(text).(type) {
	case *types.TypeName:
		return ui.Type
	case *types.Const, *types.Nil:
		return ui.Number
	}
	return ui.Plain
}

// painted gives Go text with its colours.
func (sh *shell) painted(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range highlight(text) {
		out.WriteString(text[done:span.Start] + sh.ui.Paint(span.Style, text[span.Start:span.End]))
		done = span.End
	}
	return out.String() + text[done:]
}

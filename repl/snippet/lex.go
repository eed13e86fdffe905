package snippet

import (
	"go/scanner"
	"go/token"
	"strings"
)

// lexeme is a token and the bytes that it covers. A semicolon that Go inserts
// at the end of a line covers none.
type lexeme struct {
	token      token.Token
	start, end int
}

func (l lexeme) endsLine() bool { return l.token == token.SEMICOLON && l.start == l.end }

// lex gives the tokens of text, without comments. It leaves errors to the parser.
func lex(text string) []lexeme {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, 0)
	var lexemes []lexeme
	for {
		pos, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return lexemes
		case tok == token.SEMICOLON && literal == "\n":
			literal = ""
		case literal == "":
			literal = tok.String()
		}
		start := file.Offset(pos)
		if tok == token.ILLEGAL && !strings.HasPrefix(text[start:], literal) {
			literal = text[start : start+1] // a byte that is not UTF-8
		}
		lexemes = append(lexemes, lexeme{tok, start, min(start+len(literal), len(text))})
	}
}

// nesting is 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func nesting(tok token.Token) int {
	switch tok {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// openBrackets gives the brackets that lexemes leave open, outermost first.
func openBrackets(lexemes []lexeme) []lexeme {
	var open []lexeme
	for _, l := range lexemes {
		if n := nesting(l.token); n > 0 {
			open = append(open, l)
		} else if n < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}

// joinChains makes Go of Spark's ways of writing a chain, keeping every offset.
// It blanks the line breaks and comments before a leading dot or a closing
// parenthesis, and capitalises the two operations that are keywords in Go.
func joinChains(text string) string {
	code := []byte(text)
	lexemes := lex(text)
	for i, l := range lexemes {
		if i == 0 {
			continue
		}
		previous := lexemes[i-1]
		switch {
		case previous.token == token.PERIOD && (l.token == token.MAP || l.token == token.RANGE):
			code[l.start] -= 'a' - 'A'
		case l.endsLine() && continuesLine(lexemes[i+1:]):
			copy(code[previous.end:], strings.Repeat(" ", lexemes[i+1].start-previous.end))
		}
	}
	return string(code)
}

func continuesLine(next []lexeme) bool {
	if len(next) == 0 {
		return false
	}
	dotImport := len(next) > 1 && next[1].token == token.STRING
	return next[0].token == token.RPAREN || next[0].token == token.PERIOD && !dotImport
}

package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Kind is a token's class.
type Kind int

// The kinds. A Symbol is punctuation or an operator; Python's layout tokens are symbols too.
const (
	End Kind = iota
	Word
	Symbol
	Literal
)

// Token is a word, symbol or literal, with the comments around it.
type Token struct {
	At
	Kind     Kind
	Text     string
	Value    Node // of a Literal
	First    bool // on its line
	Enclosed bool // in brackets within which a line break means nothing
	Comments []string
	Trailing string
}

// Scanner holds what both lexers need: the text left, and the tokens so far.
type Scanner struct {
	Rest   string
	Line   int
	Tokens []Token

	comments []string
	busy     bool // the line has a token
	blank    bool // the line has nothing
}

// NewScanner starts at the given line.
func NewScanner(source string, line int) *Scanner {
	return &Scanner{Rest: source, Line: line, blank: true}
}

// Take consumes n bytes.
func (s *Scanner) Take(n int) string {
	text := s.Rest[:n]
	s.Rest = s.Rest[n:]
	s.Line += strings.Count(text, "\n")
	return text
}

var wordPattern = regexp.MustCompile(`^[\pL_][\pL\pN_]*`)

// TakeWordOrSymbol consumes a word or, if none is next, what the language's pattern for symbols matches.
func (s *Scanner) TakeWordOrSymbol(symbol *regexp.Regexp) (Kind, string) {
	if word := wordPattern.FindString(s.Rest); word != "" {
		return Word, s.Take(len(word))
	}
	return Symbol, s.Take(len(symbol.FindString(s.Rest)))
}

// Add appends a token, giving it the comments that wait for one.
func (s *Scanner) Add(t Token) {
	t.First, t.Comments = !s.busy, s.comments
	s.Tokens = append(s.Tokens, t)
	s.comments, s.busy, s.blank = nil, true, false
}

// Comment keeps a comment's text with the token before it on the line, or else the next one.
func (s *Scanner) Comment(text string) {
	text = "// " + strings.TrimSpace(text)
	if s.busy {
		s.Tokens[len(s.Tokens)-1].Trailing = text
	} else {
		s.comments = append(s.comments, text)
	}
	s.blank = false
}

// EndLine consumes a line break.
func (s *Scanner) EndLine() {
	if s.blank {
		s.comments = append(s.comments, "")
	}
	s.Take(1)
	s.busy, s.blank = false, true
}

// Unfinished abandons a source that stops inside what.
func (s *Scanner) Unfinished(what string) {
	panic(&Refusal{Line: s.Line, Message: what + " is not closed", AtEnd: true})
}

// maxDepth limits nesting, so that no input can exhaust the stack.
const maxDepth = 200

// Cursor walks tokens that end with an End.
type Cursor struct {
	Language Language
	Tokens   []Token
	Next     int

	depth int
}

// Peek gives the next token.
func (c *Cursor) Peek() Token { return c.Ahead(0) }

// Ahead gives the token n after the next.
func (c *Cursor) Ahead(n int) Token { return c.Tokens[min(c.Next+n, len(c.Tokens)-1)] }

// Last gives the token consumed last.
func (c *Cursor) Last() Token { return c.Tokens[max(c.Next-1, 0)] }

// Advance consumes a token.
func (c *Cursor) Advance() Token {
	t := c.Peek()
	if t.Kind == End {
		c.Unexpected()
	}
	c.Next++
	return t
}

// Is reports whether the next token is one of these words or symbols.
func (c *Cursor) Is(texts ...string) bool {
	t := c.Peek()
	return t.Kind != Literal && slices.Contains(texts, t.Text)
}

// Accept consumes the next token if it is one of these.
func (c *Cursor) Accept(texts ...string) bool {
	found := c.Is(texts...)
	if found {
		c.Next++
	}
	return found
}

// Expect consumes the given word or symbol.
func (c *Cursor) Expect(text string) {
	if !c.Accept(text) {
		c.Unexpected()
	}
}

// Word consumes an identifier.
func (c *Cursor) Word() string {
	if c.Peek().Kind != Word {
		c.Unexpected()
	}
	return c.Advance().Text
}

// List calls item for each element of a comma-separated list, through its closing bracket.
func (c *Cursor) List(closing string, item func()) {
	for !c.Accept(closing) {
		item()
		if !c.Is(closing) {
			c.Expect(",")
		}
	}
}

// Member consumes ".name" after x, keeping the layout of a chain.
func (c *Cursor) Member(x Node) *Member {
	before, dot := c.Last(), c.Advance()
	name := c.Peek()
	comments := slices.Concat([]string{before.Trailing}, dot.Comments, []string{dot.Trailing}, name.Comments)
	return &Member{
		At: name.At, X: x, Name: c.Word(), OwnLine: dot.First || name.First,
		Comments: slices.DeleteFunc(comments, func(text string) bool { return text == "" }),
	}
}

// Nest counts a level of nesting until its result is called.
func (c *Cursor) Nest() (leave func()) {
	if c.depth++; c.depth > maxDepth {
		Refuse(c.Peek().Line(), fmt.Sprintf("code nested more than %d deep", maxDepth), "give its parts names")
	}
	return func() { c.depth-- }
}

// Unexpected abandons the parse at the next token.
func (c *Cursor) Unexpected() {
	t := c.Peek()
	line, what := t.Line(), t.Text
	if t.Kind == End {
		line, what = c.Last().Line(), "end of input"
	}
	panic(&Refusal{Line: line, Message: fmt.Sprintf("cannot read this as %s: unexpected %s", c.Language, what), AtEnd: t.Kind == End})
}

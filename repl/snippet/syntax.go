package snippet

import (
	"cmp"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"goshell/internal/diag"
)

const curlyQuotes = "“”„‘’"

// validate checks the item's syntax and fills in its Names. Only the last item
// of a snippet can be unfinished.
func (it *Item) validate(last bool) error {
	if it.Kind == Command {
		if commandUnfinished(it.Text()) {
			return unfinishedError{it.snippet.syntaxError(it.start, "the input ends in the middle of this command")}
		}
		return nil
	}
	file, err := it.parse(token.NewFileSet())
	var list scanner.ErrorList
	errors.As(err, &list)
	lexemes := lex(it.code())
	if stray, ok := strayBracket(lexemes); ok && !slices.ContainsFunc(list, func(e *scanner.Error) bool { return e.Pos.Offset < file.lead+stray.start }) {
		return it.snippet.syntaxError(it.start+stray.start, fmt.Sprintf("this %s closes nothing", stray.token))
	}
	if err == nil {
		if file.lacksBody() {
			return it.snippet.missingBody(it.end, "func")
		}
		it.Names = file.declaredNames()
		return nil
	}
	open := openBrackets(lexemes)
	first := firstError(list, len(open) > 0)
	offset := file.offset(first.Pos.Offset)
	switch {
	case first.Msg == "raw string literal not terminated":
		return unfinishedError{it.snippet.syntaxError(offset, "this ` is never closed")}
	case offset < it.end:
		return it.snippet.syntaxError(offset, first.Msg)
	case len(open) > 0:
		bracket := open[len(open)-1]
		return unfinishedError{it.snippet.syntaxError(it.start+bracket.start, fmt.Sprintf("this %s is never closed", bracket.token))}
	case last && !lexemes[len(lexemes)-1].endsLine():
		return unfinishedError{it.snippet.syntaxError(offset, "the input ends in the middle of a statement")}
	case slices.Contains([]token.Token{token.IF, token.FOR, token.SWITCH}, lexemes[0].token) && lexemes[len(lexemes)-2].token != token.RBRACE:
		return it.snippet.missingBody(offset, lexemes[0].token.String())
	}
	return it.snippet.syntaxError(offset, regexp.MustCompile(`found ('}'|'EOF'|newline)$`).ReplaceAllString(first.Msg, "found the end of the line"))
}

func (f *File) lacksBody() bool {
	return f.Item.IsFunc() && f.Body() == nil
}

func (s *Snippet) missingBody(offset int, keyword string) error {
	err := s.syntaxError(offset, "this "+keyword+" has no body")
	err.Hint = cmp.Or(err.Hint, braceHint)
	return err
}

const braceHint = "the opening { goes on this line"

// strayBracket finds a closing bracket that has no opening one. The parser
// might take it for the end of the function that wraps a statement.
func strayBracket(lexemes []lexeme) (lexeme, bool) {
	depth := 0
	for _, l := range lexemes {
		if depth += nesting(l.token); depth < 0 {
			return l, true
		}
	}
	return lexeme{}, false
}

// firstError gives the error that the parser met first. It judges the header
// of an if, for or switch in hindsight, wrongly so if the header is cut short.
func firstError(list scanner.ErrorList, cutShort bool) *scanner.Error {
	inHindsight := func(e *scanner.Error) bool {
		return strings.HasPrefix(e.Msg, "expected boolean") || strings.HasPrefix(e.Msg, "expected switch expression")
	}
	if rest := slices.DeleteFunc(slices.Clone(list), inHindsight); cutShort && len(rest) > 0 {
		list = rest
	}
	return slices.MinFunc(list, func(a, b *scanner.Error) int {
		return cmp.Or(a.Pos.Offset-b.Pos.Offset, strings.Index(b.Msg, "not terminated")-strings.Index(a.Msg, "not terminated"))
	})
}

// checkComments finds a /* comment that is never closed, which belongs to no item.
func (s *Snippet) checkComments() error {
	file := token.NewFileSet().AddFile("", -1, len(s.code))
	var err error
	var sc scanner.Scanner
	sc.Init(file, []byte(s.code), func(pos token.Position, message string) {
		if message == "comment not terminated" {
			err = unfinishedError{s.syntaxError(pos.Offset, "this /* is never closed")}
		}
	}, 0)
	for tok := token.ILLEGAL; tok != token.EOF; {
		_, tok, _ = sc.Scan()
	}
	return err
}

func (s *Snippet) syntaxError(offset int, message string) *diag.Error {
	pos := s.Position(offset)
	rest := pos.Text[pos.Column-1:]
	curly := strings.IndexAny(rest, curlyQuotes)
	if curly == 0 || curly > 0 && strings.HasSuffix(message, "literal not terminated") {
		quote, _ := utf8.DecodeRuneInString(rest[curly:])
		return &diag.Error{
			Message: fmt.Sprintf("syntax error: %c is a curly quote, as word processors write them", quote),
			Pos:     s.Position(offset + curly), Caret: true,
			Hint: `type it again as a straight one: " around a string, ' around a character`,
		}
	}
	message, hint := explain(message, pos)
	return &diag.Error{Message: "syntax error: " + message, Pos: pos, Caret: true, Hint: hint}
}

// habits are things that people bring from other languages, by the line that shows them.
var habits = []struct{ pattern, hint string }{
	{`\blambda\b.*:|=>|\w\s*->|\(_\s*[-+*.]`, "write a function as Go does: func(x int) int { return x * 2 }"},
	{`^\s*def\s+\w`, "declare a function as Go does: func double(x int) int { return x * 2 }"},
	{`^\s*(val|let)\s+\w`, "declare a variable as Go does: x := 1"},
	{`^\s*(int|float|double|long|String|string|bool|float64)\s+\w+\s*(=|;|$)`, "in Go the type follows the name: var x int = 1, or just x := 1"},
	{`^\s*for\s*\(?[\w, ]+\s(in|<-)\s`, "loop as Go does: for _, x := range xs { ... }"},
	{`^\s*for\s*\(.*;`, "Go's for has no parentheses: for i := 0; i < n; i++ { ... }"},
	{`^\s*if\s*\(.*\)\s*\w[^{]*$|^\s*(if|for)\b.*:\s*$`, "the body goes in braces: if x > 0 { ... }"},
	{`^\s*while\b`, "Go's while is for: for x < 10 { ... }"},
	{`^\s*from\s+\S+\s+import\b|^\s*import\s+[\w.]+\s*$`, "sc and the standard packages are there without an import"},
	{`^\s*else\b`, "else goes on the line of the closing brace: } else {"},
	{`^\s+func\s+\w+\(`, "inside a function, name a function with a variable: f := func(x int) int { ... }"},
	{`(^|[(=,]\s*)\[\s*[-\d"'(][^\]]*,.*\]`, "a slice is written with its type: []int{1, 2, 3}"},
	{`\breturn\s*\(.*,.*\)`, "return two results without parentheses: return word, 1"},
	{`\.[a-zA-Z]+\(.*\b\w+\s*=[^=]`, "Go has no named arguments: give the values alone, in order"},
}

// explain puts the parser's message in plainer words where it can, and finds a hint.
func explain(message string, pos diag.Pos) (reworded, hint string) {
	switch {
	case message == "illegal rune literal":
		return "single quotes hold one character", `a string takes double quotes: "text"`
	case strings.Contains(message, "U+0023"):
		return "unexpected #", "a comment starts with //"
	case strings.Contains(message, "U+003F"):
		return "unexpected ?", "Go has no ?: operator; use if and else"
	case strings.HasPrefix(message, "missing ',' before newline"):
		return message, "end the line with a comma"
	case strings.HasPrefix(message, "expected ';', found "):
		message = "unexpected " + strings.TrimPrefix(message, "expected ';', found ")
	}
	for _, habit := range habits {
		if regexp.MustCompile(habit.pattern).MatchString(pos.Text) {
			return message, habit.hint
		}
	}
	if strings.Contains(message, "newline") && regexp.MustCompile(`^\s*(if|for|switch)\b`).MatchString(pos.Text) {
		hint = braceHint
	}
	return message, hint
}

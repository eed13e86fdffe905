package python

import (
	"regexp"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// The layout tokens.
const (
	newline = "end of line"
	indent  = "indent"
	dedent  = "end of block"
)

var (
	numberPattern = regexp.MustCompile(`^(0[xX][\da-fA-F_]+|0[bB][01_]+|0[oO][0-7_]+|(\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][-+]?\d+)?)L?`)
	quotePattern  = regexp.MustCompile(`^(?i:[rubf]{0,2})("""|'''|"|')`)
	symbolPattern = regexp.MustCompile(`^((\*\*|//|<<|>>|[-+*/%&|^<>=!:])=|\*\*|//|<<|>>|->|(?s:.))`)
	joinPattern   = regexp.MustCompile(`^\\[ \t]*(\n|$)`)
	// A line that starts with a dot continues a chain, as it does in goshell.
	chainPattern = regexp.MustCompile(`^(\s|#.*)*\.[\pL_]`)
)

type lexer struct {
	*syntax.Scanner
	indents []int
	open    int  // brackets
	inLine  bool // a logical line has begun
	column  int
}

func lex(source string, line int) []syntax.Token {
	l := &lexer{Scanner: syntax.NewScanner(source, line)}
	for l.Rest != "" {
		l.step()
	}
	if l.open == 0 {
		l.endStatement()
		for range max(len(l.indents)-1, 0) {
			l.layout(dedent)
		}
	}
	l.Add(syntax.Token{At: syntax.At(l.Line)})
	return l.Tokens
}

func (l *lexer) step() {
	switch c := l.Rest[0]; {
	case c == ' ':
		l.column += len(l.Take(1))
	case strings.HasPrefix(l.Rest, "\u00a0"): // web pages indent with these
		l.Take(2)
		l.column++
	case c == '\t':
		l.Take(1)
		l.column += 8 - l.column%8
	case c == '#':
		text, _, _ := strings.Cut(l.Rest, "\n")
		if l.Take(len(text)); !strings.HasPrefix(text, "#!") {
			l.Comment(strings.TrimLeft(text, "#"))
		}
	case c == '\n':
		if l.open == 0 && l.inLine && !chainPattern.MatchString(l.Rest) {
			l.endStatement()
		}
		l.EndLine()
		l.column = 0
	case joinPattern.MatchString(l.Rest):
		if l.Take(len(strings.TrimSuffix(joinPattern.FindString(l.Rest), "\n"))); strings.TrimSpace(l.Rest) == "" {
			l.Unfinished(`a line that ends with \`)
		}
		l.EndLine()
	default:
		l.startStatement()
		l.token()
	}
}

func (l *lexer) layout(text string) {
	l.Tokens = append(l.Tokens, syntax.Token{At: syntax.At(l.Line), Kind: syntax.Symbol, Text: text})
}

func (l *lexer) endStatement() {
	if l.inLine {
		l.layout(newline)
	}
	l.inLine = false
}

// startStatement opens and closes blocks. The first line sets the margin.
func (l *lexer) startStatement() {
	if l.inLine {
		return
	}
	l.inLine = true
	if len(l.indents) == 0 {
		l.indents = []int{l.column}
	}
	if l.column > l.indents[len(l.indents)-1] {
		l.indents = append(l.indents, l.column)
		l.layout(indent)
	}
	for len(l.indents) > 1 && l.column < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.layout(dedent)
	}
	if l.column > l.indents[len(l.indents)-1] {
		syntax.Malformed(l.Line, "this line's indentation matches no block above it")
	}
}

func (l *lexer) token() {
	t := syntax.Token{At: syntax.At(l.Line), Kind: syntax.Literal}
	if opening := quotePattern.FindStringSubmatch(l.Rest); opening != nil {
		t.Text, t.Value = "string", l.quoted(opening[0], opening[1])
	} else if t.Text = numberPattern.FindString(l.Rest); t.Text != "" {
		t.Value = number(t.At, l.Take(len(t.Text)))
	} else {
		t.Kind, t.Text = l.TakeWordOrSymbol(symbolPattern)
		switch t.Text {
		case "(", "[", "{":
			l.open++
		case ")", "]", "}":
			l.open = max(l.open-1, 0)
		}
	}
	l.Add(t)
}

func number(at syntax.At, text string) *syntax.Number {
	text = strings.TrimSuffix(text, "L")
	if !strings.ContainsAny(text, "xX") && strings.ContainsAny(text, ".eE") {
		return &syntax.Number{At: at, Text: text, Type: "Double"}
	}
	return &syntax.Number{At: at, Text: text, Type: "Long"}
}

// quoted reads a string literal that starts with opening, a prefix and a quote.
func (l *lexer) quoted(opening, quote string) syntax.Node {
	at := syntax.At(l.Line)
	prefix := strings.ToLower(strings.TrimSuffix(l.Take(len(opening)), quote))
	if strings.Contains(prefix, "b") {
		syntax.Refuse(l.Line, "a bytes literal", `in Go: []byte("text")`)
	}
	end := 0
	for ; !strings.HasPrefix(l.Rest[min(end, len(l.Rest)):], quote); end++ {
		switch {
		case end >= len(l.Rest) && len(quote) == 3:
			l.Unfinished("a string")
		case end >= len(l.Rest) || l.Rest[end] == '\n' && len(quote) == 1:
			syntax.Malformed(l.Line, "a string is not closed")
		case l.Rest[end] == '\\':
			end++
		}
	}
	body := l.Take(end + len(quote))[:end]
	resolve := func(text string) string { return unescape(at, text) }
	if strings.Contains(prefix, "r") {
		resolve = func(text string) string { return text }
	}
	if !strings.Contains(prefix, "f") {
		return &syntax.String{At: at, Text: resolve(body)}
	}
	parts := Fields(at, body, func(field string) syntax.Node { return parseField(at, field) })
	for i := range parts {
		parts[i].Text = resolve(parts[i].Text)
	}
	return &syntax.Template{At: at, Parts: parts}
}

var escapePattern = regexp.MustCompile(`(?s)\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)`)

// unescape resolves backslashes. As in Python, an unknown escape stays as it is.
func unescape(at syntax.At, text string) string {
	return escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		switch c := escape[1]; {
		case c == '\n':
			return ""
		case c == '\'' || c == '"':
			return escape[1:]
		case c == 'N':
			syntax.Refuse(at.Line(), `the escape \N{...}`, "write the character itself")
		case c >= '0' && c <= '7':
			code, _ := strconv.ParseInt(escape[1:], 8, 32) // the pattern allows only octal digits
			return string(rune(code))
		}
		if r, _, _, err := strconv.UnquoteChar(escape, 0); err == nil {
			return string(r)
		}
		return escape
	})
}

// Fields splits the text of an f-string, or of str.format, at its {fields}.
// value gives the node for what a field holds before any !r or :spec.
func Fields(at syntax.At, text string, value func(field string) syntax.Node) []syntax.Part {
	var parts []syntax.Part
	var part syntax.Part
	for text != "" {
		if strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "}}") {
			part.Text, text = part.Text+text[:1], text[2:]
			continue
		}
		if text[0] != '{' {
			part.Text, text = part.Text+text[:1], text[1:]
			continue
		}
		end := fieldEnd(text[1:]) + 1
		field := text[1:end]
		options, rest, closed := strings.Cut(text[end:], "}")
		if !closed {
			syntax.Malformed(at.Line(), "a { in a format is not closed")
		}
		conversion, spec, _ := strings.Cut(options, ":")
		if strings.Contains(spec, "{") || conversion == "!a" {
			syntax.Refuse(at.Line(), "the format {"+field+options+"}", `in Go: fmt.Sprintf("%*d", width, n)`)
		}
		part.Spec, part.Repr = spec, conversion == "!r"
		if name, labelled := strings.CutSuffix(strings.TrimRight(field, " "), "="); labelled {
			part.Text, part.Repr, field = part.Text+field, options == "" || part.Repr, name
		}
		part.X = value(field)
		parts, part, text = append(parts, part), syntax.Part{}, rest
	}
	return append(parts, part)
}

// fieldEnd finds the first !, : or } that is outside brackets and strings.
func fieldEnd(text string) int {
	open, quote := 0, rune(0)
	for i, c := range text {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case open == 0 && (c == '}' || c == ':' || c == '!' && !strings.HasPrefix(text[i:], "!=")):
			return i
		case strings.ContainsRune("([{", c):
			open++
		case strings.ContainsRune(")]}", c):
			open--
		}
	}
	return len(text)
}

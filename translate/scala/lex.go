package scala

import (
	"regexp"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

var (
	spacePattern  = regexp.MustCompile(`^[ \t\x{a0}]+`)
	numberPattern = regexp.MustCompile(`^(0[xX][\da-fA-F]+|(\d[\d_]*(\.\d+)?|\.\d+)([eE][-+]?\d+)?)[lLfFdD]?`)
	quotePattern  = regexp.MustCompile(`^(s|f|raw)?("""|")`)
	charPattern   = regexp.MustCompile(`^'(\\u[\da-fA-F]{4}|\\.|[^'\\])'`)
	symbolPattern = regexp.MustCompile(`^([-+*/%&|^<>=!:~]+|(?s:.))`)
	escapePattern = regexp.MustCompile(`\\(u[\da-fA-F]{4}|.)`)
	holePattern   = regexp.MustCompile(`^\$[\pL_][\pL\pN_]*`)
	specPattern   = regexp.MustCompile(`^%[-+ 0,#]*\d*(\.\d+)?[a-mo-zA-Z]`)
)

type lexer struct {
	*syntax.Scanner
	brackets []string
}

func lex(source string, line int) []syntax.Token {
	l := &lexer{Scanner: syntax.NewScanner(source, line)}
	for l.Rest != "" {
		switch {
		case l.Rest[0] == '\n':
			l.EndLine()
		case spacePattern.MatchString(l.Rest):
			l.Take(len(spacePattern.FindString(l.Rest)))
		case strings.HasPrefix(l.Rest, "//"):
			text, _, _ := strings.Cut(l.Rest, "\n")
			l.Comment(l.Take(len(text))[2:])
		case strings.HasPrefix(l.Rest, "/*"):
			l.blockComment()
		default:
			l.token()
		}
	}
	l.Add(syntax.Token{At: syntax.At(l.Line)})
	return l.Tokens
}

func (l *lexer) blockComment() {
	text, _, closed := strings.Cut(l.Rest[2:], "*/")
	if !closed {
		l.Unfinished("a comment")
	}
	l.Take(len(text) + 4)
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.Trim(line, " \t*"); line != "" {
			l.Comment(line)
		}
	}
}

func (l *lexer) token() {
	t := syntax.Token{At: syntax.At(l.Line), Kind: syntax.Literal}
	t.Enclosed = len(l.brackets) > 0 && l.brackets[len(l.brackets)-1] != "{"
	if opening := quotePattern.FindStringSubmatch(l.Rest); opening != nil {
		t.Text, t.Value = "string", l.quoted(opening[1], opening[2])
	} else if char := charPattern.FindStringSubmatch(l.Rest); char != nil {
		t.Text, t.Value = l.Take(len(char[0])), &syntax.String{At: t.At, Text: unescape(t.At, char[1]), Char: true}
	} else if t.Text = numberPattern.FindString(l.Rest); t.Text != "" {
		t.Value = number(t.At, l.Take(len(t.Text)))
	} else {
		t.Kind, t.Text = l.TakeWordOrSymbol(symbolPattern)
		switch t.Text {
		case "⇒":
			t.Text = "=>"
		case "(", "[", "{":
			l.brackets = append(l.brackets, t.Text)
		case ")", "]", "}":
			l.brackets = l.brackets[:max(len(l.brackets)-1, 0)]
		}
	}
	l.Add(t)
}

func number(at syntax.At, text string) *syntax.Number {
	n := &syntax.Number{At: at, Text: text, Type: "Int"}
	suffix := strings.ToUpper(text[len(text)-1:])
	switch hex := strings.ContainsAny(text, "xX"); {
	case suffix == "L":
		n.Text, n.Type = text[:len(text)-1], "Long"
	case hex:
		return n
	case suffix == "F":
		n.Text, n.Type = text[:len(text)-1], "Float"
	case suffix == "D":
		n.Text, n.Type = text[:len(text)-1], "Double"
	case strings.ContainsAny(text, ".eE"):
		n.Type = "Double"
	}
	if len(n.Text) > 1 && n.Text[0] == '0' && n.Text[1] >= '0' && n.Text[1] <= '9' {
		syntax.Refuse(at.Line(), "a number with a leading zero", "leave the zero out")
	}
	return n
}

// quoted reads a string literal; prefix is its interpolator, if any.
func (l *lexer) quoted(prefix, quote string) syntax.Node {
	at := syntax.At(l.Line)
	l.Take(len(prefix) + len(quote))
	escapes := prefix == "s" || prefix == "f" || prefix == "" && len(quote) == 1
	var parts []syntax.Part
	var text strings.Builder
	for !strings.HasPrefix(l.Rest, quote) || len(quote) == 3 && strings.HasPrefix(l.Rest, `""""`) {
		switch {
		case l.Rest == "" && len(quote) == 3:
			l.Unfinished("a string")
		case l.Rest == "" || l.Rest[0] == '\n' && len(quote) == 1:
			syntax.Malformed(l.Line, "a string is not closed")
		case escapes && l.Rest[0] == '\\' && len(l.Rest) > 1 && l.Rest[1] != '\n':
			text.WriteString(unescape(at, l.Take(len(escapePattern.FindString(l.Rest)))))
		case prefix != "" && strings.HasPrefix(l.Rest, "$$"), prefix == "f" && strings.HasPrefix(l.Rest, "%%"):
			text.WriteString(l.Take(2)[:1])
		case prefix == "f" && strings.HasPrefix(l.Rest, "%n"):
			l.Take(2)
			text.WriteByte('\n')
		case prefix != "" && l.Rest[0] == '$':
			part := syntax.Part{Text: text.String(), X: l.hole()}
			if prefix == "f" {
				part.Spec = l.Take(len(specPattern.FindString(l.Rest)))
			}
			parts = append(parts, part)
			text.Reset()
		default:
			text.WriteString(l.Take(1))
		}
	}
	l.Take(len(quote))
	if parts == nil {
		return &syntax.String{At: at, Text: text.String()}
	}
	return &syntax.Template{At: at, Parts: append(parts, syntax.Part{Text: text.String()})}
}

// hole reads $name or ${expression}.
func (l *lexer) hole() syntax.Node {
	at := syntax.At(l.Line)
	if name := holePattern.FindString(l.Rest); name != "" {
		return &syntax.Name{At: at, Text: l.Take(len(name))[1:]}
	}
	open := 0
	for i := 1; i < len(l.Rest) && l.Rest[1] == '{'; i++ {
		switch l.Rest[i] {
		case '{':
			open++
		case '}':
			open--
		}
		if open == 0 {
			return newParser(l.Take(i + 1)[1:], at.Line()).expression()
		}
	}
	syntax.Malformed(at.Line(), "a $ in this string needs a name or {expression} after it")
	return nil
}

func unescape(at syntax.At, text string) string {
	if !strings.HasPrefix(text, `\`) {
		return text
	}
	if text == `\'` || text == `\"` {
		return text[1:]
	}
	r, _, _, err := strconv.UnquoteChar(text, 0)
	if err != nil {
		syntax.Malformed(at.Line(), `cannot read the escape %s in a Scala string; a backslash is written \\`, text)
	}
	return string(r)
}

package emit

import (
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
)

// regexpCall translates a use of a regular expression. The rules name its
// operands pattern, string and repl; the receiver is whichever is missing.
func (g *generator) regexpCall(name string, a *application, receiver value, t *typ) value {
	operands := map[string]value{"pattern": receiver, "string": receiver}
	for i, p := range a.params {
		operands[p.name] = a.args[i]
	}
	given, text := operands["pattern"], operands["string"]
	pattern := given.typ.name
	if given.fixed != nil {
		// Words of some letters only are found among all words, as Go's \b knows only ASCII.
		if word := wordsOfClass.FindStringSubmatch(*given.fixed); word != nil && name == "findall" && g.python && len(a.in.args) == 2 {
			words, test := g.regexpNamed(g.goPattern(`\w+`)), g.regexpNamed("^"+word[1]+"$")
			return operand(t, "filterSlice(%s.FindAllString(%s, -1), func(word string) bool { return %s.MatchString(word) })", words, text.code, test)
		}
		pattern = strings.TrimPrefix(operands["flags"].code, "(?:)") + g.goPattern(*given.fixed)
	} else if !given.typ.is(regexpKind) {
		g.refuse("a regular expression that is not a constant", "write it in place; in Go: regexp.MustCompile(pattern)")
	}
	tree, err := resyntax.Parse(pattern, resyntax.Perl)
	if err != nil {
		g.refuse("this regular expression ("+strings.TrimPrefix(err.Error(), "error parsing regexp: ")+")", "Go's have no look-around and no back-references")
	}
	compiled := func(pattern string) string {
		if pattern == given.typ.name && given.isSimple() {
			return given.code
		}
		return g.regexpNamed(pattern)
	}
	switch name {
	case "compile":
		return operand(&typ{kind: regexpKind, name: pattern}, "regexp.MustCompile(%s)", quote(pattern))
	case "search", "match", "fullmatch":
		anchored := map[string]string{"search": pattern, "match": "^(?:" + pattern + ")", "fullmatch": "^(?:" + pattern + ")$"}[name]
		if strings.HasPrefix(pattern, "^") && name == "match" && tree.Op == resyntax.OpConcat {
			anchored = pattern
		}
		if t.is(boolKind) {
			return operand(t, "%s.MatchString(%s)", compiled(anchored), text.code)
		}
		if hasOptionalGroup(tree, false) {
			g.refuse("a regular expression with a group that may match nothing, and give None", `in Go such a group gives ""`)
		}
		return operand(t, "%s.FindStringSubmatch(%s)", compiled(anchored), text.code)
	}
	return g.everyMatch(name, operands, pattern, tree, compiled, t)
}

// everyMatch translates the uses that go through all of a pattern's matches: split, findall and replace.
func (g *generator) everyMatch(name string, operands map[string]value, pattern string, tree *resyntax.Regexp, compiled func(string) string, t *typ) value {
	text := operands["string"]
	plain := tree.Op == resyntax.OpLiteral && tree.Flags&resyntax.FoldCase == 0
	if name == "split" && pattern == "" && !g.python {
		return operand(t, `dropTrailingEmpty(append(strings.Split(%s, ""), ""))`, text.code)
	}
	if matchesNothing(tree) && (name != "replace" || tree.Op != resyntax.OpBeginText && tree.Op != resyntax.OpEndText) {
		g.refuse("a regular expression that can match the empty string, where languages differ", "make it match at least one character: + for *")
	}
	switch groups := tree.MaxCap(); {
	case name == "replace":
		return operand(t, "%s.ReplaceAllString(%s, %s)", compiled(pattern), text.code, g.replacement(operands["repl"]))
	case name == "findall" && (groups == 0 || !g.python):
		return operand(t, "%s.FindAllString(%s, -1)", compiled(pattern), text.code)
	case name == "findall" && groups == 1:
		return operand(t, "firstGroups(%s.FindAllStringSubmatch(%s, -1))", compiled(pattern), text.code)
	case groups > 0 && g.python:
		g.refuse("groups in this regular expression", "write (?:...) for a group that is not wanted; in Go: re.FindAllStringSubmatch(s, -1)")
	}
	var parts value
	if plain {
		parts = operand(t, "strings.Split(%s, %s)", text.code, quote(string(tree.Rune)))
	} else {
		parts = operand(t, "%s.Split(%s, -1)", compiled(pattern), text.code)
	}
	if limit := operands["limit"]; limit.typ != nil && !limit.is(-1) {
		g.refuse("split with a limit other than -1", "in Go: strings.SplitN(s, sep, n)")
	} else if limit.typ == nil && !g.python {
		parts.code = "dropTrailingEmpty(" + parts.code + ")"
	}
	return parts
}

// regexpNamed gives a variable that holds the compiled pattern, so that it is compiled once.
func (g *generator) regexpNamed(pattern string) string {
	return g.declareOnce(g.top, "regexp "+pattern, g.fresh("pattern"), func(name string) string {
		return name + " := regexp.MustCompile(" + quote(pattern) + ")"
	})
}

func hasOptionalGroup(re *resyntax.Regexp, optional bool) bool {
	optional = optional || slices.Contains([]resyntax.Op{resyntax.OpQuest, resyntax.OpStar, resyntax.OpAlternate}, re.Op) ||
		re.Op == resyntax.OpRepeat && re.Min == 0
	return re.Op == resyntax.OpCapture && optional ||
		slices.ContainsFunc(re.Sub, func(sub *resyntax.Regexp) bool { return hasOptionalGroup(sub, optional) })
}

// matchesNothing reports whether a match of re may be empty.
func matchesNothing(re *resyntax.Regexp) bool {
	switch re.Op {
	case resyntax.OpLiteral, resyntax.OpCharClass, resyntax.OpAnyChar, resyntax.OpAnyCharNotNL, resyntax.OpNoMatch:
		return false
	case resyntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *resyntax.Regexp) bool { return !matchesNothing(sub) })
	case resyntax.OpAlternate, resyntax.OpCapture, resyntax.OpPlus:
		return slices.ContainsFunc(re.Sub, matchesNothing)
	case resyntax.OpRepeat:
		return re.Min == 0 || matchesNothing(re.Sub[0])
	}
	return true
}

var (
	patternPiece = regexp.MustCompile(`(?s)\[\^?\]?(?:\\.|[^\]\\])*\]|\\p\{\w+\}|\\.|\{,`)
	classPiece   = regexp.MustCompile(`(?s)\\p\{\w+\}|\\.`)
	wholeWords   = regexp.MustCompile(`^\\b(\\w(?:\+|\{\d+,\}))\\b$`)
	wordsOfClass = regexp.MustCompile(`^\\b(\[(?:a-z|A-Z|0-9)+\](?:\+|\{\d+,?\d*\}))\\b$`)
	posixClass   = regexp.MustCompile(`^\\p\{(Punct|Alpha|Alnum|Digit|Lower|Upper|Space|Blank)\}$`)
)

// goPattern rewrites a pattern in Go's syntax. Python's \w, \d and \s take in all of Unicode, and Go's do not.
func (g *generator) goPattern(pattern string) string {
	classes := map[string]string{`\w`: `\pL\pN_`, `\d`: `\p{Nd}`, `\s`: `\s\v\pZ\x85`}
	if g.python {
		pattern = strings.ReplaceAll(wholeWords.ReplaceAllString(pattern, "$1"), `[\W_]`, `[^\pL\pN]`)
	}
	members := func(escape string) string {
		switch posix := posixClass.FindStringSubmatch(escape); {
		case posix != nil:
			return "[:" + strings.ToLower(posix[1]) + ":]"
		case !g.python:
		case classes[escape] != "":
			return classes[escape]
		case classes[strings.ToLower(escape)] != "" || escape == `\b` || escape == `\B`:
			g.refuse(escape+" at this place in a regular expression: Go's knows only ASCII", `name the characters, as in [a-z]+ or \w+`)
		}
		return escape
	}
	return patternPiece.ReplaceAllStringFunc(pattern, func(piece string) string {
		switch {
		case piece == "{,":
			return "{0,"
		case piece[0] == '[' && !g.python && (strings.Contains(piece, "&&") || strings.Contains(strings.ReplaceAll(piece[1:], `\[`, ""), "[")):
			g.refuse("a class within a class in a regular expression", "list the characters in one class")
		case piece[0] == '[':
			return classPiece.ReplaceAllStringFunc(piece, members)
		case g.python && piece != strings.ToLower(piece) && classes[strings.ToLower(piece)] != "":
			return "[^" + classes[strings.ToLower(piece)] + "]"
		case members(piece) != piece && piece != `\d`:
			return "[" + members(piece) + "]"
		}
		return members(piece)
	})
}

var replacementPiece = regexp.MustCompile(`(?s)\\.|\$\d?`)

// replacement rewrites the text that replaces a match, with its references to groups.
func (g *generator) replacement(v value) string {
	if v.fixed == nil {
		g.refuse("a replacement that is not a constant", "in Go: re.ReplaceAllStringFunc(s, f)")
	}
	return quote(replacementPiece.ReplaceAllStringFunc(*v.fixed, func(piece string) string {
		isGroup := len(piece) == 2 && piece[1] >= '0' && piece[1] <= '9'
		switch {
		case isGroup && (piece[0] == '\\') == g.python:
			return "${" + piece[1:] + "}"
		case piece[0] == '$':
			return "$" + piece
		case g.python && piece != `\\`:
			g.refuse(piece+" in a replacement", `\1 to \9 translate`)
		}
		return strings.ReplaceAll(piece[1:], "$", "$$")
	}))
}

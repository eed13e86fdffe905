package translate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"goshell/translate/python"
	"goshell/translate/scala"
	"goshell/translate/syntax"
)

// Marks are looked for in a source's code, without its comments and the insides of its strings.
var (
	notCode = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|/\*.*?\*/|` + "`[^`]*`" + `|(?-s:"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|#.*|(^|\s)//.*)`)

	goMark = regexp.MustCompile(`(?m):=|\bfunc\b[^\n=]*\{|\bfmt\.[A-Z]|^\s*package main\b|^\s*import [("]|\[\]\w+\{|^\s*type \w+ struct|^\s*:\w`)

	pythonMark = regexp.MustCompile(`(?m)\blambda\b[^\n]*:|^\s*from [\w.]+ import\b|^\s*import (pyspark|numpy|pandas|\w+ as)\b|` +
		`^\s*(def \w+\(.*|class \w+.*|for .+ in .+|(if|while|with) .+|try):\s*#?$|^\s*def \w+\(.*\): *return\b|` +
		`[(\[{].* for [\w, ()]+ in\b|^\s*for [\w, ()]+ in .*: *\w|^\s*print +[\w"']|\bnp\.\w+\(|\bpyspark\.|\bf["']`)
	// onlyScala outweighs a pythonMark, as Scala has f"..." too.
	onlyScala = regexp.MustCompile(`(?m)^\s*(val [\w(]|println\(f")|=>`)
	scalaMark = regexp.MustCompile(`(?m)^\s*(val [\w(]|println\(f")|=>|\b_\._\d|\(_[ .,]|^\s*(case class|object) \w|^\s*import (org|scala|java|spark)\.|^\s*def \w+.*\).*=|\bnew Spark|\bs"`)
	// sparkMark is in either language, and is not Go.
	sparkMark = regexp.MustCompile(`\bspark\.[a-z]|\bSparkSession\b|\bSpark(Context|Conf)[(.]|\.toDF\b`)
	// looseMark makes a source worth trying: a call or member in Spark's spelling, a list, or a loose import.
	looseMark = regexp.MustCompile(`(?m)\.\s*[a-z]\w*|[=(,] *[\[{]|\b(List|Seq|Array|Map|Set|range)\(|\d (to|until) |^\s*import \w|\bfor *\(.*<-|''|^\s*#|\bprint(ln)?\(`)

	printCall = regexp.MustCompile(`(?m)^\s*(print|println)\(`)
	sparkCall = regexp.MustCompile(`\.[a-z]\w*\(`)
)

// codeOf leaves of each string only its quotes, and of each comment at most a #.
func codeOf(source string) string {
	return notCode.ReplaceAllStringFunc(source, func(text string) string {
		switch c := text[0]; {
		case c == '"' || c == '`':
			return `""`
		case c == '\'' && len(text) > 4:
			return `''`
		case c == '\'':
			return `'c'`
		case c == '#' && !strings.HasPrefix(text, "#!"):
			return "#"
		}
		return strings.Repeat("\n", strings.Count(text, "\n"))
	})
}

// LanguageOfFile gives the language that a file's name says it is in, or "".
func LanguageOfFile(name string) Language {
	return map[string]Language{".py": Python, ".scala": Scala, ".sc": Scala}[strings.ToLower(filepath.Ext(name))]
}

// marked gives the language that source is plainly in, or "".
func marked(source, code string) Language {
	switch {
	case goMark.MatchString(code):
		return ""
	case python.Prompts().In(code):
		return Python
	case scala.Prompts().In(code):
		return Scala
	case pythonMark.MatchString(code) && !onlyScala.MatchString(code):
		return Python
	case scalaMark.MatchString(code):
		return Scala
	case sparkMark.MatchString(code) && syntax.Catch(func() { parse(source, Python) }) == nil:
		return Python
	case sparkMark.MatchString(code):
		return Scala
	}
	return ""
}

// MayBeForeign reports whether Offer could find source to be Python or Scala, in a new session.
func MayBeForeign(source string) bool {
	bare := codeOf(normalize(source))
	return marked(source, bare) != "" || !goMark.MatchString(bare) && looseMark.MatchString(bare)
}

// Offer translates source if it is Python or Scala, and otherwise gives no language.
//
// Valid Go is left alone, and so is anything with a mark of Go, such as :=.
// Source with a mark of Python or Scala is translated or refused. The rest,
// such as `rdd = sc.textFile("a")`, may be Go with a mistake in it, so it counts
// as another language only if it translates.
func (t *Translator) Offer(name, source string) (code string, language Language, err error) {
	source = normalize(source)
	bare := codeOf(source)
	language = marked(source, bare)
	offered := t.offered
	if t.offered = false; language == "" && goMark.MatchString(bare) {
		if !offered { // Go that follows a translation is that translation
			t.recent = ""
			t.session.Interrupt()
		}
		return "", "", nil
	}
	candidates := []Language{Python, Scala}
	if t.recent == Scala {
		slices.Reverse(candidates)
	}
	// Go has a print and a println too, but they are for debugging its runtime.
	printed := printCall.FindStringSubmatch(bare)
	foreignPrint := printed != nil && (sparkCall.MatchString(bare) || t.recent == map[string]Language{"print": Python, "println": Scala}[printed[1]])
	// The shell cannot check a line that continues a chain.
	continues := strings.HasPrefix(strings.TrimSpace(source), ".") && (language != "" || t.recent != "")
	if language == "" && t.recent == "" && !looseMark.MatchString(bare) || !foreignPrint && !continues && t.shell.IsGo(source) {
		return "", "", nil
	}
	if language != "" {
		code, err = t.Translate(name, source, language)
		return code, language, err
	}
	var refused Language
	for _, language := range candidates {
		code, refusal := t.attempt(source, language)
		if refusal == nil && continues && strings.EqualFold(strings.TrimSpace(code), strings.TrimSpace(source)) {
			return "", "", nil
		}
		if refusal == nil {
			return code, language, nil
		}
		if refused == "" && refusal.Hint != "" && !t.shell.ParsesAsGo(source) && !capitalCall.MatchString(bare) {
			refused = language
		}
	}
	if refused != "" {
		_, err = t.Translate(name, source, refused)
	}
	return "", refused, err
}

var capitalCall = regexp.MustCompile(`\.[A-Z]\w*\(`)

// Unfinished reports whether source is Python or Scala, and if so whether it
// needs another line. As in Python's shell, an empty line ends a block.
func (t *Translator) Unfinished(source string) (unfinished, recognised bool) {
	source = normalize(source)
	bare := codeOf(source)
	language := marked(source, bare)
	if language == "" && !goMark.MatchString(bare) && strings.HasSuffix(strings.TrimSpace(bare), `\`) {
		language = Python
	}
	if language == "" {
		return false, false
	}
	if refusal := syntax.Catch(func() { parse(source, language) }); refusal != nil {
		return refusal.AtEnd && !strings.HasSuffix(strings.TrimRight(source, " \t"), "\n\n"), true
	}
	return language == Python && openBlock.MatchString(python.Prompts().Strip(bare)), true
}

// openBlock matches Python whose last line is inside a block.
var openBlock = regexp.MustCompile(`:\s*#?(\n[ \t]+\S.*)+\z`)

// Package emit gives types to a syntax tree and writes it as Go.
//
// Types flow forward: a lambda's parameters take theirs from the RDD that it is
// applied to, and a def is translated for the arguments that it is called with.
// Where a later line settles an earlier type (an empty list, a total that
// starts at 0), the whole source is translated again with that knowledge.
//
// Methods and library functions are lines in the tables under rules/; rule.go
// gives their form. What Go lacks is in helpers.gosh, and is copied into a
// translation that needs it.
package emit

import (
	"cmp"
	"go/format"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

// Limits that turn a hopeless input into a quick refusal.
const (
	maxPasses = 50
	maxSteps  = 300_000
)

// Continued is a name for the value of the last statement, to put before a line that starts with a dot.
const Continued = "theLineAbove"

// Session translates one snippet after another. It remembers what Go's types
// cannot say, such as a def that has not been called yet.
type Session struct {
	lookup func(name string) types.Type
	state  state
}

// state is what a translation hands on to the next.
type state struct {
	globals  map[string]*variable
	imports  map[string]string
	versions map[int]int // by variable id: how often it has changed
	ids      int
	last     *typ // of the last statement, for a line that starts with a dot
}

// NewSession starts a session. lookup gives the type of a name that the shell
// has declared, or nil.
func NewSession(lookup func(name string) types.Type) *Session {
	return &Session{lookup: lookup, state: state{imports: map[string]string{}, versions: map[int]int{}}}
}

// generator is one pass over one source.
type generator struct {
	session *Session
	state   state
	python  bool
	words   map[string]bool // every identifier in the source
	line    int
	steps   *int

	hints      map[site]*typ
	hoisted    map[syntax.Node][]site
	reassigned map[string]bool // the names that are assigned more than once
	again      bool            // the hints have changed
	doubt      *syntax.Refusal // what stands unless they have

	top, scope   *scope
	final        syntax.Node // the last statement
	lines        []string
	declarations []declaration
	calling      []*activation
	accesses     []access
	captures     []capture       // of the RDDs in the current statement
	notNil       map[string]bool // by Go code

	tasks      int  // how many task functions enclose this point
	repeats    int  // how many loops, reducers and recursive functions do
	anyOrder   bool // the order of the collection being read does not matter
	version2   bool // the source has syntax that only Python 2 has
	large      bool // it has an integer that needs over 32 bits
	huge       bool // or one that may need nearly 64
	readsBlank bool // it uses _ as a variable
	noted      bool // the translation says that set-up is left out
}

var (
	identifier   = regexp.MustCompile(`[\pL_][\pL\pN_]*`)
	largeInteger = regexp.MustCompile(`(^|[^.\d])\d(_?\d){9}|\*\* *\d\d|<< *\d\d`)
	hugeInteger  = regexp.MustCompile(`(^|[^.\d])\d(_?\d){17}|\*\* *\d\d|<< *\d\d|maxsize`)
	blankUse     = regexp.MustCompile(`\b_(\[|\.| *[-+*/%<>]| ==)|[-+*/%<>:] *_\b|\w\(_\)`)
)

// Interrupt says that Go has run since the last translation.
func (s *Session) Interrupt() { s.state.last = nil }

// Translate gives the Go for a program that was parsed from source. It panics
// with a *syntax.Refusal if there is none, and then leaves the session as it was.
func (s *Session) Translate(program *syntax.Block, language syntax.Language, source string) string {
	hints, hoisted, reassigned, steps := map[site]*typ{}, map[syntax.Node][]site{}, map[string]bool{}, 0
	for range maxPasses {
		g := &generator{
			session: s, state: s.state, python: language == syntax.Python, words: map[string]bool{}, steps: &steps,
			hints: hints, hoisted: hoisted, reassigned: reassigned,
			large: largeInteger.MatchString(source), huge: hugeInteger.MatchString(source), readsBlank: blankUse.MatchString(source),
		}
		g.state.imports, g.state.versions = maps.Clone(s.state.imports), maps.Clone(s.state.versions)
		for _, word := range identifier.FindAllString(source, -1) {
			g.words[word] = true
		}
		refusal := syntax.Catch(func() { g.program(program) })
		if g.again {
			continue
		}
		if refusal = cmp.Or(g.doubt, refusal); refusal != nil {
			panic(refusal)
		}
		code := g.finish()
		g.state.globals = map[string]*variable{}
		maps.Copy(g.state.globals, s.state.globals)
		maps.Copy(g.state.globals, g.top.names)
		s.state = g.state
		return code
	}
	syntax.Refuse(1, "this source: its types do not settle", "give each variable a first value of its final type")
	return ""
}

func (g *generator) program(program *syntax.Block) {
	g.open(newFrame(""))
	g.top = g.scope
	if g.state.last != nil {
		g.bind(Continued, Continued, g.state.last)
	}
	for _, name := range slices.Sorted(maps.Keys(g.words)) {
		g.redeclare(name)
	}
	for _, s := range program.Statements {
		if s.Node != nil {
			g.final = s.Node
		}
	}
	g.statements(program.Statements, false)
	for _, name := range slices.Sorted(maps.Keys(g.top.names)) {
		if def := g.top.names[name].def; def != nil && def.failure != nil {
			panic(def.failure)
		}
	}
}

// earlier gives the variable that an earlier snippet declared, or nil. What the
// session remembers of it holds only while the shell's type for it agrees.
func (g *generator) earlier(name string) *variable {
	var found variable
	declared := g.session.lookup(safeName(name))
	if remembered, ok := g.session.state.globals[name]; ok && remembered.describes(declared) {
		found = *remembered
	} else if declared != nil {
		g.state.ids++
		found = variable{id: g.state.ids, name: name, code: safeName(name), typ: fromGo(declared)}
	} else {
		return nil
	}
	found.scope, found.site, found.spent = g.top, &site{name: name}, false
	found.natural = false // Go code may have changed it
	g.top.names[name] = &found
	return &found
}

func (v *variable) describes(declared types.Type) bool {
	switch {
	case v.def != nil:
		return v.def.fixed == nil || declared != nil && fromGo(declared).String() == v.def.fixed.typ.String()
	case v.typ.is(setupKind, contextKind):
		return true
	case v.made && v.typ.flavor == namedRow:
		return declared != nil
	}
	return declared != nil && fromGo(declared).String() == v.typ.String()
}

// redeclare gives a variable of an earlier snippet the wider type that this one needs.
func (g *generator) redeclare(name string) {
	wider, ok := g.hints[site{name: name}]
	if !ok {
		return
	}
	v := g.earlier(name)
	old := operand(v.typ, "%s", v.code)
	if v.typ.is(listKind, setKind, mapKind, optionKind) && v.typ.last().is(unknownKind) {
		old = g.empty(wider) // nothing has been put in it yet
	}
	if wider.String() != v.typ.String() {
		g.emit("%s := %s", v.code, g.coerce(old, wider).typed())
	}
	v.typ = wider
}

// finish formats the translation, and puts the helpers that it needs before it.
func (g *generator) finish() string {
	var body strings.Builder
	for _, line := range g.lines {
		body.WriteString(g.formatted(line) + "\n")
	}
	code := strings.Join(append(g.neededHelpers(body.String()), body.String()), "\n\n")
	return strings.Trim(blankLines.ReplaceAllString(code, "\n\n"), "\n") + "\n"
}

var blankLines = regexp.MustCompile(`\n{3,}`)

// formatted runs gofmt on one top-level statement or declaration.
func (g *generator) formatted(code string) string {
	if strings.HasPrefix(code, "//") && !strings.Contains(code, "\n") || code == "" {
		return code
	}
	tidy, err := format.Source([]byte(code))
	if err != nil {
		g.refuse("this code: its translation is not valid Go ("+err.Error()+")", "")
	}
	return string(tidy)
}

var vowel = regexp.MustCompile(`\ba (int|any|RDD|Accumulator|Ordering)`)

func (g *generator) refuse(construct, hint string) {
	syntax.Refuse(g.line, vowel.ReplaceAllString(construct, "an $1"), hint)
}

// patiently translates a use of operands. If that fails while the type of one
// is unknown, the pass goes on, since a later line may settle it.
func (g *generator) patiently(operands func() []value, translate func() value) (v value) {
	refusal := syntax.Catch(func() { v = translate() })
	if refusal == nil {
		return v
	}
	if !slices.ContainsFunc(operands(), func(v value) bool { return g.present(v).typ.is(unknownKind) }) {
		panic(refusal)
	}
	g.doubt = cmp.Or(g.doubt, refusal)
	return operand(of(unknownKind), "unknown")
}

// visit notes the node that is being translated.
func (g *generator) visit(node syntax.Node) {
	g.line = max(node.Line(), 1)
	if *g.steps++; *g.steps > maxSteps {
		g.again = false
		g.refuse("so much code, or functions nested so deeply", "translate it in smaller pieces")
	}
}

// trial runs translate for what it finds out, and drops the code that it writes.
func (g *generator) trial(translate func()) {
	lines, declarations, scope, notNil, doubt := g.lines, len(g.declarations), g.scope, g.notNil, g.doubt
	defer func() {
		g.lines, g.declarations, g.scope, g.notNil, g.doubt = lines, g.declarations[:declarations], scope, notNil, doubt
	}()
	g.lines = nil
	translate()
}

// written gives the statements that translate writes.
func (g *generator) written(translate func()) string {
	outer := g.lines
	g.lines = nil
	defer func() { g.lines = outer }()
	translate()
	return strings.Trim(strings.Join(g.lines, "\n"), "\n")
}

func (g *generator) language() string {
	if g.python {
		return string(syntax.Python)
	}
	return string(syntax.Scala)
}

// intType is the type of the source language's plain integers.
func (g *generator) intType() *typ {
	if g.python {
		return of(intKind)
	}
	return of(int32Kind)
}

// size gives a Go int that is a length or an index as the source language's plain integer.
func (g *generator) size(v value) value {
	result := convert(v, g.intType())
	result.natural = v.natural
	if !g.python {
		result.as = func(*typ) value { return v }
	}
	return result
}

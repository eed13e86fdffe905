package emit

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// variable is what a name of the source stands for: a value, a function or a record type.
type variable struct {
	id   int
	name string // in the source
	code string // in Go
	typ  *typ
	def  *definition // instead of typ
	made bool        // the name is the record type itself

	scope    *scope
	site     *site     // where it was declared; nil for a parameter
	captures []capture // of an RDD: what its functions have copied
	readAt   syntax.Node
	fixed    *string
	natural  bool
	zero     bool // it started as the constant 0
	shared   bool // another name may hold the same list or map
	final    bool // a Scala val
	param    bool
	spent    bool // a loop has since reused its name
}

// scope is a Go block.
type scope struct {
	outer *scope
	frame *frame
	names map[string]*variable
	at    syntax.Node // the statement being translated
}

func (g *generator) open(f *frame) {
	g.scope = &scope{outer: g.scope, frame: f, names: map[string]*variable{}}
}

// close ends a block. Python's variables outlive it, so they are noted in case of a later use.
func (g *generator) close() {
	inner := g.scope
	g.scope = inner.outer
	for name, v := range inner.names {
		if g.python && inner.frame == g.scope.frame {
			inner.frame.closed[name] = closedVariable{v, g.frameScope().at}
		}
	}
}

// frameScope gives the outermost block of the current function.
func (g *generator) frameScope() *scope {
	s := g.scope
	for s.outer != nil && s.outer.frame == s.frame {
		s = s.outer
	}
	return s
}

// find gives the variable that name means here, or nil.
func (g *generator) find(name string) *variable {
	for s := g.scope; s != nil; s = s.outer {
		if v, ok := s.names[name]; ok {
			return v
		}
	}
	return g.earlier(name)
}

// declare adds a variable to the current block.
func (g *generator) declare(name string, t *typ) *variable {
	code := safeName(name)
	_, taken := g.scope.names[name]
	switch {
	case strings.HasPrefix(name, syntax.Unnamed):
		code = g.fresh(namesFor(t)...)
	case name == "_" && g.python && !g.readsBlank:
		code = "_"
	case name == "_" && g.python:
		code = g.fresh(namesFor(t)...)
	case taken && name != "_" && g.scope.outer != nil: // only the top level may declare a name twice
		code = g.fresh(code)
		g.words[code] = true
	}
	return g.bind(name, code, t)
}

// bind makes name stand for Go code that exists already.
func (g *generator) bind(name, code string, t *typ) *variable {
	g.state.ids++
	v := &variable{id: g.state.ids, name: name, code: code, typ: t, scope: g.scope}
	g.scope.names[name] = v
	return v
}

// temporary declares a variable that the source has no name for.
func (g *generator) temporary(t *typ, names ...string) value {
	code := g.fresh(append(names, namesFor(t)...)...)
	return operand(t, "%s", g.bind(syntax.Unnamed+code, code, t).code)
}

// fresh gives the first of names that hides nothing, numbering the first if they all do.
func (g *generator) fresh(names ...string) string {
	for i := 0; ; i++ {
		name := names[0] + strconv.Itoa(i-len(names)+2)
		if i < len(names) {
			name = names[i]
		}
		if !g.inUse(name) {
			return name
		}
	}
}

func (g *generator) inUse(code string) bool {
	for s := g.scope; s != nil; s = s.outer {
		for _, v := range s.names {
			if v.code == code {
				return true
			}
		}
	}
	return g.words[code] || g.session.lookup(code) != nil ||
		slices.ContainsFunc(g.declarations, func(d declaration) bool { return d.name == code })
}

func namesFor(t *typ) []string {
	switch {
	case t.isText():
		return []string{"s", "text", "str"}
	case t.isInteger():
		return []string{"n", "i", "x"}
	case t.isPair():
		return []string{"p", "pair", "kv"}
	case t.is(tupleKind):
		return []string{"t", "tuple"}
	case t.is(listKind):
		return []string{"xs", "items"}
	}
	return []string{"x", "v", "item"}
}

// reserved are the names that the generated Go needs for itself, apart from the helpers'.
const reserved = ` any append bool byte copy delete uint16 false float32 float64 int int32 len make max min new nil panic recover rune string true main init
	big cmp fmt maps math os filepath rand regexp slices strconv strings time unicode utf16 utf8 Pair RDD Stats Broadcast Accumulator `

// safeName gives the Go name for a name of the source.
func safeName(name string) string {
	if _, isHelper := helpers()[name]; isHelper || token.IsKeyword(name) || slices.Contains(strings.Fields(reserved), name) {
		return name + "_"
	}
	return name
}

// capture records that an RDD's function copied a variable as it was at some version.
//
// goshell copies when the operation is written, and Spark when an action runs.
// They differ only if the variable changes in between, and that is refused.
type capture struct {
	id, version int
	name        string
}

// access is a read of a variable, or a write.
type access struct {
	variable *variable
	write    bool
}

// touch notes an access.
func (g *generator) touch(a access) {
	g.accesses = append(g.accesses, a)
	if a.write {
		if g.tasks == 0 { // a task changes only its own copy
			g.state.versions[a.variable.id]++
		}
		return
	}
	for _, c := range a.variable.captures {
		if g.state.versions[c.id] != c.version {
			g.refuse("this use of "+a.variable.name+": its functions use "+c.name+", which has changed since they were written",
				"Spark reads "+c.name+" when an action runs, and goshell when the operation is written; give each value a name of its own")
		}
	}
	for _, c := range a.variable.captures {
		g.captured(c)
	}
}

func (g *generator) captured(c capture) {
	if !slices.Contains(g.captures, c) {
		g.captures = append(g.captures, c)
	}
}

// inTask translates a function that tasks will run, and notes what it captures.
func (g *generator) inTask(translate func()) {
	start, newest := len(g.accesses), g.state.ids
	g.tasks++
	defer func() { g.tasks-- }()
	translate()
	for _, a := range g.accesses[start:] {
		if v := a.variable; !a.write && (v.id <= newest || v.scope.outer == nil) {
			g.captured(capture{v.id, g.state.versions[v.id], v.name})
		}
	}
}

// read gives the value of a variable.
func (g *generator) read(v *variable, at syntax.Node) value {
	if v.spent {
		g.refuse("a use of "+v.name+" after the loop that it counts", "Go's loop variables end with their loop: copy it to another variable inside")
	}
	if v.typ.flavor == iterator {
		if v.readAt != nil && v.readAt != at {
			g.refuse("a second use of the iterator "+v.name, "an iterator is empty after its first use: make a list of it first")
		}
		v.readAt = at
	}
	g.touch(access{variable: v})
	result := operand(v.typ, "%s", v.code)
	if strings.ContainsAny(v.code[:1], "*-!^") { // a pattern's name for part of a value
		result.prec = unary
	}
	result.holder, result.natural, result.fixed = v, v.natural, v.fixed
	if v.typ.has(unknownKind) {
		result.as = func(t *typ) value {
			g.widen(v, t)
			return g.read(v, at)
		}
	}
	return result
}

// fork gives a function to call before each further branch of a choice. An
// iterator that one branch has read is still whole in the others.
func (g *generator) fork() (next func()) {
	reads := map[*variable]syntax.Node{}
	for s := g.scope; s != nil; s = s.outer {
		for _, v := range s.names {
			if v.typ != nil && v.typ.flavor == iterator {
				reads[v] = v.readAt
			}
		}
	}
	return func() {
		for v, at := range reads {
			v.readAt = at
		}
	}
}

// site identifies a declaration across passes. A function that is translated
// for two sets of argument types has two sites for each of its declarations.
type site struct {
	node    syntax.Node
	name    string
	context string
}

// widen gives a variable a wider type, and has the next pass declare it so.
func (g *generator) widen(v *variable, t *typ) {
	if equal(v.typ, t) {
		return
	}
	v.typ = t
	if v.site == nil {
		return
	}
	if old, ok := g.hints[*v.site]; !ok || !equal(old, t) {
		g.hints[*v.site], g.again = t, true
	}
}

// closedVariable is a Python variable whose Go block has ended.
type closedVariable struct {
	variable  *variable
	statement syntax.Node // the function's statement that holds the block
}

// revive handles a Python name used after the block that assigned it: the
// next pass declares it before that block.
func (g *generator) revive(name string) {
	for s := g.scope; s != nil; s = s.outer {
		closed, ok := s.frame.closed[name]
		if !ok || closed.variable.def != nil {
			continue
		}
		if closed.variable.site != nil {
			at := site{closed.statement, name, s.frame.context}
			g.hoisted[closed.statement] = append(g.hoisted[closed.statement], at)
			g.hints[at], g.again = closed.variable.typ, true
		}
		closed.variable.spent = true
		g.read(closed.variable, nil)
	}
}

package emit

import (
	"fmt"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

// definition is a named function. One without declared types is translated
// where it is called, for the types of that call's arguments.
type definition struct {
	name     string
	lambda   *syntax.Lambda
	python   bool
	comments []string
	words    map[string]bool // of its source
	scope    *scope          // nil at the top level
	fixed    *instance       // its one translation, if its types are declared
	failure  *syntax.Refusal // why that could not be made yet
}

// instance is a definition as a Go function.
type instance struct {
	name         string
	typ          *typ
	accesses     []access // of variables outside it
	grows, lends bool     // as in its frame
}

// declaration is Go that must come before the statement that its scope is at.
type declaration struct {
	scope *scope
	name  string
	key   string // two with one key are the same
	code  string
}

// activation is a definition that is being translated.
type activation struct {
	def    *definition
	params []*typ
	result *typ
}

// self stands for a function's name until that is chosen.
const self = "\x00"

func (g *generator) define(name string, lambda *syntax.Lambda, comments []string) {
	def := &definition{name: name, lambda: lambda, python: g.python, comments: comments, words: g.words}
	if g.scope != g.top {
		def.scope = g.scope
	}
	if old := g.find(name); old != nil && old.scope == g.scope && g.python {
		g.touch(access{old, true})
	}
	g.bind(name, safeName(name), nil).def = def
	if params := g.declaredTypes(lambda); params != nil {
		// It may use a name that is defined further down; then its first call tries again.
		def.failure = syntax.Catch(func() { g.trial(func() { g.instantiate(def, params) }) })
		if def.failure == nil {
			def.fixed = g.instantiate(def, params)
		}
	} else if g.scope == g.top {
		g.emit("%s", deferredNote(name))
	}
}

func deferredNote(name string) string {
	return "// " + name + " is translated where it is first called: its types come from there."
}

// callDef calls a definition. An implied call is one that an operation makes, on its own copies.
func (g *generator) callDef(def *definition, args []syntax.Arg, implied bool) value {
	if def.python != g.python && def.fixed == nil {
		g.refuse("a call of "+def.name+", which was written in the other language", "call it once from its own language first")
	}
	line := g.line
	nodes := g.arrange(def.name, def.lambda.Params, args)
	params := g.declaredTypes(def.lambda)
	var values []value
	if params != nil {
		values = g.arguments(nodes, params)
	} else {
		values = g.exprs(nodes)
		params = typesOf(values)
	}
	made := def.fixed
	if made == nil {
		made = g.instantiate(def, params)
	} else {
		for _, a := range made.accesses {
			g.touch(a)
		}
	}
	g.line = line
	if made.grows && !implied && slices.ContainsFunc(values, func(v value) bool { return v.holder != nil && v.typ.has(listKind, mapKind) }) {
		g.refuse("a call of "+def.name+", which adds to a collection that it is given", "in Go, return the longer slice: xs = add(xs, x)")
	}
	result := operand(made.typ.last(), "%s(%s)", made.name, codes(values))
	if made.lends {
		g.share(values...)
		result.holder = &variable{name: "the result of " + def.name, typ: result.typ, shared: true}
	}
	return result
}

// arguments translates the arguments for parameters of known types.
func (g *generator) arguments(nodes []syntax.Node, params []*typ) []value {
	if len(nodes) != len(params) {
		syntax.Malformed(g.line, "this call has %d arguments, and needs %d", len(nodes), len(params))
	}
	values := make([]value, len(nodes))
	for i, node := range nodes {
		if t := params[i]; t.is(funcKind) {
			values[i] = g.function(node, shape{params: t.args[:len(t.args)-1], result: t.last(), discard: t.last().is(unitKind)})
		} else {
			values[i] = g.coerce(g.expr(node), t)
		}
	}
	return values
}

// arrange gives the argument for each parameter, by position, name or default.
func (g *generator) arrange(function string, params []syntax.Param, args []syntax.Arg) []syntax.Node {
	nodes := make([]syntax.Node, len(params))
	for i, arg := range g.expand(args) {
		if arg.Name != "" {
			i = slices.IndexFunc(params, func(p syntax.Param) bool { return syntax.IsName(p.Pattern, arg.Name) })
		}
		if i < 0 || i >= len(nodes) || nodes[i] != nil {
			syntax.Malformed(g.line, "these arguments do not fit the %d parameters of %s", len(params), function)
		}
		nodes[i] = arg.Value
	}
	for i, param := range params {
		switch {
		case nodes[i] != nil:
		case param.Default == nil:
			syntax.Malformed(g.line, "%s needs %d arguments", function, len(params))
		default:
			v := g.expr(param.Default)
			if !v.constant && v.text == nil && !slices.Contains([]string{"nil", "true", "false"}, v.code) {
				g.refuse("a default value that is not a constant", "Go has no defaults: pass the argument")
			}
			nodes[i] = g.node(v)
		}
	}
	return nodes
}

// instantiate translates def for these parameter types, unless that has been done.
func (g *generator) instantiate(def *definition, params []*typ) *instance {
	if i := slices.IndexFunc(g.calling, func(a *activation) bool { return a.def == def }); i >= 0 {
		active := g.calling[i]
		if i != len(g.calling)-1 || def.scope != nil || !slices.EqualFunc(params, active.params, alike) {
			g.refuse("the recursion in "+def.name, "a top-level function that calls itself with the same types translates")
		}
		g.repeats = max(g.repeats, 1)
		return &instance{name: self, typ: of(funcKind, active.result)}
	}
	active := &activation{def: def, params: params, result: of(unknownKind)}
	if def.lambda.Result != nil {
		active.result = g.resolve(def.lambda.Result, nil)
	}
	home := g.top
	if def.scope != nil {
		home = def.scope
	}
	for word := range def.words {
		g.words[word] = true
	}
	caller, repeats, anyOrder, start, newest := g.scope, g.repeats, g.anyOrder, len(g.accesses), g.state.ids
	g.scope, g.calling, g.anyOrder = home, append(g.calling, active), false
	defer func() {
		g.scope, g.calling, g.repeats, g.anyOrder = caller, g.calling[:len(g.calling)-1], repeats, anyOrder
	}()
	f, frame := g.literalOf(def.lambda, shape{params: params, def: true}, func(t *typ) { active.result = t })

	made := &instance{typ: f.typ, grows: frame.grows, lends: frame.lends}
	if frame.yields && g.tasks == 0 && strings.Contains(f.code, "fmt.Print") {
		g.refuse("a generator that prints: Go would run it to its end before the first value is used", "print in the loop that uses it")
	}
	key := fmt.Sprintf("%p %s", def, f.code)
	for _, a := range g.accesses[start:] {
		if (a.variable.id <= newest || a.variable.scope == g.top) && !slices.Contains(made.accesses, a) {
			made.accesses = append(made.accesses, a)
			key += fmt.Sprint(" ", a.variable.id)
		}
	}
	made.name = g.declareOnce(home, key, safeName(def.name), func(name string) string {
		code := name + " := " + f.code
		if home == g.top {
			code = "func " + name + strings.TrimPrefix(f.code, "func")
		}
		code = strings.Join(append(slices.Clone(def.comments), strings.ReplaceAll(code, self, name)), "\n")
		return strings.TrimLeft(code, "\n")
	})
	def.failure = nil
	return made
}

// declareOnce gives the name of the declaration with this key, adding it if it is new.
func (g *generator) declareOnce(home *scope, key, name string, code func(name string) string) string {
	for _, d := range g.declarations {
		if d.key == key && d.scope == home {
			return d.name
		}
	}
	if slices.ContainsFunc(g.declarations, func(d declaration) bool { return d.name == name && d.scope == home }) {
		name = g.fresh(name)
	}
	g.declarations = append(g.declarations, declaration{home, name, key, code(name)})
	return name
}

// support declares a function that the translation needs for one type, and gives its name.
// It may replace one that an earlier snippet had, since that has been used by now.
func (g *generator) support(name, rest, purpose string) string {
	if g.words[name] {
		name = g.fresh(name)
	}
	return g.declareOnce(g.top, rest, name, func(name string) string {
		return fmt.Sprintf("// %s %s.\nfunc %s%s", name, purpose, name, rest)
	})
}

// record declares a case class as a struct.
func (g *generator) record(n *syntax.Record) {
	if g.scope != g.top {
		g.refuse("a case class inside a block", "move it to the top level")
	}
	t := &typ{kind: recordKind, name: safeName(n.Name)}
	var fields []string
	for _, field := range n.Fields {
		if field.Type == nil || field.Default != nil {
			g.refuse("a case class's field with a default, or without a type", "in Go: type Point struct{ X, Y float64 }")
		}
		name := field.Pattern.(*syntax.Name).Text
		t.fields, t.args = append(t.fields, name), append(t.args, g.resolve(field.Type, nil))
		fields = append(fields, fieldName(name)+" "+t.last().String())
	}
	g.bind(n.Name, t.name, t).made = true
	g.emit("type %s struct {\n%s\n}", t.name, strings.Join(fields, "\n"))
	g.emit("")
}

// construct makes a record.
func (g *generator) construct(t *typ, args []syntax.Arg) value {
	params := make([]syntax.Param, len(t.fields))
	for i, name := range t.fields {
		params[i].Pattern = &syntax.Name{Text: name}
	}
	if t.flavor == namedRow {
		return g.rowOf(t, g.exprs(g.arrange(t.name, params, args)))
	}
	v := operand(t, "%s{%s}", t, codes(g.arguments(g.arrange(t.name, params, args), t.args)))
	v.as = func(*typ) value { return v }
	return v
}

// copyOf translates a case class's copy.
func (g *generator) copyOf(record value, changes []syntax.Arg) value {
	args := slices.Clone(changes)
	for i, name := range record.typ.fields {
		changed := i < len(changes) && changes[i].Name == "" || slices.ContainsFunc(changes, func(arg syntax.Arg) bool { return arg.Name == name })
		if !changed {
			args = append(args, syntax.Arg{Name: name, Value: g.node(g.field(record, i))})
		}
	}
	return g.construct(record.typ, args)
}

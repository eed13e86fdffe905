package emit

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// invocation is the arguments that follow a name, if any do.
type invocation struct {
	called bool
	args   []syntax.Arg
	types  []*syntax.Type
	layout *syntax.Member
	values map[int]value // the arguments that have been translated, by position
}

func positional(nodes ...syntax.Node) *invocation {
	return &invocation{called: true, args: syntax.CallOf(&syntax.Name{}, nodes...).Args}
}

func argumentNodes(args []syntax.Arg) []syntax.Node {
	nodes := make([]syntax.Node, len(args))
	for i, arg := range args {
		nodes[i] = arg.Value
	}
	return nodes
}

// expand replaces each *tuple among args by its items.
func (g *generator) expand(args []syntax.Arg) []syntax.Arg {
	var expanded []syntax.Arg
	for _, arg := range args {
		if star, ok := arg.Value.(*syntax.Unary); ok && star.Op == "*" {
			for _, item := range g.spread(star.X) {
				expanded = append(expanded, syntax.Arg{Value: g.node(item)})
			}
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}

// joinedForPrint gives a call's arguments; those of print(*xs, sep=s) become print(s.join(map(str, xs))).
func (g *generator) joinedForPrint(n *syntax.Call) []syntax.Arg {
	if g.path(n.Fun) != "print" || len(n.Args) == 0 || len(n.Args) > 1 && n.Args[1].Name == "" {
		return n.Args
	}
	star, ok := n.Args[0].Value.(*syntax.Unary)
	if !ok || star.Op != "*" {
		return n.Args
	}
	items := g.expr(star.X)
	if items.typ.is(tupleKind) {
		return n.Args
	}
	var separator syntax.Node = &syntax.String{At: n.At, Text: " "}
	if i := slices.IndexFunc(n.Args, func(arg syntax.Arg) bool { return arg.Name == "sep" }); i >= 0 {
		separator = n.Args[i].Value
	}
	texts := syntax.CallOf(&syntax.Name{At: n.At, Text: "builtins.map"}, &syntax.Name{At: n.At, Text: "builtins.str"}, g.node(items))
	return append([]syntax.Arg{{Value: syntax.MethodCall(separator, "join", texts)}}, n.Args[1:]...)
}

func (g *generator) call(n *syntax.Call) value {
	in := &invocation{called: true, args: g.expand(g.joinedForPrint(n))}
	switch fun := n.Fun.(type) {
	case *syntax.Member:
		return g.member(fun, in)
	case *syntax.Instance:
		return g.instance(fun, in)
	case *syntax.Lambda:
		values := g.exprs(argumentNodes(in.args))
		f := g.lambda(fun, shape{params: typesOf(values)})
		return operand(f.typ.last(), "%s(%s)", f.code, codes(values))
	case *syntax.Call:
		if g.path(fun.Fun) == "operator.itemgetter" && len(in.args) == 1 && len(fun.Args) == 1 {
			return g.index(g.expr(in.args[0].Value), g.expr(fun.Args[0].Value), false)
		}
	case *syntax.Name:
		switch v := g.find(fun.Text); {
		case v == nil && fun.Text == "map" && len(in.args) == 2 && g.path(in.args[0].Value) == "str" && g.argument(in, 1).typ.is(tupleKind):
			return g.textsOf(g.argument(in, 1))
		case v == nil:
			return g.global(g.path(fun), in)
		case v.def != nil:
			g.touch(access{variable: v})
			return g.callDef(v.def, in.args, n.Implied)
		case v.made:
			return g.construct(v.typ, in.args)
		}
	}
	return g.applyValue(g.expr(n.Fun), in)
}

// applyValue calls a function value or, in Scala, indexes a collection.
func (g *generator) applyValue(f value, in *invocation) value {
	nodes := argumentNodes(in.args)
	switch {
	case f.typ.is(funcKind):
		params := slices.Clone(f.typ.args[:len(f.typ.args)-1])
		if last := len(params) - 1; f.typ.flavor == variadic {
			params = append(params[:last], slices.Repeat(params[last].args, max(len(nodes)-last, 0))...)
		}
		return operand(f.typ.last(), "%s(%s)", f.code, codes(g.arguments(nodes, params)))
	case !g.python && len(nodes) == 1:
		return g.index(f, g.expr(nodes[0]), false)
	}
	g.refuse("a call of a "+describe(f.typ), "")
	return value{}
}

func (g *generator) instance(n *syntax.Instance, in *invocation) value {
	in.types = n.Types
	member, ok := n.X.(*syntax.Member)
	switch {
	case ok && member.Name == "asInstanceOf":
		return g.coerce(g.expr(member.X), g.resolve(n.Types[0], nil))
	case ok:
		return g.member(member, in)
	}
	return g.global(g.path(n.X), in)
}

func (g *generator) member(n *syntax.Member, in *invocation) value {
	path := g.path(n)
	owner, _, _ := strings.Cut(path, ".")
	if g.python && len(in.args) > 0 && slices.Contains([]string{"str", "list", "set", "dict"}, owner) && strings.Count(path, ".") == 1 && !g.isGlobal(path) {
		return g.member(&syntax.Member{At: n.At, X: in.args[0].Value, Name: n.Name}, &invocation{called: true, args: in.args[1:]})
	}
	if _, isName := n.X.(*syntax.Name); g.isGlobal(path) || path != "" && isName && !g.isGlobal(g.path(n.X)) {
		if name, ok := n.X.(*syntax.Name); ok {
			g.revive(name.Text)
		}
		return g.global(path, in)
	}
	translate := g.expr
	if slices.ContainsFunc(g.rules(n.Name), func(r *rule) bool { return r.changes }) {
		translate = g.place
	}
	outer := g.anyOrder
	g.anyOrder = false
	receiver := translate(n.X)
	g.anyOrder = outer
	g.visit(n)
	in.layout = n
	return g.patiently(func() []value { return []value{receiver} }, func() value { return g.method(receiver, n.Name, in) })
}

// dotted gives the full name of something from a library, or "" if node is anything else.
func (g *generator) dotted(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Name:
		if g.find(n.Text) == nil {
			return cmp.Or(g.state.imports[n.Text], n.Text)
		}
	case *syntax.Member:
		if owner := g.dotted(n.X); owner != "" {
			return owner + "." + n.Name
		}
	}
	return ""
}

// path gives that name as the rules have it, if they do.
func (g *generator) path(node syntax.Node) string {
	path := g.dotted(node)
	if path == "" {
		return ""
	}
	candidates := []string{path}
	for _, imported := range slices.Sorted(maps.Keys(g.state.imports)) {
		if module, ok := strings.CutSuffix(imported, "*"); ok {
			candidates = append(candidates, module+path)
		}
	}
	for _, candidate := range append(candidates, "operator."+path) {
		if short := strings.Replace(libraryPrefix.ReplaceAllString(candidate, ""), "Math.", "math.", 1); g.isGlobal(short) {
			return short
		}
	}
	return path
}

func (g *generator) isGlobal(path string) bool {
	return slices.ContainsFunc(g.rules(path), func(r *rule) bool { return r.receiver == nil })
}

// global translates a function or constant of the source language's libraries.
func (g *generator) global(path string, in *invocation) value {
	return g.patiently(func() []value { return slices.Collect(maps.Values(in.values)) }, func() value {
		v, ok := g.applyRules(nil, path, in)
		if !ok {
			g.refuseGlobal(path, in)
		}
		return v
	})
}

// method translates receiver.name, with its arguments if it has any.
func (g *generator) method(receiver value, name string, in *invocation) value {
	receiver = g.present(receiver)
	t := receiver.typ
	if i := fieldIndex(t, name); i >= 0 {
		if in.called {
			return g.applyValue(g.field(receiver, i), in)
		}
		return g.narrowed(g.field(receiver, i))
	}
	if v, ok := g.applyRules(&receiver, name, in); ok {
		return v
	}
	if t.is(recordKind) && name == "copy" && !g.python {
		return g.copyOf(g.simple(receiver), in.args)
	}
	if t.is(setupKind) {
		return g.setup(name)
	}
	// Python finds a None only when it uses it.
	if g.python && t.is(rddKind) && t.args[0].is(optionKind) {
		code := "Map(func(p " + t.args[0].String() + ") " + t.args[0].args[0].String() + " { return *p })"
		return g.method(receiver.then(t.with(0, t.args[0].args[0]), link{code: code}), name, in)
	}
	if g.python && t.is(rddKind) && t.args[0].is(listKind) && slices.Contains(strings.Fields(takesPairs), name) {
		return g.method(asPairs(receiver), name, in)
	}
	if !g.python && t.is(stringKind, mapKind, setKind, optionKind) && slices.Contains(strings.Fields(readsElements), name) {
		return g.method(g.elements(receiver), name, in)
	}
	g.refuseMethod(t, name, in)
	return value{}
}

// readsElements are Scala's methods that give the same on any collection as on a list of its elements.
const readsElements = `foreach mkString toList toSeq toArray toVector toSet toMap iterator sum max min maxBy minBy count exists forall foldLeft reduce zipWithIndex`

func fieldIndex(t *typ, name string) int {
	if t.is(recordKind) && t.flavor != dictRow {
		return slices.Index(t.fields, name)
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "_")); err == nil && t.is(tupleKind) && n <= len(t.args) {
		return n - 1
	}
	return -1
}

// setup translates a call on a SparkConf or SparkSession.
func (g *generator) setup(name string) value {
	if name == "sparkContext" {
		return operand(of(contextKind), "sc")
	}
	harmless := "builder appName master config getOrCreate enableHiveSupport set setAll setMaster setAppName conf stop close setLevel"
	if !slices.Contains(strings.Fields(harmless), name) {
		g.refuse("spark."+name+": DataFrames and SQL are not RDDs", dataFrameHint)
	}
	return operand(of(setupKind), "")
}

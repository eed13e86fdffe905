package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// expr translates an expression.
func (g *generator) expr(node syntax.Node) value {
	g.visit(node)
	switch n := node.(type) {
	case *syntax.Name:
		return g.name(n)
	case *syntax.Number:
		return g.number(n)
	case *syntax.String:
		v := literal(n.Text)
		if n.Char {
			v.typ = of(charKind)
		}
		return v
	case *syntax.Template:
		return g.template(n.Parts)
	case *syntax.Collection:
		return g.collection(kind(n.Kind), "List", g.exprs(n.Items))
	case *syntax.Unary:
		return g.unary(n)
	case *syntax.Binary:
		return g.binary(n)
	case *syntax.Call:
		return g.call(n)
	case *syntax.Member:
		return g.member(n, &invocation{})
	case *syntax.Instance:
		return g.instance(n, &invocation{})
	case *syntax.Index:
		x, i := g.expr(n.X), g.expr(n.Index)
		return g.patiently(func() []value { return []value{x, i} }, func() value { return g.narrowed(g.index(x, i, false)) })
	case *syntax.Slice:
		return g.slice(n)
	case *syntax.Comprehension:
		return g.comprehension(n)
	case *syntax.Lambda:
		return g.typedLambda(n)
	case *syntax.If:
		return g.conditional(n)
	case known:
		return n.value
	}
	return g.enclosed(node)
}

// known is a node for an expression that has been translated already.
type known struct {
	syntax.At
	value value
}

func (g *generator) node(v value) syntax.Node { return known{syntax.At(g.line), v} }

// exprs translates a list of expressions, in which *tuple stands for its items.
func (g *generator) exprs(nodes []syntax.Node) []value {
	var values []value
	for _, node := range nodes {
		if star, ok := node.(*syntax.Unary); ok && star.Op == "*" {
			values = append(values, g.spread(star.X)...)
		} else {
			values = append(values, g.expr(node))
		}
	}
	return values
}

func (g *generator) spread(node syntax.Node) []value {
	v := g.expr(node)
	if !v.typ.is(tupleKind) || v.parts == nil && !v.isSimple() {
		g.refuse("* on anything but a tuple that has a name", "assign it to names first, as Go does: a, b := f()")
	}
	return g.fields(v)
}

func (g *generator) name(n *syntax.Name) value {
	v := g.find(n.Text)
	switch {
	case v == nil:
		g.revive(n.Text)
		return g.global(g.path(n), &invocation{})
	case v.def != nil && !g.python && len(v.def.lambda.Params) == 0:
		return g.callDef(v.def, nil, false)
	case v.def != nil || v.made:
		g.refuse("the function "+n.Text+" as a value", "call it, or pass it straight to an operation: rdd.map("+n.Text+")")
	}
	return g.narrowed(g.read(v, n))
}

func (g *generator) number(n *syntax.Number) value {
	if n.Type == "Double" || n.Type == "Float" {
		text := n.Text
		if !strings.ContainsAny(text, ".eE") {
			text += ".0"
		}
		return value{code: text, typ: of(kind(n.Type)), prec: primary, constant: true}
	}
	t, bits := of(intKind), 64
	if n.Type == "Int" {
		t, bits = of(int32Kind), 32
	}
	parsed, err := strconv.ParseInt(n.Text, 0, bits)
	if err != nil {
		g.refuse(fmt.Sprintf("the integer %s, which does not fit in %d bits", n.Text, bits), "in Go, math/big has integers of any size")
	}
	v := integer(t, parsed)
	v.code = n.Text
	return v
}

// conditional translates an if that gives a value.
func (g *generator) conditional(n *syntax.If) value {
	if test, ok := n.Cond.(*syntax.Binary); ok && strings.HasPrefix(test.Op, "is") && syntax.IsName(test.Y, "None") && n.Else != nil {
		if v, ok := g.orElse(test, n.Then, n.Else); ok {
			return v
		}
	}
	if n.Else == nil || !isAtom(n.Then) || !isAtom(n.Else) {
		return g.enclosed(n)
	}
	test := g.condition(n.Cond)
	if test.ifTrue != nil || test.ifFalse != nil {
		return g.enclosed(n)
	}
	yes, no := g.expr(n.Then), g.expr(n.Else)
	if strings.HasPrefix(yes.code, "*") || strings.HasPrefix(no.code, "*") || !yes.isSimple() || !no.isSimple() {
		return g.enclosed(n)
	}
	t := g.common(yes.typ, no.typ)
	return operand(t, "choose(%s, %s, %s)", test.code, g.coerce(yes, t).typed(), g.coerce(no, t).code)
}

// orElse translates "x if x is not None else fallback", if that is what the parts make.
func (g *generator) orElse(test *syntax.Binary, present, absent syntax.Node) (v value, ok bool) {
	if test.Op == "is" {
		present, absent = absent, present
	}
	if _, isIndex := present.(*syntax.Index); !isAtom(absent) || !isIndex && !isAtom(present) {
		return v, false
	}
	x, fallback := g.expr(test.X), g.expr(absent)
	if !x.typ.is(optionKind) || g.expr(present).code != x.code || !alike(fallback.typ, x.typ.args[0]) {
		return v, false
	}
	return operand(fallback.typ, "orElse(%s, %s)", x.code, fallback.code), true
}

func isAtom(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Name, *syntax.Number, *syntax.String, known:
		return true
	case *syntax.Unary:
		return isAtom(n.X)
	}
	return false
}

// enclosed gives the value of what Go has only as statements, by calling a function literal.
func (g *generator) enclosed(node syntax.Node) value {
	f := g.lambda(&syntax.Lambda{At: syntax.At(node.Line()), Body: node}, shape{})
	return operand(f.typ.last(), "%s()", f.code)
}

// comprehension translates to calls of filterSlice and mapSlice or, for an RDD, of Filter and Map.
func (g *generator) comprehension(n *syntax.Comprehension) value {
	loop := n.Loops[0]
	over := func(body syntax.Node) syntax.Node {
		return &syntax.Lambda{At: n.At, Params: []syntax.Param{{Pattern: loop.Pattern}}, Body: body}
	}
	source, newest := g.expr(loop.In), g.state.ids
	name, isName := loop.Pattern.(*syntax.Name)
	if call, ok := n.Item.(*syntax.Call); ok && isName && source.typ.is(tupleKind) && len(n.Loops)+len(loop.Filters) == 1 &&
		g.path(call.Fun) == "str" && len(call.Args) == 1 && syntax.IsName(call.Args[0].Value, name.Text) {
		return g.textsOf(source)
	}
	hidden := "" // Python's lists have no such methods of their own
	if g.python {
		source, hidden = g.elements(source), syntax.Unnamed
	}
	for _, filter := range loop.Filters {
		source = g.method(source, hidden+"filter", positional(over(filter)))
	}
	switch {
	case len(n.Loops) > 1:
		source = g.method(source, hidden+"flatMap", positional(over(&syntax.Comprehension{At: n.At, Item: n.Item, Loops: n.Loops[1:]})))
	case !isName || !syntax.IsName(n.Item, name.Text) || loop.Filters == nil:
		source = g.method(source, hidden+"map", positional(over(n.Item)))
	}
	if g.python {
		isOwn := func(c capture) bool {
			return c.id > newest && (g.top.names[c.name] == nil || g.top.names[c.name].id != c.id)
		}
		if source.typ.has(rddKind) && slices.ContainsFunc(g.captures, isOwn) {
			g.refuse("RDDs whose functions use a comprehension's variable: in Spark they would all see its last value", "copy it with a default: lambda x, k=k: ...")
		}
		source.typ = source.typ.flavored(map[bool]string{false: "List", true: iterator}[n.Lazy])
	}
	return source
}

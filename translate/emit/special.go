package emit

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"goshell/translate/python"
	"goshell/translate/syntax"
)

// special does the rules that Go with placeholders cannot express. t is the rule's result.
func (g *generator) special(name string, a *application, receiver value, t *typ) value {
	name, option, _ := strings.Cut(name, " ")
	args := a.args
	switch name {
	case "operator":
		if receiver.typ != nil {
			args = append([]value{receiver}, args...)
		}
		return g.binary(&syntax.Binary{At: syntax.At(g.line), Op: option, X: g.node(args[0]), Y: g.node(args[1])})
	case "convert":
		return convert(g.numeric(subject(receiver, args)), t)
	case "constant":
		v := g.number(&syntax.Number{Text: option, Type: a.result.Name})
		v.prec = precedence(option)
		return v
	case "text":
		return literal(strings.NewReplacer(`\n`, "\n").Replace(option))
	case "truth":
		return g.truth(args[0])
	case "shown", "repr":
		return g.shown(subject(receiver, args), name == "repr")
	case "empty":
		return g.empty(t)
	case "literal":
		return g.literalOfRule(a, t)
	case "list":
		return copied(subject(receiver, args), t)
	case "tuple":
		return g.tupleOfList(args[0])
	case "concat":
		if a.name == ":::" { // the parser has swapped its operands
			receiver, args[0] = args[0], receiver
		}
		return operand(t, "slices.Concat(%s, %s)", receiver.code, args[0].code)
	case "get":
		return g.get(receiver, args[0], args[1])
	case "defaultdict":
		return g.defaultdict(a.in.args[0].Value, t)
	case "combinations":
		if !args[1].is(2) {
			g.refuse("combinations of anything but 2", "in Go, nest that many loops")
		}
		return operand(t, "everyTwo(%s)", args[0].code)
	case "lines":
		text := receiver.then(of(rddKind, of(stringKind)), link{code: "Map(" + g.formatter(receiver.typ.args[0], false) + ")"})
		return g.chained(text, t, option+"("+args[0].code+")", a.in.layout)
	case "swap":
		return g.tuple([]value{g.field(g.simple(receiver), 1), g.field(receiver, 0)})
	case "count":
		if !args[0].typ.is(tupleKind) {
			g.refuse("len of a "+describe(args[0].typ), "in Go, an RDD's length is rdd.Count()")
		}
		return integer(of(intKind), int64(len(args[0].typ.args)))
	case "range":
		return g.rangeOf(option, receiver, args)
	case "parallelize":
		return g.parallelize(a, t)
	case "union":
		return g.union(args[0], t)
	case "keys", "values", "entries":
		return g.view(name, receiver)
	case "dict":
		return g.dict(args[0], t)
	case "sorted":
		return g.sortedList(subject(receiver, args), t)
	case "join":
		return g.joinStrings(a, receiver)
	case "print":
		return g.print(a, option)
	case "format":
		return g.formatCall(a, receiver)
	case "split", "findall", "search", "match", "fullmatch", "replace", "compile":
		return g.regexpCall(name, a, receiver, t)
	case "refuse":
		construct, hint, _ := strings.Cut(option, "; ")
		g.refuse(construct, hint)
	}
	panic("no special rule " + name)
}

// subject gives the receiver of a method, or the first argument of a function.
func subject(receiver value, args []value) value {
	if receiver.typ != nil {
		return receiver
	}
	return args[0]
}

func (g *generator) simple(v value) value {
	if !v.isSimple() {
		g.refuse("this use of a call's result", "give the result a name first")
	}
	return v
}

// literalOfRule translates Scala's List(...), Set(...) and Map(...).
func (g *generator) literalOfRule(a *application, t *typ) value {
	if len(a.rest) == 0 {
		return g.empty(t)
	}
	v := g.collection(t.kind, t.flavor, a.rest)
	if len(a.in.types) > 0 {
		v = g.coerce(v, t)
	}
	return v
}

// rangeOf translates range, to, until and by.
func (g *generator) rangeOf(form string, receiver value, args []value) value {
	args = slices.DeleteFunc(slices.Clone(args), func(v value) bool { return v.typ == nil })
	one := integer(g.intType(), 1)
	switch {
	case form == "by" && receiver.span == nil:
		g.refuse("by on a range that has a name", "write the step where the range is made: 1 to 10 by 2")
	case form == "by" && len(receiver.span) > 3:
		return g.rangeOf("to", receiver.span[0], []value{receiver.span[3], args[0]})
	case form == "by":
		return g.span(receiver.span[0], receiver.span[1], args[0])
	case receiver.typ != nil:
		args = append([]value{receiver}, args...)
	case len(args) == 1:
		args = append([]value{integer(g.intType(), 0)}, args...)
	}
	args = append(args, one)
	if !args[0].typ.isInteger() || !args[1].typ.isInteger() {
		g.refuse("a range of "+describe(args[1].typ), "ranges of integers translate")
	}
	if form != "to" {
		return g.span(args[0], args[1], args[2])
	}
	if args[2].integer == nil {
		g.refuse("to with a step that is not a constant", "use until")
	}
	end := g.arithmetic(map[bool]string{true: "+", false: "-"}[args[2].natural], args[1], one)
	if end.integer != nil {
		end = integer(end.typ, *end.integer)
	}
	v := g.span(args[0], end, args[2])
	v.span = append(v.span, args[1]) // in case a step follows
	return v
}

// parallelize makes an RDD of a list; a range needs no list.
func (g *generator) parallelize(a *application, t *typ) value {
	sc, items := operand(of(contextKind), "sc"), a.args[0]
	if items.span == nil {
		v := g.chained(sc, t, "Parallelize("+a.all()+")", a.in.layout)
		if t.has(unknownKind) && items.as != nil {
			v.as = func(wider *typ) value {
				a.args[0] = items.as(items.typ.with(0, wider.args[0]))
				return g.parallelize(a, wider)
			}
		}
		return v
	}
	var bounds []value
	for _, bound := range items.span[:3] {
		bounds = append(bounds, g.coerce(bound, of(intKind)))
	}
	switch {
	case a.args[1].typ != nil:
		bounds = append(bounds, a.args[1])
	case bounds[2].is(1) && bounds[0].is(0):
		bounds = bounds[1:2]
	case bounds[2].is(1):
		bounds = bounds[:2]
	}
	code := "Range(" + codes(bounds) + ")"
	if t.args[0].is(int32Kind) {
		code += "\x01Map(func(n int) int32 { return int32(n) })"
	}
	return g.chained(sc, t, code, nil)
}

func (g *generator) union(rdds value, t *typ) value {
	if items, ok := strings.CutPrefix(rdds.code, rdds.typ.String()+"{"); ok {
		return operand(t, "sc.Union(%s)", strings.TrimSuffix(items, "}"))
	}
	return operand(t, "sc.Union(%s...)", rdds.code)
}

// view gives a map's keys, values or entries.
func (g *generator) view(name string, m value) value {
	switch name {
	case "keys":
		return g.keys(m)
	case "entries":
		return g.entries(m)
	}
	return operand(listOf(m.typ.args[1], other), "valuesOf(%s)", g.entries(m).code)
}

// dict makes a map of pairs. If they are sorted, its order is that of its keys.
func (g *generator) dict(pairs value, t *typ) value {
	if pairs.typ.is(mapKind) {
		return operand(pairs.typ.flavored(strings.Replace(pairs.typ.flavor, defaults, ordered, 1)), "maps.Clone(%s)", pairs.code)
	}
	if !pairs.sorted {
		t = t.flavored(ordered)
	}
	return operand(t, "mapOf(%s)", pairs.code)
}

// copied gives a list as one of another flavor. One that has a name, and can change, is copied.
func copied(list value, t *typ) value {
	if list.holder != nil && slices.Contains([]string{"List", "Array", "ArrayBuffer", "ListBuffer"}, list.typ.flavor) {
		return operand(t, "slices.Clone(%s)", list.code)
	}
	list.typ, list.holder = t, nil
	return list
}

// get translates a look-up with a fallback, which may be of a wider type than the map's values.
func (g *generator) get(m, key, fallback value) value {
	t := g.common(m.typ.args[1], fallback.typ)
	switch {
	case fallback.code == "nil":
		return operand(t, "pointerAt(%s, %s)", m.code, key.code)
	case m.typ.args[1].is(unknownKind) && fallback.is(0): // what is stored in it will settle its type
	case m.typ.args[1].has(unknownKind):
		m = g.coerce(m, m.typ.with(1, t))
	case !alike(m.typ.args[1], t):
		g.mismatch(m.typ.args[1], fallback.typ)
	}
	return operand(t, "valueOr(%s, %s, %s)", m.code, key.code, g.coerce(fallback, t).code)
}

func (g *generator) defaultdict(factory syntax.Node, t *typ) value {
	for name, zero := range map[string]*typ{"int": of(intKind), "float": of(floatKind), "list": listOf(of(unknownKind), "List")} {
		if syntax.IsName(factory, name) {
			return g.empty(t.with(1, zero))
		}
	}
	g.refuse("a defaultdict of anything but int, float or list", "in Go, a missing key gives the zero value")
	return value{}
}

func (g *generator) sortedList(list value, t *typ) value {
	element := list.typ.args[0]
	var v value
	switch {
	case strings.HasPrefix(list.code, "sortedEntries") && strings.HasSuffix(list.code, ")") && list.typ.flavor == other,
		strings.HasPrefix(list.code, "slices.Sorted(maps.Keys(") && list.typ.flavor == other:
		v = operand(t, "%s", list.code)
	case allows("O", element):
		v = operand(t, "slices.Sorted(slices.Values(%s))", list.code)
	default:
		v = operand(t, "sortedFunc(%s, %s)", list.code, g.comparator(element, false))
	}
	v.sorted, v.length = true, list.length
	return v
}

// joinStrings translates Scala's mkString.
func (g *generator) joinStrings(a *application, list value) value {
	separator := literal("")
	if a.args[len(a.args)/2].typ != nil {
		separator = a.args[len(a.args)/2]
	}
	if element := list.typ.args[0]; !element.isText() {
		list = operand(list.typ, "mapSlice(%s, %s)", list.code, g.formatter(element, false))
	}
	v := operand(of(stringKind), "strings.Join(%s, %s)", list.code, separator.code)
	if len(a.args) == 3 {
		return infix(v.typ, infix(v.typ, a.args[0], token.ADD, v), token.ADD, a.args[2])
	}
	return v
}

// formatCall translates str.format, String.format and format.
func (g *generator) formatCall(a *application, receiver value) value {
	if a.name == "format" && g.python && receiver.typ == nil {
		return g.template([]syntax.Part{{X: g.node(a.args[0]), Spec: *a.args[1].text}})
	}
	format := subject(receiver, a.args)
	if !g.python {
		return g.percent(format, a.rest)
	}
	if format.fixed == nil {
		g.refuse("a format that is not a constant", `write it in place; in Go: fmt.Sprintf("%d", n)`)
	}
	next := 0
	return g.template(python.Fields(syntax.At(g.line), *format.fixed, func(field string) syntax.Node {
		if field == "" {
			field, next = fmt.Sprint(next), next+1
		}
		for i, arg := range a.in.args {
			if arg.Name == field || arg.Name == "" && field == fmt.Sprint(i) {
				return g.node(a.rest[i])
			}
		}
		g.refuse("the format field {"+field+"}", "give it a position or the name of an argument")
		return nil
	}))
}

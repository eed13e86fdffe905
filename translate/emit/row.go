package emit

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

// row translates a Python list or dict whose values have no type in common.
// Such a list is in effect a tuple, and such a dict a struct.
func (g *generator) row(k kind, items []value) (v value, ok bool) {
	if !g.python || k == setKind {
		return v, false
	}
	var names []string
	values, common := slices.Clone(items), of(unknownKind)
	for i := range items {
		if k == mapKind {
			key := g.field(items[i], 0)
			if key.text == nil || !token.IsIdentifier(fieldName(*key.text)) {
				return v, false
			}
			names, values[i] = append(names, *key.text), g.field(items[i], 1)
		}
		if common != nil {
			common = join(common, values[i].typ, false)
		}
	}
	// A table of constants is looked up by key; computed ints and floats are fields.
	if k == mapKind && common != nil && common.isNumber() && slices.ContainsFunc(values, func(v value) bool { return !v.constant }) {
		common = nil
	}
	// Rows that disagree are a mistake, and not one more row.
	if common != nil || !slices.ContainsFunc(values, func(v value) bool { return v.typ.kind != values[0].typ.kind }) {
		return v, false
	}
	if k == listKind {
		v = g.tuple(values)
		v.typ = v.typ.flavored(listRow)
		return v, true
	}
	name := "RowOf"
	for _, field := range names {
		name += strings.ToUpper(string([]rune(field)[:1])) + string([]rune(field)[1:])
	}
	t := &typ{kind: recordKind, name: name, fields: names, flavor: dictRow}
	if g.session.lookup(name) == nil {
		g.declareOnce(g.top, name, name, func(string) string { return genericStruct(t) })
	}
	return g.rowOf(t, values), true
}

// genericStruct declares a record whose fields take their types from its values.
func genericStruct(t *typ) string {
	var params, fields []string
	for i, name := range t.fields {
		params = append(params, fmt.Sprint("T", i+1))
		fields = append(fields, fieldName(name)+" "+params[i])
	}
	return fmt.Sprintf("type %s[%s any] struct {\n%s\n}", t.name, strings.Join(params, ", "), strings.Join(fields, "\n"))
}

func (g *generator) rowOf(row *typ, values []value) value {
	g.share(values...)
	t := *row
	t.args = typesOf(values)
	v := operand(&t, "%s{%s}", &t, codes(values))
	v.as = func(wider *typ) value { return g.rowOf(row, g.coerceEach(values, wider)) }
	return v
}

// coerceEach gives the values as the parts of a tuple or record of type t.
func (g *generator) coerceEach(values []value, t *typ) []value {
	converted := make([]value, len(values))
	for i, v := range values {
		converted[i] = g.coerce(v, t.args[i])
		converted[i].typ = t.args[i]
	}
	return converted
}

// namedTuple translates Name = namedtuple("Name", fields), if n is that.
func (g *generator) namedTuple(n *syntax.Assign) bool {
	call, isCall := n.Value.(*syntax.Call)
	if !isCall || len(call.Args) != 2 || strings.TrimPrefix(g.path(call.Fun), "collections.") != "namedtuple" {
		return false
	}
	name, isString := call.Args[0].Value.(*syntax.String)
	if !isString || !syntax.IsName(n.Target, name.Text) || g.scope != g.top {
		g.refuse("this namedtuple", "assign it to its own name, at the top level")
	}
	written := []syntax.Node{call.Args[1].Value}
	if list, ok := written[0].(*syntax.Collection); ok {
		written = list.Items
	}
	t := &typ{kind: recordKind, name: safeName(name.Text), flavor: namedRow}
	for _, field := range g.exprs(written) {
		if field.text == nil {
			g.refuse("a namedtuple whose fields are not constants", "in Go: type Point struct{ X, Y float64 }")
		}
		t.fields = append(t.fields, identifier.FindAllString(*field.text, -1)...)
	}
	g.bind(name.Text, t.name, t).made = true
	g.lines = append(g.lines, genericStruct(t), "")
	return true
}

// tupleOfList translates Python's tuple(list). Unless the length is known to be two, it stays a slice.
func (g *generator) tupleOfList(list value) value {
	if list.length == 2 {
		return operand(of(tupleKind, list.typ.args[0], list.typ.args[0]), "twoOf(%s)", list.code)
	}
	return copied(list, list.typ.flavored(tupled))
}

// textsOf gives str of each item of a tuple, whatever their types.
func (g *generator) textsOf(tuple value) value {
	var texts []value
	for _, item := range g.spread(g.node(tuple)) {
		texts = append(texts, g.shown(item, false))
	}
	return g.collection(listKind, "List", texts)
}

// takesPairs are the operations that PySpark lets lists of two into, and that give tuples.
const takesPairs = `keys values mapValues flatMapValues reduceByKey foldByKey aggregateByKey combineByKey groupByKey
	join leftOuterJoin rightOuterJoin fullOuterJoin cogroup countByKey collectAsMap reduceByKeyLocally lookup`

// asPairs gives an RDD of lists as one of pairs.
func asPairs(rdd value) value {
	element := rdd.typ.args[0].args[0]
	code := fmt.Sprintf("Map(func(xs []%s) Pair[%[1]s, %[1]s] { return twoOf(xs) })", element)
	return rdd.then(of(rddKind, of(tupleKind, element, element)), link{code: code})
}

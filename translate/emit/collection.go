package emit

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

func (g *generator) tuple(items []value) value {
	if len(items) == 0 || len(items) > maxTuple {
		g.refuse(fmt.Sprintf("a tuple of %d values", len(items)), "use a list; in Go: []int{}")
	}
	g.share(items...)
	t := of(tupleKind, typesOf(items)...)
	v := operand(t, "%s{%s}", t, codes(items))
	v.parts = items
	v.as = func(wider *typ) value {
		v := g.tuple(g.coerceEach(items, wider))
		v.typ = wider
		return v
	}
	return v
}

// share notes that the lists and maps in values now have another holder.
func (g *generator) share(values ...value) {
	for _, v := range values {
		if v.holder != nil && v.typ.has(listKind, mapKind, setKind) {
			v.holder.shared = true
		}
	}
}

// collection writes a literal; the flavor is a list's.
func (g *generator) collection(k kind, flavor string, items []value) value {
	if k == tupleKind {
		return g.tuple(items)
	}
	if row, ok := g.row(k, items); ok {
		return row
	}
	g.share(items...)
	element := of(unknownKind)
	if k == mapKind {
		element = of(tupleKind, element, element)
	}
	for _, item := range items {
		element = g.common(element, item.typ)
	}
	t := of(k, element)
	switch k {
	case listKind:
		t.flavor = flavor
	case mapKind:
		t.args, t.flavor = element.args, ordered
	}
	if k != listKind && !t.args[0].isKey() {
		g.refuse("a set or map with keys of type "+t.args[0].String(), "in Go, keys are numbers, strings and structs of them")
	}
	return g.composite(t, items)
}

func (g *generator) composite(t *typ, items []value) value {
	var entries, keys []string
	for _, item := range items {
		if t.is(listKind) {
			entries = append(entries, g.element(item, t.args[0]))
			continue
		}
		key, entry := item, "true"
		if t.is(mapKind) {
			key, entry = g.field(item, 0), g.element(g.field(item, 1), t.args[1])
		}
		code := g.element(key, t.args[0])
		if slices.Contains(keys, code) && t.is(mapKind) {
			g.refuse("a map literal that repeats the key "+code, "Go allows each key once")
		} else if !slices.Contains(keys, code) {
			keys, entries = append(keys, code), append(entries, code+": "+entry)
		}
	}
	if t.is(mapKind) && !slices.ContainsFunc(items, func(item value) bool { return g.field(item, 0).text == nil && !g.field(item, 0).constant }) {
		withKeys := *t
		withKeys.name, t = strings.Join(keys, ", "), &withKeys
	}
	body := strings.Join(entries, ", ")
	if len(body) > longLine-20 && (strings.Contains(body, "{") || len(body) > 16*len(entries)) {
		body = "\n" + strings.Join(entries, ",\n") + ",\n"
	}
	v := operand(t, "%s{%s}", t, body)
	v.length, v.as = len(items), func(wider *typ) value { return g.composite(wider, items) }
	return v
}

// element writes an item of a literal, without the type that Go lets it leave out.
func (g *generator) element(item value, t *typ) string {
	v := g.coerce(item, t)
	if item.as != nil && item.holder == nil && strings.HasPrefix(v.code, t.String()+"{") {
		return strings.TrimPrefix(v.code, t.String())
	}
	return v.code
}

// empty gives a collection, RDD or option that holds nothing.
func (g *generator) empty(t *typ) value {
	v := operand(t, "%s{}", t)
	switch t.kind {
	case optionKind:
		v.code = "nil"
	case rddKind:
		v.code = fmt.Sprintf("sc.Parallelize([]%s{})", t.args[0])
	}
	v.as = g.empty
	return v
}

// field gives field i of a tuple or record.
func (g *generator) field(v value, i int) value {
	if v.parts != nil {
		return v.parts[i]
	}
	name := tupleField(len(v.typ.args), i)
	if v.typ.is(recordKind) {
		name = fieldName(v.typ.fields[i])
	}
	if pointer, ok := strings.CutPrefix(v.code, "*"); ok && v.prec == unary && pointer[0] != '*' {
		v.code, v.prec = pointer, primary
	}
	return g.part(v, i, v.at(primary)+"."+name)
}

func fieldName(name string) string {
	if token.IsKeyword(name) {
		return name + "_"
	}
	return name
}

// part makes a value of code that selects from v something of the type of its argument i.
func (g *generator) part(v value, i int, code string) value {
	result := value{code: code, typ: v.typ.args[i], prec: primary, holder: v.holder}
	if v.as != nil && result.typ.has(unknownKind) {
		result.as = func(t *typ) value { return g.part(v.as(v.typ.with(i, t)), i, code) }
	}
	return result
}

func (g *generator) fields(v value) []value {
	values := make([]value, len(v.typ.args))
	for i := range values {
		values[i] = g.field(v, i)
	}
	return values
}

// index gives x[i] or, as a place, code that can be assigned to.
func (g *generator) index(x, i value, place bool) value {
	x = g.present(x)
	switch {
	case x.typ.is(mapKind):
		if place && x.typ.args[0].has(unknownKind) {
			x = g.coerce(x, x.typ.with(0, g.common(x.typ.args[0], i.typ)))
		}
		key := g.coerce(i, x.typ.args[0]).code
		if place || x.typ.flavor == counts || x.typ.flavor == defaults {
			return g.part(x, 1, x.at(primary)+"["+key+"]")
		}
		return g.part(x, 1, "valueAt("+x.code+", "+key+")")
	case x.typ.is(rowKind) && i.is(0):
		x.typ = of(stringKind)
		return x
	case x.typ.is(recordKind, tupleKind) && place && x.typ.flavor != "":
		g.refuse("a change to a list or dict that holds values of several types", "make a new one with the changed value")
	case x.typ.is(recordKind) && x.typ.flavor == dictRow && i.text != nil && slices.Contains(x.typ.fields, *i.text):
		return g.field(x, slices.Index(x.typ.fields, *i.text))
	case x.typ.is(setKind) && !g.python:
		return g.contains(x, i)
	case (x.typ.is(tupleKind) || x.typ.flavor == namedRow) && g.python && i.integer != nil:
		if n := int64(len(x.typ.args)); *i.integer >= -n && *i.integer < n {
			return g.field(x, int((*i.integer+n)%n))
		}
		syntax.Malformed(g.line, "index %s is out of range for a tuple of %d", i.code, len(x.typ.args))
	case x.typ.is(stringKind) && !g.python:
		return g.method(x, "charAt", positional(g.node(i)))
	case x.typ.is(stringKind):
		return operand(x.typ, "string(%s)", g.index(runes(x), i, false).code)
	case x.typ.is(tupleKind) && g.python, x.typ.is(matchKind):
		return g.index(g.elements(x), i, false)
	case !x.typ.is(listKind):
		g.refuse("indexing a "+describe(x.typ), "in Go, an RDD's first elements are rdd.Take(n)")
	}
	if i = g.present(i); !i.typ.isInteger() {
		g.mismatch(i.typ, of(intKind))
	}
	switch {
	case i.natural || !g.python:
		return g.part(x, 0, x.at(primary)+"["+i.code+"]")
	case i.integer != nil && x.isSimple():
		return g.part(x, 0, fmt.Sprintf("%s[len(%s)%s]", x.at(primary), x.code, i.code))
	case place:
		return g.part(x, 0, fmt.Sprintf("%s[fromEnd(%s, len(%s))]", x.at(primary), i.code, x.code))
	}
	return g.part(x, 0, "itemAt("+x.code+", "+i.code+")")
}

func runes(s value) value {
	return operand(listOf(&typ{kind: opaqueKind, name: "rune"}, "List"), "[]rune(%s)", s.code)
}

// slice translates Python's x[low:high:step], whose bounds may be negative or past the end.
func (g *generator) slice(n *syntax.Slice) value {
	outer := g.anyOrder
	defer func() { g.anyOrder = outer }()
	g.anyOrder = false
	x := g.present(g.expr(n.X))
	bound := func(node syntax.Node, absent int64) value {
		if node == nil {
			return integer(of(intKind), absent)
		}
		return g.coerce(g.expr(node), of(intKind))
	}
	low, high, step := bound(n.Low, 0), bound(n.High, 1<<62), bound(n.Step, 1)
	if x.typ.is(tupleKind) && x.typ.flavor != "" {
		g.refuse("a slice of a list that holds values of several types", "use a tuple")
	}
	if x.typ.is(tupleKind) && n.Low == nil && n.High == nil && step.is(-1) && x.isSimple() {
		fields := g.fields(x)
		slices.Reverse(fields)
		return g.tuple(fields)
	}
	if x.typ.is(tupleKind) && low.integer != nil && high.integer != nil && step.is(1) && x.isSimple() {
		size := int64(len(x.typ.args))
		clamp := func(i int64) int64 { return min(max(i+size*(i>>63&1), 0), size) }
		return g.tuple(g.fields(x)[clamp(*low.integer):max(clamp(*low.integer), clamp(*high.integer))])
	}
	items := x
	if x.typ.is(stringKind) {
		items = runes(x)
	} else if !x.typ.is(listKind) {
		g.refuse("a slice of a "+describe(x.typ), "in Go, an RDD's first elements are rdd.Take(n)")
	}
	code := items.code
	switch {
	case n.High != nil:
		code = fmt.Sprintf("between(%s, %s, %s)", code, low.code, high.code)
	case n.Low != nil || step.is(1):
		code = fmt.Sprintf("startingAt(%s, %s)", code, low.code)
	}
	switch {
	case step.is(-1) && n.Low == nil && n.High == nil:
		code = "backwards(" + code + ")"
	case step.integer == nil || *step.integer < 1:
		g.refuse("a slice with this step", "in Go: for i := high; i > low; i -= step { ... }")
	case !step.is(1):
		code = "everyNth(" + code + ", " + step.code + ")"
	}
	if x.typ.is(stringKind) {
		code = "string(" + code + ")"
	}
	return operand(x.typ, "%s", code)
}

// tryElements gives, as a list, what a loop over v would see.
func (g *generator) tryElements(v value) (value, bool) {
	switch v = g.present(v); {
	case v.typ.is(listKind):
		return v, true
	case v.typ.is(matchKind):
		v.typ = listOf(of(stringKind), "List")
		return v, true
	case v.typ.is(stringKind) && g.python:
		return operand(listOf(v.typ, "List"), `strings.Split(%s, "")`, v.code), true
	case v.typ.is(stringKind):
		return operand(listOf(of(charKind), other), `charsOf(%s)`, v.code), true
	case v.typ.is(setKind), v.typ.is(mapKind) && g.python:
		return g.keys(v), true
	case v.typ.is(mapKind):
		return g.entries(v), true
	case v.code == "nil":
		return g.empty(listOf(v.typ.args[0], "List")), true
	case v.typ.is(optionKind):
		return operand(listOf(v.typ.args[0], "List"), "noneOrOne(%s)", v.typed()), true
	case v.typ.is(tupleKind) && g.python && (v.parts != nil || v.isSimple()):
		list := g.collection(listKind, other, g.fields(v))
		return list, list.typ.is(listKind)
	}
	return v, false
}

func (g *generator) elements(v value) value {
	list, ok := g.tryElements(v)
	if !ok {
		g.refuse("a loop over a "+describe(v.typ), "bring an RDD's elements to the shell first; in Go: for _, x := range rdd.Collect() { ... }")
	}
	return list
}

// keys gives a map's or set's keys: in a literal's order, or else sorted.
// Spark's maps and all sets promise no order; a dict does, which Go's map cannot keep.
func (g *generator) keys(m value) value {
	key := m.typ.args[0]
	t := listOf(key, other)
	switch {
	case m.typ.name != "":
		return operand(t, "%s{%s}", t, m.typ.name)
	case (m.typ.flavor == ordered || m.typ.flavor == defaults) && g.python && !g.anyOrder:
		g.refuse("a use of the order in which a map's keys were added",
			"Go's maps keep no order: sort the entries first, as in sorted(d.items())")
	case key.isNumber() || key.isText() || key.is(unknownKind):
		return operand(t, "slices.Sorted(maps.Keys(%s))", m.code)
	}
	return operand(t, "slices.SortedFunc(maps.Keys(%s), %s)", m.code, g.comparator(key, false))
}

func (g *generator) entries(m value) value {
	t := listOf(of(tupleKind, m.typ.args...), other)
	keys := g.keys(m)
	switch {
	case strings.HasPrefix(keys.code, "slices.Sorted("):
		return operand(t, "sortedEntries(%s)", m.code)
	case m.typ.name != "":
		return operand(t, "entriesAt(%s, %s)", m.code, m.typ.name)
	}
	return operand(t, "sortedEntriesFunc(%s, %s)", m.code, g.comparator(m.typ.args[0], false))
}

// span gives the integers from start up to, but not including, end.
func (g *generator) span(start, end, step value) value {
	t := g.common(g.common(start.typ, end.typ), step.typ)
	bounds := []value{g.coerce(start, t), g.coerce(end, t), g.coerce(step, t)}
	v := operand(listOf(t, "Range"), "numbersFrom(%s, %s)", bounds[0].typed(), codes(bounds[1:]))
	v.span = bounds
	return v
}

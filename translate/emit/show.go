package emit

import (
	"fmt"
	"go/token"
	"strings"
)

// message is the arguments of a fmt.Sprintf.
type message struct {
	format string
	args   []value
}

func (m *message) text(s string) { m.format += strings.ReplaceAll(s, "%", "%%") }

func (m *message) verb(verb string, v value) {
	if v.typ.is(int32Kind) && v.as != nil { // a length needs no narrowing to be printed
		v = v.as(of(intKind))
	}
	m.format, m.args = m.format+verb, append(m.args, v)
}

func (m *message) call(format string, args ...any) {
	m.verb("%s", operand(of(stringKind), format, args...))
}

// value gives the string that m builds.
func (m *message) value() value {
	var v value
	switch t := of(stringKind); {
	case len(m.args) == 0:
		return literal(strings.ReplaceAll(m.format, "%%", "%"))
	case m.format == "%s":
		v, v.typ = m.args[0], t
	case m.format == "%d" && m.args[0].typ.is(intKind):
		v = operand(t, "strconv.Itoa(%s)", m.args[0].code)
	case m.format == "%d" || m.format == "%t":
		v = operand(t, "fmt.Sprint(%s)", m.args[0].code)
	default:
		v = operand(t, "fmt.Sprintf(%s, %s)", quote(m.format), codes(m.args))
	}
	v.message = m
	return v
}

// shown gives the text that the source language prints for v; with repr, as Python shows it inside a list.
func (g *generator) shown(v value, repr bool) value {
	var m message
	g.show(&m, v, repr)
	return m.value()
}

func (g *generator) show(m *message, v value, repr bool) {
	switch t := v.typ; {
	case t.isText() && repr && g.python:
		m.call("quoted(%s)", v.code)
	case v.text != nil:
		m.text(*v.text)
	case v.message != nil:
		m.format, m.args = m.format+v.message.format, append(m.args, v.message.args...)
	case t.isText():
		m.verb("%s", v)
	case t.isInteger() || t.is(unknownKind):
		m.verb("%d", v)
	case t.is(boolKind) && g.python:
		m.call("boolText(%s)", v.code)
	case t.is(boolKind):
		m.verb("%t", v)
	case t.flavor == mixed && g.python:
		g.refuse("the printing of a number that may be an int or a float: Python shows 2 for one and 2.0 for the other",
			"write the integers among them as floats (2.0), or print with a format such as %.2f")
	case t.is(floatKind) && g.python:
		m.call("floatText(%s)", v.code)
	case t.isNumber():
		m.call("doubleText(%s)", v.typed())
	case t.is(tupleKind, recordKind, statsKind):
		g.showFields(m, v)
	case v.code == "nil":
		m.text("None")
	case t.is(optionKind) && g.python:
		m.call("noneText(%s, %s)", v.code, g.formatter(t.args[0], repr))
	case t.is(optionKind) && t.flavor != attempted:
		m.call("optionText(%s, %s)", v.code, g.formatter(t.args[0], repr))
	case t.is(listKind, setKind, mapKind):
		g.showCollection(m, v)
	case t.is(counterKind) && g.python && !repr:
		g.show(m, operand(t.args[0], "%s.Value()", v.at(primary)), false)
	default:
		g.refuse("the printing of a "+describe(t), "print its contents; in Go: fmt.Println(rdd.Collect())")
	}
}

// formatter gives a Go function that shows a value of type t.
func (g *generator) formatter(t *typ, repr bool) string {
	name := namesFor(t)[0]
	body := g.shown(operand(t, "%s", name), repr).code
	if callee, ok := strings.CutSuffix(body, "("+name+")"); ok && forwards(name, callee, name) {
		return callee
	}
	return g.support("show"+title(t), fmt.Sprintf("(%s %s) string {\nreturn %s\n}", name, t, body), "shows a value as "+g.language()+" does")
}

// title names a type, for the name of a function on it.
func title(t *typ) string {
	switch {
	case t.isPair():
		return "Pair"
	case t.is(recordKind) && identifier.FindString(t.name) == t.name:
		return t.name
	}
	return strings.NewReplacer("Int32", "Int", "Long", "Int").Replace(string(t.kind))
}

func (g *generator) showFields(m *message, v value) {
	t := v.typ
	switch {
	case v.parts != nil || v.isSimple():
	default:
		m.call("%s(%s)", g.formatter(t, true), v.code)
		return
	}
	if t.is(statsKind) {
		m.text("(count: ")
		m.verb("%d", operand(of(intKind), "%s.Count", v.code))
		for _, field := range []string{"Mean", "Stdev", "Max", "Min"} {
			m.text(", " + strings.ToLower(field) + ": ")
			m.call(map[bool]string{true: "floatText(%s.%s)", false: "halfUp(%s.%s, 6)"}[g.python], v.code, field)
		}
		m.text(")")
		return
	}
	opening, label, closing := t.name+"(", "", ")"
	switch t.flavor {
	case listRow:
		opening, closing = "[", "]"
	case dictRow:
		opening, label, closing = "{", "'%s': ", "}"
	case namedRow:
		label = "%s="
	case other:
		g.refuse("the printing of what is a tuple in one place and a list in another", "use tuples in both")
	}
	m.text(opening)
	for i, field := range g.fields(v) {
		if i > 0 {
			m.text(map[bool]string{true: ", ", false: ","}[g.python])
		}
		if label != "" {
			m.text(fmt.Sprintf(label, t.fields[i]))
		}
		g.show(m, field, true)
	}
	if len(t.args) == 1 && g.python && t.flavor == "" {
		m.text(",")
	}
	m.text(closing)
}

func (g *generator) showCollection(m *message, v value) {
	t := v.typ
	switch {
	case t.is(mapKind):
		g.showMap(m, v)
	case t.is(setKind) && g.python:
		m.call("setText(%s, %s)", g.keys(v).code, g.formatter(t.args[0], true))
	case t.is(setKind):
		m.call(`seqText("Set", %s, %s)`, g.keys(v).code, g.formatter(t.args[0], true))
	case g.python && t.flavor == "List":
		m.call("listText(%s, %s)", v.code, g.formatter(t.args[0], true))
	case g.python && t.flavor == tupled:
		m.call("tupleText(%s, %s)", v.code, g.formatter(t.args[0], true))
	case g.python:
		g.refuse("the printing of a range, view, group or iterator, of which Python shows no plain list", "make a list of it: list(x), or rdd.mapValues(list)")
	case t.flavor == "Array" || t.flavor == "Range" || t.flavor == iterator || t.flavor == other:
		g.refuse("the printing of an array, range or iterator, of which Scala shows no plain list", `join its elements: xs.mkString(", ")`)
	default:
		m.call("seqText(%q, %s, %s)", strings.Replace(t.flavor, "Group", "Seq", 1), v.code, g.formatter(t.args[0], true))
	}
}

func (g *generator) showMap(m *message, v value) {
	entries := g.entries(v)
	entry := operand(entries.typ.args[0], "p")
	var each message
	g.show(&each, g.field(entry, 0), true)
	each.text(map[bool]string{true: ": ", false: " -> "}[g.python])
	g.show(&each, g.field(entry, 1), true)
	formatter := g.support("showEntry", fmt.Sprintf("(p %s) string {\nreturn %s\n}", entry.typ, each.value().code), "shows a map's entry as "+g.language()+" does")
	switch {
	case !g.python:
		m.call(`seqText("Map", %s, %s)`, entries.code, formatter)
	case v.typ.flavor == counts:
		m.text("defaultdict(<class 'int'>, ")
		m.call("dictText(%s, %s)", entries.code, formatter)
		m.text(")")
	default:
		m.call("dictText(%s, %s)", entries.code, formatter)
	}
}

// concatenate translates + with a string. Scala turns the other side into one.
func (g *generator) concatenate(x, y value) value {
	if x.typ.isText() && y.typ.isText() && x.message == nil && y.message == nil {
		return infix(of(stringKind), x, token.ADD, y)
	}
	if g.python && (!x.typ.isText() || !y.typ.isText()) {
		g.refuse(fmt.Sprintf("%s + %s, which is an error in Python", describe(x.typ), describe(y.typ)), "turn the other side into a string with str()")
	}
	var m message
	g.show(&m, x, false)
	g.show(&m, y, false)
	return m.value()
}

// print translates print, println and printf; form is which.
func (g *generator) print(a *application, form string) value {
	values, separator, end := a.rest, literal(" "), literal("\n")
	switch form {
	case "python":
		if a.args[1].typ != nil {
			separator = a.args[1]
		}
		if a.args[2].typ != nil {
			end = a.args[2]
		}
	case "printf":
		values, end = []value{g.percent(a.args[0], a.rest)}, literal("")
	case "print":
		end = literal("")
	}
	if !g.python && len(values) > 1 {
		values = []value{g.tuple(values)}
	}
	var whole message
	var operands []value
	plain := separator.code == `" "` && end.code == `"\n"`
	for i, v := range values {
		if i > 0 {
			g.show(&whole, separator, false)
		}
		g.show(&whole, v, false)
		text := g.shown(v, false)
		if m := text.message; m != nil && len(m.format) == 2 {
			text = m.args[0]
		} else if m != nil {
			plain = false
		}
		operands = append(operands, text)
	}
	if form == "python" && a.args[3].typ != nil {
		g.show(&whole, end, false)
		return operand(of(unitKind), "fmt.Fprint(%s, %s)", a.args[3].code, whole.value().code)
	}
	if plain {
		return operand(of(unitKind), "fmt.Println(%s)", codes(operands))
	}
	if g.show(&whole, end, false); len(whole.args) == 0 || whole.format == "%s" {
		return operand(of(unitKind), "fmt.Print(%s)", whole.value().code)
	}
	return operand(of(unitKind), "fmt.Printf(%s, %s)", quote(whole.format), codes(whole.args))
}

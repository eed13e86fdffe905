package emit

import (
	"cmp"
	"regexp"
	"strings"

	"goshell/translate/syntax"
)

// layout is how one value is to be formatted, in whichever notation that was written.
type layout struct {
	written                 string
	align                   string // <, >, ^, or "" for the type's own
	sign, width, precision  string
	zero, grouped, truncate bool
	verb                    string
}

var (
	percentSpec = regexp.MustCompile(`%([-+ 0,#]*)(\d*)(?:\.(\d+))?(.?)`)
	pythonSpec  = regexp.MustCompile(`^(?: ?([<>^]))?([+ ]?)(0?)(\d*)(,?)(?:\.(\d+))?(.?)$`)
)

// template translates an f-string or an interpolated string.
func (g *generator) template(parts []syntax.Part) value {
	var m message
	for _, part := range parts {
		if m.text(part.Text); part.X == nil {
			continue
		}
		v := g.expr(part.X)
		if part.Repr {
			v = g.shown(v, true)
		}
		spec := pythonSpec.FindStringSubmatch(part.Spec)
		switch {
		case part.Spec == "":
			g.show(&m, v, false)
		case !g.python:
			g.lay(&m, v, percentLayout(percentSpec.FindStringSubmatch(part.Spec)))
		case spec == nil || spec[3] != "" && spec[1] != "" || spec[7] == "" && spec[6] != "" && !v.typ.isText():
			g.refuseFormat(part.Spec, v)
		default:
			l := layout{written: part.Spec, align: spec[1], sign: spec[2], zero: spec[3] != "", width: spec[4], grouped: spec[5] != "", precision: spec[6], verb: spec[7]}
			if v = g.present(v); v.typ.is(boolKind) {
				v = g.numeric(v)
			}
			if l.align == "" && v.typ.isText() {
				l.align = "<"
			}
			if l.verb == "" {
				l.verb = map[bool]string{true: "d", false: "s"}[v.typ.isInteger()]
			}
			g.lay(&m, v, l)
		}
	}
	return m.value()
}

func percentLayout(spec []string) layout {
	flags := spec[1]
	l := layout{
		written: spec[0], width: spec[2], precision: spec[3], verb: spec[4],
		zero: strings.Contains(flags, "0"), grouped: strings.Contains(flags, ","), truncate: true,
	}
	if strings.Contains(flags, "-") {
		l.align = "<"
	}
	if i := strings.IndexAny(flags, "+ "); i >= 0 {
		l.sign = flags[i : i+1]
	}
	if strings.Contains(flags, "#") {
		l.verb = "#"
	}
	return l
}

// percentFormat translates Python's format % operands.
func (g *generator) percentFormat(format, operands value) value {
	switch {
	case operands.typ.flavor == tupled:
		g.refuse("a format with a tuple of unknown length", "write its items out")
	case !operands.typ.is(tupleKind) && operands.typ.flavor != namedRow || operands.typ.flavor == listRow:
		return g.percent(format, []value{operands})
	case operands.parts != nil || operands.isSimple():
		return g.percent(format, g.fields(operands))
	}
	name := &syntax.Name{At: syntax.At(g.line), Text: syntax.Unnamed}
	body := &syntax.Binary{At: name.At, Op: "%", X: g.node(format), Y: name}
	return g.call(syntax.CallOf(&syntax.Lambda{At: name.At, Params: []syntax.Param{{Pattern: name}}, Body: body}, g.node(operands)))
}

// percent formats in the manner of printf.
func (g *generator) percent(format value, values []value) value {
	if format.fixed == nil {
		g.refuse("a format that is not a constant", `write it in place; in Go: fmt.Sprintf("%d", n)`)
	}
	var m message
	texts := percentSpec.Split(*format.fixed+" ", -1)
	for i, spec := range percentSpec.FindAllStringSubmatch(*format.fixed, -1) {
		switch m.text(texts[i]); {
		case spec[0] == "%%":
			m.text("%")
		case spec[0] == "%n" && !g.python:
			m.text("\n")
		case len(values) == 0:
			syntax.Malformed(g.line, "the format %s has more fields than values", format.code)
		default:
			g.lay(&m, values[0], percentLayout(spec))
			values = values[1:]
		}
	}
	if len(values) > 0 && g.python {
		syntax.Malformed(g.line, "the format %s has fewer fields than values", format.code)
	}
	m.text(strings.TrimSuffix(texts[len(texts)-1], " "))
	return m.value()
}

// lay adds v to m in the given layout.
func (g *generator) lay(m *message, v value, l layout) {
	if (l.verb == "s" || l.verb == "r") && l.width == "" && l.precision == "" && !l.grouped && l.sign == "" {
		g.show(m, v, l.verb == "r")
		return
	}
	v, verb := g.laidOut(v, l)
	padding := l.width
	if l.align == "<" && padding != "" {
		padding = "-" + padding
	} else if l.zero {
		padding = "0" + padding
	}
	if !l.grouped && l.align != "^" && l.verb != "%" {
		if v.typ.isText() && (l.zero || l.sign != "") {
			g.refuseFormat(l.written, v)
		}
		m.verb("%"+l.sign+padding+verb, v)
		return
	}
	var bare message
	if bare.verb("%"+l.sign+verb, v); l.verb == "%" {
		bare.text("%")
	}
	text := bare.value()
	if l.grouped {
		text = operand(text.typ, "withCommas(%s)", text.code)
	}
	switch {
	case l.zero:
		g.refuseFormat(l.written, v)
	case l.align == "^":
		m.call("centered(%s, %s)", text.code, cmp.Or(l.width, "0"))
	case l.width == "":
		g.show(m, text, false)
	default:
		m.verb("%"+padding+"s", text)
	}
}

// laidOut gives the operand for a layout, and Go's precision and verb for it.
func (g *generator) laidOut(v value, l layout) (value, string) {
	precision := ""
	if l.precision != "" {
		precision = "." + l.precision
	}
	if l.verb == "s" || l.verb == "r" {
		return g.shown(v, l.verb == "r"), precision + "s"
	}
	if g.python {
		v = g.numeric(v)
	}
	switch {
	case !v.typ.isNumber():
	case (l.verb == "d" || l.verb == "i") && v.typ.isInteger():
		return v, precision + "d"
	case (l.verb == "d" || l.verb == "i") && g.python && l.truncate:
		return convert(v, of(intKind)), precision + "d"
	case l.verb == "f" && !g.python: // Java rounds a half up, where Go and Python round the exact binary value
		return operand(of(stringKind), "halfUp(%s, %s)", convert(v, of(floatKind)).code, cmp.Or(l.precision, "6")), "s"
	case !g.python:
	case l.verb == "f" || l.verb == "e":
		return convert(v, of(floatKind)), precision + l.verb
	case l.verb == "%" && !l.truncate:
		return g.arithmetic("*", convert(v, of(floatKind)), integer(of(intKind), 100)), precision + "f"
	case v.typ.isInteger() && len(l.verb) == 1 && strings.Contains("xXob", l.verb):
		return v, l.verb
	}
	g.refuseFormat(l.written, v)
	return v, ""
}

func (g *generator) refuseFormat(spec string, v value) {
	g.refuse("the format "+spec+" for a "+describe(v.typ), `in Go: fmt.Sprintf("%8.2f", x)`)
}

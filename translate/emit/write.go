package emit

import (
	"go/ast"
	"go/parser"
	"regexp"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

var placeholder = regexp.MustCompile(`\$(\d|\*|[<>]?[A-Z])`)

// write gives the Go for a rule that fits.
func (g *generator) write(a *application) value {
	for i, p := range a.params {
		if a.args[i].typ != nil && !p.rest && !slices.Contains([]string{"Fn", "Any"}, p.typ.Name) {
			a.args[i] = g.coerce(a.args[i], g.resolve(p.typ, a.bindings))
		}
	}
	for i, v := range a.rest {
		if p := a.params[len(a.params)-1]; p.rest && p.typ.Name != "Any" {
			a.rest[i] = g.coerce(v, g.resolve(p.typ, a.bindings))
		}
	}
	var receiver value
	if a.receiver != nil {
		receiver = g.settledReceiver(a)
	}
	t := g.resolve(a.result, a.bindings)
	if a.result.Name == "Same" && receiver.typ.is(listKind) {
		t.flavor = strings.NewReplacer("Range", "Vector", "Group", "List").Replace(receiver.typ.flavor)
	}
	if slices.Contains([]string{"sortByKey", "subtractByKey", "sampleByKey"}, a.name) { // these keep their elements as they are
		t = receiver.typ
	}
	if name, ok := strings.CutPrefix(a.code, "@"); ok {
		return g.special(name, a, receiver, t)
	}
	code := g.fill(a, receiver)
	v := value{code: code, typ: t, prec: precedence(a.code)}
	switch {
	case a.code == "$0":
		v, v.typ = receiver, t
	case a.code == "$1":
		v, v.typ = a.args[0], t
	case code[0] == '.':
		v = g.chained(receiver, t, code[1:], a.in.layout)
	}
	if a.result.Name == "Size" {
		v.typ, v.natural = of(intKind), !strings.Contains(a.code, "ndex")
		return g.size(v)
	}
	return v
}

// settledReceiver gives the receiver with the types that the arguments settled.
func (g *generator) settledReceiver(a *application) value {
	receiver := *a.receiver
	if wider := join(receiver.typ, g.resolve(a.rule.receiver, a.bindings), false); wider != nil {
		if wider.flavor != receiver.typ.flavor || wider.name != receiver.typ.name {
			wider = wider.flavored(receiver.typ.flavor)
			wider.name = receiver.typ.name
		}
		receiver = g.coerce(receiver, wider)
	}
	if a.changes {
		g.share(a.args...)
		g.change(receiver, strings.HasPrefix(a.code, "$0 = "))
	}
	return receiver
}

// chained adds a call, or two, to a chain, where the source had one.
func (g *generator) chained(receiver value, t *typ, code string, layout *syntax.Member) value {
	for i, call := range strings.Split(code, "\x01") {
		next := link{code: call}
		if layout != nil {
			if next.ownLine = layout.OwnLine; i == 0 {
				next.comments = layout.Comments
			}
		}
		receiver = receiver.then(t, next)
	}
	return receiver
}

// fill replaces the placeholders in a rule's Go.
func (g *generator) fill(a *application, receiver value) string {
	template := strings.ReplaceAll(a.code, " then .", "\x01")
	var code strings.Builder
	last := 0
	for _, at := range placeholder.FindAllStringIndex(template, -1) {
		code.WriteString(template[last:at[0]])
		last = at[1]
		before, name, after := template[:at[0]], template[at[0]+1:at[1]], template[at[1]:]
		switch c := name[0]; {
		case c == '*':
			code.WriteString(a.all())
		case c == '<' || c == '>':
			code.WriteString(g.comparator(a.bindings[name[1:]], c == '>'))
		case c > '9':
			code.WriteString(g.resolve(&syntax.Type{Name: name}, a.bindings).String())
		case c == '0':
			code.WriteString(receiver.at(neededPrecedence(before, after)))
		default:
			code.WriteString(a.written(int(c-'1'), neededPrecedence(before, after)))
		}
	}
	return code.String() + template[last:]
}

func neededPrecedence(before, after string) int {
	opens := before == "" || strings.HasSuffix(before, ", ") || strings.ContainsAny(before[len(before)-1:], "([{")
	if opens && (after == "" || strings.ContainsAny(after[:1], ",)]}")) {
		return 0
	}
	return primary
}

// written gives argument i's code. Go infers a type variable from it, unless the receiver has settled that.
func (a *application) written(i, prec int) string {
	if pattern := a.params[i].typ; isVariable(pattern) && (a.rule.receiver == nil || !mentions(a.rule.receiver, pattern.Name)) {
		return value{code: a.args[i].typed(), prec: a.args[i].prec}.at(prec)
	}
	return a.args[i].at(prec)
}

func mentions(pattern *syntax.Type, name string) bool {
	return pattern.Name == name || slices.ContainsFunc(pattern.Args, func(arg *syntax.Type) bool { return mentions(arg, name) })
}

func (a *application) all() string {
	var list []string
	for i, arg := range a.args {
		if a.params[i].rest {
			for _, v := range a.rest {
				list = append(list, v.code)
			}
		} else if arg.typ != nil {
			list = append(list, a.written(i, 0))
		}
	}
	line := strings.Join(list, ", ")
	if functions := strings.Count(", "+line, ", func("); functions > 1 && len(list) > 1 && len(line) > longLine {
		return "\n" + strings.Join(list, ",\n") + ",\n"
	}
	return line
}

// precedence gives how tightly a rule's Go binds.
func precedence(template string) int {
	parsed, _ := parser.ParseExpr(placeholder.ReplaceAllString(template, "x")) // nil for a statement or a link
	switch e := parsed.(type) {
	case *ast.BinaryExpr:
		return e.Op.Precedence()
	case *ast.UnaryExpr, *ast.StarExpr:
		return unary
	}
	return primary
}

package emit

import (
	"go/ast"
	"go/parser"
	"maps"
	"regexp"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

// application is a rule being tried on a call.
type application struct {
	*rule
	name     string
	receiver *value
	in       *invocation
	bindings bindings
	given    [][]int // for each parameter, the positions of its arguments
	args     []value // for each parameter; one without an argument has no type
	rest     []value
}

// applyRules translates by the first rule for name that fits; receiver is nil for a function.
func (g *generator) applyRules(receiver *value, name string, in *invocation) (value, bool) {
	line := g.line
	for _, r := range g.rules(name) {
		a := &application{rule: r, name: name, receiver: receiver, in: in, bindings: bindings{}, args: make([]value, len(r.params))}
		if (r.receiver == nil) != (receiver == nil) || g.python && r.property == in.called {
			continue
		}
		if receiver != nil && !g.unify(r.receiver, receiver.typ, a.bindings, false) {
			continue
		}
		indexed := r.property && len(in.args) > 0 // as in Scala's table.value("key")
		if !indexed && !(a.arrange() && g.bindValues(a) && g.bindFunctions(a)) {
			continue
		}
		if g.line = line; indexed {
			return g.applyValue(g.write(a), in), true
		}
		return g.write(a), true
	}
	return value{}, false
}

// arrange gives each argument to a parameter, and reports whether they fit.
func (a *application) arrange() bool {
	a.given = make([][]int, len(a.params))
	rest := slices.IndexFunc(a.params, func(p parameter) bool { return p.rest })
	for position, arg := range a.in.args {
		i := position
		if arg.Name != "" {
			i = slices.IndexFunc(a.params, func(p parameter) bool { return p.name == arg.Name })
		}
		if rest >= 0 && (arg.Name == "" && i > rest || i < 0 && a.params[rest].name == "named") {
			i = rest
		}
		if i < 0 || i >= len(a.params) || a.given[i] != nil && i != rest {
			return false
		}
		a.given[i] = append(a.given[i], position)
	}
	for i, p := range a.params {
		if a.given[i] == nil && !p.optional && !p.rest {
			return false
		}
	}
	return true
}

// argument translates the argument at a position, once however many rules are tried.
func (g *generator) argument(in *invocation, position int) value {
	if _, ok := in.values[position]; !ok {
		if in.values == nil {
			in.values = map[int]value{}
		}
		in.values[position] = g.expr(in.args[position].Value)
	}
	return in.values[position]
}

func (g *generator) isFunction(node syntax.Node) bool {
	if name, ok := node.(*syntax.Name); ok && g.find(name.Text) != nil {
		def := g.find(name.Text).def
		return def != nil && (g.python || len(def.lambda.Params) > 0)
	}
	_, ok := node.(*syntax.Lambda)
	return ok
}

// bindValues translates the arguments that are not functions, and reports whether they fit.
func (g *generator) bindValues(a *application) bool {
	for i, variable := range []string{"T", "U"}[:min(len(a.in.types), 2)] {
		if a.receiver == nil || a.receiver.typ.is(contextKind) {
			a.bindings[variable] = g.resolve(a.in.types[i], nil)
		}
	}
	outer := g.anyOrder
	defer func() { g.anyOrder = outer }()
	for i, p := range a.params {
		for _, position := range a.given[i] {
			if p.typ.Name == "Fn" || p.typ.Name == "Skip" {
				continue
			}
			if node := a.in.args[position].Value; g.isFunction(node) || orderingKey(node) != nil {
				return false
			}
			g.anyOrder = p.typ.Name == "Unordered" || outer && p.typ.Name == "List"
			v, ok := g.adapt(p.typ, g.argument(a.in, position), a.bindings)
			if !ok {
				return false
			}
			if a.args[i] = v; p.rest {
				a.rest = append(a.rest, v)
			}
		}
	}
	return true
}

// adapt gives v as what pattern describes, if it can stand for that.
func (g *generator) adapt(pattern *syntax.Type, v value, b bindings) (value, bool) {
	ok := true
	switch pattern.Name {
	case "Any":
		return v, true
	case "True", "False":
		return v, v.code == strings.ToLower(pattern.Name)
	case "Text":
		return v, v.text != nil
	case "Shown":
		return g.shown(v, false), true
	case "Int", "Long", "Double":
		return g.tryCoerce(v, g.resolve(pattern, b))
	case "RDD":
		if g.python && pattern.Args[0].Name == "Tuple" && v.typ.is(rddKind) && v.typ.args[0].is(listKind) {
			v = asPairs(v)
		}
	case "List", "Unordered":
		v, ok = g.tryElements(v)
	default:
		if !isVariable(pattern) || !allows(pattern.Name, v.typ) {
			v = g.present(v)
		}
	}
	return v, ok && g.unify(pattern, v.typ, b, g.python)
}

// bindFunctions translates the arguments that are functions. A fold's zero may
// be narrower than what they return, so it goes on until the types stay the same.
func (g *generator) bindFunctions(a *application) bool {
	for range maxPasses {
		before, declared := maps.Clone(a.bindings), len(g.declarations)
		settled := true
		for i, p := range a.params {
			if p.typ.Name != "Fn" || a.given[i] == nil {
				continue
			}
			arg := a.in.args[a.given[i][0]]
			if p.name == "ordering" {
				arg.Value = orderingKey(arg.Value)
			}
			// Python's key must be named, or it is one more value.
			if arg.Value == nil || p.name == "key" && a.receiver == nil && arg.Name == "" {
				return false
			}
			a.args[i] = g.functionArgument(a, p.typ, arg.Value)
			if result := p.typ.Args[len(p.typ.Args)-1]; result.Name != "Unit" && !g.unify(result, a.args[i].typ.last(), a.bindings, false) {
				return false
			}
			for name, t := range before {
				settled = settled && equal(t, a.bindings[name])
			}
			before = maps.Clone(a.bindings)
		}
		if settled {
			return true
		}
		g.declarations = g.declarations[:declared]
	}
	return false
}

// orderingKey gives the function in Scala's Ordering.by(f) or Ordering[T].on(f), or nil.
func orderingKey(node syntax.Node) syntax.Node {
	call, ok := node.(*syntax.Call)
	if !ok || len(call.Args) != 1 {
		return nil
	}
	method, ok := withoutTypes(call.Fun).(*syntax.Member)
	if !ok || method.Name != "by" && method.Name != "on" || !syntax.IsName(withoutTypes(method.X), "Ordering") {
		return nil
	}
	return call.Args[0].Value
}

func withoutTypes(node syntax.Node) syntax.Node {
	if instance, ok := node.(*syntax.Instance); ok {
		return instance.X
	}
	return node
}

func (g *generator) functionArgument(a *application, pattern *syntax.Type, node syntax.Node) (f value) {
	t, result := g.resolve(pattern, a.bindings), pattern.Args[len(pattern.Args)-1]
	isOperation := a.receiver != nil && a.receiver.typ.is(rddKind)
	s := shape{params: t.args[:len(t.args)-1], test: result.Name == "Boolean", discard: result.Name == "Unit", spread: isOperation}
	switch result.Name {
	case "List":
		s.adapt = func(v value) value {
			v = g.elements(v)
			v.typ = v.typ.flavored(other)
			return v
		}
	case "Long":
		s.result = t.last()
	case "Tuple": // a later rule may take another result
	case "S", "K", "O":
		s.adapt = g.present
	default:
		s.result = t.last()
	}
	outer := g.anyOrder
	defer func() { g.anyOrder = outer }()
	g.anyOrder = false
	if len(s.params) == 2 {
		g.repeats++
		defer func() { g.repeats-- }()
	}
	if !isOperation {
		return g.function(node, s)
	}
	g.inTask(func() { f = g.function(node, s) })
	return f
}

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

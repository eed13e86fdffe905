package emit

import (
	"maps"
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
		if !indexed && (!a.arrange() || !g.bindValues(a) || !g.bindFunctions(a)) {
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
			node := a.in.args[position].Value
			if key, _ := orderingKey(node); key != nil || g.isFunction(node) {
				return false
			}
			g.anyOrder = p.typ.Name == "Unordered" || outer && p.typ.Name == "List"
			v, ok := g.adapt(p, g.argument(a.in, position), a.bindings)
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

// adapt gives v as what a parameter takes, if it can stand for that.
func (g *generator) adapt(p parameter, v value, b bindings) (value, bool) {
	pattern, ok := p.typ, true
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
	return v, ok && g.unify(pattern, v.typ, b, g.python && p.name != "zeroValue" && p.name != "start")
}

// bindFunctions translates the arguments that are functions. A fold's zero may
// be narrower than what they return, so it goes on until the types stay the same.
func (g *generator) bindFunctions(a *application) bool {
	for range maxPasses {
		before, declared, doubt := maps.Clone(a.bindings), len(g.declarations), g.doubt
		settled := true
		for i, p := range a.params {
			if p.typ.Name != "Fn" || a.given[i] == nil {
				continue
			}
			arg := a.in.args[a.given[i][0]]
			if key, reversed := orderingKey(arg.Value); p.name == "ordering" || p.name == "reversedOrdering" {
				if arg.Value = key; reversed != (p.name == "reversedOrdering") {
					return false
				}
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
		g.declarations, g.doubt = g.declarations[:declared], doubt
	}
	return false
}

// orderingKey gives the function in Scala's Ordering.by(f) or Ordering[T].on(f), or
// nil, and whether a reverse comes before or after it.
func orderingKey(node syntax.Node) (key syntax.Node, reversed bool) {
	switch n := withoutTypes(node).(type) {
	case *syntax.Member:
		key, reversed = orderingKey(n.X)
		if n.Name == "reverse" {
			return key, !reversed
		}
	case *syntax.Call:
		method, ok := withoutTypes(n.Fun).(*syntax.Member)
		if ok && len(n.Args) == 1 && (method.Name == "by" || method.Name == "on") {
			_, reversed = orderingKey(method.X)
			if reversed || syntax.IsName(withoutTypes(method.X), "Ordering") {
				return n.Args[0].Value, reversed
			}
		}
	}
	return nil, false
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

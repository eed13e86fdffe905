package emit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// shape is what a place expects of the function that is put there.
type shape struct {
	params  []*typ
	result  *typ              // the narrowest that it may return; nil for no demand
	adapt   func(value) value // applied to each value that it returns; may be nil
	test    bool              // only the truth of its result matters
	discard bool              // its result is not used
	spread  bool              // a pair may be two parameters or two results, as operations allow
	def     bool              // it is a def, not a lambda
}

// frame is a function being translated. It is translated twice: first to find
// the type of its result, and then, as final, to write it.
type frame struct {
	shape
	context  string // its parameters' types and those of the functions around it
	final    bool
	yields   bool
	pairs    bool // every result is written as a pair
	valued   bool // some path returns a value
	returned bool // result has been joined with a returned value
	unit     bool // some path ends with a statement
	grows    bool // it adds to a list that was passed to it
	lends    bool // it returns a collection that something else holds
	breaks   bool // the current loop has a break
	globals  []string
	closed   map[string]closedVariable
}

func newFrame(context string) *frame {
	return &frame{context: context, pairs: true, closed: map[string]closedVariable{}}
}

// function translates an argument that is a function: a lambda, or a name such as len or str.split.
func (g *generator) function(node syntax.Node, s shape) value {
	if lambda, ok := node.(*syntax.Lambda); ok {
		return g.lambda(lambda, s)
	}
	at := syntax.At(node.Line())
	call := &syntax.Call{At: at, Fun: node, Implied: true}
	lambda := &syntax.Lambda{At: at, Body: call}
	for i := range s.params {
		name := &syntax.Name{At: at, Text: syntax.Unnamed + "arg" + strconv.Itoa(i)}
		lambda.Params, call.Args = append(lambda.Params, syntax.Param{Pattern: name}), append(call.Args, syntax.Arg{Value: name})
	}
	return g.lambda(lambda, s)
}

// typedLambda translates a function that is used as a value.
func (g *generator) typedLambda(n *syntax.Lambda) value {
	params := g.declaredTypes(n)
	if params == nil {
		g.refuse("a function that is stored or returned", "its types come from the operation that it is passed to: pass it there, or give it a name with def")
	}
	return g.lambda(n, shape{params: params})
}

// declaredTypes gives a function's parameter types, or nil if it does not declare them all.
func (g *generator) declaredTypes(n *syntax.Lambda) []*typ {
	if g.python {
		return nil
	}
	params := []*typ{}
	for _, param := range n.Params {
		if param.Type == nil {
			return nil
		}
		params = append(params, g.resolve(param.Type, nil))
	}
	return params
}

// lambda gives a function literal.
func (g *generator) lambda(n *syntax.Lambda, s shape) value {
	f, _ := g.literalOf(n, s, nil)
	if short := forwarding.FindStringSubmatch(f.code); short != nil && !s.def && forwards(short[1], short[2], short[3]) {
		f.code = short[2]
	}
	return f
}

var forwarding = regexp.MustCompile(`^func\(([^()]*)\)[^{]* \{ (?:return )?([\w.]+)\(([\w, ]*)\) \}$`)

// forwards reports whether a function that only calls callee with args can be replaced by it.
func forwards(params, callee, args string) bool {
	var names []string
	for param := range strings.SplitSeq(typeArguments.ReplaceAllString(params, ""), ", ") {
		names = append(names, strings.Split(param, " ")[0])
	}
	owner, _, isMember := strings.Cut(callee, ".")
	plain := safeName(callee) == callee || helpers()[callee] != "" && !strings.Contains(helpers()[callee], "func "+callee+"[")
	return strings.Join(names, ", ") == args && !slices.Contains(names, owner) &&
		(isMember && slices.Contains([]string{"strings", "math", "strconv", "utf8"}, owner) || !isMember && plain)
}

var typeArguments = regexp.MustCompile(`\[[^()]*\]`)

// literalOf translates a function. If it may call itself, found is told its result's type.
func (g *generator) literalOf(n *syntax.Lambda, s shape, found func(*typ)) (value, *frame) {
	n = spreadCases(n, len(s.params))
	if n.Result != nil {
		s.result = g.resolve(n.Result, nil)
		s.discard = s.discard || s.result.is(unitKind)
	}
	if s.result == nil {
		s.result = of(unknownKind)
	}
	context := g.scope.frame.context + fmt.Sprint(s.params, of(tupleKind, s.params...).has(unknownKind))
	first := newFrame(context)
	first.shape, first.yields = s, n.Yields
	g.trial(func() { g.body(n, first) })

	f := newFrame(context)
	f.shape, f.final, f.yields = first.shape, true, n.Yields
	f.discard = s.discard || first.unit || !first.valued && !n.Yields
	f.pairs = first.pairs && s.spread && f.result.isPair() && !f.discard && !n.Yields
	results := f.result.String()
	if f.discard {
		f.result, results = of(unitKind), ""
	} else if f.pairs {
		results = fmt.Sprintf("(%s, %s)", f.result.args[0], f.result.args[1])
	}
	if found != nil {
		found(f.result)
	}
	params, body := g.body(n, f)
	header := strings.TrimSpace(fmt.Sprintf("func(%s) %s", params, results))
	code := header + " {\n" + body + "\n}"
	if !s.def && !strings.Contains(body, "\n") && !strings.Contains(body, "//") && len(code) <= longLine {
		code = header + " { " + body + " }"
	}
	return operand(of(funcKind, append(slices.Clone(s.params), f.result)...), "%s", code), f
}

// spreadCases gives Scala's { case (a, b) => ... } the parameters that its pattern stands for.
func spreadCases(n *syntax.Lambda, arity int) *syntax.Lambda {
	match, ok := n.Body.(*syntax.Match)
	if !ok || len(n.Params) != 1 || match.X != n.Params[0].Pattern {
		return n
	}
	spread := &syntax.Lambda{At: n.At, Params: n.Params, Body: match}
	only := match.Cases[0]
	tuple, isTuple := only.Pattern.(*syntax.Collection)
	switch plain := len(match.Cases) == 1 && only.Guard == nil && alwaysMatches(only.Pattern); {
	case plain && arity == 1:
		spread.Params, spread.Body = []syntax.Param{{Pattern: only.Pattern}}, only.Body
	case plain && isTuple:
		spread.Params, spread.Body = nil, only.Body
		for _, item := range tuple.Items {
			spread.Params = append(spread.Params, syntax.Param{Pattern: item})
		}
	case arity == 2:
		second := &syntax.Name{At: n.At, Text: syntax.Unnamed + "second"}
		spread.Params = []syntax.Param{n.Params[0], {Pattern: second}}
		spread.Body = &syntax.Match{At: n.At, X: syntax.TupleOf(n.At, match.X, second), Cases: match.Cases}
	}
	return spread
}

// body translates a function's parameters and statements.
func (g *generator) body(n *syntax.Lambda, f *frame) (params, body string) {
	outer := g.notNil
	defer func() { g.notNil = outer }()
	if f.def {
		g.notNil = nil
	}
	body = g.written(func() {
		extras := g.defaults(n, len(f.params))
		g.open(f)
		defer g.close()
		params = g.parameters(n.Params[:len(f.params)], f)
		for i, extra := range extras {
			g.assignPattern(n.Params[len(f.params)+i].Pattern, extra, true)
		}
		block, isBlock := n.Body.(*syntax.Block)
		switch {
		case f.yields:
			g.generate(block, f)
		case isBlock && g.python:
			if !g.statements(block.Statements, false) && f.valued && !f.discard {
				g.result(g.empty(of(optionKind, of(unknownKind))))
			}
		case f.discard:
			g.inBlock(n.Body, false)
		default:
			g.inBlock(n.Body, true)
		}
	})
	return params, body
}

// defaults gives the values of the parameters past the first given ones. Python
// computes them once, where the function is written, so they are not captures.
func (g *generator) defaults(n *syntax.Lambda, given int) []value {
	var values []value
	start := len(g.accesses)
	for _, param := range n.Params[min(given, len(n.Params)):] {
		if param.Default != nil {
			values = append(values, g.expr(param.Default))
		}
	}
	if g.accesses = g.accesses[:start]; given+len(values) != len(n.Params) {
		hint := ""
		if given == 1 && len(n.Params) == 2 {
			hint = "; a pair is one parameter"
		}
		syntax.Malformed(n.Line(), "this function has %d parameters, and is given %d%s", len(n.Params), given, hint)
	}
	return values
}

// parameters declares a function's parameters, and gives their list.
func (g *generator) parameters(params []syntax.Param, f *frame) string {
	var patterns []syntax.Node
	for i, param := range params {
		patterns = append(patterns, param.Pattern)
		if param.Type != nil && !alike(f.params[i], g.resolve(param.Type, nil)) && !f.params[i].has(unknownKind) && !f.params[i].isInteger() {
			g.mismatch(f.params[i], g.resolve(param.Type, nil))
		}
	}
	types := f.params
	if len(params) == 1 && f.spread && types[0].isPair() {
		if tuple, ok := patterns[0].(*syntax.Collection); ok && len(tuple.Items) == 2 {
			patterns, types = tuple.Items, types[0].args
		}
	}
	var list []string
	var unpack []func()
	twoNames := []string{"a", "b"}
	for _, names := range [][]string{{"x", "y"}, {"left", "right"}} {
		if slices.ContainsFunc(twoNames, g.inUse) {
			twoNames = names
		}
	}
	for i, pattern := range patterns {
		var code string
		if name, ok := pattern.(*syntax.Name); ok && (len(params) != 2 || !strings.HasPrefix(name.Text, syntax.Unnamed)) {
			v := g.declare(name.Text, types[i])
			v.param, code = true, v.code
		} else {
			var names []string
			if len(params) == 2 {
				names = twoNames[i : i+1]
			}
			whole := g.temporary(types[i], names...)
			if code = whole.code; ok {
				g.bind(name.Text, code, types[i]).param = true
			} else {
				unpack = append(unpack, func() { g.assignPattern(pattern, whole, true) })
			}
		}
		if i+1 == len(types) || types[i].String() != types[i+1].String() {
			code += " " + types[i].String()
		}
		list = append(list, code)
	}
	for _, statement := range unpack {
		statement()
	}
	return strings.Join(list, ", ")
}

// generate translates the body of a Python generator, as a function that returns all that it yields.
func (g *generator) generate(block *syntax.Block, f *frame) {
	if f.result.is(unknownKind) {
		f.result = listOf(of(unknownKind), iterator)
	}
	name := g.fresh("out", "results")
	g.bind(yielded, name, f.result)
	g.emit("var %s %s", name, f.result)
	if !g.statements(block.Statements, false) {
		g.emit("return %s", name)
	}
}

// yielded names the variable that collects what a generator yields.
const yielded = syntax.Unnamed + "yielded"

func (g *generator) yield(node syntax.Node) {
	f, out := g.scope.frame, g.find(yielded)
	if out == nil || node == nil {
		g.refuse("this yield", "in Go, return a slice of the values")
	}
	star, isAll := node.(*syntax.Unary)
	if isAll = isAll && star.Op == "*"; isAll {
		items := g.elements(g.expr(star.X))
		f.result = f.result.with(0, g.common(f.result.args[0], items.typ.args[0]))
		g.emit("%s = append(%s, %s...)", out.code, out.code, g.coerce(items, f.result).code)
		return
	}
	item := g.expr(node)
	g.share(item)
	f.result = f.result.with(0, g.common(f.result.args[0], item.typ))
	g.emit("%s = append(%s, %s)", out.code, out.code, g.coerce(item, f.result.args[0]).code)
}

// returning translates node as the function's result.
func (g *generator) returning(node syntax.Node) {
	if g.scope.frame.test {
		g.result(g.condition(node))
		return
	}
	v := g.expr(node)
	if _, isOperator := node.(*syntax.Binary); isOperator && v.enclosed != nil {
		g.statement(v.enclosed, true)
	} else {
		g.result(v)
	}
}

// result writes the return of v.
func (g *generator) result(v value) {
	f := g.scope.frame
	if v.typ.is(unitKind) {
		f.unit = true
		return
	}
	if f.adapt != nil {
		v = f.adapt(v)
	}
	f.valued = true
	if v.holder != nil && (v.holder.scope == nil || v.holder.scope.frame != f || v.holder.param || v.holder.shared) {
		f.lends = true
		g.share(v)
	}
	if !f.final {
		f.pairs = f.pairs && len(v.parts) == 2
		// What a fold started with gives way to what its function returns.
		mix := g.python && f.returned
		joined := join(f.result, v.typ, mix)
		if joined == nil {
			g.mismatch(f.result, v.typ)
		}
		f.result, f.returned = joined, true
		return
	}
	if v = g.coerce(v, f.result); f.pairs {
		g.emit("return %s", codes(v.parts))
	} else {
		g.emit("return %s", v.code)
	}
}

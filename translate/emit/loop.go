package emit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"

	"goshell/translate/syntax"
)

// repeated translates a loop. It goes over it a second time, as a run would, to
// see whether one round spoils what an RDD captured in the round before.
func (g *generator) repeated(translate func()) {
	translate()
	if g.scope.frame == g.top.frame || g.scope.frame.final && g.tasks == 0 {
		closed := maps.Clone(g.scope.frame.closed)
		g.trial(translate)
		g.scope.frame.closed = closed
	}
}

// round translates the contents of a loop's block. Python's variables are the same in each round.
func (g *generator) round(contents func()) string {
	return g.braced(func() {
		contents()
		for _, name := range slices.Sorted(maps.Keys(g.scope.names)) {
			if g.python {
				g.touch(access{g.scope.names[name], true})
			}
		}
	})
}

func (g *generator) while(n *syntax.While) (ends bool) {
	f := g.scope.frame
	outer := f.breaks
	g.repeated(func() {
		f.breaks, g.notNil = false, nil
		g.repeats++
		test := g.condition(n.Cond).code
		g.repeats--
		body := g.round(func() { g.inBlock(n.Body, false) })
		if ends = test == "true" && !f.breaks; test == "true" {
			test = ""
		}
		g.emit("for %s %s", test, body)
	})
	f.breaks = outer
	return ends
}

func (g *generator) loop(n *syntax.For) {
	pattern, in := n.Pattern, n.In
	var counter syntax.Node
	if call, ok := in.(*syntax.Call); ok && syntax.IsName(call.Fun, "enumerate") && len(call.Args) == 1 && g.find("enumerate") == nil {
		if tuple, ok := pattern.(*syntax.Collection); ok && len(tuple.Items) == 2 {
			counter, pattern, in = tuple.Items[0], tuple.Items[1], call.Args[0].Value
		}
	}
	outerOrder := g.anyOrder
	defer func() { g.anyOrder = outerOrder }()
	g.anyOrder = setsOnlyItsKey(n.Body, pattern)
	source := g.expr(in)
	if source.typ.is(rddKind) && !g.python {
		g.emit("%s", g.method(source, "foreach", positional(&syntax.Lambda{At: n.At, Params: []syntax.Param{{Pattern: pattern}}, Body: guarded(n)})).code)
		return
	}
	source, g.anyOrder = g.elements(source), false
	outer := g.scope.frame.breaks
	g.repeated(func() {
		var header string
		g.notNil = nil
		body := g.round(func() {
			header = g.loopHeader(counter, pattern, source)
			g.inBlock(guarded(n), false)
		})
		g.emit("for %s %s", header, body)
	})
	g.scope.frame.breaks = outer
}

// setsOnlyItsKey reports whether a loop's body only assigns to elements at the
// loop's own key, as in merging two dicts, so that the keys' order cannot matter.
func setsOnlyItsKey(body, pattern syntax.Node) bool {
	if tuple, ok := pattern.(*syntax.Collection); ok && len(tuple.Items) > 0 {
		pattern = tuple.Items[0]
	}
	switch n := body.(type) {
	case *syntax.Block:
		return !slices.ContainsFunc(n.Statements, func(s syntax.Statement) bool { return !setsOnlyItsKey(s.Node, pattern) })
	case *syntax.If:
		return setsOnlyItsKey(n.Then, pattern) && setsOnlyItsKey(n.Else, pattern)
	case *syntax.Assign:
		element, isElement := n.Target.(*syntax.Index)
		key, isName := pattern.(*syntax.Name)
		return isElement && isName && syntax.IsName(element.Index, key.Text)
	}
	return body == nil
}

// guarded gives a loop's body, under its filters.
func guarded(n *syntax.For) syntax.Node {
	body := n.Body
	for _, filter := range slices.Backward(n.Filters) {
		body = &syntax.If{At: n.At, Cond: filter, Then: body}
	}
	return body
}

// loopHeader declares a loop's variables, and gives what follows "for".
func (g *generator) loopHeader(counter, pattern syntax.Node, source value) string {
	element := source.typ.args[0]
	item := g.loopVariable(pattern, element)
	if span := source.span; span != nil && counter == nil && span[2].integer != nil && !span[2].is(0) {
		start, end, step := span[0], span[1], span[2]
		item.natural = start.natural && step.natural && !g.reassigned[item.name]
		switch {
		case start.is(0) && step.is(1) && item.code == "_":
			return "range " + end.code
		case start.is(0) && step.is(1):
			return fmt.Sprintf("%s := range %s", item.code, end.typed())
		case end.constant && item.code != "_" && !g.reassigned[item.name]:
			test, next := "<", " += "+step.code
			if !step.natural {
				test = ">"
			}
			if step.is(1) {
				next = "++"
			}
			return fmt.Sprintf("%[1]s := %[2]s; %[1]s %[3]s %[4]s; %[1]s%[5]s", item.code, start.typed(), test, end.code, next)
		}
	}
	index := "_"
	if counter != nil {
		v := g.loopVariable(counter, of(intKind))
		v.natural, index = !g.reassigned[v.name], v.code
	}
	if index == "_" && item.code == "_" {
		return "range " + source.code
	}
	if lazy, ok := strings.CutSuffix(source.code, "Collect()"); ok && source.typ.flavor == iterator && index == "_" {
		return fmt.Sprintf("%s := range %sToLocalIterator()", item.code, lazy)
	}
	return fmt.Sprintf("%s, %s := range %s", index, item.code, source.code)
}

// loopVariable declares the variable that takes each element, and unpacks it if the pattern is a tuple.
func (g *generator) loopVariable(pattern syntax.Node, t *typ) *variable {
	name, ok := pattern.(*syntax.Name)
	if !ok {
		if !alwaysMatches(pattern) && !g.python {
			g.refuse("a for with a pattern that may not match", "filter the elements first")
		}
		whole := g.temporary(t)
		g.assignPattern(pattern, whole, true)
		for _, v := range g.scope.names {
			g.takeOver(v)
		}
		return g.scope.names[syntax.Unnamed+whole.code]
	}
	v := g.declare(name.Text, t)
	g.takeOver(v)
	return v
}

// takeOver marks v as a loop's variable. In Python it would overwrite an outer one of the same name.
func (g *generator) takeOver(v *variable) {
	v.site, v.shared = nil, true
	for s := g.scope.outer; g.python && s != nil && s.frame == g.scope.frame; s = s.outer {
		if outer := s.names[v.name]; outer != nil && outer.def == nil {
			outer.spent = true
		}
	}
}

// foreach translates Scala's xs.foreach(f) on a local collection as a loop, if node is that.
func (g *generator) foreach(node syntax.Node) bool {
	call, ok := node.(*syntax.Call)
	if !ok || g.python || len(call.Args) != 1 {
		return false
	}
	method, ok := call.Fun.(*syntax.Member)
	if !ok || method.Name != "foreach" {
		return false
	}
	item := &syntax.Name{At: call.At, Text: syntax.Unnamed + "item"}
	loop := &syntax.For{At: call.At, Loop: syntax.Loop{Pattern: item, In: method.X}, Body: syntax.CallOf(call.Args[0].Value, item)}
	if lambda, ok := call.Args[0].Value.(*syntax.Lambda); ok {
		if lambda = spreadCases(lambda, 1); len(lambda.Params) != 1 {
			return false
		}
		loop.Pattern, loop.Body = lambda.Params[0].Pattern, lambda.Body
	}
	g.loop(loop)
	return true
}

// isOneStatement reports whether a Go block holds exactly one statement.
func isOneStatement(block string) bool {
	parsed, err := parser.ParseExprFrom(token.NewFileSet(), "", "func() "+strings.ReplaceAll(block, self, "f"), parser.SkipObjectResolution)
	return err == nil && len(parsed.(*ast.FuncLit).Body.List) == 1
}

package emit

import (
	"fmt"
	"go/ast"
	"go/parser"
	"maps"
	"slices"
	"strings"

	"goshell/builtins"
	"goshell/translate/python"
	"goshell/translate/syntax"
)

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

// statements translates the statements of the current block; if tail, the last
// one gives the function's result. It reports whether they always end with a jump.
func (g *generator) statements(list []syntax.Statement, tail bool) (ends bool) {
	if tail && len(list) == 0 {
		g.scope.frame.unit = true
	}
	for i, s := range list {
		if name, lambda := defined(s.Node); lambda != nil {
			g.visit(s.Node)
			s.Node = &deferred{syntax.At(g.line), name, lambda, s.Comments}
			s.Comments = nil
		}
		g.lines = append(g.lines, s.Comments...)
		if s.Node == nil {
			continue
		}
		start, declared := len(g.lines), len(g.declarations)
		g.scope.at = s.Node
		captures := g.captures
		g.captures = nil
		g.hoist(s.Node)
		ends = g.statement(s.Node, tail && i == len(list)-1)
		if g.scope.frame != g.top.frame { // they may be in the function's result
			for _, c := range captures {
				g.captured(c)
			}
		}
		if s.Trailing != "" && len(g.lines) > start {
			g.lines[len(g.lines)-1] += " " + s.Trailing
		}
		g.flush(start-len(s.Comments), declared)
	}
	if g.scope == g.top {
		g.dropNotes()
	}
	return ends
}

// deferred is a definition, with the comments that will go with its Go.
type deferred struct {
	syntax.At
	name     string
	lambda   *syntax.Lambda
	comments []string
}

// defined gives the function that a statement names, if it does.
func defined(node syntax.Node) (string, *syntax.Lambda) {
	switch n := node.(type) {
	case *syntax.Def:
		return n.Name, n.Func
	case *syntax.Assign:
		name, isName := n.Target.(*syntax.Name)
		if lambda, ok := n.Value.(*syntax.Lambda); ok && isName && n.Type == nil {
			return name.Text, lambda
		}
	}
	return "", nil
}

// flush puts the current block's declarations from the given one on before the line at.
func (g *generator) flush(at, from int) {
	var lines []string
	for _, d := range g.declarations[from:] {
		if d.scope == g.scope && g.scope == g.top && strings.Contains(d.code, "\n") {
			lines = append(lines, "", d.code, "")
		} else if d.scope == g.scope {
			lines = append(lines, d.code)
		}
	}
	g.lines = slices.Insert(g.lines, at, lines...)
}

// dropNotes removes the note on each definition that was called after all.
func (g *generator) dropNotes() {
	for _, d := range g.declarations {
		g.lines = slices.DeleteFunc(g.lines, func(line string) bool {
			return strings.HasPrefix(line, deferredNote(d.name)) || strings.HasPrefix(line, deferredNote(strings.TrimSuffix(d.name, "_")))
		})
	}
}

// hoist declares the Python variables that statement assigns inside its blocks, for use after them.
func (g *generator) hoist(statement syntax.Node) {
	for _, at := range g.hoisted[statement] {
		if at.context == g.scope.frame.context && g.scope.names[at.name] == nil {
			v := g.declare(at.name, g.hints[at])
			v.site = &at
			g.emit("var %s %s", v.code, v.typ)
		}
	}
}

// inBlock translates node as the contents of the current block.
func (g *generator) inBlock(node syntax.Node, tail bool) (ends bool) {
	if block, ok := node.(*syntax.Block); ok {
		return g.statements(block.Statements, tail)
	}
	return g.statements([]syntax.Statement{{Node: node}}, tail)
}

// braced translates the contents of a new block, and gives them with their braces.
func (g *generator) braced(contents func()) string {
	outer := g.notNil
	defer func() { g.notNil = outer }()
	return "{\n" + g.written(func() {
		g.open(g.scope.frame)
		defer g.close()
		contents()
	}) + "\n}"
}

func (g *generator) statement(node syntax.Node, tail bool) (ends bool) {
	g.visit(node)
	switch n := node.(type) {
	case *syntax.If:
		return g.branch(n, tail)
	case *syntax.Match:
		return g.match(n, tail)
	case *syntax.Block:
		g.emit("%s", g.braced(func() { ends = g.inBlock(n, tail) }))
		return ends
	case *syntax.Jump:
		return g.jump(n)
	case *syntax.Assign:
		if g.assign(n); tail && g.changesInPlace(n) && !g.expr(n.Target).typ.is(counterKind) { // it gives the collection
			g.returning(n.Target)
			return true
		}
	case *syntax.For:
		g.loop(n)
	case *syntax.While:
		ends = g.while(n)
	case *deferred:
		g.define(n.name, n.lambda, n.comments)
	case *syntax.Record:
		g.record(n)
	case *syntax.Import:
		g.imports(n)
	case *syntax.Global:
		g.scope.frame.globals = append(g.scope.frame.globals, n.Names...)
	default:
		if tail {
			g.returning(node)
			return true
		}
		g.effect(node)
	}
	g.scope.frame.unit = g.scope.frame.unit || tail
	return ends
}

// effect translates an expression whose value is not used. At the top level the shell prints it.
func (g *generator) effect(node syntax.Node) {
	if doc, ok := node.(*syntax.String); ok && g.python && (g.scope != g.top || strings.Contains(doc.Text, "\n")) {
		for line := range strings.SplitSeq(strings.TrimSpace(doc.Text), "\n") {
			g.emit("// %s", strings.TrimSpace(line))
		}
		return
	}
	if tuple, ok := node.(*syntax.Collection); ok && !g.python && len(tuple.Items) == 0 {
		return
	}
	if g.foreach(node) {
		return
	}
	switch v := g.noFrame(g.expr(node)); {
	case v.typ.is(setupKind), v.typ.is(contextKind) && !syntax.IsName(node, "sc"):
		g.dropped()
	case v.code == "nil":
	case g.scope == g.top && node != g.final && g.wouldGoUnseen(node, v):
		g.emit("fmt.Println(%s)", g.echo(v))
	case v.typ.is(unitKind) || g.scope == g.top || v.chain != nil:
		g.emit("%s", v.code)
		g.state.last = v.typ
	default:
		g.emit("_ = %s", v.code)
	}
}

// wouldGoUnseen reports whether a bare expression that the source's shell shows
// is one that a goshell script does not: a call, and not of an action. A call
// of the source's own function may be for its effect, so it stays unseen.
func (g *generator) wouldGoUnseen(node syntax.Node, v value) bool {
	if call, ok := node.(*syntax.Call); ok {
		if name, ok := call.Fun.(*syntax.Name); ok && g.find(name.Text) != nil {
			return false
		}
	}
	parsed, _ := parser.ParseExpr(v.code) // nil for a statement
	call, ok := parsed.(*ast.CallExpr)
	if !ok || v.typ.has(unitKind, rddKind, sharedKind, counterKind) {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	return !ok || v.chain == nil || !slices.ContainsFunc(builtins.Ops(), func(op *builtins.Op) bool {
		return op.Name == method.Sel.Name && op.Group == builtins.Action
	})
}

// echo gives v as the source's shell shows it or, failing that, as it is.
func (g *generator) echo(v value) string {
	if syntax.Catch(func() { g.trial(func() { g.shown(v, true) }) }) != nil || v.typ.isInteger() {
		return v.code
	}
	return g.shown(v, true).code
}

const droppedNote = "// Set-up is left out: goshell has sc ready, and needs no imports."

// dropped notes, once, that set-up lines are gone.
func (g *generator) dropped() {
	if !g.noted {
		g.emit(droppedNote)
	}
	g.noted = true
}

func (g *generator) imports(n *syntax.Import) {
	if n.Paths[python.Version2] != "" {
		g.version2 = true
		return
	}
	maps.Copy(g.state.imports, n.Paths)
	g.dropped()
}

func (g *generator) branch(n *syntax.If, tail bool) (ends bool) {
	test := g.condition(n.Cond)
	var thenEnds bool
	next := g.fork()
	code := "if " + test.code + " " + g.braced(func() {
		g.assume(test.ifTrue)
		thenEnds = g.inBlock(n.Then, tail)
	})
	if thenEnds || n.Else != nil {
		next()
	}
	switch {
	case n.Else == nil:
		g.scope.frame.unit = g.scope.frame.unit || tail
		if g.emit("%s", code); thenEnds {
			g.assume(test.ifFalse)
		}
		return false
	case thenEnds && g.scope != g.top && (g.python || !isBlock(n.Else)):
		g.emit("%s", code)
		g.assume(test.ifFalse)
		return g.inBlock(n.Else, tail)
	}
	otherwise := g.braced(func() {
		g.assume(test.ifFalse)
		ends = g.inBlock(n.Else, tail)
	})
	if _, isIf := n.Else.(*syntax.If); isIf && strings.HasPrefix(otherwise, "{\nif ") && !thenEnds && isOneStatement(otherwise) {
		otherwise = otherwise[2 : len(otherwise)-2]
	}
	g.emit("%s else %s", code, otherwise)
	return thenEnds && ends
}

func isBlock(node syntax.Node) bool {
	_, ok := node.(*syntax.Block)
	return ok
}

func (g *generator) jump(n *syntax.Jump) (ends bool) {
	f := g.scope.frame
	switch {
	case n.Word == "yield":
		g.yield(n.X)
		return false
	case n.Word != "return":
		f.breaks = f.breaks || n.Word == "break"
		g.emit("%s", n.Word)
	case !f.def && (!g.python || f == g.top.frame):
		g.refuse("a return outside a def", "in Go, a function literal's return leaves only that literal")
	case f.yields:
		g.emit("return %s", g.find(yielded).code)
	case f.discard:
		if n.X != nil {
			g.effect(n.X)
		}
		g.emit("return")
	case n.X == nil:
		valued := f.valued
		g.result(g.empty(of(optionKind, of(unknownKind))))
		f.valued = valued
	default:
		return g.statement(n.X, true)
	}
	return true
}

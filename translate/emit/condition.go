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

// condition translates an expression of which only the truth matters.
func (g *generator) condition(node syntax.Node) value {
	if n, ok := node.(*syntax.Binary); ok && (n.Op == "&&" || n.Op == "||") {
		return g.logical(n, true)
	}
	return g.truth(g.expr(node))
}

// truth gives whether Python takes v as true.
func (g *generator) truth(v value) value {
	compare := func(op token.Token, code string) value { return infix(of(boolKind), v, op, operand(v.typ, "%s", code)) }
	switch {
	case v.typ.is(boolKind, unknownKind):
		v.typ = of(boolKind)
		return v
	case !g.python:
	case v.typ.isNumber():
		return compare(token.NEQ, "0")
	case v.typ.is(stringKind):
		return compare(token.NEQ, `""`)
	case v.typ.is(matchKind):
		return compare(token.NEQ, "nil")
	case v.typ.is(listKind, mapKind, setKind) && v.typ.flavor != iterator:
		v = operand(of(intKind), "len(%s)", v.code)
		return compare(token.GTR, "0")
	case v.typ.is(optionKind) && v.isSimple():
		result := compare(token.NEQ, "nil")
		if !v.typ.args[0].is(tupleKind, recordKind) {
			result = infix(result.typ, result, token.LAND, g.truth(g.present(v)))
		}
		result.ifTrue = []string{v.code}
		return result
	}
	g.refuse("a "+describe(v.typ)+" used as a condition", "Go's conditions are bools: compare it with something")
	return value{}
}

func not(v value) value {
	result := prefix(v.typ, "!", v)
	parsed, _ := parser.ParseExpr(v.code) // nil while a recursive function has no name
	if test, ok := parsed.(*ast.BinaryExpr); ok && (test.Op == token.EQL || test.Op == token.NEQ) {
		at := int(test.OpPos - test.Pos())
		result.code, result.prec = v.code[:at]+map[token.Token]string{token.EQL: "!", token.NEQ: "="}[test.Op]+v.code[at+1:], v.prec
	}
	result.ifTrue, result.ifFalse = v.ifFalse, v.ifTrue
	return result
}

// assuming translates with the knowledge that some pointers are not nil.
func (g *generator) assuming(pointers []string, translate func()) {
	outer := g.notNil
	defer func() { g.notNil = outer }()
	g.assume(pointers)
	translate()
}

func (g *generator) assume(pointers []string) {
	facts := map[string]bool{}
	maps.Copy(facts, g.notNil)
	for _, code := range pointers {
		facts[code] = true
	}
	g.notNil = facts
}

// logical translates && and ||. Python's give one of their operands, which
// matters unless asCondition.
func (g *generator) logical(n *syntax.Binary, asCondition bool) value {
	side := g.expr
	if asCondition {
		side = g.condition
	}
	x := side(n.X)
	if n.Op == "chain" && (strings.Contains(x.code, "rand.") || strings.Contains(x.code, "time.")) {
		g.refuse("a chained comparison with a random number or the time", "give the middle value a name first")
	}
	if !x.typ.is(boolKind) && g.python {
		return g.either(n, x)
	}
	var y value
	op, facts := token.LAND, x.ifTrue
	if n.Op == "||" {
		op, facts = token.LOR, x.ifFalse
	}
	g.assuming(facts, func() { y = side(n.Y) })
	result := infix(of(boolKind), g.coerce(x, of(boolKind)), op, g.coerce(y, of(boolKind)))
	if op == token.LAND {
		result.ifTrue = slices.Concat(x.ifTrue, y.ifTrue)
	} else {
		result.ifFalse = slices.Concat(x.ifFalse, y.ifFalse)
	}
	return result
}

// either translates Python's "x or y" and "x and y" where x is not a bool.
func (g *generator) either(n *syntax.Binary, x value) value {
	if !x.isSimple() {
		first := &syntax.Name{At: n.At, Text: syntax.Unnamed + "first"}
		body := &syntax.Binary{At: n.At, Op: n.Op, X: first, Y: n.Y}
		return g.call(syntax.CallOf(&syntax.Lambda{At: n.At, Params: []syntax.Param{{Pattern: first}}, Body: body}, g.node(x)))
	}
	choice := &syntax.If{At: n.At, Cond: n.X, Then: n.X, Else: n.Y}
	if n.Op == "&&" {
		choice.Then, choice.Else = n.Y, n.X
	}
	v := g.conditional(choice)
	if strings.HasPrefix(v.code, "func(") {
		v.enclosed = choice
	}
	return v
}

func (g *generator) comparison(n *syntax.Binary) value {
	x, y := g.comparand(n.X, n.Y, n.Op), g.expr(n.Y)
	g.visit(n)
	switch n.Op {
	case "in":
		return g.contains(y, x)
	case "not in":
		return not(g.contains(y, x))
	case "is", "is not":
		if y.code != "nil" && (!x.typ.is(boolKind) || !y.typ.is(boolKind)) {
			g.refuse("is with anything but None", "in Go: a == b")
		}
		return g.equality(map[string]token.Token{"is": token.EQL, "is not": token.NEQ}[n.Op], x, y)
	case "==", "!=":
		return g.equality(operators()[n.Op], x, y)
	}
	x, y = g.present(x), g.present(y)
	t := g.common(x.typ, y.typ)
	x, y = g.coerce(x, t), g.coerce(y, t)
	if !t.isNumber() && !t.isText() && !t.is(unknownKind) {
		x, y = operand(of(intKind), "%s(%s, %s)", g.comparator(t, false), x.code, y.code), integer(of(intKind), 0)
	}
	return infix(of(boolKind), x, operators()[n.Op], y)
}

// comparand translates the left side of a comparison. Whether a remainder is
// zero does not depend on how it is rounded, so there Go's % serves for Python's.
func (g *generator) comparand(left, right syntax.Node, op string) value {
	remainder, isBinary := left.(*syntax.Binary)
	zero, isNumber := right.(*syntax.Number)
	if !isBinary || remainder.Op != "%" || !isNumber || zero.Text != "0" || op != "==" && op != "!=" {
		return g.expr(left)
	}
	x, y := g.expr(remainder.X), g.expr(remainder.Y)
	x.natural, y.natural = true, true
	return g.arithmetic("%", x, y)
}

func (g *generator) equality(op token.Token, x, y value) value {
	if x.code == "nil" {
		x, y = y, x
	}
	var same value
	switch t := join(x.typ, y.typ, false); {
	case x.code == "nil":
		return operand(of(boolKind), "%t", op == token.EQL)
	case y.code == "nil" && x.typ.is(optionKind, matchKind):
		same = infix(of(boolKind), x, op, y)
		if same.ifTrue = []string{x.code}; op == token.EQL {
			same.ifTrue, same.ifFalse = nil, same.ifTrue
		}
		return same
	case y.code == "nil":
		return operand(of(boolKind), "%t", op == token.NEQ)
	case t == nil:
		g.refuse(fmt.Sprintf("a comparison of %s with %s, which are never equal", describe(x.typ), describe(y.typ)), "convert one of the two first")
	case t.isKey():
		return infix(of(boolKind), bracketed(g.coerce(x, t)), op, bracketed(g.coerce(y, t)))
	case t.is(optionKind) && t.args[0].isKey():
		same = operand(of(boolKind), "samePointee(%s, %s)", g.coerce(x, t).code, g.coerce(y, t).code)
	case t.is(listKind) && t.args[0].isKey() && t.flavor == "List":
		same = operand(of(boolKind), "slices.Equal(%s, %s)", g.coerce(x, t).code, g.coerce(y, t).code)
	case t.is(mapKind, setKind) && t.last().isKey():
		same = operand(of(boolKind), "maps.Equal(%s, %s)", g.coerce(x, t).code, g.coerce(y, t).code)
	default:
		g.refuse("== between these values of type "+describe(t), "in Go: slices.Equal(a, b), or slices.EqualFunc")
	}
	if op == token.NEQ {
		return not(same)
	}
	return same
}

// bracketed protects a composite literal, whose brace an if would take for its own.
func bracketed(v value) value {
	if strings.HasSuffix(v.code, "}") {
		v.prec = 0
	}
	return v
}

func (g *generator) contains(collection, item value) value {
	result := func(format string, element *typ) value {
		return operand(of(boolKind), format, collection.at(primary), g.coerce(item, element).code)
	}
	switch collection = g.present(collection); {
	case collection.typ.is(stringKind):
		return result("strings.Contains(%s, %s)", collection.typ)
	case collection.typ.is(setKind):
		return result("%s[%s]", collection.typ.args[0])
	case collection.typ.is(mapKind):
		return result("hasKey(%s, %s)", collection.typ.args[0])
	}
	if collection = g.elements(collection); !collection.typ.args[0].isKey() {
		g.refuse("a search among values of type "+collection.typ.args[0].String(), "in Go: slices.ContainsFunc(xs, func(x T) bool { ... })")
	}
	return result("slices.Contains(%s, %s)", collection.typ.args[0])
}

// isSortable reports whether the source language and goshell order t's values alike.
func isSortable(t *typ) bool {
	if t.is(tupleKind) {
		return !slices.ContainsFunc(t.args, func(arg *typ) bool { return !isSortable(arg) })
	}
	return t.isNumber() || t.isText() || t.is(boolKind, unknownKind)
}

// comparator gives a Go function that orders two values of type t.
func (g *generator) comparator(t *typ, reversed bool) string {
	if !reversed && (t.isNumber() || t.isText() || t.is(unknownKind)) {
		return fmt.Sprintf("cmp.Compare[%s]", t)
	}
	a, b := operand(t, "a"), operand(t, "b")
	if reversed {
		a, b = b, a
	}
	steps := g.comparisons(a, b)
	body := steps[0]
	if len(steps) > 1 {
		body = "cmp.Or(" + strings.Join(steps, ", ") + ")"
	}
	order := map[bool]string{false: "ascending", true: "descending"}[reversed]
	return g.support(order+title(t)+"s", fmt.Sprintf("(a, b %s) int {\nreturn %s\n}", t, body), "compares two values, to sort them in "+order+" order")
}

func (g *generator) comparisons(a, b value) []string {
	switch t := a.typ; {
	case t.is(tupleKind):
		var steps []string
		for i := range t.args {
			steps = append(steps, g.comparisons(g.field(a, i), g.field(b, i))...)
		}
		return steps
	case t.is(boolKind):
		return []string{fmt.Sprintf("choose(%s, 1, 0) - choose(%s, 1, 0)", a.code, b.code)}
	case t.is(listKind) && t.flavor == "List" && g.python:
		return []string{fmt.Sprintf("slices.CompareFunc(%s, %s, %s)", a.code, b.code, g.comparator(t.args[0], false))}
	case t.is(optionKind) && g.python:
		return []string{fmt.Sprintf("comparePointees(%s, %s, %s)", a.code, b.code, g.comparator(t.args[0], false))}
	case t.is(listKind, mapKind, setKind) && g.python:
		// In Python this is an error, but only if the fields before it tie.
		return []string{"0"}
	case !isSortable(t):
		g.refuse("an ordering of values of type "+describe(t), "sort by a key that is a number, a string or a tuple of them")
	}
	return []string{fmt.Sprintf("cmp.Compare(%s, %s)", a.code, b.code)}
}

package emit

import (
	"go/token"
	"math/big"
	"strings"

	"goshell/translate/syntax"
)

func (g *generator) unary(n *syntax.Unary) value {
	if n.Op == "!" {
		return not(g.condition(n.X))
	}
	x := g.numeric(g.expr(n.X))
	switch {
	case !x.typ.isNumber() || n.Op == "*" || n.Op == "~" && !x.typ.isInteger():
		g.refuse(n.Op+" before a "+describe(x.typ), "to sort in descending order in Go: rdd.SortBy(key, false)")
	case n.Op == "+":
		return x
	case n.Op == "~":
		return prefix(x.typ, "^", operand(x.typ, "%s", value{code: x.typed(), prec: x.prec}.at(primary)))
	case x.integer != nil:
		return convert(integer(of(intKind), -*x.integer), x.typ)
	}
	negated := prefix(x.typ, "-", x)
	negated.constant = x.constant
	return negated
}

// numeric gives v as a number, where the source language would use it as one.
func (g *generator) numeric(v value) value {
	switch v = g.present(v); {
	case v.typ.is(boolKind) && g.python:
		return operand(of(intKind), "choose(%s, 1, 0)", v.code)
	case v.typ.is(charKind):
		return operand(of(int32Kind), "[]rune(%s)[0]", v.code)
	case v.typ.is(unknownKind):
		v.typ = g.intType()
	}
	return v
}

func (g *generator) binary(n *syntax.Binary) value {
	switch n.Op {
	case "&&", "||", "chain":
		return g.logical(n, false)
	case "==", "!=", "<", "<=", ">", ">=", "is", "is not", "in", "not in":
		return g.comparison(n)
	}
	x := g.expr(n.X)
	if n.Op == "%" && g.python && x.typ.is(stringKind) {
		return g.percentFormat(x, g.expr(n.Y))
	}
	y := g.expr(n.Y)
	g.visit(n)
	return g.arithmetic(n.Op, x, y)
}

// arithmetic applies an operator that is neither logical nor a comparison.
func (g *generator) arithmetic(op string, x, y value) value {
	x, y = g.present(x), g.present(y)
	if x.typ.is(unknownKind) {
		x.typ = y.typ
	} else if y.typ.is(unknownKind) {
		y.typ = x.typ
	}
	if op == "+" && (x.typ.is(stringKind) || y.typ.is(stringKind)) && !x.typ.is(setKind, mapKind) {
		return g.concatenate(x, y)
	}
	if op == "+" && g.python && x.typ.is(tupleKind) && y.typ.is(tupleKind) && x.typ.flavor+y.typ.flavor == "" {
		return g.tuple(append(g.spread(g.node(x)), g.spread(g.node(y))...))
	}
	a, b := g.numeric(x), g.numeric(y)
	if op == "*" && a.typ.isInteger() && !b.typ.isNumber() {
		x, y = y, x
	}
	if !a.typ.isNumber() || !b.typ.isNumber() {
		return g.method(x, op, positional(g.node(y)))
	}
	t := join(a.typ, b.typ, false)
	if t.isInteger() && (op != "/" || !g.python) {
		return g.integerArithmetic(op, convert(a, t), convert(b, t))
	}
	if t.isInteger() && g.version2 && g.state.imports["division"] == "" {
		g.refuse("/ between integers in code with Python 2's syntax: it rounds down there, and not in Python 3",
			"write a // b or float(a) / b; in Go: float64(a) / float64(b)")
	}
	exact := func(v value) bool { return v.typ.is(floatKind) && v.typ.flavor != mixed }
	if t.isInteger() || g.python && (op == "/" || exact(a) || exact(b)) {
		t = of(floatKind)
	}
	return g.floatArithmetic(op, t, a, b)
}

func (g *generator) floatArithmetic(op string, t *typ, a, b value) value {
	x, y := convert(a, t), convert(b, t)
	switch operator := operators()[op]; {
	case op == "/" && (g.python && !y.constant || b.is(0) || y.code == "0.0"):
		if g.python {
			return operand(t, "divide(%s, %s)", a.code, b.code)
		}
		return convert(infix(of(floatKind), convert(x, of(floatKind)), token.MUL, operand(t, "math.Inf(1)")), t) // Go refuses a constant zero
	case op == "+" || op == "-" || op == "*" || op == "/":
		if x.constant && y.constant && (!isWhole(x) || !isWhole(y) || t.is(float32Kind)) {
			// Go would compute with more precision than a float has.
			x = operand(t, "%s(%s)", t, x.code)
		}
		result := infix(t, x, operator, y)
		result.constant = x.constant && y.constant
		return result
	case op == "**" && b.is(2) && x.isSimple():
		return g.floatArithmetic("*", t, x, x)
	case op == "**":
		return operand(t, "math.Pow(%s, %s)", x.code, y.code)
	case op == "%" && g.python:
		return operand(t, "floatMod(%s, %s)", x.code, y.code)
	case op == "%" && t.is(floatKind):
		return operand(t, "math.Mod(%s, %s)", x.code, y.code)
	case op == "//":
		return operand(t, "floatFloorDiv(%s, %s)", x.code, y.code)
	}
	g.refuse("the operator "+op+" on "+t.String(), "")
	return value{}
}

// isWhole reports whether a constant is a whole number that a float holds exactly.
func isWhole(v value) bool {
	return strings.HasSuffix(v.code, ".0") && len(v.code) < 16 && v.prec >= unary
}

func operators() map[string]token.Token {
	return map[string]token.Token{
		"+": token.ADD, "-": token.SUB, "*": token.MUL, "/": token.QUO, "//": token.QUO, "%": token.REM,
		"&": token.AND, "|": token.OR, "^": token.XOR, "<<": token.SHL, ">>": token.SHR,
		"==": token.EQL, "!=": token.NEQ, "<": token.LSS, "<=": token.LEQ, ">": token.GTR, ">=": token.GEQ,
	}
}

func (g *generator) integerArithmetic(op string, x, y value) value {
	t, natural := x.typ, x.natural && y.natural
	operator, isGo := operators()[op]
	if y.is(0) && (op == "/" || op == "//" || op == "%") {
		syntax.Malformed(g.line, "division by zero")
	}
	var result value
	switch {
	case op == "**" && y.integer != nil && *y.integer < 0:
		return g.floatArithmetic(op, of(floatKind), x, y)
	case op == "**" && y.is(2) && x.isSimple():
		return g.integerArithmetic("*", x, x)
	case op == "**":
		result = operand(t, "intPow(%s, %s)", x.code, y.code)
	case !isGo:
		g.refuse("the operator "+op+" on integers", "")
	case op == "<<" && g.python:
		result = g.integerArithmetic("*", x, operand(t, "intPow(2, %s)", y.code))
	case (op == "<<" || op == ">>") && !g.python:
		bits := map[kind]int64{int32Kind: 31, intKind: 63}[t.kind]
		if y.integer == nil || *y.integer&bits != *y.integer {
			y = infix(t, y, token.AND, integer(t, bits))
		}
		if x.constant {
			x = operand(t, "intOf[%s](%s)", t, x.code)
		}
		return infix(t, x, operator, y)
	case g.python && op == "//" && !natural:
		return operand(t, "floorDiv(%s, %s)", x.code, y.code)
	case g.python && op == "%" && !natural:
		result = operand(t, "floorMod(%s, %s)", x.code, y.code)
		natural = y.natural
	case x.integer != nil && y.integer != nil:
		return g.fold(x, operator, y)
	case g.python && op == "+" && (g.huge || g.keepsChanging(x) && g.keepsChanging(y)):
		result = operand(t, "exactSum(%s, %s)", x.code, y.code)
	case g.python && op == "*" && g.mayOverflow(x, y):
		result = operand(t, "exactProduct(%s, %s)", x.code, y.code)
	default:
		result = infix(t, x, operator, y)
	}
	result.natural = g.python && natural && op != "-"
	result.product = op == "*" && !x.constant && !y.constant || op == "**" || x.product || y.product
	return result
}

// mayOverflow reports whether a Python product deserves a check. Python's
// integers grow without limit, and a repeated product soon passes 64 bits.
func (g *generator) mayOverflow(x, y value) bool {
	return g.repeats > 0 || g.large || x.product && !y.constant || y.product && !x.constant
}

// keepsChanging reports whether v is a variable that is assigned again and again.
// A sum of two such, as in Fibonacci's numbers, may grow as fast as a product.
func (g *generator) keepsChanging(v value) bool {
	return v.holder != nil && v.holder.code == v.code && g.reassigned[v.holder.name]
}

// fold computes with two integer constants, which Go does not let overflow.
func (g *generator) fold(x value, op token.Token, y value) value {
	a, b, exact := big.NewInt(*x.integer), big.NewInt(*y.integer), new(big.Int)
	map[token.Token]func(a, b *big.Int) *big.Int{
		token.ADD: exact.Add, token.SUB: exact.Sub, token.MUL: exact.Mul, token.QUO: exact.Quo, token.REM: exact.Rem,
		token.AND: exact.And, token.OR: exact.Or, token.XOR: exact.Xor,
		token.SHR: func(a, b *big.Int) *big.Int { return exact.Rsh(a, uint(b.Uint64())) },
	}[op](a, b)
	if g.python && !exact.IsInt64() {
		g.refuse("the integer "+exact.String()+", which does not fit in 64 bits", "in Go, math/big has integers of any size")
	}
	low := new(big.Int).And(exact, new(big.Int).SetUint64(1<<64-1))
	result := convert(integer(of(intKind), int64(low.Uint64())), x.typ)
	if exact.IsInt64() && result.is(exact.Int64()) {
		written := infix(x.typ, x, op, y)
		result.code, result.prec = written.code, written.prec
	}
	return result
}

package emit

import (
	"cmp"
	"fmt"
	"go/token"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

// How tightly code binds: go/token's binary precedences, and these above them.
const (
	unary   = token.UnaryPrec
	primary = token.HighestPrec
)

// value is a Go expression, with what is known about it.
type value struct {
	code string
	typ  *typ
	prec int

	constant bool    // an untyped Go constant
	integer  *int64  // its value, if it is an integer constant
	text     *string // its value, if it is a string constant
	fixed    *string // its value, if it is such a constant or a variable that only ever holds one
	natural  bool    // never negative
	product  bool    // the result of a multiplication
	length   int     // of a list, if that is known and not 0
	sorted   bool    // a list in ascending order

	parts    []value          // the items of a tuple literal
	span     []value          // the start, end and step of a range
	chain    *chain           // the method calls that it ends with
	message  *message         // the format that builds it
	enclosed syntax.Node      // the statements that it runs in a function literal
	holder   *variable        // the variable that it is, or is part of
	as       func(*typ) value // writes it again as a wider type

	ifTrue, ifFalse []string // the pointers that a condition shows not to be nil
}

// operand makes a value of code that needs no parentheses.
func operand(t *typ, format string, args ...any) value {
	return value{code: fmt.Sprintf(format, args...), typ: t, prec: primary}
}

func integer(t *typ, n int64) value {
	v := operand(t, "%d", n)
	v.constant, v.integer, v.natural = true, &n, n >= 0
	if n < 0 {
		v.prec = unary
	}
	return v
}

func literal(text string) value {
	v := operand(of(stringKind), "%s", quote(text))
	v.text, v.fixed = &text, &text
	return v
}

// quote writes a string, raw if that spares it backslashes.
func quote(text string) string {
	if strings.ContainsAny(text, `\"`) && strconv.CanBackquote(text) && !strings.Contains(text, "\t") {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// at gives the code, in parentheses if it binds less tightly than prec.
func (v value) at(prec int) string {
	if v.prec < prec {
		return "(" + v.code + ")"
	}
	return v.code
}

// typed gives the code such that Go infers its type rightly from it alone.
func (v value) typed() string {
	switch {
	case v.constant && v.typ.is(int32Kind, float32Kind):
		return fmt.Sprintf("%s(%s)", v.typ, v.code)
	case v.code == "nil":
		return fmt.Sprintf("(%s)(nil)", v.typ)
	}
	return v.code
}

// is reports whether v is the integer constant n.
func (v value) is(n int64) bool { return v.integer != nil && *v.integer == n }

// isSimple reports whether the code is cheap and safe to write twice.
func (v value) isSimple() bool {
	return v.constant || v.text != nil || !strings.Contains(strings.ReplaceAll(v.code, ".Value()", ""), "(")
}

func infix(t *typ, x value, op token.Token, y value) value {
	prec := op.Precedence()
	return value{code: x.at(prec) + " " + op.String() + " " + y.at(prec+1), typ: t, prec: prec}
}

func prefix(t *typ, op string, x value) value {
	return value{code: op + x.at(primary), typ: t, prec: unary}
}

func codes(values []value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.code
	}
	return strings.Join(texts, ", ")
}

func typesOf(values []value) []*typ {
	result := make([]*typ, len(values))
	for i, v := range values {
		result[i] = v.typ
	}
	return result
}

// chain is a receiver and the methods called on it, one after another.
type chain struct {
	head  string
	links []link
}

type link struct {
	code     string
	ownLine  bool
	comments []string
}

// longLine is the length past which a chain or a literal is broken into lines.
const longLine = 88

// shortLink is the length of a call that is not worth a line of its own.
const shortLink = 16

// then calls a method on v. A chain keeps the source's line breaks; one that
// had none, and has grown long, gets a line for each call.
func (v value) then(t *typ, next link) value {
	c := &chain{head: v.at(primary)}
	if v.chain != nil {
		c.head, c.links = v.chain.head, append(c.links, v.chain.links...)
	}
	c.links = append(c.links, next)
	length, broken := len(c.head), false
	for _, l := range c.links {
		length, broken = length+len(l.code), broken || l.ownLine
	}
	code := c.head
	for i, l := range c.links {
		code += "."
		line := code[strings.LastIndex(code, "\n")+1:]
		afterBlock := strings.ContainsAny(line[:1], "})") && len(line) < shortLink
		fits := i == 0 || length <= longLine || afterBlock || len(c.links) == 2 && len(l.code) < shortLink
		if l.ownLine || !broken && !fits {
			code += "\n" + strings.Join(append(l.comments, ""), "\n")
		}
		code += l.code
	}
	return value{code: code, typ: t, prec: primary, chain: c}
}

// convert gives a number as another type of number.
func convert(v value, t *typ) value {
	switch {
	case v.typ.kind == t.kind:
		v.typ = t
		return v
	case v.integer != nil && t.is(int32Kind):
		return integer(t, int64(int32(*v.integer)))
	case v.integer != nil && t.is(intKind):
		return integer(t, *v.integer)
	case v.integer != nil:
		return value{code: fmt.Sprintf("%d.0", *v.integer), typ: t, prec: v.prec, constant: true}
	case v.constant && t.isInteger(): // Go does not truncate constants
		return operand(t, "%s(math.Trunc(%s))", t, v.code)
	case v.typ.is(int32Kind) && v.as != nil:
		return convert(v.as(of(intKind)), t)
	}
	converted := operand(t, "%s(%s)", t, v.typed())
	converted.natural = v.natural && !t.is(int32Kind)
	return converted
}

// tryCoerce gives v as type t, if the source language would let it stand for one.
func (g *generator) tryCoerce(v value, t *typ) (value, bool) {
	switch {
	case alike(v.typ, t) || t.is(anyKind, unknownKind):
		return v, true
	case v.typ.is(unknownKind) && v.as != nil:
		return v.as(t), true
	case v.typ.is(unknownKind):
		v.typ = t
		return v, true
	case v.typ.isNumber() && v.typ.rank() < t.rank(), v.typ.flavor == position && t.is(int32Kind):
		return convert(v, t), true
	case v.typ.is(optionKind) && !t.is(optionKind):
		return g.tryCoerce(g.present(v), t)
	case t.is(optionKind) && !v.typ.is(optionKind):
		inner, ok := g.tryCoerce(v, t.args[0])
		return operand(t, "new(%s)", inner.typed()), ok
	}
	if joined := join(v.typ, t, false); joined == nil || !alike(joined, t) {
		return v, false
	}
	if v.as != nil && (v.holder == nil || v.typ.has(unknownKind)) {
		return v.as(t), true
	}
	if t.is(tupleKind) && v.isSimple() {
		return g.tryCoerce(g.tuple(g.fields(v)), t)
	}
	return v, v.typ.String() == t.String()
}

func (g *generator) coerce(v value, t *typ) value {
	result, ok := g.tryCoerce(v, t)
	if !ok {
		g.mismatch(v.typ, t)
	}
	return result
}

// common gives the type that holds both.
func (g *generator) common(a, b *typ) *typ {
	joined := join(a, b, g.python)
	if joined == nil {
		g.mismatch(a, b)
	}
	return joined
}

func (g *generator) mismatch(a, b *typ) {
	g.refuse(fmt.Sprintf("a value that is %s in one place and %s in another", describe(a), describe(b)),
		"Go gives each value one type: convert one of the two, or keep different types in a tuple")
}

func describe(t *typ) string {
	if t.is(unitKind) {
		return "nothing"
	}
	return cmp.Or(t.String(), string(t.kind))
}

// present gives what a Python value that may be None holds; None fails when the code runs.
func (g *generator) present(v value) value {
	if !g.python || !v.typ.is(optionKind) {
		return v
	}
	return prefix(v.typ.args[0], "*", v)
}

// narrowed gives v without its None, where a condition has ruled that out.
func (g *generator) narrowed(v value) value {
	if g.notNil[v.code] {
		return g.present(v)
	}
	return v
}

package emit

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"goshell/translate/syntax"
)

func isCapital(name string) bool { return unicode.IsUpper([]rune(name)[0]) }

// isBinder reports whether a name in a Scala pattern takes any value, and does not stand for one.
func isBinder(name string) bool {
	return !isCapital(name) && !slices.Contains([]string{"true", "false", "null"}, name)
}

func alwaysMatches(pattern syntax.Node) bool {
	switch n := pattern.(type) {
	case *syntax.Name:
		return isBinder(n.Text)
	case *syntax.Collection:
		return !slices.ContainsFunc(n.Items, func(item syntax.Node) bool { return !alwaysMatches(item) })
	}
	return false
}

// match translates Scala's match as a switch.
func (g *generator) match(n *syntax.Match, tail bool) (ends bool) {
	subject := g.expr(n.X)
	if !subject.isSimple() {
		subject = g.named(subject)
	}
	var arms []string
	ends, complete := true, false
	next := g.fork()
	for _, arm := range n.Cases {
		next()
		var tests []value
		body := g.braced(func() {
			tests = g.pattern(arm.Pattern, subject)
			if arm.Guard != nil {
				tests = append(tests, g.condition(arm.Guard))
			}
			ends = g.inBlock(arm.Body, tail) && ends
		})
		if complete = len(tests) == 0; complete && arms == nil {
			g.emit("%s", body[2:len(body)-2])
			return ends
		} else if complete {
			arms = append(arms, "default:"+body[1:len(body)-1])
			break
		}
		arms = append(arms, "case "+joined(tests, token.LAND).code+":"+body[1:len(body)-1])
	}
	if !complete {
		arms = append(arms, "default:\npanic(\"no case matches\")\n")
	}
	g.emit("switch {\n%s}", strings.Join(arms, ""))
	return ends
}

func joined(tests []value, op token.Token) value {
	result := tests[0]
	for _, test := range tests[1:] {
		result = infix(of(boolKind), result, op, test)
	}
	return result
}

// pattern gives the conditions under which v matches, and makes the pattern's names stand for its parts.
func (g *generator) pattern(node syntax.Node, v value) []value {
	g.visit(node)
	switch n := node.(type) {
	case *syntax.Name:
		if isBinder(n.Text) {
			g.bind(n.Text, v.at(unary), v.typ)
			return nil
		}
	case *syntax.Instance:
		if t := g.resolve(n.Types[0], nil); !alike(v.typ, t) {
			g.mismatch(v.typ, t)
		}
		return g.pattern(n.X, v)
	case *syntax.Collection:
		if !v.typ.is(tupleKind) || len(v.typ.args) != len(n.Items) {
			syntax.Malformed(g.line, "a tuple of %d cannot match a %s", len(n.Items), describe(v.typ))
		}
		return g.patterns(n.Items, g.fields(v))
	case *syntax.Binary:
		if n.Op != "|" {
			g.refuse("the pattern ::", "in Go: xs[0] and xs[1:]")
		}
		left, right := g.pattern(n.X, v), g.pattern(n.Y, v)
		if left == nil || right == nil {
			return nil
		}
		return []value{joined([]value{joined(left, token.LAND), joined(right, token.LAND)}, token.LOR)}
	case *syntax.Call:
		return g.extractor(n.Fun.(*syntax.Name).Text, argumentNodes(n.Args), v)
	}
	return []value{g.equality(token.EQL, v, g.expr(node))}
}

func (g *generator) patterns(nodes []syntax.Node, parts []value) []value {
	var tests []value
	for i, node := range nodes {
		tests = append(tests, g.pattern(node, parts[i])...)
	}
	return tests
}

func (g *generator) extractor(name string, items []syntax.Node, v value) []value {
	switch pattern := g.find(name); {
	case pattern != nil && pattern.typ != nil && pattern.typ.is(regexpKind) && v.typ.is(stringKind):
		whole := g.method(g.read(pattern, nil), "#groups", positional(g.node(v)))
		parts := make([]value, len(items))
		for i := range parts {
			parts[i] = operand(v.typ, "%s[%d]", whole.code, i+1)
		}
		length := infix(of(boolKind), operand(nil, "len(%s)", whole.code), token.EQL, integer(nil, int64(len(items)+1)))
		return append([]value{length}, g.patterns(items, parts)...)
	case name == "Some" && v.typ.is(optionKind) && len(items) == 1:
		return append([]value{infix(of(boolKind), v, token.NEQ, g.empty(v.typ))}, g.pattern(items[0], prefix(v.typ.args[0], "*", v))...)
	case v.typ.is(recordKind) && v.typ.name == safeName(name) && len(items) == len(v.typ.args):
		return g.patterns(items, g.fields(v))
	case v.typ.is(listKind) && slices.Contains([]string{"Array", "List", "Seq"}, name):
		parts := make([]value, len(items))
		for i := range parts {
			parts[i] = g.index(v, integer(of(intKind), int64(i)), false)
		}
		length := infix(of(boolKind), operand(nil, "len(%s)", v.code), token.EQL, integer(nil, int64(len(items))))
		return append([]value{length}, g.patterns(items, parts)...)
	}
	g.refuse(fmt.Sprintf("the pattern %s(...) on a %s", name, describe(v.typ)), "in Go, test with if or switch")
	return nil
}

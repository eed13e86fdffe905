package scala

import (
	"slices"
	"strconv"
	"strings"

	"goshell/translate/syntax"
)

func (p *parser) expression() syntax.Node { return p.expressionIn(false) }

// expressionIn reads an expression. One that holds placeholders becomes a
// function of them, unless it is nothing but a placeholder. In a block, a
// function's body runs to the block's end.
func (p *parser) expressionIn(block bool) syntax.Node {
	defer p.Nest()()
	outer := p.holes
	p.holes = nil
	x := p.control(block)
	holes := p.holes
	p.holes = outer
	switch {
	case len(holes) == 0:
		return x
	case x == holes[0].Pattern:
		p.holes = append(p.holes, holes...)
		return x
	}
	return &syntax.Lambda{At: syntax.At(x.Line()), Params: holes, Body: x}
}

func (p *parser) control(block bool) syntax.Node {
	at := p.Peek().At
	switch {
	case p.atLambda():
		return p.lambda(at, block)
	case p.Accept("if"):
		node := &syntax.If{At: at, Cond: p.condition(), Then: p.expression()}
		if p.Is(";") && p.Ahead(1).Text == "else" {
			p.Advance()
		}
		if p.Accept("else") {
			node.Else = p.expression()
		}
		return node
	case p.Accept("while"):
		return &syntax.While{At: at, Cond: p.condition(), Body: p.expression()}
	case p.Accept("for"):
		return p.loops(at)
	case p.Accept("return"):
		jump := &syntax.Jump{At: at, Word: "return"}
		if !p.atBreak() && !p.atBlockEnd() {
			jump.X = p.expression()
		}
		return jump
	case p.Accept("try"):
		return p.try(at)
	case p.Is("throw"):
		syntax.Refuse(at.Line(), "throw", `in Go, a function that fails returns an error: return 0, errors.New("why")`)
	}
	x := p.infix(0)
	switch {
	case p.Accept("="):
		return &syntax.Assign{At: at, Target: x, Value: p.expression()}
	case p.Accept("+=", "-=", "*=", "/=", "%=", "++="):
		return &syntax.Assign{At: at, Target: x, Op: strings.TrimSuffix(p.Last().Text, "="), Value: p.expression()}
	case p.Accept("match"):
		p.Expect("{")
		return &syntax.Match{At: at, X: x, Cases: p.cases()}
	case p.Accept(":"):
		t := p.simpleType()
		if len(p.holes) == 1 && x == p.holes[0].Pattern {
			p.holes[0].Type = t
			return x
		}
		return &syntax.Instance{At: at, X: &syntax.Member{At: at, X: x, Name: "asInstanceOf"}, Types: []*syntax.Type{t}}
	}
	return x
}

func (p *parser) try(at syntax.At) syntax.Node {
	body := p.expression()
	if !p.Accept("catch") {
		syntax.RefuseTry(at.Line())
	}
	p.Expect("{")
	cases := p.cases()
	if len(cases) > 1 || cases[0].Guard != nil || p.Is("finally") {
		syntax.RefuseTry(at.Line())
	}
	return syntax.TryOf(body, cases[0].Body)
}

func (p *parser) condition() syntax.Node {
	p.Expect("(")
	x := p.expression()
	p.Expect(")")
	return x
}

// atLambda reports whether "name =>", "name: Type =>" or "(...) =>" comes next.
func (p *parser) atLambda() bool {
	if p.Peek().Kind == syntax.Word {
		return p.Ahead(1).Text == "=>" || p.Ahead(1).Text == ":" && p.Ahead(3).Text == "=>"
	}
	open := 0
	for i := 0; p.Is("(") && p.Ahead(i).Kind != syntax.End; i++ {
		switch p.Ahead(i).Text {
		case "(":
			open++
		case ")":
			open--
		}
		if open == 0 {
			return p.Ahead(i+1).Text == "=>"
		}
	}
	return false
}

func (p *parser) lambda(at syntax.At, block bool) syntax.Node {
	lambda := &syntax.Lambda{At: at}
	if p.Is("(") {
		lambda.Params = p.params()
	} else {
		lambda.Params = []syntax.Param{{Pattern: &syntax.Name{At: at, Text: p.Word()}}}
		if p.Accept(":") {
			lambda.Params[0].Type = p.simpleType()
		}
	}
	p.Expect("=>")
	if block {
		lambda.Body = unwrap(p.statements())
	} else {
		lambda.Body = p.expression()
	}
	return lambda
}

// unwrap gives the one expression that a block holds, or else the block.
func unwrap(block *syntax.Block) syntax.Node {
	if len(block.Statements) != 1 {
		return block
	}
	switch only := block.Statements[0]; only.Node.(type) {
	case nil, *syntax.Assign, *syntax.Def:
	case *syntax.Lambda:
		return only.Node
	default:
		if len(only.Comments) == 0 {
			return only.Node
		}
	}
	return block
}

func (p *parser) loops(at syntax.At) syntax.Node {
	closing := "}"
	if !p.Accept("{") {
		p.Expect("(")
		closing = ")"
	}
	var loops []syntax.Loop
	for len(loops) == 0 || !p.Accept(closing) {
		if len(loops) > 0 && p.Accept("if") {
			last := &loops[len(loops)-1]
			last.Filters = append(last.Filters, p.infix(0))
		} else {
			pattern := p.pattern()
			p.Expect("<-")
			loops = append(loops, syntax.Loop{Pattern: pattern, In: p.infix(0)})
		}
		p.Accept(";")
	}
	if p.Accept("yield") {
		return &syntax.Comprehension{At: at, Loops: loops, Item: p.expression()}
	}
	body := p.expression()
	for _, loop := range slices.Backward(loops) {
		body = &syntax.For{At: at, Loop: loop, Body: body}
	}
	return body
}

// cases reads the arms of a match, through the closing brace.
func (p *parser) cases() []syntax.Case {
	var cases []syntax.Case
	for len(cases) == 0 || !p.Accept("}") {
		p.Expect("case")
		arm := syntax.Case{Pattern: p.pattern()}
		if p.Accept("if") {
			arm.Guard = p.infix(0)
		}
		p.Expect("=>")
		arm.Body = unwrap(p.statements())
		cases = append(cases, arm)
	}
	return cases
}

// precedence gives that of the next token as an infix operator, or -1. In
// Scala it follows from the first character.
func (p *parser) precedence() int {
	t := p.Peek()
	if p.atBreak() || p.Is("=", "=>", "<-", ":", "+=", "-=", "*=", "/=", "%=", "++=", "else", "match", "yield", "if", "case", "catch", "finally") {
		return -1
	}
	switch t.Kind {
	case syntax.Word:
		return 0
	case syntax.Symbol:
		return slices.IndexFunc([]string{"", "|", "^", "&", "=!", "<>", ":", "+-", "*/%"}, func(firsts string) bool {
			return strings.Contains(firsts, t.Text[:1])
		})
	}
	return -1
}

func (p *parser) infix(lowest int) syntax.Node {
	defer p.Nest()()
	x := p.prefix()
	for level := p.precedence(); level >= lowest; level = p.precedence() {
		op := p.Advance()
		switch {
		case op.Text == "_": // f _ is the function f
		case op.Kind == syntax.Word && (p.atBreak() || p.atBlockEnd() || p.Is(")")):
			x = &syntax.Member{At: op.At, X: x, Name: op.Text}
		case op.Kind == syntax.Word:
			x = syntax.MethodCall(x, op.Text, p.infix(level+1))
		case op.Text == "->":
			x = syntax.TupleOf(op.At, x, p.infix(level+1))
		case strings.HasSuffix(op.Text, ":"):
			x = syntax.MethodCall(p.infix(level), op.Text, x)
		default:
			x = &syntax.Binary{At: op.At, Op: op.Text, X: x, Y: p.infix(level + 1)}
		}
	}
	return x
}

func (p *parser) prefix() syntax.Node {
	if !p.Is("-", "+", "!", "~") {
		return p.postfix(p.atom())
	}
	op := p.Advance()
	if op.Text == "-" && p.Peek().Kind == syntax.Literal { // the sign belongs to the literal: -1.abs
		return p.postfix(&syntax.Unary{At: op.At, Op: "-", X: p.atom()})
	}
	return &syntax.Unary{At: op.At, Op: op.Text, X: p.postfix(p.atom())}
}

func (p *parser) postfix(x syntax.Node) syntax.Node {
	for {
		switch at := p.Peek().At; {
		case p.Is("."):
			x = p.Member(x)
		case p.atBreak():
			return x
		case p.Accept("["):
			x = &syntax.Instance{At: at, X: x, Types: p.types("]")}
		case p.Is("{"):
			x = apply(at, x, []syntax.Arg{{Value: p.atom()}})
		case p.Accept("("):
			var args []syntax.Arg
			p.List(")", func() { args = append(args, p.argument()) })
			x = apply(at, x, args)
		default:
			return x
		}
	}
}

// apply builds a call. The second argument list of a curried method joins the first.
func apply(at syntax.At, fun syntax.Node, args []syntax.Arg) syntax.Node {
	curried := []string{"fold", "foldLeft", "foldByKey", "aggregate", "treeAggregate", "aggregateByKey", "fill", "top", "takeOrdered", "max", "min"}
	method, _ := fun.(*syntax.Member)
	if len(args) == 1 && (syntax.IsName(fun, "Try") || method != nil && method.Name == "Try") {
		return syntax.CallOf(fun, &syntax.Lambda{At: at, Body: args[0].Value}) // its argument runs inside it
	}
	if len(args) == 1 && method != nil && method.Name == "collect" {
		if partial := keepMatches(args[0].Value); partial != nil {
			return syntax.MethodCall(method.X, "flatMap", partial)
		}
	}
	if first, ok := fun.(*syntax.Call); ok && len(args) > 0 {
		_, isIndex := args[0].Value.(*syntax.Number)
		if method, ok := first.Fun.(*syntax.Member); ok && (!isIndex || method.Name == "fill") && slices.Contains(curried, method.Name) {
			if method.Name == "fill" { // its value is computed for each element
				args[0].Value = &syntax.Lambda{At: at, Body: args[0].Value}
			}
			return &syntax.Call{At: first.At, Fun: method, Args: append(first.Args, args...)}
		}
	}
	return &syntax.Call{At: at, Fun: fun, Args: args}
}

// keepMatches turns { case ... } into a function that gives a list: of the
// arm's value, or an empty one if no arm matches. It gives nil for another node.
func keepMatches(node syntax.Node) syntax.Node {
	lambda, ok := node.(*syntax.Lambda)
	if !ok {
		return nil
	}
	match, ok := lambda.Body.(*syntax.Match)
	if !ok {
		return nil
	}
	list := &syntax.Name{At: match.At, Text: "scala.List"}
	for i := range match.Cases {
		match.Cases[i].Body = syntax.CallOf(list, match.Cases[i].Body)
	}
	match.Cases = append(match.Cases, syntax.Case{Pattern: &syntax.Name{At: match.At, Text: "_"}, Body: syntax.CallOf(list)})
	return lambda
}

func (p *parser) argument() syntax.Arg {
	var arg syntax.Arg
	if p.Peek().Kind == syntax.Word && p.Ahead(1).Text == "=" {
		arg.Name = p.Word()
		p.Advance()
	}
	arg.Value = p.expression()
	return arg
}

func (p *parser) newName(at syntax.At) *syntax.Name {
	p.unnamed++
	return &syntax.Name{At: at, Text: syntax.Unnamed + strconv.Itoa(p.unnamed)}
}

func (p *parser) atom() syntax.Node {
	t := p.Peek()
	switch {
	case t.Kind == syntax.Literal:
		return p.Advance().Value
	case p.Accept("_"):
		hole := p.newName(t.At)
		p.holes = append(p.holes, syntax.Param{Pattern: hole})
		return hole
	case p.Accept("("):
		tuple := syntax.TupleOf(t.At)
		if p.List(")", func() { tuple.Items = append(tuple.Items, p.expression()) }); len(tuple.Items) == 1 {
			return tuple.Items[0]
		}
		return tuple
	case p.Accept("{"):
		if p.Is("case") && p.atBlockEnd() {
			subject := p.newName(t.At)
			return &syntax.Lambda{At: t.At, Params: []syntax.Param{{Pattern: subject}}, Body: &syntax.Match{At: t.At, X: subject, Cases: p.cases()}}
		}
		block := p.statements()
		p.Expect("}")
		return unwrap(block)
	case p.Is("val", "var", "def", "else", "case", "if", "for", "class", "import"):
		p.Unexpected()
	}
	p.Accept("new")
	return &syntax.Name{At: t.At, Text: p.Word()}
}

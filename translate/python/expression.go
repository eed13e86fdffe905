package python

import "goshell/translate/syntax"

// expressions reads an expression, or several that make a tuple.
func (p *parser) expressions() syntax.Node { return p.bareTuple(p.expression) }

// targets reads what a for binds, stopping at its "in".
func (p *parser) targets() syntax.Node { return p.bareTuple(p.postfix) }

func (p *parser) bareTuple(item func() syntax.Node) syntax.Node {
	x := item()
	if !p.Is(",") {
		return x
	}
	tuple := syntax.TupleOf(syntax.At(x.Line()), x)
	for p.Accept(",") && !p.Is(newline, "=", "in", "]", ":") {
		tuple.Items = append(tuple.Items, item())
	}
	return tuple
}

func (p *parser) expression() syntax.Node {
	defer p.Nest()()
	at := p.Peek().At
	if p.Accept("*") {
		return &syntax.Unary{At: at, Op: "*", X: p.arithmetic(0)}
	}
	if p.Accept("lambda") {
		lambda := &syntax.Lambda{At: at}
		p.List(":", func() { lambda.Params = append(lambda.Params, p.param(false)) })
		lambda.Body = p.expression()
		return lambda
	}
	x := p.or()
	if !p.Accept("if") {
		return x
	}
	node := &syntax.If{At: at, Then: x, Cond: p.or()}
	p.Expect("else")
	node.Else = p.expression()
	return node
}

func (p *parser) or() syntax.Node  { return p.logical("or", "||", p.and) }
func (p *parser) and() syntax.Node { return p.logical("and", "&&", p.not) }

func (p *parser) logical(word, op string, operand func() syntax.Node) syntax.Node {
	x := operand()
	for p.Accept(word) {
		x = &syntax.Binary{At: p.Last().At, Op: op, X: x, Y: operand()}
	}
	return x
}

func (p *parser) not() syntax.Node {
	if p.Accept("not") {
		defer p.Nest()()
		return &syntax.Unary{At: p.Last().At, Op: "!", X: p.not()}
	}
	return p.comparison()
}

// comparison reads a < b < c as a < b && b < c.
func (p *parser) comparison() syntax.Node {
	left := p.arithmetic(0)
	result := left
	for chained := false; p.Is("<", ">", "<=", ">=", "==", "!=", "in", "not", "is"); chained = true {
		t := p.Advance()
		op := t.Text
		if op == "not" {
			p.Expect("in")
			op = "not in"
		} else if op == "is" && p.Accept("not") {
			op = "is not"
		}
		test := &syntax.Binary{At: t.At, Op: op, X: left, Y: p.arithmetic(0)}
		if left = test.Y; chained {
			result = &syntax.Binary{At: t.At, Op: "chain", X: result, Y: test}
		} else {
			result = test
		}
	}
	return result
}

func (p *parser) arithmetic(level int) syntax.Node {
	levels := [][]string{{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%", "@"}}
	if level == len(levels) {
		return p.unary()
	}
	x := p.arithmetic(level + 1)
	for p.Is(levels[level]...) {
		op := p.Advance()
		x = &syntax.Binary{At: op.At, Op: op.Text, X: x, Y: p.arithmetic(level + 1)}
	}
	return x
}

func (p *parser) unary() syntax.Node {
	defer p.Nest()()
	if p.Is("-", "+", "~") {
		op := p.Advance()
		return &syntax.Unary{At: op.At, Op: op.Text, X: p.unary()}
	}
	x := p.postfix()
	if p.Accept("**") {
		return &syntax.Binary{At: p.Last().At, Op: "**", X: x, Y: p.unary()}
	}
	return x
}

func (p *parser) postfix() syntax.Node {
	x := p.atom()
	for {
		switch at := p.Peek().At; {
		case p.Is("."):
			x = p.Member(x)
		case p.Accept("("):
			call := &syntax.Call{At: at, Fun: x}
			p.List(")", func() { call.Args = append(call.Args, p.argument()) })
			x = call
		case p.Accept("["):
			x = p.subscript(at, x)
			p.Expect("]")
		default:
			return x
		}
	}
}

func (p *parser) argument() syntax.Arg {
	var arg syntax.Arg
	if p.Peek().Kind == syntax.Word && p.Ahead(1).Text == "=" {
		arg.Name = p.Word()
		p.Advance()
	}
	if arg.Value = p.expression(); p.Is("for") {
		arg.Value = p.comprehension(arg.Value, true)
	}
	return arg
}

func (p *parser) subscript(at syntax.At, x syntax.Node) syntax.Node {
	bound := func() syntax.Node {
		if p.Is(":", "]") {
			return nil
		}
		return p.expressions()
	}
	low := bound()
	if low != nil && !p.Is(":") {
		return &syntax.Index{At: at, X: x, Index: low}
	}
	p.Expect(":")
	slice := &syntax.Slice{At: at, X: x, Low: low, High: bound()}
	if p.Accept(":") {
		slice.Step = bound()
	}
	return slice
}

func (p *parser) comprehension(item syntax.Node, lazy bool) syntax.Node {
	node := &syntax.Comprehension{At: p.Peek().At, Item: item, Lazy: lazy}
	for p.Accept("for") {
		loop := syntax.Loop{Pattern: p.targets()}
		p.Expect("in")
		loop.In = p.or()
		for p.Accept("if") {
			loop.Filters = append(loop.Filters, p.or())
		}
		node.Loops = append(node.Loops, loop)
	}
	return node
}

func (p *parser) atom() syntax.Node {
	t := p.Peek()
	switch {
	case t.Kind == syntax.Literal:
		return p.literal()
	case p.Accept("("):
		return p.collection(t.At, "Tuple", ")")
	case p.Accept("["):
		return p.collection(t.At, "List", "]")
	case p.Accept("{"):
		return p.collection(t.At, "Map", "}")
	case p.Is("for", "if", "else", "in", "def", "class", "import", "return", "lambda", "and", "or", "not", "yield", "while"):
		p.Unexpected()
	}
	return &syntax.Name{At: t.At, Text: p.Word()}
}

// literal reads a number, or adjacent strings as one.
func (p *parser) literal() syntax.Node {
	x := p.Advance().Value
	for p.Last().Text == "string" && p.Peek().Kind == syntax.Literal && p.Peek().Text == "string" {
		next := p.Advance()
		left, plainLeft := x.(*syntax.String)
		if right, plainRight := next.Value.(*syntax.String); plainLeft && plainRight {
			x = &syntax.String{At: left.At, Text: left.Text + right.Text}
		} else {
			x = &syntax.Binary{At: next.At, Op: "+", X: x, Y: next.Value}
		}
	}
	return x
}

// collection reads what follows an opening bracket.
func (p *parser) collection(at syntax.At, kind, closing string) syntax.Node {
	node := &syntax.Collection{At: at, Kind: kind}
	var whole syntax.Node // set if the brackets hold a comprehension, or only group
	p.List(closing, func() {
		item := p.expression()
		if node.Kind == "Map" && len(node.Items) == 0 && !p.Is(":") {
			node.Kind = "Set"
		}
		if node.Kind == "Map" {
			p.Expect(":")
			item = syntax.TupleOf(at, item, p.expression())
		}
		if len(node.Items) == 0 && p.Is("for") {
			whole = p.comprehension(item, kind == "Tuple")
			if maker, ok := map[string]string{"Set": "builtins.set", "Map": "builtins.dict"}[node.Kind]; ok {
				whole = syntax.CallOf(&syntax.Name{At: at, Text: maker}, whole)
			}
		} else if len(node.Items) == 0 && kind == "Tuple" && p.Is(closing) {
			whole = item
		}
		if whole != nil && !p.Is(closing) {
			p.Unexpected()
		}
		node.Items = append(node.Items, item)
	})
	if whole != nil {
		return whole
	}
	return node
}

// Package scala parses the Scala that RDD tutorials are written in, with or
// without spark-shell's prompts.
package scala

import (
	"regexp"

	"goshell/translate/syntax"
)

// Prompts gives the prompts of the Scala shell.
func Prompts() syntax.Prompts { return syntax.Prompts{First: firstPrompt, More: morePrompt} }

var (
	firstPrompt = regexp.MustCompile(`^\s*scala> ?`)
	morePrompt  = regexp.MustCompile(`^\s+\|( |$)`)
)

type parser struct {
	syntax.Cursor
	holes   []syntax.Param // the placeholders that no expression has bound yet
	unnamed int
}

// Parse reads a program. It panics with a *syntax.Refusal if it cannot.
func Parse(source string) *syntax.Block {
	p := newParser(Prompts().Strip(source), 1)
	program := p.statements()
	if p.Peek().Kind != syntax.End {
		p.Unexpected()
	}
	program.Statements = append(program.Statements, syntax.Statement{Comments: p.Peek().Comments})
	return program
}

func newParser(source string, line int) *parser {
	return &parser{Cursor: syntax.Cursor{Language: syntax.Scala, Tokens: lex(source, line)}}
}

// atBreak reports whether a line break separates the next token from the last.
func (p *parser) atBreak() bool { return p.Peek().First && !p.Peek().Enclosed }

func (p *parser) atBlockEnd() bool {
	return p.Peek().Kind == syntax.End || p.Is("}") || p.Is("case") && p.Ahead(1).Text != "class"
}

// statements reads up to a closing brace, a case or the end.
func (p *parser) statements() *syntax.Block {
	defer p.Nest()()
	block := &syntax.Block{At: p.Peek().At}
	for !p.atBlockEnd() {
		if p.Accept(";") {
			continue
		}
		comments := p.Peek().Comments
		if p.Is("object") {
			block.Statements = append(append(block.Statements, syntax.Statement{Comments: comments}), p.object()...)
			continue
		}
		node := p.statement()
		if !p.Accept(";") && !p.atBreak() && !p.atBlockEnd() {
			p.Unexpected()
		}
		block.Statements = append(block.Statements, syntax.Statement{Node: node, Comments: comments, Trailing: p.Last().Trailing})
	}
	return block
}

// object reads an application: its members, and then the body of its main.
func (p *parser) object() []syntax.Statement {
	at := p.Advance().At
	name := p.Word()
	isApp := p.Accept("extends") && p.Word() == "App"
	p.Expect("{")
	var members, main []syntax.Statement
	for _, s := range p.statements().Statements {
		def, ok := s.Node.(*syntax.Def)
		if !ok || def.Name != "main" {
			members = append(members, s)
			continue
		}
		isApp, main = true, []syntax.Statement{{Node: def.Func.Body}}
		if body, ok := def.Func.Body.(*syntax.Block); ok {
			main = body.Statements
		}
	}
	p.Expect("}")
	if !isApp {
		syntax.Refuse(at.Line(), "the object "+name+", which has no main", "write its functions at the top level, as Go does")
	}
	return append(members, main...)
}

func (p *parser) statement() syntax.Node {
	at := p.Peek().At
	for p.Accept("private", "final") {
	}
	switch {
	case p.Accept("val", "var"):
		assign := &syntax.Assign{At: at, Declares: true, Final: p.Last().Text == "val", Target: p.simplePattern()}
		if p.Accept(":") {
			assign.Type = p.typeName()
		}
		p.Expect("=")
		assign.Value = p.expression()
		return assign
	case p.Accept("def"):
		return p.def(at)
	case p.Accept("case"):
		p.Expect("class")
		record := &syntax.Record{At: at, Name: p.Word(), Fields: p.params()}
		if p.Is("{", "extends") {
			syntax.Refuse(at.Line(), "a case class with a body or a parent", "in Go, methods follow the struct: func (p Point) Norm() float64 { ... }")
		}
		return record
	case p.Accept("import", "package"):
		return p.imports(at)
	case p.Is("class", "trait", "abstract", "sealed"):
		syntax.Refuse(at.Line(), "a class", "a case class translates; in Go: type Point struct{ X, Y float64 }")
	case p.Is("implicit", "lazy"):
		syntax.Refuse(at.Line(), "a definition that is "+p.Peek().Text, "Go has none: use a plain val, and pass it where it is needed")
	}
	return p.expressionIn(true)
}

func (p *parser) imports(at syntax.At) syntax.Node {
	node := &syntax.Import{At: at, Paths: map[string]string{}}
	path, name := "", p.Word()
	for p.Accept(".") {
		path += name + "."
		if p.Accept("{") {
			p.List("}", func() {
				name := p.Word()
				node.Paths[name] = path + name
			})
			return node
		}
		name = p.Word()
	}
	if name == "_" {
		name = path + "*"
		path = ""
	}
	node.Paths[name] = path + name
	return node
}

func (p *parser) def(at syntax.At) syntax.Node {
	def := &syntax.Def{At: at, Name: p.Word(), Func: &syntax.Lambda{At: at}}
	if p.Is("[") {
		syntax.Refuse(at.Line(), "a generic def", "in Go: func first[T any](xs []T) T { return xs[0] }")
	}
	if p.Is("(") {
		def.Func.Params = p.params()
	}
	if p.Is("(") {
		syntax.Refuse(at.Line(), "a def with two parameter lists", "in Go, one list holds them all: func f(a, b int) int")
	}
	if p.Accept(":") {
		def.Func.Result = p.typeName()
	}
	if p.Is("{") {
		def.Func.Result = &syntax.Type{Name: "Unit"}
	} else {
		p.Expect("=")
	}
	def.Func.Body = p.expression()
	return def
}

func (p *parser) params() []syntax.Param {
	var params []syntax.Param
	p.Expect("(")
	p.List(")", func() {
		p.Accept("val")
		param := syntax.Param{Pattern: &syntax.Name{At: p.Peek().At, Text: p.Word()}}
		if p.Accept(":") {
			param.Type = p.typeName()
		}
		if p.Accept("=") {
			param.Default = p.expression()
		}
		params = append(params, param)
	})
	return params
}

// ParseType reads a type such as RDD[(String, Int)].
func ParseType(text string) *syntax.Type { return newParser(text, 1).typeName() }

func (p *parser) typeName() *syntax.Type {
	t := p.simpleType()
	if !p.Accept("=>") {
		return t
	}
	params := []*syntax.Type{t}
	if t.Name == "Tuple" {
		params = t.Args
	}
	return &syntax.Type{Name: "Fn", Args: append(params, p.typeName())}
}

func (p *parser) simpleType() *syntax.Type {
	defer p.Nest()()
	if p.Accept("(") {
		items := p.types(")")
		if len(items) == 1 {
			return items[0]
		}
		return &syntax.Type{Name: "Tuple", Args: items}
	}
	t := &syntax.Type{Name: p.Word()}
	for p.Accept(".") {
		t.Name = p.Word()
	}
	if p.Accept("[") {
		t.Args = p.types("]")
	}
	return t
}

func (p *parser) types(closing string) []*syntax.Type {
	var types []*syntax.Type
	p.List(closing, func() { types = append(types, p.typeName()) })
	return types
}

func (p *parser) pattern() syntax.Node {
	defer p.Nest()()
	x := p.simplePattern()
	if p.Accept(":") {
		x = &syntax.Instance{At: p.Last().At, X: x, Types: []*syntax.Type{p.simpleType()}}
	}
	if p.Is("|", "::") {
		op := p.Advance()
		return &syntax.Binary{At: op.At, Op: op.Text, X: x, Y: p.pattern()}
	}
	return x
}

func (p *parser) simplePattern() syntax.Node {
	at := p.Peek().At
	var items []syntax.Node
	item := func() { items = append(items, p.pattern()) }
	switch {
	case p.Peek().Kind == syntax.Literal:
		return p.Advance().Value
	case p.Accept("-"):
		return &syntax.Unary{At: at, Op: "-", X: p.simplePattern()}
	case p.Accept("("):
		if p.List(")", item); len(items) == 1 {
			return items[0]
		}
		return syntax.TupleOf(at, items...)
	}
	name := &syntax.Name{At: at, Text: p.Word()}
	if !p.Accept("(") {
		return name
	}
	p.List(")", item)
	return syntax.CallOf(name, items...)
}

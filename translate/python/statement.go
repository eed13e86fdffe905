// Package python parses the Python that RDD tutorials are written in, version 2
// or 3, with or without a shell's prompts.
//
// Starlark's parser would not serve: it has no f-strings, generator
// expressions, sets, **, is, imports or tuple parameters, and it rejects
// escapes such as "\s".
package python

import (
	"regexp"
	"strings"

	"goshell/translate/syntax"
)

// Prompts gives the prompts of the Python and IPython shells.
func Prompts() syntax.Prompts { return syntax.Prompts{First: firstPrompt, More: morePrompt} }

var (
	firstPrompt = regexp.MustCompile(`^\s*(>>>|In \[\d*\]:) ?`)
	morePrompt  = regexp.MustCompile(`^\s*\.\.\.:?( |$)`)
)

// Version2 is the key, in an Import, that marks a source with syntax that only Python 2 has.
const Version2 = "python 2"

type parser struct {
	syntax.Cursor
	version2 bool
	tries    []syntax.Node // of the function being parsed
	yields   bool          // the function being parsed does
}

// Parse reads a program. It panics with a *syntax.Refusal if it cannot.
func Parse(source string) *syntax.Block {
	p := newParser(Prompts().Strip(source), 1)
	program := &syntax.Block{At: 1}
	for p.Peek().Kind != syntax.End {
		program.Statements = append(program.Statements, p.line()...)
	}
	program.Statements = append(program.Statements, syntax.Statement{Comments: p.Peek().Comments})
	p.endTries(program)
	if p.version2 {
		mark := syntax.Statement{Node: &syntax.Import{Paths: map[string]string{Version2: Version2}}}
		program.Statements = append([]syntax.Statement{mark}, program.Statements...)
	}
	return program
}

func newParser(source string, line int) *parser {
	return &parser{Cursor: syntax.Cursor{Language: syntax.Python, Tokens: lex(source, line)}}
}

func parseField(at syntax.At, field string) syntax.Node {
	p := newParser("("+field+")", at.Line())
	x := p.expression()
	p.Expect(newline)
	return x
}

// line reads a compound statement, or a line of simple ones.
func (p *parser) line() []syntax.Statement {
	defer p.Nest()()
	first := p.Peek()
	if node := p.compound(); node != nil {
		if body := mainBody(node); body != nil {
			body[0].Comments = append(first.Comments, body[0].Comments...)
			return body
		}
		return []syntax.Statement{{Node: node, Comments: first.Comments}}
	}
	var statements []syntax.Statement
	for comments := first.Comments; ; comments = nil {
		s := syntax.Statement{Node: p.simple(), Comments: comments}
		s.Trailing = p.Last().Trailing
		statements = append(statements, s)
		if !p.Accept(";") || p.Is(newline) {
			p.Expect(newline)
			return statements
		}
	}
}

// mainBody gives the statements under `if __name__ == "__main__":`, or nil for another node.
func mainBody(node syntax.Node) []syntax.Statement {
	if guard, ok := node.(*syntax.If); ok && guard.Else == nil {
		if test, ok := guard.Cond.(*syntax.Binary); ok && test.Op == "==" && syntax.IsName(test.X, "__name__") {
			return guard.Then.(*syntax.Block).Statements
		}
	}
	return nil
}

func (p *parser) block() *syntax.Block {
	block := &syntax.Block{At: p.Peek().At}
	p.Expect(":")
	if !p.Accept(newline) {
		block.Statements = p.line()
		return block
	}
	if p.Peek().Kind != syntax.End && !p.Is(indent) {
		syntax.Malformed(p.Peek().Line(), "in Python, the lines after a colon must be indented")
	}
	p.Expect(indent)
	for !p.Accept(dedent) {
		block.Statements = append(block.Statements, p.line()...)
	}
	// A docstring becomes a comment.
	if doc, ok := block.Statements[0].Node.(*syntax.String); ok {
		first := &block.Statements[0]
		for line := range strings.SplitSeq(strings.TrimSpace(doc.Text), "\n") {
			first.Comments = append(first.Comments, "// "+strings.TrimSpace(line))
		}
		first.Node = nil
	}
	return block
}

func (p *parser) compound() syntax.Node {
	at := p.Peek().At
	switch {
	case p.Accept("if"):
		return p.conditional(at)
	case p.Accept("for"):
		loop := &syntax.For{At: at}
		loop.Pattern = p.targets()
		p.Expect("in")
		loop.In = p.expressions()
		loop.Body = p.loopBody()
		return loop
	case p.Accept("while"):
		return &syntax.While{At: at, Cond: p.expression(), Body: p.loopBody()}
	case p.Accept("def"):
		return p.def(at)
	case p.Is("class"):
		syntax.Refuse(at.Line(), "a class", "in Go: type Point struct{ X, Y float64 }")
	case p.Accept("try"):
		return p.try(at)
	case p.Is("with"):
		syntax.Refuse(at.Line(), "a with statement", "in Go, a file's lines are sc.TextFile(path).Collect()")
	case p.Is("@"):
		syntax.Refuse(at.Line(), "a decorator", "in Go, wrap the function: g := wrap(f)")
	}
	return nil
}

// try reads a try with one except. Only one that ends a def translates, as the return of either block's result.
func (p *parser) try(at syntax.At) syntax.Node {
	body := p.block()
	if !p.Accept("except") {
		syntax.RefuseTry(at.Line())
	}
	if !p.Is(":") {
		if p.expression(); p.Accept("as") {
			p.Word()
		}
	}
	node := &syntax.Jump{At: at, Word: "return", X: syntax.TryOf(body, p.block())}
	if p.Is("except", "else", "finally") {
		syntax.RefuseTry(at.Line())
	}
	p.tries = append(p.tries, node)
	return node
}

// endTries refuses the tries that have been read, unless there is one and it is last in the given body.
func (p *parser) endTries(body *syntax.Block) {
	for _, try := range p.tries {
		if p.yields || try != body.Statements[len(body.Statements)-1].Node {
			syntax.RefuseTry(try.Line())
		}
	}
}

func (p *parser) loopBody() syntax.Node {
	body := p.block()
	if p.Is("else") {
		syntax.Refuse(p.Peek().Line(), "a loop's else", "set a variable before the break, and test it after the loop")
	}
	return body
}

func (p *parser) conditional(at syntax.At) syntax.Node {
	defer p.Nest()()
	node := &syntax.If{At: at, Cond: p.expression(), Then: p.block()}
	if p.Accept("elif") {
		node.Else = p.conditional(p.Last().At)
	} else if p.Accept("else") {
		node.Else = p.block()
	}
	return node
}

func (p *parser) def(at syntax.At) syntax.Node {
	def := &syntax.Def{At: at, Name: p.Word(), Func: &syntax.Lambda{At: at}}
	p.Expect("(")
	p.List(")", func() { def.Func.Params = append(def.Func.Params, p.param(true)) })
	if p.Accept("->") {
		p.expression() // annotations bind nothing in Python; types come from the calls
	}
	yields, tries := p.yields, p.tries
	p.yields, p.tries = false, nil
	body := p.block()
	p.endTries(body)
	def.Func.Body, def.Func.Yields = body, p.yields
	p.yields, p.tries = yields, tries
	return def
}

func (p *parser) param(annotated bool) syntax.Param {
	if p.Is("*", "**") {
		syntax.Refuse(p.Peek().Line(), "*args and **kwargs", "in Go: func f(args ...int)")
	}
	p.version2 = p.version2 || p.Is("(")
	param := syntax.Param{Pattern: p.atom()}
	if annotated && p.Accept(":") {
		p.expression()
	}
	if p.Accept("=") {
		param.Default = p.expression()
	}
	return param
}

func (p *parser) simple() syntax.Node {
	at := p.Peek().At
	switch {
	case p.Accept("pass"):
		return nil
	case p.Is("yield") && p.Ahead(1).Text == "from":
		p.Next += 2
		p.yields = true
		return &syntax.Jump{At: at, Word: "yield", X: &syntax.Unary{At: at, Op: "*", X: p.expression()}}
	case p.Is("return", "yield", "break", "continue"):
		jump := &syntax.Jump{At: at, Word: p.Word()}
		p.yields = p.yields || jump.Word == "yield"
		if !p.Is(newline, ";") {
			jump.X = p.expressions()
		}
		return jump
	case p.Accept("global", "nonlocal"):
		global := &syntax.Global{At: at, Names: []string{p.Word()}}
		for p.Accept(",") {
			global.Names = append(global.Names, p.Word())
		}
		return global
	case p.Is("import", "from"):
		return p.imports(at)
	case p.Accept("assert"):
		call := syntax.CallOf(&syntax.Name{At: at, Text: "assert"}, p.expression())
		if p.Accept(",") {
			call.Args = append(call.Args, syntax.Arg{Value: p.expression()})
		}
		return call
	case p.Is("raise"):
		syntax.Refuse(at.Line(), "raise", `in Go, a function that fails returns an error: return 0, errors.New("why")`)
	case p.Is("del"):
		syntax.Refuse(at.Line(), "del", "in Go: delete(m, key)")
	case p.Is("%", "!"):
		syntax.Refuse(at.Line(), "a notebook's % or ! command", "leave the line out")
	case p.Is("print") && !p.printIsCall():
		return p.printStatement(at)
	}
	return p.assignment(at)
}

func (p *parser) assignment(at syntax.At) syntax.Node {
	x := p.expressions()
	if p.Accept(":") {
		p.expression()
	}
	if p.Accept("=") {
		assign := &syntax.Assign{At: at, Target: x, Value: p.expressions()}
		if p.Is("=") {
			syntax.Refuse(at.Line(), "a = b = value", "in Go: a, b := value, value")
		}
		return assign
	}
	if p.Accept("+=", "-=", "*=", "/=", "//=", "%=", "**=", "|=", "&=", "^=") {
		return &syntax.Assign{At: at, Target: x, Op: strings.TrimSuffix(p.Last().Text, "="), Value: p.expressions()}
	}
	return x
}

// printIsCall reports whether the statement is print(...) and nothing more.
func (p *parser) printIsCall() bool {
	open := 0
	for i := 1; ; i++ {
		switch t := p.Ahead(i); {
		case t.Kind == syntax.End:
			return true
		case t.Text == "(":
			open++
		case open == 0:
			return i > 1 && (t.Text == newline || t.Text == ";")
		case t.Text == ")":
			open--
		}
	}
}

func (p *parser) printStatement(at syntax.At) syntax.Node {
	p.version2 = true
	call := syntax.CallOf(&syntax.Name{At: at, Text: p.Word()})
	for !p.Is(newline, ";") {
		call.Args = append(call.Args, syntax.Arg{Value: p.expression()})
		if !p.Accept(",") {
			break
		}
		if p.Is(newline, ";") {
			syntax.Refuse(at.Line(), "a print that ends with a comma", `write print(x, end=" "); in Go: fmt.Print(x, " ")`)
		}
	}
	return call
}

func (p *parser) imports(at syntax.At) syntax.Node {
	node := &syntax.Import{At: at, Paths: map[string]string{}}
	from := ""
	if p.Accept("from") {
		from = p.dotted() + "."
	}
	p.Expect("import")
	if p.Accept("*") {
		node.Paths[from+"*"] = from + "*"
		return node
	}
	bracketed := p.Accept("(")
	for more := true; more && !p.Is(")"); more = p.Accept(",") {
		path := p.dotted()
		if p.Accept("as") {
			node.Paths[p.Word()] = from + path
		} else {
			name, _, _ := strings.Cut(path, ".")
			node.Paths[name] = from + name
		}
	}
	if bracketed {
		p.Expect(")")
	}
	return node
}

func (p *parser) dotted() string {
	path := p.Word()
	for p.Accept(".") {
		path += "." + p.Word()
	}
	return path
}

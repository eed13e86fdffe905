package lift

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"goshell/engine/codegen"
)

// Compiled workers call these packages in place of some standard functions.
// The interpreter calls the originals, so any test on both tiers compares them.
const (
	quickPath   = codegen.TaskPath + "/quick"
	patternPath = codegen.TaskPath + "/pattern"
)

// substitution is how the call of a standard function is made faster.
type substitution struct {
	quick  string // its name in package quick
	cached bool   // a pattern.Cache has it, or the Regexp that one gives
	room   bool   // it takes a first argument, the room for its result
}

func substitutionFor(fn *types.Func) substitution {
	switch fn.FullName() {
	case "strings.ToLower", "strings.ToUpper", "strconv.ParseFloat":
		return substitution{quick: fn.Name()}
	case "time.Parse":
		return substitution{quick: "ParseTime"}
	case "strings.Fields", "strings.FieldsFunc", "strings.Split":
		return substitution{quick: fn.Name(), room: true}
	case "regexp.Compile", "regexp.MustCompile", "regexp.MatchString",
		"(*regexp.Regexp).MatchString", "(*regexp.Regexp).FindString",
		"(*regexp.Regexp).FindAllStringSubmatch", "(*regexp.Regexp).ReplaceAllString":
		return substitution{cached: true}
	case "(*regexp.Regexp).FindStringSubmatch", "(*regexp.Regexp).FindAllString", "(*regexp.Regexp).Split":
		return substitution{cached: true, room: true}
	}
	return substitution{}
}

// substitute gives what stands for a standard function wherever it is named, or nil.
func (k *lifting) substitute(object types.Object) codegen.Code {
	fn, ok := object.(*types.Func)
	if !ok {
		return nil
	}
	switch s := substitutionFor(fn); {
	case s.room:
	case s.quick != "":
		return codegen.Write(quickPath, ".", s.quick)
	case s.cached:
		return codegen.Write(k.patternCache(), ".", fn.Name())
	}
	return nil
}

// boundSubstitute gives the faster form of a method value, as in Filter(re.MatchString).
func (k *lifting) boundSubstitute(receiver codegen.Private, method *types.Func) codegen.Code {
	if s := substitutionFor(method); s.cached && !s.room {
		return codegen.Faster(codegen.Write(receiver), codegen.Write(k.patternCache(), ".Of(", receiver, ")"))
	}
	return codegen.Write(receiver)
}

func (k *lifting) patternCache() codegen.Private {
	name := k.newName("patterns")
	k.Decls.Add(codegen.Faster(nil, codegen.Write("var ", name, " ", patternPath, ".Cache\n")))
	return name
}

// callee gives what a call of the form x.F(one, argument, each) calls, if it has a substitute.
func (c *copier) callee(expr ast.Expr) (*ast.SelectorExpr, substitution) {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return nil, substitution{}
	}
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil, substitution{}
	}
	fn, ok := c.unit.Info.Uses[selector.Sel].(*types.Func)
	if !ok || len(call.Args) != fn.Signature().Params().Len() || !call.Lparen.IsValid() {
		return nil, substitution{}
	}
	if receiver := fn.Signature().Recv(); receiver != nil && !types.Identical(c.unit.Info.TypeOf(selector.X), receiver.Type()) {
		return nil, substitution{} // it is promoted from a field, or needs an address
	}
	return selector, substitutionFor(fn)
}

// speedUp rewrites a call that needs more than another name: a method's, or one that takes room.
func (c *copier) speedUp(call *ast.CallExpr) {
	selector, s := c.callee(call)
	if s.cached && c.unit.Info.Uses[selector.Sel].(*types.Func).Signature().Recv() != nil {
		c.insertFast(selector.X.Pos(), c.patternCache(), ".Of(")
		c.insertFast(selector.X.End(), ")")
	}
	if !s.room {
		return
	}
	if s.quick != "" {
		c.renamed[selector] = codegen.Write(quickPath, ".", s.quick)
	}
	if room := c.rooms[call]; room != nil {
		c.insertFast(call.Lparen+1, room, ", ")
	} else {
		c.insertFast(call.Lparen+1, quickPath, ".NoRoom(), ")
	}
}

// shareReplacers makes each strings.NewReplacer of constants once, rather than
// for every record. A Replacer that is only asked to Replace cannot show it.
func (c *copier) shareReplacers(function inspector.Cursor) {
	keeps := func(use inspector.Cursor) bool {
		method, ok := use.Parent().Node().(*ast.SelectorExpr)
		return !ok || method.Sel.Name != "Replace"
	}
	for at := range function.Preorder((*ast.CallExpr)(nil)) {
		call := at.Node().(*ast.CallExpr)
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if !ok || !c.isFunc(selector, "strings.NewReplacer") {
			continue
		}
		uses := []inspector.Cursor{at}
		if assign, ok := at.Parent().Node().(*ast.AssignStmt); ok && c.definedBy(assign) != nil {
			uses = c.usesOf(function, c.definedBy(assign))
		}
		var pairs []codegen.Code
		for _, arg := range call.Args {
			if value := c.unit.Info.Types[arg].Value; value != nil {
				pairs = append(pairs, codegen.Write(value.ExactString()))
			}
		}
		if len(pairs) < len(call.Args) || len(pairs)%2 == 1 || slices.ContainsFunc(uses, keeps) {
			continue
		}
		shared, get, strings := c.newName("replacer"), c.newName("newReplacer"), codegen.Import("strings")
		c.Decls.Add(codegen.Faster(nil, codegen.Write("var ", shared, " = ", strings, ".NewReplacer(", codegen.List(pairs), ")\n",
			"func ", get, "(...string) *", strings, ".Replacer { return ", shared, " }\n")))
		c.renamed[selector] = codegen.Write(get)
	}
}

func (c *copier) isFunc(selector *ast.SelectorExpr, name string) bool {
	fn, ok := c.unit.Info.Uses[selector.Sel].(*types.Func)
	return ok && fn.FullName() == name
}

// adds reports whether a function is func(a, b T) T { return a + b }.
func adds(info *types.Info, function *ast.FuncType, body *ast.BlockStmt, sig *types.Signature) bool {
	if len(body.List) != 1 || sig.Params().Len() != 2 || sig.Results().Len() != 1 {
		return false
	}
	result, ok := body.List[0].(*ast.ReturnStmt)
	if !ok || len(result.Results) != 1 {
		return false
	}
	sum, ok := result.Results[0].(*ast.BinaryExpr)
	if !ok || sum.Op != token.ADD {
		return false
	}
	var params []*ast.Ident
	for _, field := range function.Params.List {
		params = append(params, field.Names...)
	}
	a, _ := sum.X.(*ast.Ident)
	b, _ := sum.Y.(*ast.Ident)
	return len(params) == 2 && a != nil && b != nil && info.Uses[a] == info.Defs[params[0]] && info.Uses[b] == info.Defs[params[1]]
}

package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"goshell/internal/stdlib"
)

// teach rewords an error of go/types, or adds a hint, where its cause can be guessed.
func (c *checker) teach(p *problem) {
	path := c.pathTo(p.pos)
	if len(path) < 2 {
		return
	}
	c.teachRedeclaredType(p, path)
	for _, teacher := range []func(*problem, []ast.Node){
		c.teachMember, c.teachName, c.teachHiddenBuiltin, c.teachRDDAsValue, c.teachRangeOverPairs, c.teachCommon,
	} {
		if p.hint == "" {
			teacher(p, path)
		}
	}
}

// teachName is about an undefined name.
func (c *checker) teachName(p *problem, path []ast.Node) {
	id, ok := path[0].(*ast.Ident)
	if !ok || p.message != "undefined: "+id.Name {
		return
	}
	foreign := map[string]string{
		"True": "true", "False": "false", "None": "nil", "null": "nil", "spark": "sc", "str": "string", "String": "string",
		"float": "float64", "double": "float64", "Double": "float64", "long": "int", "Long": "int", "boolean": "bool", "Boolean": "bool",
		"printf": "fmt.Printf", "Printf": "fmt.Printf", "Println": "fmt.Println", "sqrt": "math.Sqrt", "abs": "math.Abs",
	}
	var forms []*form
	if isCalled(path) {
		forms = c.ops.find(id.Name, false)
	}
	switch {
	case c.Package(id.Name) != nil:
		p.message = id.Name + " is a package, not a value"
		p.hint = "name something in it, after a dot"
	case assignsTo(path[1], id):
		p.hint = "a new variable is declared with :="
	case foreign[id.Name] != "":
		p.hint = didYouMean(foreign[id.Name])
	case len(forms) > 0 && c.isContext(forms[0].receiver()):
		p.hint = fmt.Sprintf("an operation follows a dot: sc.%s(...)", forms[0].op.Name)
	case len(forms) > 0:
		p.hint = fmt.Sprintf("an operation follows a dot: rdd.%s(...)", forms[0].op.Name)
	default:
		names := candidateNames(c.visible(id.Pos()))
		if _, beforeDot := path[1].(*ast.SelectorExpr); !beforeDot {
			names = slices.DeleteFunc(names, func(name string) bool { _, isPackage := stdlib.PathOf(name); return isPackage && c.names[name] == nil })
		}
		p.hint = didYouMean(nearest(id.Name, names))
	}
	if p.hint == "" && isOnlyType(path[1], id) {
		p.hint = fmt.Sprintf("if %s is a parameter, it needs a type: func(%[1]s string)", id.Name)
	}
}

// isOnlyType reports whether id is all that there is of a parameter.
func isOnlyType(parent ast.Node, id *ast.Ident) bool {
	field, ok := parent.(*ast.Field)
	return ok && field.Names == nil && field.Type == id && !id.IsExported()
}

func assignsTo(parent ast.Node, id *ast.Ident) bool {
	assign, ok := parent.(*ast.AssignStmt)
	return ok && assign.Tok == token.ASSIGN && slices.Contains(assign.Lhs, ast.Expr(id))
}

func isCalled(path []ast.Node) bool {
	call, ok := path[1].(*ast.CallExpr)
	return ok && call.Fun == path[0]
}

// teachHiddenBuiltin is about max(a, b) after max := 10.
func (c *checker) teachHiddenBuiltin(p *problem, path []ast.Node) {
	id, ok := path[0].(*ast.Ident)
	if !ok || types.Universe.Lookup(id.Name) == nil || !strings.Contains(p.message, "is not a function") && !strings.Contains(p.message, "is not a type") {
		return
	}
	if used := c.unit.Info.Uses[id]; used != nil && used.Pkg() != nil {
		p.hint = fmt.Sprintf("your %s hides Go's own; call yours something else", id.Name)
		if c.names[id.Name] == used {
			p.hint += " (at the prompt, :reset forgets all names)"
		}
	}
}

// teachRDDAsValue is about treating an RDD or a pair as if it were a slice.
func (c *checker) teachRDDAsValue(p *problem, _ []ast.Node) {
	isRDD := strings.Contains(p.message, "type main.RDD[")
	switch {
	case isRDD && strings.Contains(p.message, "cannot range over"):
		p.hint = "an RDD's elements are not in the shell: range over its Collect(), Take(n) or ToLocalIterator()"
	case isRDD && strings.Contains(p.message, "for built-in len"):
		p.hint = "an RDD's length is its Count()"
	case isRDD && (strings.Contains(p.message, "cannot index") || strings.Contains(p.message, "cannot slice")):
		p.hint = "an RDD has no positions: use First() or Take(n)"
	case isRDD && strings.Contains(p.message, " as []"):
		p.hint = "Collect() gives an RDD's elements as a slice"
	case isRDD && strings.Contains(p.message, "RDD[") && strings.HasSuffix(p.message, "value in assignment"):
		p.hint = "a variable keeps its type; := declares the name again, with the new one"
	case strings.Contains(p.message, "cannot index") && strings.Contains(p.message, ".Pair["):
		p.hint = "a pair's halves are .Key and .Value"
	case strings.Contains(p.message, "mismatched types") && strings.Contains(p.message, ".Accumulator["):
		p.hint = "add to an accumulator with Add(x), and read it with Value()"
	case strings.Contains(p.message, "type main.Broadcast[") || strings.Contains(p.message, "types main.Broadcast["):
		p.hint = "a broadcast's value is its Value()"
	}
}

// isOutdated reports whether a type's name has since been given to something else.
func (s *Session) isOutdated(named *types.Named) bool {
	obj := named.Obj()
	return obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() && obj.Pkg().Path() == "main" && s.redeclared[obj.Name()] && s.names[obj.Name()] != obj
}

func (s *Session) outdatedHint(named *types.Named) string {
	name := named.Obj().Name()
	if named.Obj().Pkg() == s.Prelude() {
		return fmt.Sprintf("your %s hides goshell's own %[1]s, which is the one given here; call yours something else", name)
	}
	if named.TypeParams().Len() > 0 {
		return fmt.Sprintf("a new method declares the generic type %s again, and what was made before keeps the earlier %[1]s; make that again too", name)
	}
	return fmt.Sprintf("the type %s was declared again, and what was made before keeps the earlier %[1]s; declare or make that again too", name)
}

// teachRedeclaredType is about two types of one name, which makes any other hint confusing.
func (c *checker) teachRedeclaredType(p *problem, path []ast.Node) {
	statement := slices.IndexFunc(path, func(node ast.Node) bool { _, ok := node.(ast.Expr); return !ok })
	for node := range ast.Preorder(path[statement]) {
		e, _ := node.(ast.Expr)
		if e == nil || c.typeOf(e) == nil {
			continue
		}
		contains(c.typeOf(e), func(t types.Type) bool {
			if named, ok := t.(*types.Named); ok && c.isOutdated(named) && strings.Count(p.message, named.Obj().Name()) > 1 {
				p.hint = c.outdatedHint(named)
			}
			return false
		})
	}
}

func (c *checker) teachRangeOverPairs(p *problem, path []ast.Node) {
	if strings.Contains(p.message, "Pair[") || strings.Contains(p.message, "variable of type int") {
		p.hint = c.rangeOverPairsHint(path)
	}
}

// rangeOverPairsHint is for code within for word, count := range pairs, where
// word is really an index and count a pair.
func (c *checker) rangeOverPairsHint(path []ast.Node) string {
	for _, node := range path {
		loop, ok := node.(*ast.RangeStmt)
		if !ok || loop.Key == nil || c.typeOf(loop.X) == nil || !c.holdsPairs(c.typeOf(loop.X)) {
			continue
		}
		key := types.ExprString(loop.Key)
		if is[*types.Slice](c.typeOf(loop.X).Underlying()) && !slices.Contains([]string{"_", "i", "j"}, key) {
			return fmt.Sprintf("ranging over a slice makes %s an index; write for _, p := range %s, and use p.Key, p.Value", key, types.ExprString(loop.X))
		}
	}
	return ""
}

// teachCommon is about the first things that newcomers to Go stumble on.
func (c *checker) teachCommon(p *problem, path []ast.Node) {
	mixes := func(a, b string) bool {
		return strings.Contains(p.message, "mismatched types "+a+" and "+b) || strings.Contains(p.message, "mismatched types "+b+" and "+a)
	}
	inLiteral := slices.ContainsFunc(path, func(node ast.Node) bool { _, ok := node.(*ast.FuncLit); return ok })
	switch {
	case strings.HasPrefix(p.message, "too many return values") && c.isStatement() && !inLiteral:
		p.message, p.hint = "this return is in no function, so it takes no value", "a bare return ends the snippet"
	case strings.HasPrefix(p.message, "too many return values") && strings.HasSuffix(p.message, "want ()"):
		p.hint = "declare the function's results after its parameters: func(w string) (string, int) { ... }"
	case strings.Contains(p.message, "conversion to main.SparkContext") || strings.Contains(p.message, "to type main.SparkContext"):
		p.hint = "sc is there already; choose its master with goshell --master"
	case strings.Contains(p.message, "generic type main.Pair["):
		p.hint = "write its types, as in Pair[string, int]; a function can also just return two results"
	case strings.Contains(p.message, "generic type main.RDD["):
		p.hint = "write the type of its elements, as in RDD[string]"
	case strings.HasSuffix(p.message, ") is not used") && inLiteral:
		p.hint = "a function gives its result with return"
	case strings.Contains(p.message, "cannot indirect") && strings.Contains(c.position(p.pos).Text, "**"):
		p.hint = "Go has no ** operator: use math.Pow, or x * x"
	case mixes("int", "float64") || strings.Contains(p.message, "of type int) as float64"):
		p.hint = "Go converts no number by itself: write float64(n)"
	case mixes("string", "int") || mixes("untyped string", "int"):
		p.hint = "strconv.Itoa makes a string of an int, and strconv.Atoi an int of a string"
	case strings.HasPrefix(p.message, "cannot define new methods"):
		p.hint = "only your own types can have methods; write a plain function instead"
	case strings.HasPrefix(p.message, "cannot use _ as value"):
		p.hint = "Go has no placeholders; write a function: func(a, b int) int { return a + b }"
	case strings.HasPrefix(p.message, "too many return values") && strings.Contains(p.message, "want (main.Pair["):
		p.hint = "declare two results, such as (string, int); they make a pair"
	}
}

package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"goshell/internal/diag"
)

// teachMember is about x.name where x has no such thing.
func (c *checker) teachMember(p *problem, path []ast.Node) {
	selector, ok := path[1].(*ast.SelectorExpr)
	if !ok || selector.Sel != path[0] || !strings.Contains(p.message, "undefined") && !strings.Contains(p.message, "not exported") {
		return
	}
	word := selector.Sel.Name
	if pkg := c.packageOf(selector.X); pkg != nil {
		p.message = fmt.Sprintf("package %s has no %s", pkg.Name(), word)
		p.hint = didYouMean(nearest(word, candidateNames(packageMembers(pkg))))
		return
	}
	t := c.lacking(selector)
	if t == nil {
		if pkg := c.Package(types.ExprString(selector.X) + "s"); pkg != nil && pkg.Scope().Lookup(word) != nil {
			p.hint = didYouMean(pkg.Name() + "." + word)
		} else if types.ExprString(selector.X) == "StorageLevel" {
			p.hint = "the levels are MemoryOnly, MemoryAndDisk and DiskOnly"
		}
		return
	}
	what := "field or method"
	if c.IsRDD(t) || c.isContext(t) {
		what = "operation"
	}
	p.message = fmt.Sprintf("%s has no %s %s", diag.TypeName(t), what, word)
	p.hint = c.memberHint(selector, t)
}

func (c *checker) isContext(t types.Type) bool {
	_, ok := c.predeclared(t, "SparkContext")
	return ok
}

// packageOf gives the package that e names, or nil.
func (c *checker) packageOf(e ast.Expr) *types.Package {
	id, _ := e.(*ast.Ident)
	if name, ok := c.unit.Info.Uses[id].(*types.PkgName); ok {
		return name.Imported()
	}
	return nil
}

func (c *checker) memberHint(selector *ast.SelectorExpr, t types.Type) string {
	word, subject := selector.Sel.Name, types.ExprString(selector.X)
	if pkg := c.standard(subject); pkg != nil && pkg.Scope().Lookup(word) != nil {
		return fmt.Sprintf("your %s hides the package of that name; import %q brings it back", subject, pkg.Path())
	}
	names := candidateNames(c.members(t))
	if c.IsRDD(t) { // those for other elements too: the next error will say what they need
		for _, f := range c.ops.on(t) {
			names = append(names, f.op.Name)
		}
	}
	if same := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) }); same >= 0 {
		return didYouMean(names[same])
	}
	if hint := c.foreignMemberHint(word, t); hint != "" {
		return hint
	}
	if forms := c.ops.find(word, false); len(forms) > 0 {
		switch name := forms[0].op.Name; {
		case subject == "sc" && !c.isContext(t):
			return "your sc hides goshell's own; sc := SparkContext{} brings it back"
		case c.isContext(forms[0].receiver()):
			return fmt.Sprintf("%s is an operation of sc: sc.%[1]s(...)", name)
		case is[*types.Slice](t.Underlying()):
			return fmt.Sprintf("%s is an operation of RDDs, and this is a slice in the shell; loop over it, or make an RDD of it with sc.Parallelize", name)
		case is[*types.Pointer](t) && c.IsRDD(parts(t)[0]):
			return fmt.Sprintf("this is a pointer to an RDD: write (*%s).%s", subject, name)
		case slices.ContainsFunc(fieldsOf(t, nil), func(field *types.Var) bool { return field.Embedded() && c.IsRDD(field.Type()) }):
			return fmt.Sprintf("operations are not promoted from an embedded field: write %s.RDD.%s", subject, name)
		case !c.isPair(t):
			return name + " is an operation of RDDs"
		}
	}
	if near := nearest(word, names); near != "" {
		return didYouMean(near)
	}
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && c.isOutdated(named) && named.Obj().Pkg() != c.Prelude() {
		return c.outdatedHint(named)
	}
	if len(names) > 0 && len(names) <= 8 && !is[*types.Slice](t) && !is[*types.Map](t) {
		return "it has " + strings.Join(names, ", ")
	}
	return ""
}

// foreignMemberHint is about members that Python, Scala or Java would have.
func (c *checker) foreignMemberHint(word string, t types.Type) string {
	word = strings.ToLower(word)
	among := func(words string) bool { return slices.Contains(strings.Fields(words), word) }
	switch text := hasInfo(t, types.IsString); {
	case c.isPair(t) && among("_1 _2 first second"):
		return "a pair's halves are .Key and .Value"
	case c.isContext(t) && strings.HasSuffix(word, "accumulator"):
		return "write sc.Accumulator(0), or sc.Accumulator(0.0)"
	case c.IsRDD(t) && among("len length size"):
		return didYouMean("Count")
	case c.IsRDD(t) && among("sort sorted orderby"):
		return "use SortBy, or SortByKey"
	case c.IsRDD(t) && among("print println head limit"):
		return "use Take(n), or Show()"
	case c.IsRDD(t) && among("avg average"):
		return didYouMean("Mean")
	case c.IsRDD(t) && among("where"):
		return didYouMean("Filter")
	case c.IsRDD(t) && among("todf select agg withcolumn"):
		return "goshell has RDDs, and no DataFrames"
	case among("len length size") && (text || is[*types.Slice](t.Underlying()) || is[*types.Map](t.Underlying())):
		return "write len(x)"
	case among("append push add") && is[*types.Slice](t.Underlying()):
		return "write xs = append(xs, x)"
	case text:
		renamed := map[string]string{
			"lower": "ToLower", "tolowercase": "ToLower", "upper": "ToUpper", "touppercase": "ToUpper",
			"strip": "TrimSpace", "trim": "TrimSpace", "startswith": "HasPrefix", "endswith": "HasSuffix", "replace": "ReplaceAll",
		}
		name := renamed[word]
		if name == "" {
			name = nearest(word, candidateNames(packageMembers(c.standard("strings"))))
		}
		if name != "" {
			return "in Go that is a function of package strings: strings." + name
		}
	}
	return ""
}

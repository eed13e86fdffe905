package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"goshell/engine/codegen"
	"goshell/internal/diag"
	"goshell/ui/words"
)

// This file words the ways in which a call can fail to fit an operation.

func (m *match) opName() string { return m.form.op.Name }

func (m *match) usage() string { return m.opName() + m.form.usage(m.known) }

const usageHint = "it is called as "

func (m *match) wrongReceiver() *problem {
	at, got := m.site.selector.Sel, diag.TypeName(m.site.receiver)
	want := m.form.receiver()
	switch {
	case m.holdsPairs(want) && m.IsRDD(want) && !m.holdsPairs(m.site.receiver):
		element := parts(m.site.receiver)[0]
		example := "Map(func(x %s) (%[1]s, int) { return x, 1 })"
		if !is[*types.Basic](element.Underlying()) {
			example = "Map(func(x %s) (K, V) { return key, value })"
		}
		return m.notPairs(at, got).withHint("a function with two results makes pairs: "+example, diag.TypeName(element))
	case m.holdsPairs(want) && !m.holdsPairs(m.site.receiver):
		return m.problem(at, "%s needs pairs, and this is %s", m.opName(), got)
	}
	var receivers []string
	for _, f := range ofKind(m.ops.formsOf(m.form.op), m.site.receiver) {
		if name := diag.TypeName(f.receiver()); !slices.Contains(receivers, name) {
			receivers = append(receivers, name)
		}
	}
	return m.problem(at, "%s needs %s, and this is %s", m.opName(), strings.Join(receivers, " or "), got)
}

func (m *match) notPairs(at ast.Node, got string) *problem {
	return m.problem(at, "%s needs an RDD of pairs, and this is %s; Map to (key, value) first", m.opName(), got)
}

// holdsPairs reports whether t is an RDD, slice or iterator of pairs.
func (c *checker) holdsPairs(t types.Type) bool {
	inside := parts(t)
	return len(inside) == 1 && c.isPair(inside[0])
}

func (m *match) missingTypeArg() *problem {
	return m.problem(m.site.selector.Sel, "%s needs the type of its records, in square brackets", m.opName()).
		withHint("write %s[Sale](...) for a struct type Sale, or %[1]s[map[string]string](...)", m.opName())
}

func (m *match) wrongCount() *problem {
	required, others := m.form.required()
	got := len(m.site.args)
	at, need := ast.Node(m.site.selector.Sel), words.Count(len(required), "argument")
	if most := len(required) + len(others); got > most {
		at, need = m.site.args[most].expr, "at most "+words.Count(most, "argument")
		if most == 0 {
			need = "no arguments"
		}
	} else if len(others) > 0 {
		need = "at least " + need
	}
	if len(ofKind(m.ops.formsOf(m.form.op), m.site.receiver)) > 1 {
		return m.problem(m.site.selector.Sel, "%s cannot take %s", m.opName(), words.Count(got, "argument")).withHint("%s", usageHint+m.usage())
	}
	return m.problem(at, "%s takes %s, and got %d", m.opName(), need, got).withHint("%s", usageHint+m.usage())
}

// mentionOtherForms adds the other ways of calling the operation to a hint that shows one.
func (m *match) mentionOtherForms(forms []*form) {
	for _, f := range forms {
		other := m.newMatch(f, m.site)
		if strings.HasPrefix(m.failure.hint, usageHint) && f != m.form && other.fitReceiver() == nil && !strings.Contains(m.failure.hint, other.usage()) {
			m.failure.hint += " or " + other.usage()
		}
	}
}

func (m *match) wrongArgument(i int, param *types.Var) *problem {
	arg, want := m.site.args[i], m.known.apply(m.wanted(param))
	if want, isFunc := want.(*types.Signature); isFunc {
		return m.wrongFunc(arg, want)
	}
	if m.IsRDD(want) && m.IsRDD(arg.t) {
		return m.wrongPartner(arg, want)
	}
	need := diag.TypeName(want)
	if is[*types.Slice](want) && !m.known.isKnown(want) {
		need = "a slice"
	}
	p := m.problem(arg.expr, "%s needs %s here, and got %s", m.opName(), need, describe(arg))
	switch {
	case m.IsRDD(want) && is[*types.Slice](arg.t.Underlying()):
		return p.withHint("make an RDD of it with sc.Parallelize")
	case is[*types.Slice](want) && is[*types.Array](arg.t.Underlying()):
		return p.withHint("an array has its length in its type; write [] for a slice, or slice the array with [:]")
	case hasInfo(want, types.IsNumeric) && hasInfo(arg.t, types.IsNumeric) && arg.value == nil:
		return p.withHint("convert it: %s(%s)", need, types.ExprString(arg.expr))
	}
	return p.withHint("%s", usageHint+m.usage())
}

func describe(arg argument) string {
	if arg.value != nil {
		return fmt.Sprintf("the %s %s", diag.TypeName(types.Default(arg.t)), arg.value)
	}
	if tuple, ok := arg.t.(*types.Tuple); ok {
		return "a call with " + words.Count(tuple.Len(), "result")
	}
	return strings.TrimPrefix(diag.TypeName(arg.t), "untyped ")
}

// wrongPartner is about the second RDD of a Join, Union or the like.
func (m *match) wrongPartner(arg argument, want types.Type) *problem {
	got := diag.TypeName(arg.t)
	switch {
	case m.known.isKnown(want):
		return m.problem(arg.expr, "%s needs another %s, and got %s", m.opName(), diag.TypeName(want), got).
			withHint("Map one of them to the other's type first")
	case m.holdsPairs(want) && m.holdsPairs(arg.t):
		key := func(rdd types.Type) string { return diag.TypeName(parts(parts(rdd)[0])[0]) }
		return m.problem(arg.expr, "%s needs keys of one type, and got %s on the left and %s on the right", m.opName(), key(want), key(arg.t))
	}
	return m.notPairs(arg.expr, got)
}

// wrongOption is about an argument that suits none of the optional parameters left.
func (m *match) wrongOption(i int, unused []*types.Var) *problem {
	arg := m.site.args[i]
	funcs := slices.DeleteFunc(slices.Clone(unused), func(p *types.Var) bool { return !is[*types.Signature](p.Type()) })
	switch {
	case len(unused) == 1:
		return m.wrongArgument(i, unused[0])
	case len(funcs) == 1 && is[*types.Signature](core(arg.t)):
		return m.wrongArgument(i, funcs[0])
	}
	return m.problem(arg.expr, "%s has no use for %s here", m.opName(), describe(arg)).withHint("%s", usageHint+m.usage())
}

func (m *match) wrongFunc(arg argument, want *types.Signature) *problem {
	p := m.problem(arg.expr, "%s needs a function like %s, and got %s", m.opName(), diag.TypeName(want), describe(arg))
	got, isFunc := core(arg.t).(*types.Signature)
	if !isFunc {
		if call, ok := arg.expr.(*ast.CallExpr); ok && len(call.Args) == 0 {
			p.hint = "pass the function itself, without calling it: " + types.ExprString(call.Fun)
		} else if ok {
			p.hint = "this calls " + types.ExprString(call.Fun) + " at once; to call it for each element, wrap the call in a function literal"
		}
		return p
	}
	if got.TypeParams().Len() > 0 {
		return p.withHint("its type parameters cannot be worked out from %s; write them, or wrap it in a function literal", diag.TypeName(want.Params()))
	}
	inputs := parts(want.Params())
	if len(inputs) == 1 && m.wantsOrder() && got.Params().Len() == 2 && fitInputs(m.known, slices.Repeat(inputs, 2), got) {
		return p.withHint("it takes no comparison, but a function that gives an element's sort key")
	}
	if !slices.ContainsFunc(m.spreads(inputs), func(way []types.Type) bool {
		return m.known.try(func(b bindings) bool { return fitInputs(b, way, got) })
	}) {
		p.hint = m.inputsHint(inputs)
	} else {
		p.hint = m.resultsHint(want, got)
	}
	return p
}

func (m *match) wantsOrder() bool {
	return slices.ContainsFunc(slices.Collect(m.form.sig.TypeParams().TypeParams()), func(param *types.TypeParam) bool {
		return constraintOf(param) == "ordered"
	})
}

func (m *match) inputsHint(inputs []types.Type) string {
	switch {
	case len(inputs) == 1 && m.isPair(inputs[0]):
		pair := parts(inputs[0])
		return fmt.Sprintf("it is given pairs: take (p %s), or the two halves (k %s, v %s)", diag.TypeName(inputs[0]), diag.TypeName(pair[0]), diag.TypeName(pair[1]))
	case len(inputs) == 1:
		return "it is given one " + diag.TypeName(inputs[0]) + " at a time"
	case len(inputs) == 2 && types.Identical(inputs[0], inputs[1]) && m.holdsPairs(m.form.receiver()):
		return "it is given two values of one key, each " + diag.TypeName(inputs[0]) + ", and not the key"
	case len(inputs) == 2 && types.Identical(inputs[0], inputs[1]):
		return "it is given two values, each " + diag.TypeName(inputs[0]) + ", and combines them into one"
	}
	return ""
}

func (m *match) resultsHint(want, got *types.Signature) string {
	if want.Results().Len() == 0 {
		return ""
	}
	wanted := want.Results().At(0).Type()
	results, _ := codegen.Results(got)
	switch {
	case len(results) == 0 && m.opName() == "Map":
		return "declare the function's result after its parameters; to run one only for its effect, use Foreach"
	case len(results) == 0:
		return "declare the function's result after its parameters"
	case len(results) > 2:
		return "two results make a pair; for more, return a struct"
	case strings.HasPrefix(m.opName(), "FlatMap"):
		return "it must return a slice; for one result from each element, use " + strings.TrimPrefix(m.opName(), "Flat")
	case m.known.isKnown(wanted):
		return "it must return " + diag.TypeName(m.known.apply(wanted))
	}
	return ""
}

func (m *match) unsatisfied(b bound, err error) *problem {
	p := m.problem(m.site.selector.Sel, "%s: %v", m.opName(), err)
	if m.isContext(m.site.receiver) && b.constraint == "number" { // no RDD to Map, but another form may do
		p.message, _, _ = strings.Cut(p.message, ";")
		p.hint = usageHint + m.opName() + m.form.usage(nil) + " for a number,"
	} else if b.constraint == "number" && m.isPair(b.t) {
		p.hint = "Values() gives the second halves of the pairs"
	}
	return p
}

// notAValue is about an argument such as max or float64, which other languages would take as a function.
func (c *checker) notAValue(arg ast.Expr, mode types.TypeAndValue) *problem {
	name := types.ExprString(arg)
	if mode.IsType() {
		return c.problem(arg, "%s is a type, not a value", name).withHint("to convert, wrap it in a function: func(x int) %s { return %[1]s(x) }", name)
	}
	p := c.problem(arg, "%s is built into Go, and cannot be passed as a function", name)
	switch name {
	case "min", "max":
		return p.withHint("wrap it in one: func(a, b int) int { return %s(a, b) }", name)
	case "len":
		return p.withHint("wrap it in one: func(s string) int { return len(s) }")
	case "print", "println":
		return p.withHint("use fmt.Println")
	}
	return p
}

package check

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"goshell/builtins"
)

// site is a place where an operation is called, with the types of all its parts.
type site struct {
	selector *ast.SelectorExpr
	receiver types.Type
	typeArgs []ast.Expr
	args     []argument
	spread   bool // the last argument is followed by ...
}

type argument struct {
	expr  ast.Expr
	t     types.Type
	value constant.Value // of a constant
}

// match is an attempt to fit a site to one form of an operation.
type match struct {
	*checker
	form  *form
	site  *site
	known bindings
	// For each argument:
	params []*types.Var
	funcs  []*types.Signature // a function's own signature, instantiated

	failure  *problem
	progress int // how far it got before the failure
}

// choose gives the first form that fits, or else the attempt that got furthest.
func (c *checker) choose(forms []*form, s *site) *match {
	var best *match
	for _, f := range forms {
		m := c.newMatch(f, s)
		for _, step := range []func() *problem{m.fitReceiver, m.fitTypeArgs, m.fitCount, m.fitArguments, m.fitConstraints} {
			if m.failure = step(); m.failure != nil {
				break
			}
			m.progress++
		}
		if m.failure == nil {
			return m
		}
		if best == nil || m.progress > best.progress {
			best = m
		}
	}
	best.mentionOtherForms(forms)
	return best
}

func (c *checker) newMatch(f *form, s *site) *match {
	return &match{
		checker: c, form: f, site: s, known: unbound(f.sig),
		params: make([]*types.Var, len(s.args)), funcs: make([]*types.Signature, len(s.args)),
	}
}

func (m *match) fitReceiver() *problem {
	if !m.known.accept(m.form.receiver(), m.site.receiver) {
		return m.wrongReceiver()
	}
	return nil
}

// fitTypeArgs gives written type arguments to the parameters that the receiver leaves open.
func (m *match) fitTypeArgs() *problem {
	written := m.site.typeArgs
	for param := range m.form.sig.TypeParams().TypeParams() {
		switch {
		case m.known[param] != nil:
		case len(written) > 0 && m.unit.Info.Types[written[0]].IsType():
			m.known[param], written = m.typeOf(written[0]), written[1:]
		case !contains(m.form.sig.Params(), func(t types.Type) bool { return t == param }):
			return m.missingTypeArg()
		}
	}
	if len(written) > 0 {
		return m.problem(written[0], "%s takes no type argument %s", m.opName(), types.ExprString(written[0]))
	}
	return nil
}

// required gives the parameters that need an argument, and the others.
func (f *form) required() (required, others []*types.Var) {
	all := f.parameters()
	n := slices.IndexFunc(all, func(p *types.Var) bool { return isOptional(p) || f.isVariadic(p) })
	if n < 0 {
		n = len(all)
	}
	return all[:n], all[n:]
}

func (m *match) fitCount() *problem {
	required, others := m.form.required()
	args := m.site.args
	switch {
	case m.site.spread && (!m.form.sig.Variadic() || len(args) != len(required)+1):
		return m.problem(args[len(args)-1].expr, "%s cannot take a slice with ... here", m.opName())
	case len(args) < len(required), len(args) > len(required)+len(others) && !m.form.sig.Variadic():
		return m.wrongCount()
	}
	return nil
}

func (m *match) fitArguments() *problem {
	required, unused := m.form.required()
	// As in Go, an untyped constant takes its type from the other arguments if it can.
	for _, untyped := range []bool{false, true} {
		for i, param := range required {
			if hasInfo(m.site.args[i].t, types.IsUntyped) != untyped {
				continue
			}
			if m.isGenericFunc(i) {
				m.defaultConstants(required)
			}
			if !m.fit(i, param) {
				return m.wrongArgument(i, param)
			}
		}
	}
	for i := len(required); i < len(m.site.args); i++ {
		taken := slices.IndexFunc(unused, func(param *types.Var) bool { return m.fit(i, param) })
		if taken < 0 {
			return m.wrongOption(i, unused)
		}
		if !m.form.isVariadic(unused[taken]) {
			unused = slices.Delete(unused, taken, taken+1)
		}
	}
	return nil
}

func (m *match) isGenericFunc(i int) bool {
	sig, ok := m.site.args[i].t.(*types.Signature)
	return ok && sig.TypeParams().Len() > 0
}

// defaultConstants lets untyped constants decide, as a generic function cannot.
func (m *match) defaultConstants(required []*types.Var) {
	for i, param := range required {
		if arg := m.site.args[i]; arg.value != nil && !m.known.isKnown(param.Type()) {
			m.known.accept(param.Type(), types.Default(arg.t))
		}
	}
}

// fit gives argument i to param if it suits it.
func (m *match) fit(i int, param *types.Var) bool {
	arg, want := m.site.args[i], m.wanted(param)
	ok := m.known.try(func(b bindings) bool {
		if want, isFunc := want.(*types.Signature); isFunc {
			m.funcs[i] = m.fitFunc(b, want, arg.t)
			return m.funcs[i] != nil
		}
		return fitValue(b, want, arg)
	})
	if ok {
		m.params[i] = param
		m.progress++
	}
	return ok
}

// wanted gives the type of one argument for param.
func (m *match) wanted(param *types.Var) types.Type {
	if m.form.isVariadic(param) && !m.site.spread {
		return param.Type().(*types.Slice).Elem()
	}
	return param.Type()
}

func fitValue(b bindings, want types.Type, arg argument) bool {
	switch {
	case is[*types.Tuple](arg.t):
		return false
	case !b.isKnown(want):
		return arg.t != types.Typ[types.UntypedNil] && b.accept(want, types.Default(arg.t))
	case arg.value != nil && hasInfo(b.apply(want), types.IsInteger) && constant.ToInt(arg.value).Kind() != constant.Int:
		return false
	}
	return b.accept(want, arg.t)
}

// bound is a constraint on a type that an operation is used with.
type bound struct {
	constraint string
	t          types.Type
}

func (m *match) bounds() []bound {
	var list []bound
	for param := range m.form.sig.TypeParams().TypeParams() {
		if constraint := constraintOf(param); constraint != "" && m.known[param] != nil {
			list = append(list, bound{constraint, m.known[param]})
		}
	}
	return list
}

// fitConstraints checks the types that are known now. Those that depend on a
// type parameter of the user's are checked when the call runs.
func (m *match) fitConstraints() *problem {
	for _, b := range m.bounds() {
		if contains(b.t, is[*types.TypeParam]) {
			continue
		}
		if err := builtins.Satisfies(b.constraint, b.t); err != nil {
			return m.unsatisfied(b, err)
		}
	}
	return nil
}

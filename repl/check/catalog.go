package check

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"goshell/builtins"
	"goshell/internal/diag"
)

// optionalMark stands for the ? of an optional parameter, which Go cannot parse.
const optionalMark = "_optional"

// catalog finds operations by name. It reads a signature when it is first needed.
type catalog struct {
	session *Session
	ops     []*builtins.Op
	forms   map[*builtins.Op][]*form
}

// form is one signature of an operation.
type form struct {
	op  *builtins.Op
	sig *types.Signature
}

func newCatalog(s *Session, ops []*builtins.Op) *catalog {
	return &catalog{session: s, ops: ops, forms: map[*builtins.Op][]*form{}}
}

// spells reports whether a user's word means name, in Go's spelling or Spark's.
func spells(word, name string) bool {
	return word == name || !token.IsExported(word) && token.IsExported(name) && strings.EqualFold(word, name)
}

// find gives the forms of the operations that word means.
func (c *catalog) find(word string, private bool) []*form {
	var forms []*form
	for _, op := range c.ops {
		if spells(word, op.Name) && (private || token.IsExported(op.Name)) {
			forms = append(forms, c.formsOf(op)...)
		}
	}
	return forms
}

// on gives the forms of users' operations whose receiver is of t's kind.
func (c *catalog) on(t types.Type) []*form {
	var forms []*form
	for _, op := range c.ops {
		if token.IsExported(op.Name) {
			forms = append(forms, ofKind(c.formsOf(op), t)...)
		}
	}
	return forms
}

func (c *catalog) formsOf(op *builtins.Op) []*form {
	if c.forms[op] == nil {
		for _, text := range op.Signatures {
			sig, err := c.read(text)
			if err != nil {
				panic(fmt.Sprintf("the signature of %s: %v", op.Name, err))
			}
			c.forms[op] = append(c.forms[op], &form{op, sig})
		}
	}
	return c.forms[op]
}

// read checks a signature among the prelude's names. Its constraints are only
// names here: builtins.Satisfies gives them their meaning.
func (c *catalog) read(text string) (*types.Signature, error) {
	const constraints = "type (data interface{comparable}; key data; ordered data; number data)"
	source := "package main;" + constraints + ";func op" + strings.ReplaceAll(text, "?", optionalMark) + "{}"
	tree, err := parser.ParseFile(c.session.fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	blank := Session{importer: c.session.importer, names: map[string]types.Object{}}
	mentioned := mentions(tree)
	for name := range mentioned {
		blank.names[name] = c.session.Prelude().Scope().Lookup(name)
	}
	pkg, _ := blank.newPackage(mentioned)
	config := &types.Config{IgnoreFuncBodies: true}
	if err := types.NewChecker(config, c.session.fset, pkg, nil).Files([]*ast.File{tree}); err != nil {
		return nil, err
	}
	return pkg.Scope().Lookup("op").(*types.Func).Signature(), nil
}

// ofKind gives the forms whose receiver is of t's kind: an RDD, say, of whatever elements.
func ofKind(forms []*form, t types.Type) []*form {
	return slices.DeleteFunc(slices.Clone(forms), func(f *form) bool {
		switch receiver := f.receiver().(type) {
		case *types.Named:
			named, ok := types.Unalias(t).(*types.Named)
			return !ok || named.Origin() != receiver.Origin()
		case *types.Slice:
			return !is[*types.Slice](core(t))
		case *types.Map:
			return !is[*types.Map](core(t))
		}
		return true
	})
}

func (f *form) receiver() types.Type { return f.sig.Params().At(0).Type() }

// parameters gives those after the receiver.
func (f *form) parameters() []*types.Var { return slices.Collect(f.sig.Params().Variables())[1:] }

func (f *form) isVariadic(param *types.Var) bool {
	return f.sig.Variadic() && param == f.sig.Params().At(f.sig.Params().Len()-1)
}

func isOptional(param *types.Var) bool { return strings.HasSuffix(param.Name(), optionalMark) }

func nameOf(param *types.Var) string { return strings.TrimSuffix(param.Name(), optionalMark) }

func constraintOf(param *types.TypeParam) string {
	if named, ok := param.Constraint().(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Name()
	}
	return ""
}

// usage gives the parameters as a user would read them: (f func(int, int) int, [n int]).
func (f *form) usage(known bindings) string {
	var list []string
	for _, param := range f.parameters() {
		t := diag.TypeName(known.apply(param.Type()))
		if f.isVariadic(param) {
			t = "..." + strings.TrimPrefix(t, "[]")
		}
		text := nameOf(param) + " " + t
		if isOptional(param) {
			text = "[" + text + "]"
		}
		list = append(list, text)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

package builtins

import (
	"fmt"
	"go/types"
	"slices"

	"goshell/engine/codegen"
)

// asText plans the writing of the receiver's elements as strings, for a file or
// a command: as fmt.Sprint does, but with a pair as (key,value) and a pointer
// as what it points to.
func (c *Call) asText() func(parent *node) *node {
	element, text := c.element(), types.Typ[types.String]
	if types.Identical(element, text) {
		return func(parent *node) *node { return parent }
	}
	f := must(c.Lifter.Methods(element, c.Pos))
	t := texter{prelude: c.prelude, kernel: f}
	f.Value = codegen.Write("func(x ", element, ") string { return ", t.of(element, codegen.Write("x")), " }")
	f.Signature = types.NewSignatureType(nil, nil, nil,
		types.NewTuple(types.NewParam(0, nil, "x", element)), types.NewTuple(types.NewParam(0, nil, "", text)), false)
	step := c.recordStep(func(w *writer, in value) value { return w.Call(f, in) })
	return func(parent *node) *node { return parent.Then(step) }
}

// texter adds to a kernel a function for each type that fmt would not write as wanted.
type texter struct {
	prelude codegen.Prelude
	kernel  *codegen.Kernel
	types   []types.Type
}

var sprint = codegen.Write(codegen.Import("fmt"), ".Sprint")

// of writes an expression for the text of x.
func (t *texter) of(typ types.Type, x codegen.Code) codegen.Code {
	if basic, ok := typ.Underlying().(*types.Basic); ok && !formatsItself(typ) {
		switch info := basic.Info(); {
		case info&types.IsString != 0:
			return codegen.Write("string(", x, ")")
		case info&types.IsInteger != 0 && info&types.IsUnsigned == 0:
			return codegen.Write(codegen.Import("strconv"), ".FormatInt(int64(", x, "), 10)")
		}
	}
	if FindFault(typ, t.special).Reason == "" {
		return codegen.Write(sprint, "(", x, ")")
	}
	i := slices.IndexFunc(t.types, func(known types.Type) bool { return types.Identical(known, typ) })
	name := func() codegen.Private { return codegen.Private(fmt.Sprint("text_", i)) }
	if i < 0 {
		i, t.types = len(t.types), append(t.types, typ)
		body := t.body(typ)
		t.kernel.Decls.Line("func ", name(), "(x ", typ, ") string {\n", body, "\n}")
	}
	return codegen.Write(name(), "(", x, ")")
}

// special is the Rule that finds pairs and pointers.
func (t *texter) special(typ types.Type) (reason string, whole bool) {
	if formatsItself(typ) {
		return "", true
	}
	if _, pointer := typ.Underlying().(*types.Pointer); pointer || t.prelude.Name(typ) == "Pair" {
		return "special", false
	}
	_, whole = NotData(typ)
	return "", whole
}

func (t *texter) body(typ types.Type) codegen.Code {
	code := codegen.Write
	switch u := typ.Underlying().(type) {
	case *types.Pointer:
		return code("if x == nil {\nreturn \"<nil>\"\n}\nreturn ", t.of(u.Elem(), code("*x")))
	case *types.Map:
		return code("texts := map[", u.Key(), "]string{}\nfor k, v := range x {\ntexts[k] = ", t.of(u.Elem(), code("v")),
			"\n}\nreturn ", sprint, "(texts)")
	case *types.Struct:
		punctuation := [3]string{`"{"`, `" "`, `"}"`}
		if t.prelude.Name(typ) == "Pair" {
			punctuation = [3]string{`"("`, `","`, `")"`}
		}
		text := code("return ")
		for i := range u.NumFields() {
			text.Add(punctuation[min(i, 1)], " + ", t.of(u.Field(i).Type(), code("x.", codegen.FieldName(u.Field(i)))), " + ")
		}
		return code(text, punctuation[2])
	default:
		element := u.(interface{ Elem() types.Type }).Elem()
		return code("texts := make([]string, len(x))\nfor i, v := range x {\ntexts[i] = ", t.of(element, code("v")),
			"\n}\nreturn \"[\" + ", codegen.Import("strings"), ".Join(texts, \" \") + \"]\"")
	}
}

// formatsItself reports whether fmt leaves a type's text to one of its methods.
func formatsItself(t types.Type) bool {
	methods := types.NewMethodSet(t)
	return slices.ContainsFunc([]string{"String", "Error", "Format"}, func(name string) bool { return methods.Lookup(nil, name) != nil })
}

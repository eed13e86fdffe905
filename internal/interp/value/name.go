package value

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// String gives the type's name as %T prints it.
func (t *Type) String() string {
	if t.native {
		return t.Reflect.String()
	}
	return namer{locals: &t.table.locals}.name(t.Go)
}

// A namer spells types as Go's runtime does.
type namer struct {
	fullPaths bool    // as in type arguments
	locals    *locals // may be nil
}

func (n namer) name(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return basicTypes[t.Kind()].String()
	case *types.Named:
		return n.named(t)
	case *types.Pointer:
		return "*" + n.name(t.Elem())
	case *types.Slice:
		return "[]" + n.name(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), n.name(t.Elem()))
	case *types.Map:
		return "map[" + n.name(t.Key()) + "]" + n.name(t.Elem())
	case *types.Chan:
		elem := n.name(t.Elem())
		if t.Dir() == types.SendRecv && strings.HasPrefix(elem, "<-") {
			elem = "(" + elem + ")"
		}
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + elem
	case *types.Signature:
		return "func" + n.signature(t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			fields = append(fields, n.field(t.Field(i), t.Tag(i)))
		}
		return braced("struct", fields)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			methods = append(methods, m.Id()+n.signature(m.Signature()))
		}
		return braced("interface", methods)
	}
	return t.String()
}

func braced(keyword string, items []string) string {
	if len(items) == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(items, "; ") + " }"
}

func (n namer) named(t *types.Named) string {
	name := t.Obj().Name()
	if pkg := t.Obj().Pkg(); pkg != nil && n.fullPaths {
		name = pkg.Path() + "." + name
	} else if pkg != nil {
		name = pkg.Name() + "." + name
	}
	outer, number := n.locals.of(t.Obj())
	var lists []string
	for _, args := range [][]types.Type{outer, slices.Collect(t.TypeArgs().Types())} {
		var names []string
		for _, arg := range args {
			names = append(names, namer{fullPaths: true, locals: n.locals}.name(arg))
		}
		if names != nil {
			lists = append(lists, strings.Join(names, ","))
		}
	}
	if lists != nil {
		name += "[" + strings.Join(lists, ";") + "]"
	}
	if n.fullPaths && number > 0 {
		name += "·" + strconv.Itoa(number)
	}
	return name
}

func (n namer) field(field *types.Var, tag string) string {
	text := n.name(field.Type())
	switch {
	case field.Embedded():
	case n.fullPaths:
		text = field.Id() + " " + text
	default:
		text = field.Name() + " " + text
	}
	if tag != "" {
		text += " " + strconv.Quote(tag)
	}
	return text
}

func (n namer) signature(sig *types.Signature) string {
	var names []string
	for _, part := range partsOf(sig) {
		names = append(names, n.name(part))
	}
	params, results := names[:sig.Params().Len()], names[sig.Params().Len():]
	if sig.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

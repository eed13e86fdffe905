package shim

import (
	"cmp"
	"go/types"
	html "html/template"
	"reflect"
	"regexp"
	"strings"
	text "text/template"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// Templates reach into data by reflection, so they get it without boxes. They
// cannot see the program's methods: a template that would use one is refused.

func (s *Set) template(fn *types.Func, original reflect.Value) Shim {
	switch fn.Name() {
	case "Execute", "ExecuteTemplate":
		call := run.NativeCallee(original).Native
		return Shim{
			Check: func(t *value.Type) error { return checkTemplateData(t, "") },
			Func: reflect.MakeFunc(original.Type(), func(in []reflect.Value) []reflect.Value {
				data := &in[len(in)-1]
				u := newUnboxer(templateSource(in[0].Interface()))
				*data = u.copy(*data)
				if err := s.checkFuncs(in[0], u); err != nil {
					run.Abort(err)
				}
				return call(in)
			}),
		}
	case "IsTrue":
		return Shim{Func: MapArguments(original, Unbox)}
	case "Funcs":
		return Shim{Func: reflect.MakeFunc(original.Type(), func(in []reflect.Value) []reflect.Value {
			out := original.Call([]reflect.Value{in[0], newUnboxer("").copy(in[1])})
			s.addFuncs(in[0], in[1])
			return out
		})}
	case "Clone":
		return Shim{Func: reflect.MakeFunc(original.Type(), func(in []reflect.Value) []reflect.Value {
			out := original.Call(in)
			if funcs := s.funcsOf(in[0]); funcs != nil && !out[0].IsNil() {
				s.templateFuncs.Store(familyOf(out[0]), funcs)
			}
			return out
		})}
	}
	return Shim{Func: original}
}

// templateSource gives the text of a template and of all that it can invoke.
func templateSource(template any) string {
	var source strings.Builder
	switch template := template.(type) {
	case *text.Template:
		for _, t := range template.Templates() {
			if t.Tree != nil {
				source.WriteString(t.Root.String())
			}
		}
	case *html.Template:
		for _, t := range template.Templates() {
			if t.Tree != nil {
				source.WriteString(t.Tree.Root.String())
			}
		}
	}
	return source.String()
}

func checkTemplateData(t *value.Type, source string) error {
	if !t.Native() && regexp.MustCompile(`%([+#]v|T)`).MatchString(source) {
		return refuseIf(true, "a template that prints names with printf,", t, ",")
	}
	method := ownMethod(t, func(name string) bool {
		return name == "String" || name == "Error" || name == "Format" ||
			regexp.MustCompile(`\.`+name+`\b`).MatchString(source)
	})
	return refuseIf(method != "", "running a template", t, ", with its method "+method+",")
}

func newUnboxer(source string) *unboxer {
	return &unboxer{source: source, copies: map[copyKey]reflect.Value{}, checked: map[*value.Type]bool{}}
}

type copyKey struct {
	address uintptr
	t       reflect.Type
}

type unboxer struct {
	source  string
	copies  map[copyKey]reflect.Value // of pointers and maps, which may form cycles
	checked map[*value.Type]bool

	declared  *value.Type // the first type that lost its box
	looseFunc bool        // the data holds a function that takes any
}

// copy gives v, or a copy in which no interface holds a box.
func (u *unboxer) copy(v reflect.Value) reflect.Value {
	t := v.Type()
	compiled := t.Kind() == reflect.Struct && t.Name() != "" || t.Kind() == reflect.Pointer && t.Elem().Name() != ""
	if compiled || v.IsZero() {
		return v
	}
	out := reflect.New(t).Elem()
	out.Set(v)
	switch t.Kind() {
	case reflect.Interface:
		if t.NumMethod() == 0 {
			out.Set(u.copy(u.open(v.Interface())))
		}
	case reflect.Func:
		u.looseFunc = u.looseFunc || takesAny(t)
	case reflect.Pointer, reflect.Map:
		return u.copyReference(v)
	case reflect.Struct:
		for i := range t.NumField() {
			if t.Field(i).IsExported() {
				out.Field(i).Set(u.copy(v.Field(i)))
			}
		}
	case reflect.Slice:
		out.Set(reflect.MakeSlice(t, v.Len(), v.Len()))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			out.Index(i).Set(u.copy(v.Index(i)))
		}
	}
	return out
}

func (u *unboxer) open(x any) reflect.Value {
	v, ok := value.Boxed(x)
	if !ok {
		return reflect.ValueOf(x)
	}
	if !u.checked[v.Type] {
		if err := checkTemplateData(v.Type, u.source); err != nil {
			run.Abort(err)
		}
		u.checked[v.Type], u.declared = true, cmp.Or(u.declared, v.Type)
	}
	return v.Data
}

func (u *unboxer) copyReference(v reflect.Value) reflect.Value {
	key := copyKey{v.Pointer(), v.Type()}
	if known, ok := u.copies[key]; ok {
		return known
	}
	if v.Kind() == reflect.Pointer {
		u.copies[key] = reflect.New(v.Type().Elem())
		u.copies[key].Elem().Set(u.copy(v.Elem()))
		return u.copies[key]
	}
	u.copies[key] = reflect.MakeMap(v.Type())
	for k, elem := range v.Seq2() {
		u.copies[key].SetMapIndex(u.copy(k), u.copy(elem))
	}
	return u.copies[key]
}

package shim

import (
	"cmp"
	"go/types"
	html "html/template"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"goshell/internal/interp/value"
)

// A template passes values to its functions without their boxes. One that takes
// any could not tell a declared type from its underlying type, so that is refused.

// funcTypes has the types of a template's functions, by name. It never changes once stored.
type funcTypes map[string]*value.Type

// familyOf identifies the associated templates, which share their functions.
func familyOf(template reflect.Value) any {
	if template.Type() == reflect.TypeFor[*html.Template]() {
		template = template.Elem().FieldByName("text")
	}
	return template.Elem().FieldByName("common").UnsafePointer()
}

func (s *Set) funcsOf(template reflect.Value) funcTypes {
	stored, _ := s.templateFuncs.Load(familyOf(template))
	funcs, _ := stored.(funcTypes)
	return funcs
}

func (s *Set) addFuncs(template, funcMap reflect.Value) {
	funcs := funcTypes{}
	maps.Copy(funcs, s.funcsOf(template))
	for name, fn := range funcMap.Seq2() {
		funcs[name.String()] = s.Types.Unbox(fn.Interface()).Type
	}
	s.templateFuncs.Store(familyOf(template), funcs)
}

// checkFuncs checks the functions that a template names, once u has copied its data.
func (s *Set) checkFuncs(template reflect.Value, u *unboxer) error {
	named := func(name string) bool {
		return regexp.MustCompile(`(?s)\{\{(.*[ (|])?` + name + `[ )|}]`).MatchString(u.source)
	}
	funcs, declared, loose := s.funcsOf(template), u.declared, ""
	if u.looseFunc && named("call") {
		loose = "call"
	}
	for _, name := range slices.Sorted(maps.Keys(funcs)) {
		t := funcs[name]
		if t.Native() && !takesAny(t.Reflect) || !named(name) {
			continue
		}
		if takesAny(t.Reflect) {
			loose = name
		}
		if result := s.Types.Must(t.Go.Underlying().(*types.Signature).Results().At(0).Type()); !result.Native() {
			if err := checkTemplateData(result, u.source); err != nil {
				return err
			}
			declared = cmp.Or(declared, result)
		}
	}
	return refuseIf(loose != "" && declared != nil, "passing values to the template function "+loose+", which takes any,", declared, "")
}

// takesAny reports whether a parameter of fn is any, a slice or map of any, or a reflect.Value.
func takesAny(fn reflect.Type) bool {
	for t := range fn.Ins() {
		if t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
			t = t.Elem()
		}
		if t == anyType || t == reflect.TypeFor[reflect.Value]() {
			return true
		}
	}
	return false
}

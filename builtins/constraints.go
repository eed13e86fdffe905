package builtins

import (
	"fmt"
	"go/types"
	"slices"

	"goshell/engine/codegen"
	"goshell/internal/diag"
)

// Satisfies says why a type does not meet a constraint, or gives nil:
//
//   - data can be copied between processes;
//   - a key is comparable data without pointers;
//   - an ordered type is a key without complex numbers or interfaces;
//   - a number is an integer or a float.
//
// A type parameter meets them all; each instance is checked when it runs.
func Satisfies(constraint string, t types.Type) error {
	var fault Fault
	var advice string
	switch constraint {
	case "number":
		if _, generic := types.Unalias(t).(*types.TypeParam); !generic && !isNumber(t) {
			return fmt.Errorf("%s is not a number; Map to one first", diag.TypeName(t))
		}
	case "data":
		fault, advice = FindFault(t, NotData), "is not data that can travel between tasks"
	case "key":
		fault, advice = FindFault(t, notKey), "cannot be a key"
	case "ordered":
		fault, advice = FindFault(t, notOrdered), "has no order"
	}
	if fault.Reason == "" {
		return nil
	}
	return fmt.Errorf("%s %s: %s", diag.TypeName(t), advice, fault)
}

func isNumber(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsInteger|types.IsFloat) != 0
}

// Fault is the part of a type that breaks a rule. With no Reason, there is none.
type Fault struct {
	Field  string // as "Owner.Tags"; empty for the type itself or its elements
	Reason string // as "a channel"
}

func (f Fault) String() string {
	if f.Field == "" {
		return "it holds " + f.Reason
	}
	return fmt.Sprintf("its field %s holds %s", f.Field, f.Reason)
}

// Rule says why a type itself is not allowed, or that it is allowed whole,
// whatever is in it. With neither, its parts decide.
type Rule func(t types.Type) (reason string, whole bool)

// FindFault applies a rule to a type and all that it holds.
func FindFault(t types.Type, rule Rule) Fault {
	var seen []types.Type
	var find func(t types.Type) Fault
	find = func(t types.Type) Fault {
		t = types.Unalias(t)
		_, generic := t.(*types.TypeParam)
		if generic || slices.ContainsFunc(seen, func(s types.Type) bool { return types.Identical(s, t) }) {
			return Fault{}
		}
		seen = append(seen, t)
		if reason, whole := rule(t); reason != "" || whole {
			return Fault{Reason: reason}
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			for field := range u.Fields() {
				if fault := find(field.Type()); fault.Reason != "" {
					if fault.Field != "" {
						fault.Field = "." + fault.Field
					}
					return Fault{field.Name() + fault.Field, fault.Reason}
				}
			}
		case *types.Map:
			if fault := find(u.Key()); fault.Reason != "" {
				return fault
			}
			return find(u.Elem())
		case interface{ Elem() types.Type }:
			return find(u.Elem())
		}
		return Fault{}
	}
	return find(t)
}

// Handle gives "RDD", "Broadcast", "Accumulator" or "SparkContext" for those predeclared types, and else "".
func Handle(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !codegen.IsUsers(named.Obj()) {
		return ""
	}
	// Only the prelude declares the option types, and users can declare their own RDD.
	option := named.Obj().Pkg().Scope().Lookup("OverwriteOption")
	if name := named.Obj().Name(); option != nil && option.Pkg() == named.Obj().Pkg() &&
		slices.Contains([]string{"RDD", "Broadcast", "Accumulator", "SparkContext"}, name) {
		return name
	}
	return ""
}

// NotData is the Rule for data.
func NotData(t types.Type) (reason string, whole bool) {
	switch Handle(t) {
	case "":
	case "RDD":
		return "an RDD; RDDs cannot be nested, so use Join, or Collect and Broadcast", false
	default:
		return "a handle of type " + diag.TypeName(t), false
	}
	for _, plain := range [][2]string{{"time", "Time"}, {"math/big", "Int"}, {"math/big", "Rat"}, {"math/big", "Float"}} {
		if codegen.IsNamed(t, plain[0], plain[1]) {
			return "", true
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Chan:
		return "a channel", false
	case *types.Signature:
		return "a function", false
	case *types.Interface:
		if !u.Empty() {
			return "a value of the interface type " + diag.TypeName(t) + "; use a concrete type", false
		}
	case *types.Basic:
		if u.Kind() == types.UnsafePointer || u.Kind() == types.UntypedNil {
			return "a value of type " + diag.TypeName(t), false
		}
	case *types.Struct:
		for field := range u.Fields() {
			if !field.Exported() && !codegen.IsUsers(field) {
				return "a " + diag.TypeName(t) + ", whose insides are private", false
			}
		}
	}
	return "", false
}

func notKey(t types.Type) (reason string, whole bool) {
	switch t.Underlying().(type) {
	case *types.Slice:
		return "a slice; use an array, a struct, or a string from strings.Join", false
	case *types.Map:
		return "a map; use a struct, or a string from fmt.Sprint", false
	case *types.Pointer:
		return "a pointer; use what it points to", false
	}
	reason, _ = NotData(t)
	return reason, codegen.IsNamed(t, "time", "Time")
}

func notOrdered(t types.Type) (reason string, whole bool) {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return "an interface value; use a concrete type", false
	case *types.Basic:
		if u.Info()&types.IsComplex != 0 {
			return "a complex number", false
		}
	}
	return notKey(t)
}

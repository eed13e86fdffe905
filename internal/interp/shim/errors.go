package shim

import (
	"errors"
	"reflect"
	"slices"

	"goshell/internal/interp/value"
)

func (s *Set) errors(name string) any {
	switch name {
	case "errors.Is":
		return errorIs
	case "errors.As":
		return s.errorAs
	}
	return nil
}

// anyInTree reports whether test holds for err or for an error that it wraps.
func anyInTree(err error, test func(error) bool) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		if test(err) {
			return true
		}
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			return slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return anyInTree(err, test) })
		}
	}
	return false
}

// errorIs knows, unlike errors.Is, whether a boxed target can be compared.
func errorIs(err, target error) bool {
	boxed, ok := value.Boxed(target)
	if !ok {
		return errors.Is(err, target)
	}
	return anyInTree(err, func(err error) bool {
		if boxed.Type.Reflect.Comparable() && value.Equal(err, target) {
			return true
		}
		is, ok := err.(interface{ Is(error) bool })
		return ok && is.Is(target)
	})
}

func (s *Set) errorAs(err error, target any) bool {
	if err == nil {
		return false
	}
	pointer := s.Types.Unbox(target)
	switch {
	case target == nil:
		panic("errors: target cannot be nil")
	case pointer.Data.Kind() != reflect.Pointer || pointer.Data.IsNil():
		panic("errors: target must be a non-nil pointer")
	}
	variable := pointer.Elem()
	if variable.Data.Kind() != reflect.Interface && !variable.Type.Has("Error", "() string") {
		panic("errors: *target must be interface or implement error")
	}
	return anyInTree(err, func(err error) bool {
		if v, ok := variable.Type.Assert(err); ok {
			variable.Data.Set(v)
			return true
		}
		as, ok := err.(interface{ As(any) bool })
		return ok && as.As(target)
	})
}

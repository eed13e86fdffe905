package shim

import (
	"fmt"
	"go/types"
	"log/slog"
	"reflect"
	"slices"
	"strings"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

// reflecting adapts the functions that reflect on an argument of type any.
// Those that only hold it, such as list.PushBack, can keep its box.
func (s *Set) reflecting(fn *types.Func, original reflect.Value) Shim {
	name := fn.Pkg().Name() + "." + fn.Name()
	switch path := fn.Pkg().Path(); {
	case fn.FullName() == "reflect.TypeOf":
		return Shim{Func: reflect.ValueOf(typeOf)}
	case fn.FullName() == "reflect.ValueOf":
		return checked(original, Unbox, func(t *value.Type) error { return refuseIf(!t.Native(), name, t, "") })
	case path == "reflect" && slices.Contains(slices.Collect(original.Type().Ins()), reflect.TypeFor[reflect.Type]()):
		return Shim{Func: refusingViews(name, original)}
	case path == "sort", path == "encoding/binary", name == "reflect.Swapper", path == "runtime":
		return Shim{Func: MapArguments(original, Unbox)}
	case path == "fmt":
		return Shim{Func: MapArguments(original, implementing[fmt.Scanner](Unbox))}
	case path == "log/slog":
		return Shim{Func: MapArguments(original, forLogging)}
	case path == "encoding/xml":
		return checked(original, Unbox, func(t *value.Type) error { return checkXML(name, t) })
	case strings.HasSuffix(path, "/template"):
		return s.template(fn, original)
	}
	return Shim{Func: original}
}

func typeOf(x any) reflect.Type {
	if v, ok := value.Boxed(x); ok {
		return v.Type.View()
	}
	return reflect.TypeOf(x)
}

// refusingViews adapts a function such as reflect.New, which needs the runtime's own types.
func refusingViews(name string, fn reflect.Value) reflect.Value {
	call := run.NativeCallee(fn).Native
	return reflect.MakeFunc(fn.Type(), func(in []reflect.Value) []reflect.Value {
		for _, arg := range in {
			if t, ok := value.Viewed(arg.Interface()); ok {
				run.Abort(refuseIf(true, name, t, ""))
			}
		}
		return call(in)
	})
}

// implementing gives a boxed value that has the method as an I, and passes others to otherwise.
func implementing[I any](otherwise func(any) any) func(any) any {
	return func(x any) any {
		v, ok := value.Boxed(x)
		if ok && v.Type.Implements(reflect.TypeFor[I]()) {
			return v.As(reflect.TypeFor[I]()).Interface()
		}
		return otherwise(x)
	}
}

func forLogging(x any) any {
	return implementing[slog.LogValuer](func(x any) any {
		v, ok := value.Boxed(x)
		if !ok {
			return x
		}
		// Handlers would take the box of an error for a json.Marshaler.
		if err, isError := x.(error); isError && v.Type.Method("MarshalJSON") == nil {
			return fmt.Errorf("%w", err)
		}
		if v.Type.Has("MarshalText", "() ([]uint8, error)") {
			return v.ForJSON()
		}
		return x
	})(x)
}

// checked adapts fn so that check sees the type of each boxed argument, before change does.
func checked(fn reflect.Value, change func(any) any, check func(*value.Type) error) Shim {
	return Shim{Check: check, Func: MapArguments(fn, func(x any) any {
		if v, ok := value.Boxed(x); ok {
			if err := check(v.Type); err != nil {
				run.Abort(err)
			}
		}
		return change(x)
	})}
}

func refuseIf(wrong bool, function string, t *value.Type, reason string) error {
	if !wrong {
		return nil
	}
	return &value.Unsupported{Construct: fmt.Sprintf("%s on the declared type %s%s", function, t, reason)}
}

// ownMethod finds a method that the program declared on a type that t contains.
func ownMethod(t *value.Type, matches func(name string) bool) (found string) {
	t.Reaches(func(t *value.Type) bool {
		if t.Native() || t.Reflect.Kind() == reflect.Interface {
			return false
		}
		for _, name := range slices.Concat(t.MethodNames(), t.Pointer().MethodNames()) {
			if matches(name) {
				found = name
			}
		}
		return found != ""
	})
	return found
}

func checkXML(function string, t *value.Type) error {
	if method := ownMethod(t, func(name string) bool {
		return strings.Contains(name, "arshalXML") || strings.HasSuffix(name, "arshalText")
	}); method != "" {
		return refuseIf(true, function, t, ", with its method "+method+",")
	}
	if t.Native() || strings.Contains(function, "Decode") || strings.Contains(function, "Unmarshal") {
		return nil
	}
	if t.Reaches(func(t *value.Type) bool { return t.Reflect.Kind() == reflect.Interface }) {
		return refuseIf(true, function, t, ", with its interface field,")
	}
	// Without an XMLName, the element is named after the type.
	root := t.Reflect
	if root.Kind() == reflect.Pointer || root.Kind() == reflect.Slice {
		root = root.Elem()
	}
	named := function == "xml.EncodeElement"
	if root.Kind() == reflect.Struct && !named {
		_, named = root.FieldByName("XMLName")
	}
	return refuseIf(!named, function, t, ", without an XMLName field,")
}

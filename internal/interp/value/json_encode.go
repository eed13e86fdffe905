package value

import (
	"bytes"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// Package json handles the storage of most types as it would the types. What it
// cannot see is the program's own MarshalJSON and the like. A value that has
// such a method somewhere inside is taken apart, down to those methods.

const marshalShape = "() ([]uint8, error)"

// hasOwn reports whether the program gave t or *t a method with one of these names.
func (t *Type) hasOwn(names ...string) bool {
	return !t.native && slices.ContainsFunc(names, func(name string) bool {
		return t.Method(name) != nil || t.Pointer().Method(name) != nil
	})
}

// cached remembers a fact about t until methods change.
func (t *Type) cached(fact string, find func() bool) bool {
	facts := &t.methodSet().facts
	known, ok := facts.Load(fact)
	if !ok {
		known = find()
		facts.Store(fact, known)
	}
	return known.(bool)
}

func (t *Type) encodesItself() bool {
	return t.cached("encodes", func() bool {
		return t.Reaches(func(t *Type) bool {
			return t.Reflect.Kind() == reflect.Interface || t.hasOwn("MarshalJSON", "MarshalText", "IsZero")
		})
	})
}

// receiver gives v or its address, whichever has the method.
func (v Value) receiver(name, signature string) (Value, bool) {
	if v.Type.Has(name, signature) {
		return v, true
	}
	if v.Data.CanAddr() && v.Type.Pointer().Has(name, signature) {
		return v.Addr(), true
	}
	return v, false
}

// MarshalJSON serves boxes that package json meets inside other values.
func (b box) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // the outer encoder does that
	err := encoder.Encode(b.value().ForJSON())
	return out.Bytes(), err
}

// ForJSON gives a value that package json encodes as it would v. Pass the
// encoder's error through JSONError.
func (v Value) ForJSON() any {
	var walk jsonWalk
	out := v.forJSON(&walk)
	if walk.cycle != nil {
		return marshalFunc(func() ([]byte, error) {
			return nil, &json.UnsupportedValueError{Str: "encountered a cycle via " + walk.cycle.String()}
		})
	}
	return out
}

// JSONError strips from an encoder's error the layers that name stand-ins.
func JSONError(err error) error {
	for {
		layer, ok := err.(*json.MarshalerError)
		if !ok || layer.Type.PkgPath() != reflect.TypeFor[box]().PkgPath() {
			return err
		}
		err = layer.Err
	}
}

type marshalFunc func() ([]byte, error)

func (f marshalFunc) MarshalJSON() ([]byte, error) { return f() }

func (v Value) callMarshalJSON() ([]byte, error) {
	out := v.Call("MarshalJSON")
	err, _ := out[1].Interface().(error)
	if err == nil && !json.Valid(out[0].Bytes()) {
		err = json.Compact(new(bytes.Buffer), out[0].Bytes())
	}
	if err != nil {
		return nil, &json.MarshalerError{Type: v.Type.View(), Err: err}
	}
	return out[0].Bytes(), nil
}

// maxDepth is the nesting past which a value is taken to contain itself.
const maxDepth = 20_000

type jsonWalk struct {
	depth int
	cycle *Type
}

func (v Value) forJSON(walk *jsonWalk) any {
	walk.depth++
	defer func() { walk.depth-- }()
	if walk.depth > maxDepth && v.Data.Kind() != reflect.Interface {
		walk.cycle = v.Type
	}
	kind := v.Data.Kind()
	switch {
	case walk.cycle != nil:
		return nil
	case kind == reflect.Interface && !v.Data.IsNil():
		return v.Elem().forJSON(walk)
	case kind == reflect.Interface, kind == reflect.Pointer && v.Data.IsNil():
		return nil
	case !v.Type.encodesItself() && v.Data.CanAddr():
		return v.Data.Addr().Interface()
	case !v.Type.encodesItself():
		return v.Data.Interface()
	}
	if r, ok := v.receiver("MarshalJSON", marshalShape); ok {
		return marshalFunc(r.callMarshalJSON)
	}
	if r, ok := v.receiver("MarshalText", marshalShape); ok {
		return r.asTextMarshaler()
	}
	switch {
	case (kind == reflect.Slice || kind == reflect.Map) && v.Data.IsNil():
		return nil
	case kind == reflect.Pointer:
		return v.Elem().forJSON(walk)
	case kind == reflect.Slice || kind == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = v.Index(i).forJSON(walk)
		}
		return list
	case kind == reflect.Map:
		return v.mapForJSON(walk)
	case kind == reflect.Struct:
		return v.structForJSON(walk).Addr().Interface()
	}
	return v.Data.Interface()
}

// textMarshaler hides all of a box's methods but MarshalText.
type textMarshaler struct{ encoding.TextMarshaler }

func (v Value) asTextMarshaler() textMarshaler {
	return textMarshaler{v.As(reflect.TypeFor[encoding.TextMarshaler]()).Interface().(encoding.TextMarshaler)}
}

func (v Value) mapForJSON(walk *jsonWalk) any {
	key := v.Type.Key()
	keyType := key.Reflect
	if keyType.Kind() != reflect.String && key.Has("MarshalText", marshalShape) {
		keyType = reflect.TypeFor[textMarshaler]()
	}
	out := reflect.MakeMap(reflect.MapOf(keyType, anyType))
	for k, elem := range v.Data.Seq2() {
		if keyType != key.Reflect {
			k = reflect.ValueOf(Value{key, k}.asTextMarshaler())
		}
		out.SetMapIndex(k, anyValue(Value{v.Type.Elem(), elem}.forJSON(walk)))
	}
	return out.Interface()
}

func anyValue(x any) reflect.Value { return reflect.ValueOf(&x).Elem() }

// jsonTag splits a field's tag into its name and options.
func jsonTag(field reflect.StructField) (name string, options []string) {
	parts := strings.Split(field.Tag.Get("json"), ",")
	return parts[0], parts[1:]
}

// isPromoted reports whether JSON treats the fields of field as its struct's own.
func isPromoted(field reflect.StructField) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _ := jsonTag(field)
	return field.Anonymous && name == "" && t.Kind() == reflect.Struct
}

// A mirror is a struct in the making, with some of another's fields replaced.
type mirror struct {
	fields []reflect.StructField
	values []reflect.Value
}

func (m *mirror) add(field reflect.StructField, v reflect.Value) {
	m.fields = append(m.fields, reflect.StructField{Name: field.Name, Tag: field.Tag, Type: v.Type(), Anonymous: isPromoted(field)})
	m.values = append(m.values, v)
}

func (m *mirror) build() reflect.Value {
	out := reflect.New(reflect.StructOf(m.fields)).Elem()
	for i, v := range m.values {
		out.Field(i).Set(v)
	}
	return out
}

func isHidden(field reflect.StructField) bool {
	return !field.IsExported() || field.Tag.Get("json") == "-"
}

func (v Value) structForJSON(walk *jsonWalk) reflect.Value {
	var m mirror
	for i := range v.Data.NumField() {
		field, part := v.Type.Reflect.Field(i), v.Field(i)
		switch {
		case isHidden(field):
		case isPromoted(field):
			if part.Data.Kind() == reflect.Pointer {
				part = part.Elem()
			}
			if part.Type != nil {
				m.add(field, part.structForJSON(walk))
			}
		case !part.Type.encodesItself():
			m.add(field, part.Data)
		case !part.isOmitted(field):
			m.add(field, anyValue(part.forJSON(walk)))
		}
	}
	return m.build()
}

// isOmitted applies the options omitempty and omitzero.
func (v Value) isOmitted(field reflect.StructField) bool {
	_, options := jsonTag(field)
	kind := v.Data.Kind()
	if slices.Contains(options, "omitempty") && kind != reflect.Struct {
		if isComposite(kind) && v.Len() == 0 || !isComposite(kind) && v.Data.IsZero() {
			return true
		}
	}
	if !slices.Contains(options, "omitzero") {
		return false
	}
	r, ok := Value{v.Type, Addressable(v.Data)}.receiver("IsZero", "() bool")
	if !ok || (kind == reflect.Pointer || kind == reflect.Interface) && v.Data.IsNil() {
		return v.Data.IsZero()
	}
	if kind == reflect.Interface {
		r = r.Elem()
	}
	return r.Call("IsZero")[0].Bool()
}

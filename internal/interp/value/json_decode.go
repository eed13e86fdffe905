package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/types"
	"reflect"
	"strings"
)

const unmarshalShape = "([]uint8) error"

// JSONOptions are the settings of a json.Decoder.
type JSONOptions struct{ UseNumber, DisallowUnknownFields bool }

// DecodeJSON is json.Unmarshal for the pointer v.
func (v Value) DecodeJSON(data []byte, options JSONOptions) error {
	if !json.Valid(data) {
		return json.Unmarshal(data, new(any))
	}
	if v.Data.Kind() != reflect.Pointer || v.Data.IsNil() {
		return &json.InvalidUnmarshalError{Type: v.Type.View()}
	}
	err := options.decode(bytes.TrimSpace(data), v.Elem())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Struct == "" {
		nameMismatch(mismatch, v.Type)
	}
	return err
}

// decodesItself reports whether package json alone could get t wrong. An
// interface may have methods, or hold a boxed pointer to decode into.
func (t *Type) decodesItself() bool {
	return t.cached("decodes", func() bool {
		return t.Reaches(func(t *Type) bool {
			return t.Reflect.Kind() == reflect.Interface || t.hasOwn("UnmarshalJSON", "UnmarshalText")
		})
	})
}

func (o JSONOptions) plain(data []byte, pointer any) error {
	if o == (JSONOptions{}) {
		return json.Unmarshal(data, pointer)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if o.UseNumber {
		decoder.UseNumber()
	}
	if o.DisallowUnknownFields {
		decoder.DisallowUnknownFields()
	}
	return decoder.Decode(pointer)
}

func (v Value) callUnmarshal(method string, data []byte) error {
	err, _ := v.Call(method, reflect.ValueOf(data))[0].Interface().(error)
	return err
}

type textUnmarshaler struct{ receiver Value }

func (u *textUnmarshaler) UnmarshalText(text []byte) error {
	return u.receiver.callUnmarshal("UnmarshalText", text)
}

// decode fills the variable v from one valid JSON value.
func (o JSONOptions) decode(data []byte, v Value) error {
	kind, null := v.Data.Kind(), string(data) == "null"
	switch pointer := v.Addr(); {
	case !v.Type.decodesItself(), v.Type.native && kind != reflect.Interface && v.Data.IsZero():
	case pointer.Type.Has("UnmarshalJSON", unmarshalShape):
		return pointer.callUnmarshal("UnmarshalJSON", data)
	case null:
	case pointer.Type.Has("UnmarshalText", unmarshalShape):
		if data[0] != '"' {
			return mismatch(data, v.Type)
		}
		return o.plain(data, &textUnmarshaler{pointer})
	case kind == reflect.Interface:
		if held := v.Elem(); held.Data.Kind() == reflect.Pointer && !held.Data.IsNil() && held.Data.Pointer() != pointer.Data.Pointer() {
			return o.decode(data, held.Elem())
		}
		if v.Type.HasMethods() {
			return mismatch(data, v.Type)
		}
	case kind == reflect.Pointer:
		if v.Data.IsNil() {
			v.Data.Set(reflect.New(v.Type.Reflect.Elem()))
		}
		return o.decode(data, v.Elem())
	case data[0] == '[' && (kind == reflect.Slice || kind == reflect.Array):
		return o.decodeList(data, v)
	case data[0] == '{' && kind == reflect.Map:
		return o.decodeMap(data, v)
	case data[0] == '{' && kind == reflect.Struct:
		var failures firstError
		m, finish := o.structMirror(v, &failures)
		failures.note(o.plain(data, m.Addr().Interface()))
		finish(m)
		return failures.err
	}
	return o.plain(data, v.Data.Addr().Interface())
}

func mismatch(data []byte, t *Type) error {
	kind := map[byte]string{'"': "string", '{': "object", '[': "array", 't': "bool", 'f': "bool"}[data[0]]
	if kind == "" {
		kind = "number"
	}
	return &json.UnmarshalTypeError{Value: kind, Type: t.View()}
}

// firstError keeps the first error, since decoding goes on after a mismatch.
type firstError struct{ err error }

func (f *firstError) note(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (o JSONOptions) decodeList(data []byte, v Value) error {
	var items []json.RawMessage
	failures := firstError{json.Unmarshal(data, &items)}
	if v.Data.Kind() == reflect.Slice {
		if v.Data.IsNil() || len(items) == 0 {
			v.Data.Set(reflect.MakeSlice(v.Type.Reflect, 0, 0))
		}
		v.Data.Grow(max(0, len(items)-v.Len()))
		v.Data.SetLen(len(items))
	}
	for i := range v.Len() {
		if i < len(items) {
			failures.note(o.decode(items[i], v.Index(i)))
		} else {
			v.Data.Index(i).SetZero()
		}
	}
	return failures.err
}

func (o JSONOptions) decodeMap(data []byte, v Value) error {
	keyType := v.Type.Key().Reflect
	textKeys := v.Type.Key().Pointer().Has("UnmarshalText", unmarshalShape)
	if textKeys {
		keyType = reflect.TypeFor[string]()
	}
	entries := reflect.New(reflect.MapOf(keyType, reflect.TypeFor[json.RawMessage]()))
	failures := firstError{json.Unmarshal(data, entries.Interface())}
	if v.Data.IsNil() {
		v.Data.Set(reflect.MakeMap(v.Type.Reflect))
	}
	keys, items := v.Type.table.Unbox(entries.Elem().Interface()).rawEntries()
	for i, key := range keys {
		if textKeys {
			parsed := v.Type.Key().New()
			if err := parsed.Addr().callUnmarshal("UnmarshalText", []byte(key.String())); err != nil {
				return err
			}
			key = parsed.Data
		}
		elem := v.Type.Elem().New()
		failures.note(o.decode(items[i], elem))
		v.Data.SetMapIndex(key, elem.Data)
	}
	return failures.err
}

// rawEntries lists a map of raw messages in a fixed order.
func (v Value) rawEntries() (keys []reflect.Value, items [][]byte) {
	sorted, values := v.Entries()
	for i, key := range sorted {
		keys, items = append(keys, key.Data), append(items, values[i].Data.Bytes())
	}
	return keys, items
}

// structMirror makes a struct for package json to fill in place of v. Fields
// that it could get wrong are kept raw. finish moves the outcome into v.
func (o JSONOptions) structMirror(v Value, failures *firstError) (out reflect.Value, finish func(reflect.Value)) {
	var m mirror
	var steps []func(reflect.Value)
	for i := range v.Data.NumField() {
		field, part := v.Type.Reflect.Field(i), v.Field(i)
		switch {
		case isHidden(field), isPromoted(field) && part.Type == v.Type.Pointer():
		case isPromoted(field):
			target := part
			if part.Data.Kind() == reflect.Pointer {
				if target = part.Elem(); target.Type == nil {
					target = part.Type.Elem().New()
				}
			}
			inner, finishInner := o.structMirror(target, failures)
			m.add(field, inner)
			steps = append(steps, func(filled reflect.Value) {
				if part.Data.Kind() == reflect.Pointer && !filled.IsZero() {
					part.Data.Set(target.Data.Addr())
				}
				finishInner(filled)
			})
		case !part.Type.decodesItself():
			m.add(field, part.Data)
			steps = append(steps, part.Data.Set)
		default:
			m.add(field, reflect.ValueOf(json.RawMessage(nil)))
			steps = append(steps, func(raw reflect.Value) {
				if raw.Len() > 0 {
					failures.note(inField(field, o.decode(raw.Bytes(), part)))
				}
			})
		}
	}
	return m.build(), func(filled reflect.Value) {
		for i, step := range steps {
			step(filled.Field(i))
		}
	}
}

func jsonName(field reflect.StructField) string {
	if name, _ := jsonTag(field); name != "" {
		return name
	}
	return field.Name
}

// inField adds field to the path of a mismatch.
func inField(field reflect.StructField, err error) error {
	if mismatch, ok := err.(*json.UnmarshalTypeError); ok {
		mismatch.Struct, mismatch.Field = "", strings.TrimSuffix(jsonName(field)+"."+mismatch.Field, ".")
	}
	return err
}

// nameMismatch puts the program's names for types into an error that arose in t.
func nameMismatch(mismatch *json.UnmarshalTypeError, t *Type) {
	hasElem := func(t *Type) bool {
		kind := t.Reflect.Kind()
		return kind == reflect.Pointer || isComposite(kind) && kind != reflect.Struct
	}
	const maxSteps = 100 // types can be cycles
	promoted := false
	for name := range strings.FieldsFuncSeq(mismatch.Field, func(r rune) bool { return r == '.' }) {
		for step := 0; step < maxSteps && hasElem(t); step++ {
			t = t.Elem()
		}
		if _, ok := t.Go.Underlying().(*types.Struct); !ok || t.opaque {
			return
		}
		if !promoted {
			mismatch.Struct = t.View().Name()
		}
		for field := range t.Reflect.Fields() {
			if jsonName(field) == name {
				if name == field.Name {
					mismatch.Field = strings.Replace(mismatch.Field, name, t.FieldName(field.Index[0]), 1)
				}
				t, promoted = t.Field(field.Index[0]), isPromoted(field)
				break
			}
		}
	}
	for step := 0; step < maxSteps && t.Reflect != mismatch.Type && hasElem(t); step++ {
		t = t.Elem()
	}
	if t.Reflect == mismatch.Type {
		mismatch.Type = t.View()
	}
}

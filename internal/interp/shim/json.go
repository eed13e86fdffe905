package shim

import (
	"encoding/json"
	"reflect"

	"goshell/internal/interp/value"
)

func (s *Set) json(name string) any {
	switch name {
	case "encoding/json.Marshal":
		return func(v any) ([]byte, error) {
			data, err := json.Marshal(forJSON(v))
			return data, value.JSONError(err)
		}
	case "encoding/json.MarshalIndent":
		return func(v any, prefix, indent string) ([]byte, error) {
			data, err := json.MarshalIndent(forJSON(v), prefix, indent)
			return data, value.JSONError(err)
		}
	case "(*encoding/json.Encoder).Encode":
		return func(e *json.Encoder, v any) error { return value.JSONError(e.Encode(forJSON(v))) }
	case "encoding/json.Unmarshal":
		return s.unmarshal
	case "(*encoding/json.Decoder).Decode":
		return s.decode
	}
	return nil
}

func forJSON(x any) any {
	if v, ok := value.Boxed(x); ok {
		return v.ForJSON()
	}
	return x
}

// needsHelp reports whether package json cannot decode into target by itself.
func needsHelp(target any) bool {
	// An interface that is already set may hold a boxed pointer to decode into.
	v := reflect.ValueOf(target)
	return isBoxed(target) || v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Elem().Name() == "" && !v.Elem().IsZero()
}

func (s *Set) unmarshal(data []byte, target any) error {
	if !needsHelp(target) {
		return json.Unmarshal(data, target)
	}
	return s.Types.Unbox(target).DecodeJSON(data, value.JSONOptions{})
}

func (s *Set) decode(d *json.Decoder, target any) error {
	if !needsHelp(target) {
		return d.Decode(target)
	}
	var raw json.RawMessage
	if err := d.Decode(&raw); err != nil {
		return err
	}
	// A Decoder has no getters for its settings.
	state := reflect.ValueOf(d).Elem().FieldByName("d")
	return s.Types.Unbox(target).DecodeJSON(raw, value.JSONOptions{
		UseNumber:             state.FieldByName("useNumber").Bool(),
		DisallowUnknownFields: state.FieldByName("disallowUnknownFields").Bool(),
	})
}

package input

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/types/typeutil"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
	"goshell/internal/diag"
)

// schemaBuilder describes an element type for the readers of CSV and JSON.
type schemaBuilder struct {
	csv     bool
	schema  source.Schema
	indexes typeutil.Map
}

func schemaOf(element types.Type, format source.Format) (source.Schema, error) {
	b := &schemaBuilder{csv: format == source.CSV}
	if _, err := b.add(element); err != nil {
		return nil, err
	}
	if b.csv {
		return b.schema, checkRow(b.schema)
	}
	return b.schema, nil
}

func isTime(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == "time" && named.Obj().Name() == "Time"
}

// add gives the index of a type's description.
func (b *schemaBuilder) add(t types.Type) (int, error) {
	if index, ok := b.indexes.At(t).(int); ok {
		return index, nil
	}
	index := b.addOpaque(t)
	b.indexes.Set(t, index)
	described := b.schema[index]
	err := b.describe(t, &described)
	b.schema[index] = described
	return index, err
}

func (b *schemaBuilder) addOpaque(t types.Type) int {
	b.schema = append(b.schema, source.Type{Shape: source.Opaque, Name: diag.TypeName(t), Zero: zeroOf(t)})
	return len(b.schema) - 1
}

func (b *schemaBuilder) describe(t types.Type, d *source.Type) (err error) {
	if isTime(t) {
		d.Shape = source.Time
		return nil
	}
	if err := checkNoUnmarshaler(t); err != nil {
		return err
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		d.Shape, d.Bits = basicShape(u), 8*sizeOf(u)
	case *types.Interface:
		if u.Empty() {
			d.Shape = source.Any
		}
	case *types.Pointer:
		d.Shape = source.Pointer
		d.Elem, err = b.add(u.Elem())
	case *types.Slice:
		d.Shape = source.Slice
		if d.Elem, err = b.add(u.Elem()); b.schema[d.Elem].Shape == source.Uint && b.schema[d.Elem].Bits == 8 {
			d.Shape = source.Bytes
		}
	case *types.Array:
		d.Shape, d.Len = source.Array, int(u.Len())
		d.Elem, err = b.add(u.Elem())
	case *types.Map:
		d.Shape = source.Map
		if d.Key, err = b.add(u.Key()); err != nil {
			return err
		}
		if shape := b.schema[d.Key].Shape; shape != source.String && shape != source.Int && shape != source.Uint {
			return fmt.Errorf("cannot read %s: a map's keys must be strings or integers", d.Name)
		}
		d.Elem, err = b.add(u.Elem())
	case *types.Struct:
		d.Shape = source.Struct
		d.Fields, err = b.fields(u)
	}
	if d.Shape == source.Opaque {
		return fmt.Errorf("cannot read %s from a file", d.Name)
	}
	return err
}

func basicShape(t *types.Basic) source.Shape {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return source.Bool
	case info&types.IsUnsigned != 0:
		return source.Uint
	case info&types.IsInteger != 0:
		return source.Int
	case info&types.IsFloat != 0:
		return source.Float
	case info&types.IsString != 0:
		return source.String
	}
	return source.Opaque
}

// checkNoUnmarshaler refuses a type that expects to decode itself: readers run no user code.
func checkNoUnmarshaler(t types.Type) error {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		for method := range named.Methods() {
			if name := method.Name(); name == "UnmarshalJSON" || name == "UnmarshalText" {
				return fmt.Errorf("the reader would not call the method %s of %s; read the value as a string or any and convert it in Map", name, diag.TypeName(t))
			}
		}
	}
	return nil
}

// fields lists a struct's fields, with those of embedded structs in their place.
func (b *schemaBuilder) fields(s *types.Struct) ([]source.Field, error) {
	var fields, own []source.Field
	var promoted []int
	for i := range s.NumFields() {
		declared := s.Field(i)
		if declared.Name() == "_" { // blank fields are not encoded
			continue
		}
		field, named, err := b.readTags(declared, reflect.StructTag(s.Tag(i)))
		if err != nil {
			return nil, err
		}
		if inner, ok := declared.Type().Underlying().(*types.Struct); ok && declared.Embedded() && !named && !isTime(declared.Type()) {
			embedded, err := b.fields(inner)
			if err != nil {
				return nil, err
			}
			for _, field := range embedded {
				promoted, fields = append(promoted, len(fields)), append(fields, field)
			}
			continue
		}
		if field.Key == "" {
			field.Type = b.addOpaque(declared.Type())
		} else if field.Type, err = b.add(declared.Type()); err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		fields, own = append(fields, field), append(own, field)
	}
	for _, i := range promoted { // as in Go, an outer field hides an embedded one
		if slices.ContainsFunc(own, func(outer source.Field) bool { return outer.Key == fields[i].Key }) {
			fields[i].Key = ""
		}
	}
	for i, field := range fields {
		if twin := slices.IndexFunc(fields[:i], func(other source.Field) bool { return other.Key == field.Key }); twin >= 0 && field.Key != "" {
			return nil, fmt.Errorf("the fields %s and %s both read %q; tag one with another name, or with \"-\"", fields[twin].Name, field.Name, field.Key)
		}
	}
	return fields, nil
}

// readTags also reports whether a tag names the field or leaves it out.
func (b *schemaBuilder) readTags(declared *types.Var, tags reflect.StructTag) (field source.Field, named bool, err error) {
	tag := tags.Get("json")
	if b.csv {
		tag = cmp.Or(tags.Get("csv"), tag)
	}
	key, rest, _ := strings.Cut(tag, ",")
	options := strings.Split(rest, ",")
	_, pointer := declared.Type().Underlying().(*types.Pointer)
	field = source.Field{
		Name:     declared.Name(),
		Key:      cmp.Or(key, declared.Name()),
		Optional: slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero") || pointer && !b.csv,
		Quoted:   slices.Contains(options, "string"),
		Layout:   tags.Get("layout"),
		Decimal:  tags.Get("decimal"),
	}
	switch {
	case tag == "-":
		field.Key = ""
	case field.Decimal != "" && field.Decimal != "," && field.Decimal != ".":
		err = fmt.Errorf(`field %s: the tag decimal must be "," or "."`, field.Name)
	case declared.Embedded() && pointer && key == "":
		err = fmt.Errorf("field %s: an embedded pointer cannot be filled; embed the struct itself, or name the field", field.Name)
	}
	return field, key != "", err
}

// checkRow fails unless each part of the element fits in one cell.
func checkRow(schema source.Schema) error {
	fits := func(index int) bool {
		if schema[index].Shape == source.Pointer {
			index = schema[index].Elem
		}
		return schema[index].Shape <= source.Bytes
	}
	row := schema[0]
	if row.Shape == source.Map && schema[row.Key].Shape == source.String && fits(row.Elem) {
		return nil
	}
	if row.Shape != source.Struct {
		return fmt.Errorf("a CSV row cannot be read as %s; use a struct with a field for each column you need, or map[string]string", row.Name)
	}
	for _, field := range row.Fields {
		if field.Key != "" && !fits(field.Type) {
			return fmt.Errorf("field %s: a CSV cell cannot be read as %s; use a string, number, bool or time.Time, or tag the field `csv:\"-\"`", field.Name, schema[field.Type].Name)
		}
	}
	return nil
}

// zeroOf encodes a type's zero value.
func zeroOf(t types.Type) string {
	if isTime(t) {
		return string(record.AppendTime(nil, time.Time{}))
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Info()&(types.IsFloat|types.IsComplex) != 0 {
			return strings.Repeat("\x00", sizeOf(u))
		}
	case *types.Array:
		return strings.Repeat(zeroOf(u.Elem()), int(u.Len()))
	case *types.Struct:
		zero := ""
		for field := range u.Fields() {
			if field.Name() != "_" {
				zero += zeroOf(field.Type())
			}
		}
		return zero
	}
	return "\x00"
}

func sizeOf(t *types.Basic) int { return int(types.SizesFor("gc", runtime.GOARCH).Sizeof(t)) }

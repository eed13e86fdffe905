package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"goshell/internal/diag"
)

// kind is the outermost part of a type. Its text is its name in the rule tables.
type kind string

const (
	unknownKind kind = "Unknown" // the element of an empty literal, until a use settles it
	unitKind    kind = "Unit"
	boolKind    kind = "Boolean"
	int32Kind   kind = "Int32" // Scala's Int
	intKind     kind = "Long"  // Python's int and Scala's Long
	float32Kind kind = "Float"
	floatKind   kind = "Double"
	stringKind  kind = "String"
	charKind    kind = "Char" // a string of one character
	tupleKind   kind = "Tuple"
	listKind    kind = "List"
	mapKind     kind = "Map"
	setKind     kind = "Set"
	optionKind  kind = "Option" // a pointer; nil is None
	recordKind  kind = "Record"
	funcKind    kind = "Fn"
	rddKind     kind = "RDD"
	sharedKind  kind = "Broadcast"
	counterKind kind = "Accumulator"
	statsKind   kind = "Stats"
	levelKind   kind = "StorageLevel"
	contextKind kind = "SparkContext"
	setupKind   kind = "Setup" // a SparkConf or SparkSession, which goshell has no need of
	regexpKind  kind = "Regexp"
	matchKind   kind = "Match"
	readerKind  kind = "Reader" // spark.read
	frameKind   kind = "Frame"  // a DataFrame of lines, which can only become an RDD
	rowKind     kind = "Row"    // one of its rows
	anyKind     kind = "Any"
	opaqueKind  kind = "Opaque" // a Go type that can only be passed along
)

// A flavor is what the source language distinguishes and the Go type does not.
const (
	mixed     = "Mixed"    // a Python number that may be an int or a float
	iterator  = "Iterator" // a list that can be read once
	other     = "Other"    // a list whose printed form is not known
	ordered   = "Ordered"  // a map that remembers the order of insertion
	counts    = "Counts"   // a map of Spark's in which a missing key gives 0
	defaults  = "Defaults" // an ordered map in which a missing key gives a zero value
	listRow   = "ListRow"  // a tuple that Python has as a list of several types
	dictRow   = "DictRow"  // a record that Python has as a dict of several types
	namedRow  = "NamedRow" // a record that is a namedtuple
	tupled    = "Tupled"   // a list that Python has as a tuple
	position  = "Position" // a Go int that Scala has as an Int
	attempted = "Try"      // an option that Scala has as a Try
	variadic  = "Variadic" // a function
)

// typ is a type of the source language. It is never changed once made.
type typ struct {
	kind   kind
	args   []*typ   // elements, fields, or parameters and then the result
	name   string   // of a record or opaque type; a regexp's pattern; a map literal's keys, in order
	fields []string // of a record
	flavor string
}

func of(k kind, args ...*typ) *typ { return &typ{kind: k, args: args} }

func listOf(element *typ, flavor string) *typ {
	return &typ{kind: listKind, args: []*typ{element}, flavor: flavor}
}

func (t *typ) is(kinds ...kind) bool { return slices.Contains(kinds, t.kind) }
func (t *typ) isInteger() bool       { return t.is(int32Kind, intKind) }
func (t *typ) isNumber() bool        { return t.rank() >= 0 }
func (t *typ) isText() bool          { return t.is(stringKind, charKind) }
func (t *typ) isPair() bool          { return t.kind == tupleKind && len(t.args) == 2 }
func (t *typ) last() *typ            { return t.args[len(t.args)-1] }

// rank orders numbers from the narrowest; it is -1 for other types.
func (t *typ) rank() int {
	return slices.Index([]kind{int32Kind, intKind, float32Kind, floatKind}, t.kind)
}

// has reports whether t, or any part of it, is of one of the kinds.
func (t *typ) has(kinds ...kind) bool {
	return t.is(kinds...) || slices.ContainsFunc(t.args, func(arg *typ) bool { return arg.has(kinds...) })
}

// isKey reports whether Go's == and Spark's hashing both work on t's values.
func (t *typ) isKey() bool {
	return t.flavor != listRow && t.flavor != dictRow && !t.has(listKind, mapKind, setKind, optionKind, funcKind, rddKind, unitKind, matchKind)
}

func (t *typ) with(i int, arg *typ) *typ {
	changed := *t
	changed.args = slices.Clone(t.args)
	changed.args[i] = arg
	return &changed
}

// withoutKeys gives t without the keys of the map literals in it.
func (t *typ) withoutKeys() *typ {
	changed := *t
	if changed.args = nil; t.is(mapKind) {
		changed.name = ""
	}
	for _, arg := range t.args {
		changed.args = append(changed.args, arg.withoutKeys())
	}
	return &changed
}

func (t *typ) flavored(flavor string) *typ {
	changed := *t
	changed.flavor = flavor
	return &changed
}

// String gives the Go type. An element that nothing settled never exists, so any type serves.
func (t *typ) String() string {
	args := make([]string, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.String()
	}
	switch t.kind {
	case tupleKind:
		if t.isPair() {
			return "Pair[" + strings.Join(args, ", ") + "]"
		}
		return fmt.Sprintf("Tuple%d[%s]", len(args), strings.Join(args, ", "))
	case listKind:
		return "[]" + args[0]
	case mapKind:
		return "map[" + args[0] + "]" + args[1]
	case setKind:
		return "map[" + args[0] + "]bool"
	case optionKind:
		return "*" + args[0]
	case funcKind:
		return strings.TrimSpace("func(" + strings.Join(args[:len(args)-1], ", ") + ") " + args[len(args)-1])
	case rddKind, sharedKind, counterKind:
		return string(t.kind) + "[" + args[0] + "]"
	case recordKind, opaqueKind:
		if t.flavor != "" {
			return t.name + "[" + strings.Join(args, ", ") + "]"
		}
		return t.name
	case statsKind, levelKind, contextKind, setupKind:
		return string(t.kind)
	}
	return map[kind]string{
		unknownKind: "int", boolKind: "bool", int32Kind: "int32", intKind: "int", float32Kind: "float32", floatKind: "float64",
		stringKind: "string", charKind: "string", rowKind: "string", regexpKind: "*regexp.Regexp", matchKind: "[]string", anyKind: "any",
	}[t.kind]
}

// equal reports whether a and b are the same in every detail.
func equal(a, b *typ) bool {
	return a.kind == b.kind && a.name == b.name && a.flavor == b.flavor && slices.EqualFunc(a.args, b.args, equal)
}

// alike reports whether a value of type a serves as a b without any change to its code.
func alike(a, b *typ) bool {
	sameKind := a.kind == b.kind || a.is(charKind) && b.is(stringKind)
	return sameKind && a.String() == b.String() && slices.EqualFunc(a.args, b.args, alike)
}

// join gives the type that holds both a's values and b's, or nil if there is
// none. With mix, an int that meets a float is remembered as mixed.
func join(a, b *typ, mix bool) *typ {
	switch {
	case a.is(unknownKind):
		return b
	case b.is(unknownKind):
		return a
	case a.is(optionKind) && !b.is(optionKind, unitKind):
		return join(a, of(optionKind, b), mix)
	case b.is(optionKind) && !a.is(optionKind, unitKind):
		return join(of(optionKind, a), b, mix)
	case a.isNumber() && b.isNumber():
		if a.rank() < b.rank() {
			a, b = b, a
		}
		if a.is(floatKind) && (mix && b.isInteger() || b.flavor == mixed) {
			return a.flavored(mixed)
		}
		return a
	case a.isText() && b.isText() && a.kind != b.kind:
		return of(stringKind)
	case a.kind != b.kind || len(a.args) != len(b.args) || a.name != b.name && !a.is(mapKind):
		return nil
	}
	joined := *a
	joined.args = make([]*typ, len(a.args))
	for i := range a.args {
		if joined.args[i] = join(a.args[i], b.args[i], mix); joined.args[i] == nil {
			return nil
		}
	}
	if a.name != b.name {
		joined.name = ""
	}
	if a.flavor != b.flavor && a.is(tupleKind) {
		joined.flavor = other
	} else if a.flavor != b.flavor {
		joined.flavor = map[kind]string{listKind: other, mapKind: ordered}[a.kind]
	}
	return &joined
}

// fromGo gives the type of a name that Go code declared.
func fromGo(t types.Type) *typ { return fromGoWithin(t, nil) }

func fromGoWithin(t types.Type, outer []types.Type) *typ {
	opaque := &typ{kind: opaqueKind, name: diag.TypeName(t)}
	if slices.Contains(outer, t) {
		return opaque
	}
	part := func(inner types.Type) *typ { return fromGoWithin(inner, append(outer, t)) }
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		kinds := map[types.BasicKind]kind{
			types.Bool: boolKind, types.Int: intKind, types.Int32: int32Kind,
			types.Float32: float32Kind, types.Float64: floatKind, types.String: stringKind,
		}
		if k, ok := kinds[types.Default(t).(*types.Basic).Kind()]; ok {
			return of(k)
		}
	case *types.Slice:
		return listOf(part(t.Elem()), "List")
	case *types.Map:
		return of(mapKind, part(t.Key()), part(t.Elem()))
	case *types.Pointer:
		if !strings.Contains(opaque.name, ".") {
			return of(optionKind, part(t.Elem()))
		}
	case *types.Interface:
		if t.Empty() {
			return of(anyKind)
		}
	case *types.Signature:
		if t.TypeParams() == nil {
			return fromSignature(t, part)
		}
	case *types.Named:
		return fromNamed(t, opaque, part)
	}
	return opaque
}

func fromSignature(t *types.Signature, part func(types.Type) *typ) *typ {
	f := of(funcKind)
	for param := range t.Params().Variables() {
		f.args = append(f.args, part(param.Type()))
	}
	if t.Variadic() {
		f.flavor = variadic
	}
	switch t.Results().Len() {
	case 0:
		f.args = append(f.args, of(unitKind))
	case 1:
		f.args = append(f.args, part(t.Results().At(0).Type()))
	default:
		return &typ{kind: opaqueKind, name: "func with several results"}
	}
	return f
}

func fromNamed(t *types.Named, opaque *typ, part func(types.Type) *typ) *typ {
	var args []*typ
	for arg := range t.TypeArgs().Types() {
		args = append(args, part(arg))
	}
	name := t.Obj().Name()
	fields, isStruct := t.Underlying().(*types.Struct)
	switch k := kind(name); {
	case t.Obj().Pkg() == nil || t.Obj().Pkg().Name() != "main":
		return opaque
	case name == "Pair" || strings.HasPrefix(name, "Tuple") && len(args) > 0:
		return of(tupleKind, args...)
	case of(k).is(rddKind, sharedKind, counterKind) && len(args) == 1, of(k).is(statsKind, levelKind, contextKind):
		return of(k, args...)
	case !isStruct:
		return opaque
	}
	record := &typ{kind: recordKind, name: opaque.name}
	for field := range fields.Fields() {
		record.fields, record.args = append(record.fields, field.Name()), append(record.args, part(field.Type()))
	}
	return record
}

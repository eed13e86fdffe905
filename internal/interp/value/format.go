package value

import (
	"fmt"
	"go/token"
	"io"
	"reflect"
	"strings"

	"goshell/internal/interp/run"
)

// fmt answers %T and %p without asking the operand. For a box, those verbs must
// be replaced by these, from Unicode's private use area.
const (
	TypeVerb    = '\uE054'
	PointerVerb = '\uE070'
)

// Format prints b as fmt would print the value that it stands for.
func (b box) Format(state fmt.State, verb rune) {
	v := b.value()
	switch verb {
	case TypeVerb:
		newPrinter(state, 's').plain(v.Type.String())
	case PointerVerb:
		newPrinter(state, 'p').address(v)
	default:
		newPrinter(state, verb).print(v, 0, true)
	}
}

// ForFormat gives x, in a box if it is a container that may hold some. fmt
// could not tell those boxes that they are nested.
func (tb *Table) ForFormat(x any) any {
	if x == nil {
		return nil
	}
	for t := reflect.TypeOf(x); t.Name() == ""; t = t.Elem() {
		kind := t.Kind()
		if kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map && kind != reflect.Pointer {
			break
		}
		if t.Elem().Kind() == reflect.Interface || kind == reflect.Map && t.Key().Kind() == reflect.Interface {
			return box{tb.FromReflect(reflect.TypeOf(x)), x}
		}
	}
	return x
}

// A printer formats one operand. It walks composite values by their Go types,
// and leaves each basic value to fmt.
type printer struct {
	state     fmt.State
	verb      rune
	directive string // with flags, width and precision
	goSyntax  bool   // %#v
	names     bool   // %+v or %#v
}

func newPrinter(state fmt.State, verb rune) printer {
	p := printer{state: state, verb: verb, directive: fmt.FormatString(state, verb)}
	p.goSyntax = verb == 'v' && state.Flag('#')
	p.names = p.goSyntax || verb == 'v' && state.Flag('+')
	return p
}

// A fmt.State writes to memory, and cannot fail.
func (p printer) write(text string) { _, _ = io.WriteString(p.state, text) }
func (p printer) plain(x any)       { _, _ = fmt.Fprintf(p.state, p.directive, x) }

// either writes the text for %#v or the one for other verbs.
func (p printer) either(goSyntax, other string) {
	if p.goSyntax {
		other = goSyntax
	}
	p.write(other)
}

// print formats v. Methods are used only if no unexported field led to v.
func (p printer) print(v Value, depth int, useMethods bool) {
	if depth > maxDepth { // Go would overflow its stack
		run.Abort(&run.Panic{Message: "stack overflow: the value being printed contains itself"})
	}
	kind := v.Data.Kind()
	if v.Type.opaque {
		v.Type = v.Type.table.FromReflect(v.Type.Reflect)
	}
	if useMethods && kind != reflect.Interface && p.printByMethod(v) {
		return
	}
	switch kind {
	case reflect.Interface:
		if v.Data.IsNil() {
			p.either(v.Type.String()+"(nil)", "<nil>")
		} else {
			p.print(v.Elem(), depth+1, useMethods)
		}
	case reflect.Struct:
		p.printStruct(v, depth, useMethods)
	case reflect.Map, reflect.Slice, reflect.Array:
		p.printCollection(v, depth, useMethods)
	case reflect.Pointer, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		if depth == 0 && kind == reflect.Pointer && !v.Data.IsNil() && isComposite(v.Type.Reflect.Elem().Kind()) {
			p.write("&")
			p.print(v.Elem(), 1, useMethods)
		} else {
			p.address(v)
		}
	default:
		p.printBasic(v)
	}
}

func isComposite(kind reflect.Kind) bool {
	return kind == reflect.Struct || kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array
}

func (p printer) printByMethod(v Value) bool {
	if v.Type.native && v.Type.Reflect.NumMethod() == 0 {
		return false
	}
	method := ""
	switch {
	case v.Type.Has("Format", "(fmt.State, int32)"):
		failure := run.Catch(func() { v.Call("Format", reflect.ValueOf(p.state), reflect.ValueOf(p.verb)) })
		if failure != nil {
			p.write(v.describePanic(failure, "Format", p.verb))
		}
		return true
	case p.goSyntax && v.Type.Has("GoString", "() string"):
		method, p.directive = "GoString", strings.Replace(fmt.FormatString(p.state, 's'), "#", "", 1)
	case !p.goSyntax && strings.ContainsRune("vsxXq", p.verb):
		method = v.textMethod()
	}
	if method == "" {
		return false
	}
	if text, ok := v.callText(method, p.verb); ok {
		p.plain(text)
	} else {
		p.write(text)
	}
	return true
}

// callText calls a method that gives a string. If that panics, it gives what fmt prints instead.
func (v Value) callText(method string, verb rune) (text string, ok bool) {
	if failure := run.Catch(func() { text = v.Call(method)[0].String() }); failure != nil {
		return v.describePanic(failure, method, verb), false
	}
	return text, true
}

func (v Value) describePanic(failure any, method string, verb rune) string {
	if run.AbortError(failure) != nil {
		panic(failure)
	}
	if v.Data.Kind() == reflect.Pointer && v.Data.IsNil() {
		return "<nil>"
	}
	return fmt.Sprintf("%%!%c(PANIC=%s method: %v)", verb, method, run.PanicValue(failure))
}

func (p printer) printStruct(v Value, depth int, useMethods bool) {
	if p.goSyntax {
		p.write(v.Type.String())
	}
	p.write("{")
	for i := range v.Data.NumField() {
		if i > 0 {
			p.either(", ", " ")
		}
		name := v.Type.FieldName(i)
		if p.names {
			p.write(name + ":")
		}
		field := v.Field(i)
		// An embedded struct's exported fields stay accessible, even if it is not.
		if useMethods && !token.IsExported(name) && field.Data.Kind() == reflect.Struct && v.Type.Reflect.Field(i).Anonymous {
			p.printStruct(field, depth+1, true)
		} else {
			p.print(field, depth+1, useMethods && token.IsExported(name))
		}
	}
	p.write("}")
}

func (p printer) printCollection(v Value, depth int, useMethods bool) {
	kind := v.Data.Kind()
	if kind != reflect.Map && v.Type.Reflect.Elem().Kind() == reflect.Uint8 && strings.ContainsRune("sqxX", p.verb) {
		p.plain(Addressable(v.Data).Bytes())
		return
	}
	switch {
	case p.goSyntax && kind != reflect.Array && v.Data.IsNil():
		p.write(v.Type.String() + "(nil)")
		return
	case p.goSyntax:
		p.write(v.Type.String() + "{")
	case kind == reflect.Map:
		p.write("map[")
	default:
		p.write("[")
	}
	var keys, values []Value
	if kind == reflect.Map {
		keys, values = v.Entries()
	}
	for i := range v.Len() {
		if i > 0 {
			p.either(", ", " ")
		}
		if kind == reflect.Map {
			p.print(keys[i], depth+1, useMethods)
			p.write(":")
			p.print(values[i], depth+1, useMethods)
		} else {
			p.print(v.Index(i), depth+1, useMethods)
		}
	}
	p.either("}", "]")
}

func (p printer) printBasic(v Value) {
	var verbs string
	var x any
	switch data := v.Data; {
	case data.CanInt():
		verbs, x = "vdboOxXcqU", data.Int()
	case data.CanUint():
		verbs, x = "vdboOxXcqU", data.Uint()
	case data.Kind() == reflect.Float32:
		verbs, x = "vbgGxXfFeE", float32(data.Float())
	case data.CanFloat():
		verbs, x = "vbgGxXfFeE", data.Float()
	case data.CanComplex():
		verbs, x = "vbgGxXfFeE", data.Interface()
	case data.Kind() == reflect.Bool:
		verbs, x = "vt", data.Bool()
	default:
		verbs, x = "vsxXq", data.String()
	}
	if strings.ContainsRune(verbs, p.verb) {
		p.plain(x)
	} else {
		p.badVerb(v)
	}
}

func (p printer) address(v Value) {
	switch v.Data.Kind() {
	case reflect.Pointer, reflect.Chan, reflect.Func, reflect.UnsafePointer, reflect.Map, reflect.Slice:
	default:
		p.badVerb(v)
		return
	}
	switch pointer := v.Data.UnsafePointer(); {
	case p.goSyntax && pointer == nil:
		p.write("(" + v.Type.String() + ")(nil)")
	case p.goSyntax:
		p.write(fmt.Sprintf("(%s)(%p)", v.Type, pointer))
	case strings.ContainsRune("vpbodxX", p.verb):
		p.plain(pointer)
	default:
		p.badVerb(v)
	}
}

func (p printer) badVerb(v Value) {
	p.write(fmt.Sprintf("%%!%c(%s=", p.verb, v.Type))
	printer{state: p.state, verb: 'v', directive: fmt.FormatString(p.state, 'v')}.print(v, 0, false)
	p.write(")")
}

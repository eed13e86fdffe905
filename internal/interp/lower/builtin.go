package lower

import (
	"fmt"
	"go/constant"
	"io"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/run"
	"goshell/internal/interp/value"
)

func (b *body) builtin(instr *ssa.Call) {
	args := instr.Call.Args
	switch name := builtinName(&instr.Call); name {
	case "len":
		x := b.operand(args[0])
		b.operands[instr] = b.length(x, b.code.TypeOf(x))
	case "cap":
		b.operands[instr] = b.capacity(b.register(args[0]))
	case "append":
		b.append(instr)
	case "min", "max":
		b.extreme(instr, name == "min")
	case "recover":
		b.bind(instr, b.native((*run.Frame).Recover, b.frame))
	case "ssa:deferstack":
		b.operands[instr] = b.frame
	case "ssa:wrapnilchk":
		receiver, method := constant.StringVal(args[1].(*ssa.Const).Value), constant.StringVal(args[2].(*ssa.Const).Value)
		b.failWith(b.register(args[0])+" == nil", func() any {
			_, short, _ := strings.Cut(receiver, ".")
			return run.RuntimeError(fmt.Sprintf("value method %s.%s called using nil *%s pointer", receiver, method, short))
		})
		b.operands[instr] = b.operand(args[0])
	default:
		b.bind(instr, b.host(b.operandsOf(args...), b.storages(instr.Call.Signature().Results()), b.builtinCode(name)))
	}
}

func (b *body) capacity(x string) string {
	t := b.code.TypeOf(x)
	if t.Kind() != reflect.Slice && t.Kind() != reflect.Chan {
		return b.length(x, t)
	}
	return b.code.Temp(intType, "cap("+x+")")
}

// builtinCode gives host code for a builtin. It covers all that can be deferred.
func (b *body) builtinCode(name string) run.Body {
	pos, stderr := b.blame(), b.Linker.Stderr()
	var code func(in []reflect.Value) any
	switch name {
	case "close":
		code = func(in []reflect.Value) any { in[0].Close(); return nil }
	case "clear":
		code = func(in []reflect.Value) any { in[0].Clear(); return nil }
	case "delete":
		code = func(in []reflect.Value) any { in[0].SetMapIndex(in[1], reflect.Value{}); return nil }
	case "copy":
		code = func(in []reflect.Value) any { return reflect.Copy(in[0], in[1]) }
	case "panic":
		code = func(in []reflect.Value) any { run.Throw(pos, in[0].Interface()); return nil }
	case "recover": // as a goroutine of its own, it stops nothing
		code = func([]reflect.Value) any { return nil }
	case "print", "println":
		code = func(in []reflect.Value) any { printBuiltin(stderr, in, name == "println"); return nil }
	case "real", "imag", "complex":
		code = func(in []reflect.Value) any { return complexBuiltin(name, in) }
	default:
		b.refuse("unsafe.%s", name)
	}
	return b.located(func(in []reflect.Value) []reflect.Value {
		if result := code(in); result != nil {
			return []reflect.Value{reflect.ValueOf(result)}
		}
		return nil
	})
}

// located gives the panics of code the current place.
func (b *body) located(code run.Body) run.Body {
	guard, pos := b.Guard, b.blame()
	if guard == nil {
		return code
	}
	return func(in []reflect.Value) []reflect.Value {
		out, failure := run.Try(code, in)
		if failure != nil {
			panic(guard.Locate(failure, pos))
		}
		return out
	}
}

func complexBuiltin(name string, in []reflect.Value) any {
	switch narrow := in[0].Kind() == reflect.Float32 || in[0].Kind() == reflect.Complex64; {
	case name == "complex" && narrow:
		return complex64(complex(in[0].Float(), in[1].Float()))
	case name == "complex":
		return complex(in[0].Float(), in[1].Float())
	}
	part := real(in[0].Complex())
	if name == "imag" {
		part = imag(in[0].Complex())
	}
	if in[0].Kind() == reflect.Complex64 {
		return float32(part)
	}
	return part
}

func printBuiltin(w io.Writer, in []reflect.Value, line bool) {
	words := make([]string, len(in))
	for i, v := range in {
		switch v.Kind() {
		case reflect.Slice:
			words[i] = fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
		case reflect.Pointer, reflect.Map, reflect.Chan, reflect.Func:
			words[i] = fmt.Sprintf("%#x", v.Pointer())
		case reflect.Interface:
			pair := (*[2]uintptr)(value.Addressable(v).Addr().UnsafePointer())
			words[i] = fmt.Sprintf("(%#x,%#x)", pair[0], pair[1])
		case reflect.String:
			words[i] = v.String()
		default: // a number or a bool; these verbs call no String method
			verb := "%d"
			if v.Kind() == reflect.Bool {
				verb = "%t"
			} else if v.CanFloat() || v.CanComplex() {
				verb = "%g"
			}
			words[i] = fmt.Sprintf(verb, v)
		}
	}
	text := strings.Join(words, "")
	if line {
		text = strings.Join(words, " ") + "\n"
	}
	_, _ = io.WriteString(w, text) // print has no way to fail
}

// extreme writes min or max.
func (b *body) extreme(instr *ssa.Call, least bool) {
	t, args := b.storage(instr.Type()), b.operandsOf(instr.Call.Args...)
	best := b.code.Temp(t, args[0])
	for _, arg := range args[1:] {
		if reflect.Zero(t).CanFloat() { // NaNs and negative zeros need the real thing
			pick, wide := func(x, y float64) float64 { return max(x, y) }, reflect.TypeFor[float64]()
			if least {
				pick = func(x, y float64) float64 { return min(x, y) }
			}
			best = b.converted(b.native(pick, b.converted(best, wide), b.converted(b.code.InRegister(arg), wide))[0], t)
			continue
		}
		keep, op := b.code.NewLabel(), " >= "
		if least {
			op = " <= "
		}
		b.code.If(b.condition(best+op+arg), keep)
		b.code.Set(best, arg)
		b.code.Mark(keep)
	}
	b.operands[instr] = best
}

// isAppended reports whether array only gathers the listed arguments of an
// append, which can then be passed one by one.
func (b *body) isAppended(array *ssa.Alloc) bool {
	return array.Comment == "varargs" && slices.ContainsFunc(uses(array), func(use ssa.Instruction) bool {
		slice, ok := use.(*ssa.Slice)
		if !ok {
			return false
		}
		call, ok := onlyUse[*ssa.Call](slice)
		if !ok || builtinName(&call.Call) != "append" {
			return false
		}
		// yaegi takes a last argument that looks like the slice for a spread one.
		elem := b.storage(call.Type()).Elem()
		return (elem.Kind() != reflect.Slice && elem.Kind() != reflect.Array) || elem.Elem().String() != elem.String()
	})
}

func (b *body) append(instr *ssa.Call) {
	to, more := b.register(instr.Call.Args[0]), instr.Call.Args[1]
	if _, whole := b.operands[more]; !whole && len(b.tuples[more]) > 0 {
		b.define(instr, "append("+to+", "+strings.Join(b.tuples[more], ", ")+")")
		return
	}
	spread := b.register(more)
	if t := b.code.TypeOf(to); b.code.TypeOf(spread).Kind() == reflect.Slice {
		spread = b.code.Temp(t, spread)
	}
	b.define(instr, "append("+to+", "+spread+"...)")
}

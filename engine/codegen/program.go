package codegen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// TaskPath is the import path of the runtime that generated code calls.
const TaskPath = Import("goshell/engine/task")

// Main gives the source of a worker that can run the segments.
func Main(segments []*Segment) (string, error) {
	main := Write("func main() {\n", TaskPath, ".ServeCompiled(map[string]func(*", TaskPath, ".Segment){\n")
	for i, s := range segments {
		main.Line(fmt.Sprintf("%q: %s,", s.Key, entry(i)))
	}
	main.Line("})\n}")
	return assemble(segments, compiled, main)
}

// Entry names the segment's function in its Source.
const Entry = "_s0_run"

func entry(segment int) string { return fmt.Sprintf("_s%d_run", segment) }

// assemble renders segments, the types that they name and the methods that they
// forward. It also says if sharing a program would change what one of them does.
func assemble(segments []*Segment, t tier, main Code) (string, error) {
	shared := Write(forwarders(segments), main)
	codes := []Code{shared}
	for _, s := range segments {
		codes = append(codes, s.code)
	}
	p := newProgram(segments[0].prelude, t, codes...)
	var body strings.Builder
	for i, s := range segments {
		body.WriteString(p.render(s.code, i))
	}
	body.WriteString(p.render(shared, 0))
	for _, object := range p.declared {
		body.WriteString(p.render(p.prelude.declare(object), 0))
	}

	var out strings.Builder
	out.WriteString("package main\n\n")
	for i, path := range p.imports {
		fmt.Fprintf(&out, "import _i%d %q\n", i, path)
	}
	for i, spelling := range p.aliases {
		fmt.Fprintf(&out, "type _t%d = %s\n", i, spelling)
	}
	return out.String() + body.String(), p.clash(segments)
}

// program chooses the names that Code leaves open.
type program struct {
	prelude  Prelude
	tier     tier
	declared []*types.TypeName
	names    map[*types.TypeName]string
	imports  []Import
	aliases  []string
	spelt    map[types.Type]string
}

// newProgram names the types that codes need. A type keeps its own name, which
// %T shows, unless an earlier one has it; users' types go before predeclared ones.
func newProgram(prelude Prelude, t tier, codes ...Code) *program {
	p := &program{prelude: prelude, tier: t, names: map[*types.TypeName]string{}, spelt: map[types.Type]string{}}
	seen := map[types.Type]bool{}
	for _, code := range codes {
		p.collect(code, seen)
	}
	taken := map[string]bool{}
	for _, predeclared := range []bool{false, true} {
		for i, object := range p.declared {
			if (object.Pkg() == prelude.Package) != predeclared {
				continue
			}
			name := object.Name()
			if taken[name] || reserved(name) {
				name = fmt.Sprintf("%s_%d_", name, i)
			}
			p.names[object], taken[name] = name, true
		}
	}
	return p
}

func (p *program) collect(code Code, seen map[types.Type]bool) {
	for _, piece := range code {
		switch {
		case piece.typ != nil && !seen[piece.typ]:
			seen[piece.typ] = true
			p.collect(spell(piece.typ), seen)
		case piece.bare != nil && !slices.Contains(p.declared, piece.bare):
			p.declared = append(p.declared, piece.bare)
			p.collect(p.prelude.declare(piece.bare), seen)
		}
	}
}

// render writes code as part of the nth segment. A type is written as an alias,
// which no local name of the user's can hide.
func (p *program) render(code Code, segment int) string {
	var out strings.Builder
	for _, piece := range code {
		switch {
		case piece.tier != bothTiers && piece.tier != p.tier:
		case piece.private != "":
			out.WriteString(privateName(segment, piece.private))
		case piece.path != "":
			fmt.Fprintf(&out, "_i%d", intern(&p.imports, piece.path))
		case piece.bare != nil:
			out.WriteString(p.names[piece.bare])
		case piece.typ != nil:
			if p.spelt[piece.typ] == "" {
				p.spelt[piece.typ] = fmt.Sprintf("_t%d", intern(&p.aliases, p.render(spell(piece.typ), 0)))
			}
			out.WriteString(p.spelt[piece.typ])
		default:
			out.WriteString(piece.text)
		}
	}
	return out.String()
}

func privateName(segment int, name Private) string { return fmt.Sprintf("_s%d_%s", segment, name) }

func intern[T comparable](list *[]T, value T) int {
	if i := slices.Index(*list, value); i >= 0 {
		return i
	}
	*list = append(*list, value)
	return len(*list) - 1
}

// version is one kernel's copy of a method.
type version struct {
	Method
	kernel int // as _current knows it
	target string
}

// forwarders declares the methods that interfaces may call. Each calls the copy
// of the kernel that is running, which the segments keep in _current.
func forwarders(segments []*Segment) Code {
	code := Write("var _current int\n")
	var methods [][]version
	number := 0
	for i, s := range segments {
		for k, kernel := range s.Kernels {
			if len(kernel.Methods) == 0 {
				continue
			}
			number++
			rename := func(name Private) string { return privateName(i, Write(name).within(k)[0].private) }
			code.Line("const ", rename(self), " = ", number)
			for _, m := range kernel.Methods {
				at := slices.IndexFunc(methods, func(v []version) bool {
					return v[0].Name == m.Name && v[0].Receiver().Obj() == m.Receiver().Obj()
				})
				if at < 0 {
					at, methods = len(methods), append(methods, nil)
				}
				methods[at] = append(methods[at], version{m, number, rename(m.Private)})
			}
		}
	}
	for _, versions := range methods {
		code.Add(forwarder(versions))
	}
	return code
}

// self is the constant that a kernel with Methods is known by.
const self = Private("self_")

// Receiver gives the type that the method is declared for.
func (m Method) Receiver() *types.Named {
	t := types.Unalias(m.Func.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return t.(*types.Named)
}

func forwarder(versions []version) Code {
	sig := versions[0].Func.Signature()
	code := Write("func (_r ", spell(sig.Recv().Type()), ") ", versions[0].Name, spellSignature(sig), " {\nswitch _current {\n")
	for i, v := range versions {
		if i == 0 {
			code.Line("default:")
		} else {
			code.Line("case ", v.kernel, ":")
		}
		code.Line(passOn(sig, 0, Write("_r.", v.target)))
	}
	return Write(code, "}\n}\n")
}

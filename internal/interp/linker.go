package interp

import (
	"go/types"
	"io"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"goshell/internal/interp/lower"
	"goshell/internal/interp/run"
	"goshell/internal/interp/shim"
	"goshell/internal/interp/value"
	"goshell/internal/stdlib"
)

type intrinsic = func(sig *types.Signature, args []Value) []reflect.Value

// A linker connects interpreted code to variables and to native code.
type linker struct {
	program    *program
	shims      *shim.Set
	variables  map[*types.Var]reflect.Value // pointers
	intrinsics map[*types.Func]intrinsic
	externals  map[*ssa.Function]lower.External
	stdFuncs   map[unsafe.Pointer]*types.Func // by run.Identity
}

func newLinker(program *program, shims *shim.Set) *linker {
	return &linker{
		program: program, shims: shims,
		variables: map[*types.Var]reflect.Value{}, intrinsics: map[*types.Func]intrinsic{},
		externals: map[*ssa.Function]lower.External{}, stdFuncs: map[unsafe.Pointer]*types.Func{},
	}
}

func (l *linker) Build(fn *ssa.Function) {
	if fn.Blocks == nil && fn.Pkg != nil {
		fn.Pkg.Build()
	}
}

func (l *linker) IsLibrary(fn *ssa.Function) bool {
	return packageOf(fn) == nil || l.program.standsFor(fn) != nil
}

func (l *linker) Stderr() io.Writer { return stderr{l.shims} }

// stderr finds the program's standard error anew for each write.
type stderr struct{ shims *shim.Set }

func (w stderr) Write(p []byte) (int, error) {
	w.shims.Guard.Poll()
	return w.shims.ErrorOutput().Write(p)
}

func (l *linker) Global(g *ssa.Global) (reflect.Value, error) {
	return l.address(g.Object().(*types.Var))
}

// address gives a pointer to a package-level variable.
func (l *linker) address(v *types.Var) (reflect.Value, error) {
	if !l.program.importer.Owns(v.Pkg()) {
		t, err := l.shims.Types.Of(v.Type())
		if err != nil {
			return reflect.Value{}, err
		}
		return l.variable(v, t), nil
	}
	if v.Pkg().Path() == "os" && v.Name() == "Args" && l.shims.Args != nil {
		return reflect.ValueOf(&l.shims.Args), nil
	}
	return stdSymbol(v)
}

func (l *linker) variable(v *types.Var, t *Type) reflect.Value {
	if _, ok := l.variables[v]; !ok {
		l.variables[v] = reflect.New(t.Reflect)
	}
	return l.variables[v]
}

func stdSymbol(obj types.Object) (reflect.Value, error) {
	symbol, ok := stdlib.Symbol(obj.Pkg().Path(), obj.Name())
	if !ok {
		return symbol, &value.Unsupported{Construct: obj.Pkg().Name() + "." + obj.Name()}
	}
	return symbol, nil
}

// quickPackages hold only functions that compute and return.
var quickPackages = []string{"math", "math/cmplx", "unicode", "unicode/utf16"}

func (l *linker) External(fn *ssa.Function, t reflect.Type) (lower.External, error) {
	if known, ok := l.externals[fn]; ok {
		return known, nil
	}
	obj := fn.Object().(*types.Func).Origin()
	external, err := l.find(obj, fn.Signature, t)
	if err != nil {
		return external, err
	}
	// Types such as iter.Seq[string] are stored under another name, with the same layout.
	external.Func = value.Cast(external.Func, t)
	if l.program.importer.Owns(obj.Pkg()) {
		l.stdFuncs[run.Identity(external.Func)] = obj
	}
	l.externals[fn] = external
	return external, nil
}

func (l *linker) find(obj *types.Func, sig *types.Signature, t reflect.Type) (lower.External, error) {
	if call := l.intrinsics[obj]; call != nil {
		return lower.External{Func: l.callIntrinsic(call, sig, t)}, nil
	}
	isStd := l.program.importer.Owns(obj.Pkg())
	code, err := compiledCode(obj, t, isStd)
	if err != nil {
		return lower.External{}, err
	}
	if !isStd {
		return lower.External{Func: shim.MapArguments(code, shim.UnboxAll), Unboxed: code}, nil
	}
	adapted := l.shims.Adapt(obj, code)
	return lower.External{Func: adapted.Func, Check: adapted.Check, Quick: slices.Contains(quickPackages, obj.Pkg().Path())}, nil
}

// compiledCode finds a function or method that is linked into the host. t is its type, receiver first.
func compiledCode(obj *types.Func, t reflect.Type, isStd bool) (reflect.Value, error) {
	missing := &value.Unsupported{Construct: "calling " + obj.Name() + ", which has no body,"}
	if obj.Signature().Recv() == nil {
		if !isStd {
			return reflect.Value{}, missing
		}
		return stdSymbol(obj)
	}
	receiver := t.In(0)
	if isStd && obj.Pkg().Path() == "sync/atomic" && obj.Signature().RecvTypeParams() != nil {
		receiver = reflect.TypeFor[*atomic.Pointer[byte]]() // all instances have the same code
	}
	method, ok := receiver.MethodByName(obj.Name())
	if !ok || !isStd && method.Type != t {
		return reflect.Value{}, missing
	}
	return method.Func, nil
}

// canWake reports whether the host could use a value of type t to wake interpreted code.
func canWake(t *Type) bool {
	return t.Reflect.Kind() == reflect.Func || t.Reflect.Kind() == reflect.Chan
}

func (l *linker) callIntrinsic(call intrinsic, sig *types.Signature, t reflect.Type) reflect.Value {
	var params []*Type
	if sig.Recv() != nil {
		params = append(params, l.shims.Types.Must(sig.Recv().Type()))
	}
	for param := range sig.Params().Variables() {
		params = append(params, l.shims.Types.Must(param.Type()))
		if params[len(params)-1].Reaches(canWake) {
			l.shims.Guard.ExpectOutsiders()
		}
	}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		args := make([]Value, len(in))
		for i, data := range in {
			args[i] = Value{Type: params[i], Data: data}
		}
		return call(sig, args)
	})
}

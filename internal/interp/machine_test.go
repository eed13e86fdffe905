package interp_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"goshell/internal/interp"
	"goshell/internal/interp/run"
)

func TestRefusals(t *testing.T) {
	for code, construct := range map[string]string{
		`type P struct{}; reflect.ValueOf(P{})`:                                       "reflect.ValueOf on the declared type main.P",
		`type P struct{}; xml.Marshal(P{})`:                                           "xml.Marshal on the declared type main.P, without an XMLName field,",
		`template.New("").Execute(nil, []Day{})`:                                      "running a template on the declared type []main.Day, with its method String,",
		`type P *P; var p P; fmt.Print(p)`:                                            "a pointer type that is its own element",
		`maphash.Comparable(maphash.MakeSeed(), 1)`:                                   "maphash.Comparable",
		`var t reflect.Type = struct{ reflect.Type }{}; _ = t`:                        "using struct { reflect.Type } as reflect.Type",
		`type W struct{ http.ResponseWriter; http.Hijacker }; http.Error(W{}, "", 0)`: "using main.W, with its optional method Hijack, as http.ResponseWriter",
		`runtime.Caller(0)`:                                                           "runtime.Caller",
		`_ = unsafe.Pointer(new(int))`:                                                "converting with unsafe.Pointer",
		`_ = unsafe.Slice(new(int), 1)`:                                               "unsafe.Slice",
		`log.SetFlags(log.Lshortfile)`:                                                "log.Lshortfile",
		`var a [1 << 40]byte; a[0]++`:                                                 "an array of more than 64 GB",
	} {
		s := newSession(t)
		s.add(`type Day int; func (Day) String() string { return "" }`)
		err := s.exec(t.Context(), `fmt.Print("ran")`+"\n"+code)
		refusal, ok := errors.AsType[*interp.Refusal](err)
		if !ok || refusal.Construct != construct || s.printed() != "" || s.fset.Position(refusal.Pos).Line != 2 {
			t.Errorf("%s: printed %q, error %#v", code, s.printed(), err)
		}
	}
}

func TestRefusalOfADynamicType(t *testing.T) {
	s := newSession(t)
	s.add("type P struct{}; var x any = P{}")
	for _, code := range []string{"reflect.ValueOf(x)", "reflect.New(reflect.TypeOf(x))", "reflect.TypeOf(x).Method(0)"} {
		err := s.exec(t.Context(), "defer func() { recover() }(); "+code)
		if refusal, ok := errors.AsType[*interp.Refusal](err); !ok || !strings.HasSuffix(refusal.Construct, "on the declared type main.P") {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

func TestRefusalsAtTheCall(t *testing.T) {
	const parse = `template.Must(template.New("").Funcs(template.FuncMap{
		"show": func(...any) int { return 0 }, "id": func() ID { return 1 }, "day": func() Day { return 1 }}).Parse`
	const lost = "passing values to the template function show, which takes any, on the declared type "
	for code, construct := range map[string]string{
		parse + `("{{show .}}")).Execute(io.Discard, ID(1))`:                                           lost + "main.ID",
		parse + `("{{id | show}}")).Execute(io.Discard, nil)`:                                          lost + "main.ID",
		parse + `("{{day}}")).Execute(io.Discard, nil)`:                                                "running a template on the declared type main.Day, with its method String,",
		`template.Must(` + parse + `("{{show .}}")).Clone()).Execute(io.Discard, []any{ID(1)})`:        lost + "main.ID",
		parse + `("{{call .f .x}}")).Execute(io.Discard, map[string]any{"f": fmt.Sprint, "x": ID(1)})`: strings.Replace(lost, "show", "call", 1) + "main.ID",
		`type W struct{ http.ResponseWriter; http.Pusher }; _ = any(W{}).(http.ResponseWriter)`:        "using main.W, with its optional method Push, as http.ResponseWriter",
	} {
		s := newSession(t)
		s.add(`type ID int; type Day int; func (Day) String() string { return "" }`)
		err := s.exec(t.Context(), code)
		if refusal, ok := errors.AsType[*interp.Refusal](err); !ok || refusal.Construct != construct {
			t.Errorf("%s: got %v", code, err)
		}
	}
}

func TestBuiltinPrintln(t *testing.T) {
	s := newSession(t)
	s.machine = interp.New(interp.Options{Fset: s.fset, Importer: s.importer, Stderr: s})
	err := s.exec(t.Context(), `var x any; var e error; println(x, e, time.Second, true, 1.5, "a")`)
	if want := "(0x0,0x0) (0x0,0x0) 1000000000 true 1.5 a\n"; err != nil || s.printed() != want {
		t.Errorf("printed %q, error %v", s.printed(), err)
	}
}

func TestValues(t *testing.T) {
	s := newSession(t)
	s.add(`type Day int
		func (d Day) String() string { return fmt.Sprint("day", int(d)) }
		type Node struct { day Day; next *Node; tags map[string]any }`)
	v := s.eval(`[]Node{{day: 1, next: &Node{day: 2}, tags: map[string]any{"b": Day(3), "a": io.EOF}}}`).Index(0)
	keys, values := v.Field(2).Entries()
	text, _ := values[1].Text()
	got := fmt.Sprintln(v.Type, v.Field(0).Interface(), v.Field(1).Elem().Interface(), keys[0].Interface(), values[0].Elem().Type.Go, text)
	if want := "main.Node day1 {2 <nil> map[]} a *errors.errorString day3\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	type node struct {
		_ int
		_ *node
		_ map[string]any
	}
	if stored := v.Type.Reflect; stored.Size() != reflect.TypeFor[node]().Size() || stored.Field(1).Type.Elem() != stored {
		t.Errorf("stored as %v", stored)
	}
}

func TestInspect(t *testing.T) {
	s := newSession(t)
	s.add(`type Scale int
		func (s Scale) Apply(n int) int { return n * int(s) }
		func adder(by int) func(int) int { return func(n int) int { return n + by } }`)
	for expr, want := range map[string]string{
		"adder":             "adder",
		"adder(5)":          "adder$1 5",
		"Scale(3).Apply":    "Apply$bound 3",
		"strings.Fields":    "strings.Fields []",
		"fmt.Sprint":        "fmt.Sprint []",
		"slices.Max[[]int]": "slices.Max [[]int int]",
		`strings.Lines("")`: "the function was made by compiled code",
		"(func())(nil)":     "the function is nil",
	} {
		closure, err := s.machine.Inspect(s.eval(expr).Data)
		got := fmt.Sprint(err)
		if closure.Std != nil {
			got = fmt.Sprint(closure.Std.FullName(), " ", closure.TypeArgs)
		} else if err == nil {
			got = closure.Func.Name()
		}
		for _, free := range closure.Free {
			got += fmt.Sprint(" ", reflect.Indirect(free.Data))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", expr, got, want)
		}
	}
}

func TestIntrinsics(t *testing.T) {
	type handle struct{ of string }
	s := newSession(t)
	unit := s.check(`type Handle[T any] struct{}; func open[T any](T) Handle[T] { panic(0) }; func fail[T any](Handle[T]) { panic(0) }`)
	s.machine.Opaque(s.names["Handle"].(*types.TypeName), reflect.TypeFor[*handle]())
	s.machine.Intrinsic(s.names["open"].(*types.Func), func(sig *types.Signature, args []interp.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(&handle{fmt.Sprint(sig.Results().At(0).Type(), args[0].Interface())})}
	})
	s.machine.Intrinsic(s.names["fail"].(*types.Func), func(_ *types.Signature, args []interp.Value) []reflect.Value {
		interp.Abort(errors.New(args[0].Data.Interface().(*handle).of))
		return nil
	})
	if err := s.machine.Add(interp.Unit{Pkg: unit.Pkg}); err != nil {
		t.Fatal(err)
	}
	err := s.exec(t.Context(), `defer func() { fmt.Print(recover()) }(); fail(open(time.Second))`)
	if err == nil || err.Error() != "main.Handle[time.Duration] 1s" || s.printed() != "<nil>" {
		t.Errorf("printed %q, error %v", s.printed(), err)
	}
}

func TestMethodAddedLater(t *testing.T) {
	s := newSession(t)
	s.add("type Day int; var early any = []Day{1}")
	if got := fmt.Sprint(s.eval("early").Interface()); got != "[1]" {
		t.Fatalf("before: got %s", got)
	}
	// The checker takes the method as a function, which is then made into one of Day's.
	unit := s.check(`func String(d Day) string { return "Monday" }`)
	decl := unit.Files[0].Decls[0].(*ast.FuncDecl)
	sig := unit.Info.Defs[decl.Name].Type().(*types.Signature)
	method := types.NewFunc(token.NoPos, unit.Pkg, "String", types.NewSignatureType(sig.Params().At(0), nil, nil, nil, sig.Results(), false))
	decl.Recv, decl.Type.Params, unit.Info.Defs[decl.Name] = decl.Type.Params, &ast.FieldList{}, method
	s.names["Day"].Type().(*types.Named).AddMethod(method)
	s.machine.MethodsChanged()
	if err := s.machine.Add(unit); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(s.eval("early").Interface()); got != "[Monday]" {
		t.Errorf("after: got %s", got)
	}
}

func TestLongCallChain(t *testing.T) {
	s := newSession(t)
	var chain strings.Builder
	for i := range 500 {
		fmt.Fprintf(&chain, "func f%d() int { return f%d() + 1 }\n", i, i+1)
	}
	s.add(chain.String() + "func f500() int { return 0 }")
	if got := s.eval("f0()").Data.Int(); got != 500 {
		t.Errorf("got %d", got)
	}
}

func TestHostGetsNoBoxes(t *testing.T) {
	show := load(t, false, `import "host"
		type ID int
		func Show(in *host.Lines) string {
			var held any = ID(1)
			return in.Take(&[]ID{}) + in.Take(held) + in.All([]any{func(ID) {}})
		}`, "Show").(func(*Lines) string)
	if got, want := show(&Lines{}), "*[]intintfunc(int)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnguardedPanics(t *testing.T) {
	call := load(t, false, `func Call(f func() int) int { defer func() {}(); return []int{1}[f()] }`, "Call").(func(func() int) int)
	if got := interp.PanicMessage(run.Catch(func() { call(func() int { return 1 }) })); got != "runtime error: index out of range [1] with length 1" {
		t.Errorf("got %q", got)
	}
	own := new(int)
	if got := run.Catch(func() { call(func() int { panic(own) }) }); got != own {
		t.Errorf("the host's panic became %#v", got)
	}
}

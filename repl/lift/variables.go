package lift

import (
	"errors"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"unsafe"
	"weak"

	"goshell/builtins"
	"goshell/engine/codegen"
	"goshell/engine/task/record"
	"goshell/internal/diag"
	"goshell/internal/interp"
)

// cell identifies one of the shell's variables.
type cell struct {
	address unsafe.Pointer
	typ     *interp.Type
}

func (k *lifting) global(v *types.Var, at token.Pos) codegen.Private {
	if k.static {
		return "unused"
	}
	return k.cell(v.Name(), at, k.machine.Var(v))
}

// cell gives the name of the kernel's copy of a variable. Functions that share
// a variable in the shell share its copy in a task.
func (k *lifting) cell(name string, at token.Pos, variable interp.Value) codegen.Private {
	identity := cell{variable.Data.Addr().UnsafePointer(), variable.Type}
	if _, ok := k.variables[identity]; !ok {
		k.variables[identity] = k.value(name, at, variable)
	}
	return k.variables[identity]
}

// value gives the name of a new variable that holds a copy of v.
func (k *lifting) value(name string, at token.Pos, v interp.Value) codegen.Private {
	k.checkCaptured(name, at, v.Type.Go)
	k.reach(v.Type.Go)
	private := k.newName(name)
	k.pending = append(k.pending, func() {
		data, err := k.encode(v.Data)
		if _, placed := errors.AsType[*diag.Error](err); err != nil && !placed {
			k.refuse(at, "", "a task cannot use %s: %v", name, err)
		}
		record.Check(err)
		k.Variables = append(k.Variables, codegen.Variable{Name: private, Type: v.Type.Go, Data: data})
	})
	return private
}

func (k *lifting) encode(v reflect.Value) (data []byte, err error) {
	defer record.Catch(&err)
	held := reflect.New(v.Type())
	held.Elem().Set(v)
	return k.codecs.Append(nil, held.Interface()), nil
}

func pointsTo(t types.Type, path, name string) bool {
	pointer, ok := t.(*types.Pointer)
	return ok && codegen.IsNamed(pointer.Elem(), path, name)
}

// checkCaptured refuses a variable that cannot be copied into a task.
func (k *lifting) checkCaptured(name string, at token.Pos, t types.Type) {
	hint := "make it inside the function, or capture plain data instead"
	fault := builtins.FindFault(t, func(t types.Type) (reason string, whole bool) {
		_, function := t.Underlying().(*types.Signature)
		_, channel := t.Underlying().(*types.Chan)
		switch handle := builtins.Handle(t); {
		case handle == "RDD":
			hint = taskHint
			return "an RDD, and only the shell runs jobs", false
		case handle == "SparkContext":
			hint = taskHint
			return "the SparkContext, and only the shell makes RDDs", false
		case channel:
			hint = "return the results from the function, or add them to an accumulator"
			return "a channel, and tasks run in other processes", false
		case pointsTo(t, "os", "File"), pointsTo(t, "bufio", "Writer"):
			hint = "open it inside ForeachPartition or MapPartitions, or use SaveAsTextFile"
			return "an open file, and tasks run in other processes", false
		case function, handle != "", types.Identical(t, types.Universe.Lookup("error").Type()),
			pointsTo(t, "regexp", "Regexp"), pointsTo(t, "strings", "Replacer"), pointsTo(t, "time", "Location"):
			return "", true
		}
		return builtins.NotData(t)
	})
	if fault.Reason != "" {
		k.refuse(at, hint, "%s cannot be used inside a task: %s", name, fault)
	}
}

// IsFunc is part of capture.Shell.
func (k *lifting) IsFunc(t reflect.Type) bool {
	return t.Kind() == reflect.Func || t == reflect.TypeFor[*builtins.Broadcast]() || t == reflect.TypeFor[*builtins.Accumulator]()
}

// Func is part of capture.Shell.
func (k *lifting) Func(v reflect.Value) int {
	var code codegen.Code
	if v.Kind() == reflect.Func {
		code, _ = k.function(v, false)
	} else if index, ok := k.handles[v.Interface()]; ok {
		return index
	} else {
		k.handles[v.Interface()] = len(k.Funcs)
		switch handle := v.Interface().(type) {
		case *builtins.Broadcast:
			code = k.broadcast(handle)
		case *builtins.Accumulator:
			code = k.accumulator(handle)
		}
	}
	k.Funcs = append(k.Funcs, code)
	return len(k.Funcs) - 1
}

// Pairs is part of capture.Shell.
func (k *lifting) Pairs(replacer *strings.Replacer) []string {
	pairs, ok := k.replacers.Load(weak.Make(replacer))
	if !ok {
		record.Check(errors.New("only a Replacer from strings.NewReplacer can be copied"))
	}
	return pairs.([]string)
}

// broadcast writes the func behind a broadcast's Value.
func (k *lifting) broadcast(b *builtins.Broadcast) codegen.Code {
	data, err := b.Data()
	record.Check(err)
	name := k.newName("broadcast")
	k.Variables = append(k.Variables, codegen.Variable{Name: name, Type: b.Element, Data: data})
	k.Needs = append(k.Needs, func() error {
		_, err := b.Data()
		return err
	})
	return codegen.Write("func() ", b.Element, " { return ", name, " }")
}

// accumulator writes the func behind an accumulator's Add. The task's sum
// starts from its first addition, so that the initial value counts only once.
func (k *lifting) accumulator(a *builtins.Accumulator) codegen.Code {
	t, total, used := a.Element(), k.newName("total"), k.newName("used")
	k.Accumulators = append(k.Accumulators, codegen.Accumulator{ID: a.ID, Type: t, Total: total, Used: used, Merge: a.Merge})
	code := codegen.Write("func(_v ", t, ") {\n")
	if codegen.Mutable(t) {
		code.Line(codegen.Runtime, ".Copy(&_v)")
	}
	code.Line("if !", used, " {\n", total, ", ", used, " = _v, true\nreturn\n}")
	if a.Merger.Type == nil {
		return codegen.Write(code, total, " += _v\n}")
	}
	sig := a.Merger.Type.Go.Underlying().(*types.Signature)
	k.reach(sig)
	merge, _ := k.function(a.Merger.Data, false)
	results, fails := codegen.Results(sig)
	targets := codegen.Write(total)
	if len(results) == 2 {
		targets = codegen.Write(total, ".Key, ", total, ".Value")
	}
	call := codegen.Write(" = ", merge, "(", k.prelude.Arguments(sig, codegen.Expression(t, total), codegen.Expression(t, "_v")), ")\n")
	if fails {
		return codegen.Write(code, "var _err error\n", targets, ", _err", call, "if _err != nil {\n", codegen.Runtime, ".Fail(_err.Error())\n}\n}")
	}
	return codegen.Write(code, targets, call, "}")
}

// guardAccumulators makes Add safe for a function that starts goroutines.
func (k *lifting) guardAccumulators() {
	if !k.concurrent || len(k.Accumulators) == 0 {
		return
	}
	lock := k.newName("lock")
	k.Decls.Line("var ", lock, " ", codegen.Import("sync"), ".Mutex")
	for handle, i := range k.handles {
		if a, ok := handle.(*builtins.Accumulator); ok {
			k.Funcs[i] = codegen.Write("func(_v ", a.Element(), ") {\n", lock, ".Lock()\ndefer ", lock, ".Unlock()\n", k.Funcs[i], "(_v)\n}")
		}
	}
}

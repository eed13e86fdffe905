package lift

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"golang.org/x/tools/go/ssa"

	"goshell/engine/codegen"
	"goshell/internal/interp"
)

// function writes a func value as an expression that reads no variable until
// it is called. If it is a standard function, std is its name. own says that
// it is the kernel's Value, which only the segment calls.
func (k *lifting) function(value reflect.Value, own bool) (code codegen.Code, std string) {
	const hint = "write a func literal that does the work itself"
	closure, err := k.machine.Inspect(value)
	if err != nil {
		k.refuse(token.NoPos, hint, "this function was made inside the standard library, so a task cannot run it")
	}
	if closure.Std != nil && closure.Std.Signature().Recv() == nil {
		return codegen.Write(k.standard(closure.Std), k.instance(closure.TypeArgs)), closure.Std.FullName()
	}
	fn := closure.Func
	object, _ := fn.Object().(*types.Func)
	literal, _ := fn.Syntax().(*ast.FuncLit)
	switch {
	case strings.HasSuffix(fn.Name(), "$bound"):
		receiver := k.value("receiver", token.NoPos, closure.Free[0])
		return codegen.Forward(fn.Signature, 0, codegen.Write(k.boundSubstitute(receiver, object), ".", k.method(object, token.NoPos))), ""
	case strings.Contains(fn.Name(), "$thunk"):
		k.reach(fn.Signature)
		return codegen.Forward(fn.Signature, 1, codegen.Write(codegen.FirstParameter, ".", k.method(object, token.NoPos))), ""
	case literal != nil && k.session.UnitAt(literal.Pos()) != nil:
		return k.literal(literal, fn, closure.Free, own), ""
	case object != nil && codegen.IsUsers(object):
		if own && len(fn.TypeArgs()) == 0 {
			if code := k.ownDeclared(object); code != nil {
				return code, ""
			}
		}
		return codegen.Write(k.declared(object), k.instance(fn.TypeArgs())), ""
	}
	k.refuse(token.NoPos, hint, "this function was made inside the standard library, so a task cannot run it")
	return nil, ""
}

func (k *lifting) instance(args []types.Type) codegen.Code {
	if len(args) == 0 {
		return nil
	}
	var codes []codegen.Code
	for _, arg := range args {
		k.reach(arg)
		codes = append(codes, codegen.Write(arg))
	}
	return codegen.Write("[", codegen.List(codes), "]")
}

func (k *lifting) literal(literal *ast.FuncLit, fn *ssa.Function, free []interp.Value, own bool) codegen.Code {
	c := k.copyOf(k.session.UnitAt(literal.Pos()), literal, fn.TypeArgs())
	for i, variable := range fn.FreeVars {
		c.free[variable.Name()] = free[i]
	}
	if own && len(fn.TypeArgs()) == 0 {
		k.Adds = adds(c.unit.Info, literal.Type, literal.Body, fn.Signature)
		k.Recycles = c.recycle(cursorAt(literal), fn.Signature)
	}
	return c.text()
}

// declared gives the name of the kernel's copy of a user's function or method.
func (k *lifting) declared(fn *types.Func) codegen.Private {
	fn = fn.Origin()
	if name, ok := k.names[fn]; ok {
		return name
	}
	name := k.newName(fn.Name())
	k.names[fn] = name
	k.pending = append(k.pending, func() {
		decl := k.session.Decl(fn)
		if decl == nil && k.static {
			return
		}
		c := k.copyOf(k.session.UnitAt(decl.Pos()), decl, nil)
		c.replace(decl.Name, name)
		text := c.text()
		k.Decls.Line(text)
	})
	return name
}

// method writes the name by which the kernel calls a method.
func (k *lifting) method(fn *types.Func, at token.Pos) codegen.Code {
	receiver := fn.Signature().Recv().Type()
	k.reach(fn.Signature())
	switch owner := k.prelude.Name(receiver); {
	case owner == "Accumulator" && fn.Name() == "Value":
		k.refuse(at, "call Value() in the shell, after the action", "a task can only Add to an accumulator, since the other tasks are still adding")
	case owner == "Broadcast" && fn.Name() != "Value":
		k.refuse(at, "call it in the shell", "a task can only read a broadcast, with Value")
	case owner != "":
	case types.IsInterface(receiver):
		k.dynamic[fn.Name()] = true
	case codegen.IsUsers(fn):
		return codegen.Write(k.declared(fn))
	default:
		k.use(fn)
	}
	return codegen.Write(fn.Name())
}

// standard writes the name of something in the standard library.
func (k *lifting) standard(object types.Object) codegen.Code {
	k.use(object)
	name := codegen.Write(codegen.Import(object.Pkg().Path()), ".", object.Name())
	if fast := k.substitute(object); fast != nil {
		return codegen.Faster(name, fast)
	}
	return name
}

// constant gives the name of the kernel's copy of a constant.
func (k *lifting) constant(c *types.Const) codegen.Private {
	if name, ok := k.names[c]; ok {
		return name
	}
	k.names[c] = k.newName(c.Name())
	k.Decls.Add("const ", k.names[c])
	basic, _ := types.Unalias(c.Type()).(*types.Basic)
	if basic == nil || basic.Info()&types.IsUntyped == 0 {
		k.Decls.Add(" ", c.Type())
	}
	text := c.Val().ExactString()
	switch kind := c.Type().Underlying().(*types.Basic); {
	case kind.Kind() == types.UntypedRune:
		text = `'\x00' + ` + text
	case kind.Info()&types.IsFloat != 0:
		text = exactFloat(c.Val())
	case kind.Info()&types.IsComplex != 0:
		text = exactFloat(constant.Real(c.Val())) + " + " + exactFloat(constant.Imag(c.Val())) + "*1i"
	}
	k.Decls.Line(" = ", text)
	return k.names[c]
}

// exactFloat writes a constant so that it is a float even if it is whole, or a fraction.
func exactFloat(v constant.Value) string {
	return "1.0*" + v.ExactString()
}

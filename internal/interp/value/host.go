package value

import (
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strings"
)

// FromReflect gives the Type of a compiled type, such as that of an error which
// the standard library returned.
func (tb *Table) FromReflect(t reflect.Type) *Type {
	if known, ok := tb.dynamic.Load(t); ok {
		return known.(*Type)
	}
	tb.mu.Lock()
	view := tb.view(t)
	tb.mu.Unlock()
	described := tb.Must(view)
	if described.Reflect != t {
		// An unnamed type that only the compiler can make, such as an interface with methods.
		tb.mu.Lock()
		view = tb.declare(t, types.NewPackage("", ""), t.String())
		tb.mu.Unlock()
		described = tb.Must(view)
	}
	tb.dynamic.Store(t, described)
	return described
}

// HostPackage makes a package that declares the given compiled types.
func (tb *Table) HostPackage(importPath, name string, named map[string]reflect.Type) *types.Package {
	tb.mu.Lock()
	defer tb.mu.Unlock()
	pkg := types.NewPackage(importPath, name)
	for _, t := range named {
		if tb.hostPkgs[t.PkgPath()] == nil {
			tb.hostPkgs[t.PkgPath()] = pkg
		}
	}
	for name, t := range named {
		view := tb.view(t)
		if n, ok := view.(*types.Named); ok && n.Obj().Pkg() == pkg && n.Obj().Name() == name {
			pkg.Scope().Insert(n.Obj())
			continue
		}
		alias := types.NewTypeName(token.NoPos, pkg, name, nil)
		types.NewAlias(alias, view)
		pkg.Scope().Insert(alias)
	}
	pkg.MarkComplete()
	return pkg
}

// view gives the go/types view of a compiled type. The caller holds tb.mu.
func (tb *Table) view(t reflect.Type) types.Type {
	if known := tb.hostViews[t]; known != nil {
		return known
	}
	switch {
	case t == reflect.TypeFor[error]():
		return types.Universe.Lookup("error").Type()
	case t.PkgPath() == "" || t == basicTypes[types.UnsafePointer]:
		return tb.underlyingView(t)
	}
	if obj := tb.importer.TypeName(t.PkgPath(), t.Name()); obj != nil {
		tb.host[obj], tb.hostViews[t] = t, obj.Type()
		return obj.Type()
	}
	if seq := tb.iteratorView(t); seq != nil {
		return seq
	}
	return tb.declare(t, tb.hostPackage(t.PkgPath()), t.Name())
}

// iteratorView gives an instance of iter.Seq or iter.Seq2, if t is one.
func (tb *Table) iteratorView(t reflect.Type) types.Type {
	name, _, _ := strings.Cut(t.Name(), "[")
	if t.PkgPath() != "iter" || t.Kind() != reflect.Func {
		return nil
	}
	var args []types.Type
	for param := range t.In(0).Ins() {
		args = append(args, tb.view(param))
	}
	instance, err := types.Instantiate(nil, tb.importer.TypeName("iter", name).Type(), args, false)
	if err != nil {
		return nil
	}
	return instance
}

func (tb *Table) hostPackage(importPath string) *types.Package {
	if tb.hostPkgs[importPath] == nil {
		tb.hostPkgs[importPath] = types.NewPackage(importPath, path.Base(importPath))
	}
	return tb.hostPkgs[importPath]
}

// declare makes a named type for t, with its exported methods.
func (tb *Table) declare(t reflect.Type, pkg *types.Package, name string) *types.Named {
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, name, nil), nil, nil)
	tb.host[named.Obj()], tb.hostViews[t] = t, named
	named.SetUnderlying(tb.underlyingView(t))
	for method := range reflect.PointerTo(t).Methods() {
		var receiver types.Type = named
		if _, onValue := t.MethodByName(method.Name); !onValue {
			receiver = types.NewPointer(named)
		}
		sig := tb.signatureView(types.NewParam(token.NoPos, pkg, "", receiver), method.Type)
		named.AddMethod(types.NewFunc(token.NoPos, pkg, method.Name, sig))
	}
	return named
}

func (tb *Table) underlyingView(t reflect.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(tb.view(t.Elem()))
	case reflect.Slice:
		return types.NewSlice(tb.view(t.Elem()))
	case reflect.Array:
		return types.NewArray(tb.view(t.Elem()), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(tb.view(t.Key()), tb.view(t.Elem()))
	case reflect.Chan:
		dirs := [...]types.ChanDir{reflect.BothDir: types.SendRecv, reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly}
		return types.NewChan(dirs[t.ChanDir()], tb.view(t.Elem()))
	case reflect.Func:
		return tb.signatureView(nil, t)
	case reflect.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, tb.hostPackage(m.PkgPath), m.Name, tb.signatureView(nil, m.Type)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for f := range t.Fields() {
			fields = append(fields, types.NewField(token.NoPos, tb.hostPackage(f.PkgPath), f.Name, tb.view(f.Type), f.Anonymous && f.IsExported()))
			tags = append(tags, string(f.Tag))
		}
		return types.NewStruct(fields, tags)
	}
	for kind, basic := range basicTypes {
		if basic != nil && basic.Kind() == t.Kind() {
			return types.Typ[kind]
		}
	}
	panic("value: unknown kind " + t.Kind().String())
}

// signatureView describes the func type t. A receiver replaces its first parameter.
func (tb *Table) signatureView(receiver *types.Var, t reflect.Type) *types.Signature {
	var params, results []*types.Var
	for param := range t.Ins() {
		params = append(params, types.NewParam(token.NoPos, nil, "", tb.view(param)))
	}
	for result := range t.Outs() {
		results = append(results, types.NewParam(token.NoPos, nil, "", tb.view(result)))
	}
	if receiver != nil {
		params = params[1:]
	}
	return types.NewSignatureType(receiver, nil, nil, types.NewTuple(params...), types.NewTuple(results...), t.IsVariadic())
}

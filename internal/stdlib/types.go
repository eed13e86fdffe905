package stdlib

import (
	"go/types"
	"reflect"
)

// TypeName gives a type that an offered package declares, or nil.
func (im *Importer) TypeName(path, name string) *types.TypeName {
	_, err := im.Import(path)
	im.mu.Lock()
	defer im.mu.Unlock()
	// Of a package that is not offered, the types that others mention are known.
	pkg := im.packages[path]
	if err != nil && pkg == nil {
		return nil
	}
	obj, _ := pkg.Scope().Lookup(name).(*types.TypeName)
	return obj
}

// TypeOf gives the run-time type of a non-generic standard type.
func (im *Importer) TypeOf(obj *types.TypeName) (reflect.Type, bool) {
	if symbol, ok := Symbol(obj.Pkg().Path(), obj.Name()); ok {
		return symbol.Type().Elem(), true
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	if im.private[obj] == nil {
		im.findPrivateTypes()
	}
	return im.private[obj], im.private[obj] != nil
}

// findPrivateTypes finds the types that have no symbol, such as that of
// binary.BigEndian, by following both views of each imported symbol in step.
func (im *Importer) findPrivateTypes() {
	im.private = map[*types.TypeName]reflect.Type{}
	for path := range im.imported {
		scope := im.packages[path].Scope()
		for _, s := range symbolsOf(path) {
			switch obj := scope.Lookup(s.name).(type) {
			case *types.Func:
				im.match(obj.Type(), reflect.TypeOf(s.value))
			case *types.Var, *types.TypeName:
				im.match(obj.Type(), reflect.TypeOf(s.value).Elem())
			}
		}
	}
}

func (im *Importer) match(t types.Type, host reflect.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if t.TypeArgs() == nil && im.private[t.Obj()] == nil && t.Obj().Name() == host.Name() {
			im.private[t.Obj()] = host
			im.match(t.Underlying(), host)
			for m := range t.Methods() {
				if method, ok := reflect.PointerTo(host).MethodByName(m.Name()); ok {
					im.matchSignature(m.Signature(), method.Type, 1)
				}
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if host.Kind() != reflect.Struct {
				break
			}
			for hostField := range host.Fields() {
				if hostField.Name == field.Name() {
					im.match(field.Type(), hostField.Type)
				}
			}
		}
	case *types.Signature:
		im.matchSignature(t, host, 0)
	case *types.Interface:
		for m := range t.Methods() {
			if method, ok := host.MethodByName(m.Name()); ok && host.Kind() == reflect.Interface {
				im.matchSignature(m.Signature(), method.Type, 0)
			}
		}
	case interface{ Elem() types.Type }:
		switch host.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan, reflect.Map:
			im.match(t.Elem(), host.Elem())
		}
		if m, ok := t.(*types.Map); ok && host.Kind() == reflect.Map {
			im.match(m.Key(), host.Key())
		}
	}
}

// matchSignature matches sig with host, which has extra receivers as first parameters.
func (im *Importer) matchSignature(sig *types.Signature, host reflect.Type, receivers int) {
	if host.Kind() != reflect.Func || host.NumIn() != sig.Params().Len()+receivers || host.NumOut() != sig.Results().Len() {
		return
	}
	for i := range sig.Params().Len() {
		im.match(sig.Params().At(i).Type(), host.In(i+receivers))
	}
	for i := range sig.Results().Len() {
		im.match(sig.Results().At(i).Type(), host.Out(i))
	}
}

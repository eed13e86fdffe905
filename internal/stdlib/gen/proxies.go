package main

import (
	"bytes"
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// writeProxies writes, for each interface that other packages can implement, a
// type that passes its methods to a Handler.
func writeProxies(views []map[string]*types.Package) error {
	var imports, cases, declarations bytes.Buffer
	imported := map[string]bool{"reflect": true}
	imports.WriteString(importLine("reflect"))
	qualify := func(pkg *types.Package) string {
		if !imported[pkg.Path()] {
			imported[pkg.Path()] = true
			imports.WriteString(importLine(pkg.Path()))
		}
		return aliasOf(pkg.Path())
	}
	for _, p := range offered {
		scope := views[0][p].Scope()
		for _, name := range scope.Names() {
			iface := openInterface(scope.Lookup(name))
			if iface == nil {
				continue
			}
			proxy := "proxy_" + aliasOf(p) + "_" + name
			fmt.Fprintf(&cases, "case %q:\nreturn %s{h}\n", p+"."+name, proxy)
			fmt.Fprintf(&declarations, "\ntype %s struct{ Handler }\n\n", proxy)
			for method := range iface.Methods() {
				declarations.WriteString(proxyMethod(proxy, method, qualify))
			}
		}
	}
	return writeSource("proxies.go", &imports, fmt.Sprintf(
		"// Proxy gives a value that implements the standard interface iface by calling h,\n"+
			"// or nil if only its own package can implement it.\n"+
			"func Proxy(iface reflect.Type, h Handler) any {\nswitch iface.PkgPath() + \".\" + iface.Name() {\n%s}\nreturn nil\n}\n%s",
		&cases, &declarations))
}

// openInterface gives the interface that obj names, if it has methods and all are exported.
func openInterface(obj types.Object) *types.Interface {
	named, ok := obj.Type().(*types.Named)
	if !ok || named.Obj() != obj || !obj.Exported() || named.TypeParams() != nil {
		return nil
	}
	iface, ok := named.Underlying().(*types.Interface)
	if !ok || iface.NumMethods() == 0 ||
		slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
		return nil
	}
	return iface
}

func proxyMethod(proxy string, method *types.Func, qualify types.Qualifier) string {
	sig := method.Signature()
	cells := ""
	declare := func(prefix string, tuple *types.Tuple, variadic bool) string {
		var list []string
		for i := range tuple.Len() {
			text := types.TypeString(tuple.At(i).Type(), qualify)
			if variadic && i == tuple.Len()-1 {
				text = "..." + strings.TrimPrefix(text, "[]")
			}
			list = append(list, fmt.Sprintf("%s%d %s", prefix, i, text))
			cells += fmt.Sprintf(", &%s%d", prefix, i)
		}
		return strings.Join(list, ", ")
	}
	params, results := declare("a", sig.Params(), sig.Variadic()), declare("r", sig.Results(), false)
	return fmt.Sprintf("func (p %s) %s(%s) (%s) { p.Invoke(%[2]q, %[5]d%s); return }\n",
		proxy, method.Name(), params, results, sig.Params().Len(), cells)
}

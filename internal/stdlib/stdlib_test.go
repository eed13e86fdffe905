package stdlib

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"slices"
	"testing"
)

func TestPathOf(t *testing.T) {
	for name, want := range map[string]string{"rand": "math/rand", "template": "text/template", "json": "encoding/json", "syscall": ""} {
		if got, ok := PathOf(name); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %t", name, got, ok)
		}
	}
}

func TestConstantsAreThePlatforms(t *testing.T) {
	pkg, err := NewImporter(token.NewFileSet()).Import("os")
	if err != nil {
		t.Fatal(err)
	}
	if got := constant.StringVal(pkg.Scope().Lookup("DevNull").(*types.Const).Val()); got != os.DevNull {
		t.Errorf("got %q", got)
	}
}

// TestEveryNameCanRun checks that the export data, the symbols and the generic sources agree.
func TestEveryNameCanRun(t *testing.T) {
	refused := []string{"hash/maphash.Comparable", "hash/maphash.WriteComparable", "runtime.AddCleanup"}
	fset := token.NewFileSet()
	importer := NewImporter(fset)
	for _, path := range Paths() {
		pkg, err := importer.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			fn, ok := pkg.Scope().Lookup(name).(*types.Func)
			if !ok || !fn.Exported() || slices.Contains(refused, fn.FullName()) {
				continue
			}
			if fn.Signature().TypeParams() != nil {
				checkGeneric(t, importer, fn)
			} else if symbol, ok := Symbol(path, name); !ok || symbol.Type().NumIn() != fn.Signature().Params().Len() {
				t.Errorf("%s has the symbol %v", fn, symbol)
			}
		}
	}
}

func checkGeneric(t *testing.T, importer *Importer, fn *types.Func) {
	t.Helper()
	file, name, err := importer.GenericSource(fn)
	if err != nil {
		t.Error(err)
		return
	}
	pkg, err := (&types.Config{Importer: importer}).Check("generic", importer.fset, []*ast.File{file}, nil)
	if err != nil {
		t.Error(err)
		return
	}
	// Both are instantiated with the standard function's own type parameters.
	var args []types.Type
	for param := range fn.Signature().TypeParams().TypeParams() {
		args = append(args, param)
	}
	got, err := types.Instantiate(nil, pkg.Scope().Lookup(name).Type(), args, true)
	want, _ := types.Instantiate(nil, fn.Type(), args, false)
	if err != nil || !types.Identical(got, want) {
		t.Errorf("%s is %v, want %v: %v", name, got, want, err)
	}
}

func TestPrivateType(t *testing.T) {
	importer := NewImporter(token.NewFileSet())
	host, ok := importer.TypeOf(importer.TypeName("encoding/binary", "bigEndian"))
	if !ok || host.String() != "binary.bigEndian" {
		t.Errorf("got %v", host)
	}
}

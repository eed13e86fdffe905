package stdlib

import (
	"archive/zip"
	_ "embed"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
)

//go:embed export.zip
var exportData string

// Importer is a types.Importer for the standard library. It reads a package
// when it is first asked for, and is safe for concurrent use.
type Importer struct {
	fset *token.FileSet

	mu       sync.Mutex
	archive  *zip.Reader
	packages map[string]*types.Package // also holds the parts of packages that others mention
	imported map[string]bool
	private  map[*types.TypeName]reflect.Type // found by TypeOf
}

// NewImporter makes an Importer. Types are identical only within one Importer.
func NewImporter(fset *token.FileSet) *Importer {
	return &Importer{fset: fset, packages: map[string]*types.Package{}, imported: map[string]bool{}}
}

// Import gives the package with this import path.
func (im *Importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	if im.imported[path] {
		return im.packages[path], nil
	}
	if im.archive == nil {
		archive, err := zip.NewReader(strings.NewReader(exportData), int64(len(exportData)))
		if err != nil {
			return nil, err
		}
		im.archive = archive
	}
	for _, file := range im.archive.File {
		if file.Name == path {
			return im.read(file)
		}
	}
	return nil, fmt.Errorf("package %s is not one of the standard packages that goshell offers", path)
}

// Owns reports whether pkg is a standard package.
func (im *Importer) Owns(pkg *types.Package) bool {
	im.mu.Lock()
	defer im.mu.Unlock()
	return pkg != nil && im.packages[pkg.Path()] == pkg
}

func (im *Importer) read(file *zip.File) (*types.Package, error) {
	data, err := file.Open()
	if err != nil {
		return nil, err
	}
	pkg, err := gcexportdata.Read(data, im.fset, im.packages, file.Name)
	if err != nil {
		return nil, err
	}
	localiseConstants(pkg)
	im.imported[file.Name] = true
	return pkg, data.Close()
}

// localiseConstants gives constants such as os.PathSeparator the values that
// they have on the running platform.
func localiseConstants(pkg *types.Package) {
	for _, s := range symbolsOf(pkg.Path()) {
		var value constant.Value
		switch v := s.value.(type) {
		case string, int64:
			value = constant.Make(v)
		case uint64:
			value = constant.Make(new(big.Int).SetUint64(v))
		default:
			continue
		}
		c := pkg.Scope().Lookup(s.name).(*types.Const)
		*c = *types.NewConst(c.Pos(), pkg, s.name, c.Type(), value)
	}
}

package stdlib

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
)

//go:embed generic/slices.go generic/maps.go generic/others.go
var genericSources embed.FS

// GenericSource gives a file whose one function, name, does the work of the
// generic standard function fn. Compiled generics cannot be instantiated at run
// time, so the interpreter runs that instead.
func (im *Importer) GenericSource(fn *types.Func) (file *ast.File, name string, err error) {
	pkg := fn.Pkg().Name()
	name = strings.ToUpper(pkg[:1]) + pkg[1:] + fn.Name()
	if pkg != "slices" && pkg != "maps" {
		pkg = "others"
	}
	data, err := genericSources.ReadFile("generic/" + pkg + ".go")
	if err != nil {
		return nil, "", err
	}
	// Only the one function is parsed and checked. Each follows a blank line.
	paragraphs := strings.Split(string(data), "\n\n")
	i := slices.IndexFunc(paragraphs, func(p string) bool { return strings.Contains(p, "\nfunc "+name+"[") })
	if i < 0 {
		return nil, "", fmt.Errorf("no source for %s", fn.FullName())
	}
	header, err := parser.ParseFile(token.NewFileSet(), "", data, parser.ImportsOnly)
	if err != nil {
		return nil, "", err
	}
	_, function, _ := strings.Cut(paragraphs[i], "\nfunc ")
	source := "package generic\n"
	for _, spec := range header.Imports {
		imported := path.Base(strings.TrimSuffix(strings.Trim(spec.Path.Value, `"`), "/v2"))
		if regexp.MustCompile(`[^"]\b` + imported + `\.`).MatchString(function) {
			source += "import " + spec.Path.Value + "\n"
		}
	}
	file, err = parser.ParseFile(im.fset, fn.FullName(), source+"func "+function, parser.SkipObjectResolution)
	return file, name, err
}

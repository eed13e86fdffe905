package diag

import "go/types"

// TypeName gives t as users write it: "[]Pair[string, int]", "time.Time".
func TypeName(t types.Type) string { return types.TypeString(t, Qualifier) }

// Qualifier names a package as users do: their own has no name.
func Qualifier(p *types.Package) string {
	if p.Name() == "main" {
		return ""
	}
	return p.Name()
}

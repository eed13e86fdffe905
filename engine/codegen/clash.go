package codegen

import (
	"fmt"
	"go/types"
)

// Sees is how much of its types' identity a kernel could show.
type Sees int

// The degrees, least first.
const (
	SeesValues     Sees = iota
	SeesFieldNames      // as %+v does; an embedded field is named after its type
	SeesTypeNames       // as %T does
)

// clash finds a kernel that could notice the others in its program. They share
// types, and a type has one name and one set of methods there.
func (p *program) clash(segments []*Segment) error {
	var kernels []*Kernel
	sees := SeesValues
	for _, s := range segments {
		for _, k := range s.Kernels {
			kernels, sees = append(kernels, k), max(sees, k.Sees)
		}
	}
	for _, object := range p.declared {
		if p.names[object] != object.Name() && (sees == SeesTypeNames || sees == SeesFieldNames && p.embeds(object)) {
			return fmt.Errorf("a function that prints the names of types is in one job with two types called %s; rename one", object.Name())
		}
	}
	for _, k := range kernels {
		for _, m := range k.Methods {
			for _, other := range kernels {
				if owner := m.Receiver(); other.Lacks != nil && other.Lacks(owner, m.Name) {
					return fmt.Errorf("the RDDs of one job were made before and after %s got its method %s; make the earlier one again", owner.Obj().Name(), m.Name)
				}
			}
		}
	}
	return nil
}

func (p *program) embeds(object *types.TypeName) bool {
	for _, outer := range p.declared {
		if fields, ok := outer.Type().Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				if Embedded(field) == object {
					return true
				}
			}
		}
	}
	return false
}

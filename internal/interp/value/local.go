package value

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"
	"sync/atomic"
)

// locals holds what the compiler adds to the names of types that are declared
// inside functions, and that go/types does not record.
type locals struct {
	outer   sync.Map // by *types.TypeName: the type arguments of the function around it
	numbers sync.Map // by token.Pos: the declaration's place among all local ones
	count   atomic.Int64
}

func (l *locals) of(name *types.TypeName) (outer []types.Type, number int) {
	if l == nil {
		return nil, 0
	}
	if args, ok := l.outer.Load(name); ok {
		outer = args.([]types.Type)
	}
	if n, ok := l.numbers.Load(name.Pos()); ok {
		number = n.(int)
	}
	return outer, number
}

// NumberLocals counts the types that the functions of files declare.
func (tb *Table) NumberLocals(files []*ast.File) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			stmt, ok := node.(*ast.DeclStmt)
			if !ok {
				continue
			}
			for _, spec := range stmt.Decl.(*ast.GenDecl).Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && !spec.Assign.IsValid() {
					tb.locals.numbers.Store(spec.Name.Pos(), int(tb.locals.count.Add(1)))
				}
			}
		}
	}
}

// NameLocals gives the type arguments of an instance of the generic function
// decl to those parts of the used types that decl declares.
func (tb *Table) NameLocals(decl ast.Node, args, used []types.Type) {
	seen := map[types.Type]bool{}
	for len(used) > 0 {
		t := types.Unalias(used[0])
		if used = used[1:]; seen[t] {
			continue
		}
		seen[t] = true
		switch t := t.(type) {
		case *types.Named:
			used = slices.AppendSeq(used, t.TypeArgs().Types())
			if pos := t.Obj().Pos(); decl.Pos() <= pos && pos < decl.End() {
				tb.locals.outer.LoadOrStore(t.Obj(), args)
				used = append(used, t.Underlying())
			}
		case *types.Tuple:
			for v := range t.Variables() {
				used = append(used, v.Type())
			}
		case *types.Interface:
			for m := range t.Methods() {
				used = append(used, m.Type())
			}
		default:
			used = append(used, partsOf(t)...)
		}
	}
}

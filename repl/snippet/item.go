package snippet

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"strings"

	"goshell/internal/diag"
)

// Kind is what an item is.
type Kind int

// The kinds of item.
const (
	Statement    Kind = iota
	Continuation      // starts with a dot, and so goes on from an earlier snippet
	Import
	Declaration // of constants, types, a function or a method
	Variables   // a var declaration
	Command     // a line that starts with a colon, which is not Go
	packageClause
)

// Item is one top-level import, declaration or statement.
type Item struct {
	Kind  Kind
	Names []string // what it declares at the top level; a method is "Type.Method"

	snippet    *Snippet
	start, end int
	prefix     string // code before it that the user did not type
}

// IsDeclaration reports whether the item could stand at the top of a Go file.
func (it Item) IsDeclaration() bool { return it.Kind == Declaration || it.Kind == Variables }

// AsStatement gives the item as a statement, with prefix written before it.
// That completes a Continuation, and makes Variables local.
func (it Item) AsStatement(prefix string) Item {
	it.Kind, it.prefix = Statement, prefix
	return it
}

// Text gives the item as typed, after any prefix.
func (it Item) Text() string { return it.prefix + it.snippet.Text[it.start:it.end] }

// Position gives the place where the item starts.
func (it Item) Position() diag.Pos { return it.snippet.Position(it.start) }

// IsFunc reports whether the item declares a function or a method.
func (it Item) IsFunc() bool { return it.Kind == Declaration && strings.HasPrefix(it.code(), "func") }

// IsExpression reports whether the item is a bare expression.
func (it Item) IsExpression() bool {
	_, err := parser.ParseExpr(it.prefix + it.code())
	return it.Kind == Statement && err == nil
}

// Identifiers yields the item's identifiers, in order.
func (it Item) Identifiers() iter.Seq[string] {
	return func(yield func(string) bool) {
		code := it.prefix + it.code()
		if it.Kind == Command {
			code = it.Text()
		}
		for _, l := range lex(code) {
			if l.token == token.IDENT && !yield(code[l.start:l.end]) {
				return
			}
		}
	}
}

// Mentions counts the item's identifiers of that name.
func (it Item) Mentions(name string) (count int) {
	if !strings.Contains(it.prefix+it.code(), name) {
		return 0
	}
	for identifier := range it.Identifiers() {
		if identifier == name {
			count++
		}
	}
	return count
}

// SameSnippet reports whether two items are parts of one snippet.
func (it Item) SameSnippet(other Item) bool { return it.snippet == other.snippet }

func (it Item) code() string { return it.snippet.code[it.start:it.end] }

// wrapping gives the code around the item that makes it a Go file.
func (it Item) wrapping() (before, after string) {
	switch it.Kind {
	case Statement:
		return "package main;func _(){" + it.prefix, "\n}"
	case Continuation:
		return "package main;func _(){_", "\n}"
	case packageClause:
		return "", "\n"
	}
	return "package main;", "\n"
}

// File is an item parsed as a Go file. A statement is the body of the file's
// one function.
type File struct {
	Item Item
	AST  *ast.File

	source string
	lead   int // bytes of source before the item
}

// Parse gives a new syntax tree of the item, which the caller may change. If the
// item has syntax errors, which those of a parsed Snippet have not, the tree is partial.
func (it Item) Parse(fset *token.FileSet) *File {
	file, _ := it.parse(fset)
	return file
}

func (it Item) parse(fset *token.FileSet) (*File, error) {
	before, after := it.wrapping()
	source := before + it.code() + after
	tree, err := parser.ParseFile(fset, it.snippet.Name, source, parser.SkipObjectResolution)
	return &File{Item: it, AST: tree, source: source, lead: len(before)}, err
}

func (it Item) parses() bool {
	_, err := it.parse(token.NewFileSet())
	return err == nil
}

// Body gives the block that holds a statement.
func (f *File) Body() *ast.BlockStmt { return f.AST.Decls[0].(*ast.FuncDecl).Body }

// Position gives the place where the user typed what is at pos.
func (f *File) Position(pos token.Pos) diag.Pos {
	return f.Item.snippet.Position(f.offset(int(pos - f.AST.FileStart)))
}

// offset turns an offset in the file's source into the nearest one in the item.
func (f *File) offset(inSource int) int {
	return min(f.Item.start+max(inSource-f.lead, 0), f.Item.end)
}

// Text gives the source between two positions as it was parsed: valid Go.
func (f *File) Text(from, to token.Pos) string {
	return f.source[from-f.AST.FileStart : to-f.AST.FileStart]
}

// declaredNames gives the names that the file's item declares at the top level.
func (f *File) declaredNames() []string {
	var names []string
	add := func(idents ...*ast.Ident) {
		for _, id := range idents {
			if id.Name != "_" && id.Name != "init" {
				names = append(names, id.Name)
			}
		}
	}
	if f.Item.Kind == Statement {
		for _, statement := range f.Body().List {
			add(Defined(statement)...)
		}
	}
	if !f.Item.IsDeclaration() {
		return names
	}
	switch decl := f.AST.Decls[0].(type) {
	case *ast.FuncDecl:
		if receiver := Receiver(decl); receiver != nil {
			return []string{receiver.Name + "." + decl.Name.Name}
		}
		add(decl.Name)
	case *ast.GenDecl:
		add(specNames(decl)...)
	}
	return names
}

// Defined gives the names that a := or var statement declares.
func Defined(statement ast.Stmt) []*ast.Ident {
	var names []*ast.Ident
	switch statement := statement.(type) {
	case *ast.DeclStmt:
		return specNames(statement.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		for _, left := range statement.Lhs {
			if id, ok := left.(*ast.Ident); ok && statement.Tok == token.DEFINE {
				names = append(names, id)
			}
		}
	}
	return names
}

func specNames(decl *ast.GenDecl) []*ast.Ident {
	var names []*ast.Ident
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			names = append(names, spec.Names...)
		case *ast.TypeSpec:
			names = append(names, spec.Name)
		}
	}
	return names
}

// Receiver gives the name of a method's type, or nil for a plain function.
func Receiver(decl *ast.FuncDecl) *ast.Ident {
	if decl.Recv.NumFields() == 0 {
		return nil
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if id, ok := node.(*ast.Ident); ok {
			return id
		}
	}
	return nil
}

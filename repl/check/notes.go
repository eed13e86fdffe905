package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"goshell/internal/diag"
	"goshell/ui/words"
)

// recordUses remembers which earlier names the unit's functions and types mention.
func (s *Session) recordUses(u *Unit) {
	for _, user := range u.Defined {
		if _, isType := user.(*types.TypeName); !isType && !is[*types.Signature](user.Type()) {
			continue
		}
		src, _ := s.sourceAt(user.Pos())
		for node := range ast.Preorder(src.file.AST) {
			id, _ := node.(*ast.Ident)
			used := u.Info.Uses[id]
			if used == nil || used == user || used.Pkg() == nil || used.Pkg().Path() != "main" {
				continue
			}
			if users := s.usedBy[used]; len(users) == 0 || users[len(users)-1] != user {
				s.usedBy[used] = append(users, user)
			}
		}
	}
}

// staleUses says which of today's functions and types use objects that have just been replaced.
func (s *Session) staleUses(replaced []types.Object) (notes []string) {
	for _, old := range replaced {
		var users []string
		for _, user := range s.usedBy[old] {
			if s.isCurrent(user) {
				users, s.stale[user] = append(users, displayName(user)), true
			}
		}
		delete(s.usedBy, old)
		if len(users) == 1 {
			notes = append(notes, fmt.Sprintf("%s still uses the earlier %s; declare it again to use the new one", users[0], displayName(old)))
		} else if len(users) > 1 {
			notes = append(notes, fmt.Sprintf("%s still use the earlier %s; declare them again to use the new one", strings.Join(users, ", "), displayName(old)))
		}
	}
	return notes
}

// isCurrent reports whether a user can still name obj.
func (s *Session) isCurrent(obj types.Object) bool {
	if !isMethod(obj) {
		return s.names[obj.Name()] == obj
	}
	return !strings.Contains(obj.Name(), "·") && s.isCurrent(receiverOf(obj))
}

func receiverOf(method types.Object) types.Object {
	t := types.Unalias(method.(*types.Func).Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return t.(*types.Named).Obj()
}

func displayName(obj types.Object) string {
	name, _, _ := strings.Cut(obj.Name(), "·")
	if isMethod(obj) {
		return receiverOf(obj).Name() + "." + name
	}
	return name
}

// formatNotes finds the calls of fmt's functions that will not print what was meant.
func (c *checker) formatNotes() (notes []*diag.Error) {
	c.nodes(func(node ast.Node) bool {
		call, _ := node.(*ast.CallExpr)
		if p := c.formatProblem(call); p != nil {
			if p.hint == "" {
				p.hint = c.rangeOverPairsHint(c.pathTo(call.Pos()))
			}
			notes = append(notes, &diag.Error{Message: c.asTyped(p.message), Hint: c.asTyped(p.hint), Pos: c.position(p.pos), Caret: true})
		}
		return true
	})
	return notes
}

func (c *checker) formatProblem(call *ast.CallExpr) *problem {
	name := c.fmtFunc(call)
	if name == "" || call.Ellipsis.IsValid() || len(call.Args) == 0 || is[*types.Tuple](c.typeOf(call.Args[0])) {
		return nil
	}
	for _, arg := range call.Args {
		if c.prints(call) && c.IsRDD(c.typeOf(arg)) {
			return c.problem(arg, "%s is an RDD, so this does not print its elements", types.ExprString(arg)).withHint("Collect() or Take(n) gives them")
		}
	}
	at, formats := map[string]int{"Printf": 0, "Sprintf": 0, "Errorf": 0, "Fprintf": 1}[name]
	format := c.unit.Info.Types[call.Args[at]].Value
	if !formats || format == nil {
		return nil
	}
	verbs, plain := verbsOf(constant.StringVal(format))
	if !plain {
		return nil
	}
	args := call.Args[at+1:]
	for i, arg := range args[:min(len(args), len(verbs))] {
		if t := c.typeOf(arg); !fitsVerb(verbs[i], t, nil) {
			return c.problem(arg, "%%%c does not fit %s, which is %s", verbs[i], types.ExprString(arg), diag.TypeName(types.Default(t)))
		}
	}
	if len(args) != len(verbs) {
		return c.problem(call.Args[at], "this format has %s for %s", words.Count(len(verbs), "verb"), words.Count(len(args), "value"))
	}
	return nil
}

// verbsOf gives a format's verbs, unless it picks its arguments with * or [n].
func verbsOf(format string) (verbs []rune, plain bool) {
	inVerb := false
	for _, r := range format {
		switch {
		case !inVerb:
			inVerb = r == '%'
		case r == '*' || r == '[':
			return nil, false
		case r == '%':
			inVerb = false
		case !strings.ContainsRune("+-# .0123456789", r):
			verbs, inVerb = append(verbs, r), false
		}
	}
	return verbs, true
}

// fitsVerb reports whether fmt might print a value of type t with verb, and not
// complain. outer holds the types that t is a part of.
func fitsVerb(verb rune, t types.Type, outer []types.Type) bool {
	has := func(method string) bool {
		found, _, _ := types.LookupFieldOrMethod(t, false, nil, method)
		return found != nil
	}
	among := func(verbs string) bool { return strings.ContainsRune(verbs, verb) }
	if among("vTpw") || has("Format") || among("sqxX") && (has("String") || has("Error")) || slices.Contains(outer, t.Underlying()) {
		return true
	}
	inside := parts(t.Underlying())
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return hasInfo(t, types.IsInteger) && among("bcdoOqxXU") || hasInfo(t, types.IsFloat|types.IsComplex) && among("beEfFgGxX") ||
			hasInfo(t, types.IsString) && among("sqxX") || hasInfo(t, types.IsBoolean) && verb == 't'
	case *types.Slice, *types.Array:
		if verb == 's' && types.Identical(inside[0].Underlying(), types.Typ[types.Byte]) {
			return true
		}
	case *types.Struct:
		for field := range t.Fields() {
			inside = append(inside, field.Type())
		}
	case *types.Map, *types.Pointer:
	default:
		return true
	}
	return !slices.ContainsFunc(inside, func(part types.Type) bool { return !fitsVerb(verb, part, append(outer, t)) })
}

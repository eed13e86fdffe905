package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"goshell/repl/snippet"
)

// A generic type cannot gain a method in place, as each of its instances holds a
// copy of its methods. So it is declared again, along with the method.

// genericReceivers gives the earlier generic types that items declare methods for.
func (s *Session) genericReceivers(items []snippet.Item) (receivers []types.Object) {
	for _, it := range items {
		if len(it.Names) != 1 {
			continue
		}
		name, _, isMethod := strings.Cut(it.Names[0], ".")
		if named := s.earlierType(name, items); isMethod && named != nil && named.TypeParams().Len() > 0 {
			receivers = append(receivers, named.Obj())
		}
	}
	return receivers
}

// redeclaring adds to items the declarations of objects, and of the methods of
// the types among them. With users, it adds the declarations that mention any
// of those too, so that a constructor, say, makes the new type.
func (s *Session) redeclaring(items []snippet.Item, objects []types.Object, users bool) []snippet.Item {
	var added []snippet.Item
	declared := map[string]bool{}
	for _, it := range items {
		for _, name := range it.Names {
			declared[name] = true
		}
	}
	for queue := slices.Clone(objects); len(queue) > 0; queue = queue[1:] {
		it, _ := s.itemOf(queue[0])
		if it.Kind != snippet.Declaration || slices.ContainsFunc(it.Names, func(name string) bool { return declared[name] }) {
			continue
		}
		added = append(added, it)
		for _, name := range it.Names {
			declared[name] = true
			if named := s.earlierType(name, nil); named != nil {
				queue = append(queue, currentMethods(named)...)
			}
			for _, user := range s.usedBy[s.names[name]] {
				if users && s.isCurrent(user) && !s.stale[user] {
					queue = append(queue, ownerOf(user))
				}
			}
		}
	}
	return append(added, items...)
}

func currentMethods(named *types.Named) (methods []types.Object) {
	for method := range named.Methods() {
		if token.IsIdentifier(method.Name()) {
			methods = append(methods, method)
		}
	}
	return methods
}

// ownerOf gives a method's type, and any other object itself.
func ownerOf(obj types.Object) types.Object {
	if isMethod(obj) {
		return receiverOf(obj)
	}
	return obj
}

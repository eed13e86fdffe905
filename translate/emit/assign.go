package emit

import (
	"slices"
	"strings"

	"goshell/translate/syntax"
)

func (g *generator) assign(n *syntax.Assign) {
	if name, ok := n.Target.(*syntax.Name); ok && n.Final {
		defer func() {
			if v := g.scope.names[name.Text]; v != nil {
				v.final = true
			}
		}()
	}
	if g.namedTuple(n) {
		return
	}
	if n.Op != "" {
		g.update(n)
		return
	}
	if name, ok := n.Target.(*syntax.Name); ok && g.python {
		if old := g.find(name.Text); old != nil && old.typ != nil && old.typ.isInteger() { // as in n = n * 2
			g.repeats++
			defer func() { g.repeats-- }()
		}
	}
	if n.Type == nil {
		g.assignPattern(n.Target, g.expr(n.Value), n.Declares)
		return
	}
	t := g.resolve(n.Type, nil)
	v := g.arguments([]syntax.Node{n.Value}, []*typ{t})[0]
	if !alike(v.typ, t) || v.typ.has(unknownKind) {
		v.typ = t
	}
	g.assignPattern(n.Target, v, true)
}

// assignPattern gives v, or its parts, to a name, an element or a tuple of them.
func (g *generator) assignPattern(target syntax.Node, v value, declares bool) {
	if _, isName := target.(*syntax.Name); isName && v.typ.is(unitKind) {
		g.emit("%s", v.code) // a use of the name is refused, as it is not defined
		return
	} else if v.typ.is(unitKind) {
		g.refuse("an assignment of something that has no value", "make the call on a line of its own")
	}
	g.noFrame(v)
	if name, ok := target.(*syntax.Name); ok && v.typ.is(setupKind, contextKind) {
		g.bind(name.Text, "sc", v.typ)
		g.dropped()
		return
	}
	targets, values := g.unpack(target, v)
	var left, right []string
	var fresh []bool
	for i, target := range targets {
		if syntax.IsName(target, "_") && !g.readsBlank && len(targets) > 1 {
			continue
		}
		if name, ok := target.(*syntax.Name); ok && declares && name.Text == values[i].code {
			g.bind(name.Text, name.Text, values[i].typ) // a default such as n=n
			continue
		}
		place, code, isNew := g.store(target, values[i], declares)
		left, right, fresh = append(left, place), append(right, code), append(fresh, isNew && place != "_")
	}
	switch {
	case len(left) == 0:
	case !slices.Contains(fresh, true):
		g.emit("%s = %s", strings.Join(left, ", "), strings.Join(right, ", "))
	case len(left) == 1 && strings.HasSuffix(right[0], ")(nil)"):
		g.emit("var %s %s", left[0], g.find(targets[0].(*syntax.Name).Text).typ)
	case !slices.Contains(fresh, false):
		g.emit("%s := %s", strings.Join(left, ", "), strings.Join(right, ", "))
	default:
		for i, name := range left {
			if fresh[i] {
				g.emit("%s := %s", name, right[i])
				right[i] = name
			}
		}
		g.emit("%s = %s", strings.Join(left, ", "), strings.Join(right, ", "))
	}
}

// unpack pairs the leaves of a pattern with the parts of v.
func (g *generator) unpack(target syntax.Node, v value) (targets []syntax.Node, values []value) {
	var items []syntax.Node
	switch n := target.(type) {
	case *syntax.Collection:
		items = n.Items
	case *syntax.Call:
		if name, ok := n.Fun.(*syntax.Name); ok && isCapital(name.Text) {
			items = argumentNodes(n.Args)
		}
	}
	if items == nil {
		return []syntax.Node{target}, []value{v}
	}
	switch v = g.present(v); {
	case v.typ.is(listKind):
		v = g.named(operand(v.typ, "exactly(%d, %s)", len(items), v.code), "parts", "fields")
	case !v.typ.is(tupleKind, recordKind) || v.typ.flavor == dictRow || len(v.typ.args) != len(items):
		syntax.Malformed(g.line, "cannot unpack a %s into %d names", describe(v.typ), len(items))
	case v.parts == nil && !v.isSimple():
		v = g.named(v)
	}
	for i, item := range items {
		var part value
		if v.typ.is(listKind) {
			part = g.index(v, integer(of(intKind), int64(i)), false)
		} else {
			part = g.field(v, i)
		}
		more, parts := g.unpack(item, part)
		targets, values = append(targets, more...), append(values, parts...)
	}
	return targets, values
}

// named puts v in a new variable.
func (g *generator) named(v value, names ...string) value {
	temporary := g.temporary(v.typ, names...)
	g.emit("%s := %s", temporary.code, v.typed())
	return temporary
}

// store gives the two sides of the assignment of v to target, and whether that declares it.
func (g *generator) store(target syntax.Node, v value, declares bool) (place, code string, isNew bool) {
	g.share(v)
	name, ok := target.(*syntax.Name)
	if !ok {
		element := g.place(target)
		if element.typ.has(unknownKind) || element.as != nil {
			element = g.coerce(element, g.common(element.typ, v.typ))
		}
		g.change(element, false)
		return element.code, g.coerce(v, element.typ).code, false
	}
	old := g.assignable(name.Text, declares)
	if old != nil {
		g.touch(access{old, true})
		g.notNil = nil
		g.again = g.again || !g.reassigned[name.Text]
		g.reassigned[name.Text] = true
	}
	// Python lets a name take another type. In the block that declared it, that is a new variable.
	if old == nil || g.python && old.scope == g.scope && (old.def != nil || !alike(v.typ, old.typ) || v.typ.has(unknownKind)) {
		at := site{name, name.Text, g.scope.frame.context}
		zero := v.is(0)
		if hint, ok := g.hints[at]; ok && join(v.typ, hint, false) != nil {
			v = g.coerce(v, hint)
			v.typ = hint
		}
		code = v.typed()
		old = g.declare(name.Text, v.typ)
		old.site, old.zero, isNew = &at, zero, true
	} else {
		code = g.reassign(old, v)
	}
	old.shared, old.spent, old.natural, old.readAt = v.holder != nil, false, false, nil
	if old.fixed = nil; isNew && !g.reassigned[name.Text] {
		old.fixed, old.natural = v.fixed, v.natural
	}
	if v.typ.has(rddKind) {
		if old.scope == g.scope {
			old.captures = nil
		}
		old.captures = slices.Concat(old.captures, g.captures)
	}
	g.state.last = v.typ
	return old.code, code, isNew
}

// assignable gives the variable that an assignment to name changes, or nil if it makes one.
func (g *generator) assignable(name string, declares bool) *variable {
	old, f := g.find(name), g.scope.frame
	switch {
	case declares:
		return nil
	case old == nil && !g.python:
		syntax.Malformed(g.line, "%s is not defined; declare it with val or var", name)
	case old != nil && g.python && old.scope.frame != f && !slices.Contains(f.globals, name):
		return nil
	case old != nil && old.typ == nil && old.scope != g.scope:
		g.refuse("an assignment to the function "+name, "use another name")
	}
	return old
}

func (g *generator) reassign(old *variable, v value) string {
	if old.typ == nil {
		g.refuse("an assignment to the function "+old.name, "use another name")
	}
	if old.scope == g.scope && alike(v.typ, old.typ) {
		old.typ = v.typ
		return v.code
	}
	wider := join(old.typ, v.typ, g.python && !old.zero)
	if wider == nil || !alike(old.typ, wider) && old.site == nil && !old.typ.has(unknownKind) {
		g.mismatch(old.typ, v.typ)
	}
	g.widen(old, wider)
	return g.coerce(v, wider).code
}

// place translates something that is about to be changed.
func (g *generator) place(node syntax.Node) value {
	g.visit(node)
	switch n := node.(type) {
	case *syntax.Index:
		return g.index(g.place(n.X), g.expr(n.Index), true)
	case *syntax.Call:
		if name, ok := n.Fun.(*syntax.Name); ok && !g.python && len(n.Args) == 1 {
			if v := g.find(name.Text); v != nil && v.typ != nil && v.typ.is(listKind, mapKind) {
				return g.index(g.place(name), g.expr(n.Args[0].Value), true)
			}
		}
	}
	return g.expr(node)
}

// change notes that the collection which v is part of changes; resized, if v is a list that grows.
func (g *generator) change(v value, resized bool) {
	holder := v.holder
	if holder == nil {
		g.refuse("a change to a value that has no name", "assign it to a variable first")
	}
	// A literal's keys, which give its order, no longer describe a map that has changed.
	unordered := holder.typ.withoutKeys()
	resized = resized || !equal(unordered, holder.typ)
	if holder.shared && resized {
		g.refuse("a change to "+holder.name+", which another name or collection also holds",
			"in Go, append changes only the variable that it is assigned to: make a copy, and change that")
	}
	if resized && holder.param {
		holder.scope.frame.grows = true
	}
	g.widen(holder, unordered)
	if holder.typ.has(rddKind) {
		holder.captures = slices.Concat(holder.captures, g.captures)
	}
	g.touch(access{holder, true})
}

// changesInPlace reports whether Scala's += is a method of a mutable collection, as it must be on a val or parameter.
func (g *generator) changesInPlace(n *syntax.Assign) bool {
	name, ok := n.Target.(*syntax.Name)
	if !ok || g.python || n.Op == "" || g.find(name.Text) == nil {
		return false
	}
	v := g.find(name.Text)
	return v.typ != nil && (v.final || v.param || v.typ.is(counterKind) || strings.HasSuffix(v.typ.flavor, "Buffer"))
}

// update translates target op= value.
func (g *generator) update(n *syntax.Assign) {
	if name, ok := n.Target.(*syntax.Name); ok && g.python && g.find(name.Text) != nil && g.assignable(name.Text, false) == nil {
		syntax.Malformed(g.line, "%s belongs to the code around this function; declare it global", name.Text)
	}
	target := g.place(n.Target)
	method := map[kind]string{counterKind: "add", listKind: "extend", setKind: "update"}[target.typ.kind]
	if method != "" && g.python && (n.Op == "+" || n.Op == "|") {
		g.emit("%s", g.method(target, method, positional(n.Value)).code)
		return
	}
	if g.changesInPlace(n) {
		g.emit("%s", g.method(target, n.Op+"=", positional(n.Value)).code)
		return
	}
	g.repeats++
	v := g.arithmetic(n.Op, target, g.expr(n.Value))
	g.repeats--
	g.assignPattern(n.Target, v, false)
	last := &g.lines[len(g.lines)-1]
	change, ok := strings.CutPrefix(*last, target.code+" = "+target.code+" "+n.Op+" ")
	switch {
	case ok && change == "1" && (n.Op == "+" || n.Op == "-"):
		*last = target.code + n.Op + n.Op
	case ok:
		*last = target.code + " " + n.Op + "= " + change
	}
}

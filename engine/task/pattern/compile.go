// Package pattern gives the answers of package regexp, sooner.
//
// It matches by backtracking, which is several times quicker than regexp on
// the patterns that people use on lines of text. A search has a budget of steps
// that is linear in the text. Past it, and for any pattern that is not compiled
// here, regexp itself answers, so no pattern takes exponential time.
package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type operation uint8

const (
	opAccept  operation = iota
	opLiteral           // the bytes of text
	opRun               // from least to most runes of class
	opChoice            // next or, failing that, other
	opMark              // note the position in slot
	opAssert            // a condition on the position, such as ^
)

// step is one part of a pattern, linked to what must match after it.
type step struct {
	op          operation
	next, other *step
	first       *byteSet // a match from here starts with one of these

	text        string
	class       *class
	least, most int
	lazy        bool
	possessive  bool // giving runes back cannot help
	slot        int
	undo        bool // a match may leave this mark out, so a failure must erase it
	condition   syntax.EmptyOp
}

// program is a compiled pattern. It never changes.
type program struct {
	start    *step
	slots    int    // two for the match, and two for each group
	anchored bool   // it matches only at the start of the text
	prefix   string // every match starts with it
	required string // every match contains it
	leading  *step  // an unbounded run that every match starts with
}

const (
	unbounded = 1<<31 - 1
	maxSlots  = 64
	maxSteps  = 2000
)

// compiler builds steps backwards, from the end of the pattern.
type compiler struct {
	steps   int
	refused bool
}

// compile gives nil for a pattern that regexp must match itself.
func compile(expression string) *program {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil || expression == "" {
		return nil
	}
	var c compiler
	p := &program{slots: 2 + 2*tree.MaxCap(), required: requiredLiteral(tree)}
	if p.start = c.compile(tree, &step{op: opAccept, first: anything()}, false); c.refused || p.slots > maxSlots {
		return nil
	}
	s := p.start
	for s.op == opMark {
		s = s.next
	}
	switch {
	case s.op == opAssert:
		p.anchored = s.condition == syntax.EmptyBeginText
	case s.op == opLiteral:
		p.prefix = s.text
	case s.op == opRun && s.most == unbounded:
		p.leading = s
	}
	return p
}

// compile gives the steps for tree and then next. A match may avoid a tree that is optional.
func (c *compiler) compile(tree *syntax.Regexp, next *step, optional bool) *step {
	// A surrogate in a pattern matches U+FFFD in some of regexp's engines, and nothing in others.
	if c.steps++; c.steps > maxSteps || tree.Op == syntax.OpLiteral && slices.ContainsFunc(tree.Rune, utf16.IsSurrogate) {
		c.refused = true
		return next
	}
	if class := classOf(tree); class != nil {
		return run(class, 1, 1, false, next)
	}
	switch tree.Op {
	case syntax.OpEmptyMatch:
		return next
	case syntax.OpLiteral:
		return literal(tree, next)
	case syntax.OpCapture:
		next = &step{op: opMark, slot: 2*tree.Cap + 1, undo: optional, next: next, first: next.first}
		next = c.compile(tree.Sub[0], next, optional)
		return &step{op: opMark, slot: 2 * tree.Cap, undo: optional, next: next, first: next.first}
	case syntax.OpConcat:
		for _, sub := range slices.Backward(tree.Sub) {
			next = c.compile(sub, next, optional)
		}
		return next
	case syntax.OpAlternate:
		last := len(tree.Sub) - 1
		rest := c.compile(tree.Sub[last], next, true)
		for _, sub := range slices.Backward(tree.Sub[:last]) {
			rest = choice(c.compile(sub, next, true), rest, false)
		}
		return rest
	case syntax.OpQuest:
		return c.repeat(tree, 0, 1, next)
	case syntax.OpStar:
		return c.repeat(tree, 0, unbounded, next)
	case syntax.OpPlus:
		return c.repeat(tree, 1, unbounded, next)
	case syntax.OpRepeat:
		if tree.Max < 0 {
			return c.repeat(tree, tree.Min, unbounded, next)
		}
		return c.repeat(tree, tree.Min, tree.Max, next)
	}
	condition := conditionOf(tree.Op)
	c.refused = c.refused || condition == 0
	return &step{op: opAssert, condition: condition, next: next, first: next.first}
}

func conditionOf(op syntax.Op) syntax.EmptyOp {
	return map[syntax.Op]syntax.EmptyOp{
		syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
		syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
		syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
	}[op]
}

func (c *compiler) repeat(tree *syntax.Regexp, least, most int, next *step) *step {
	body, lazy := tree.Sub[0], tree.Flags&syntax.NonGreedy != 0
	if class := repeatedClass(body); class != nil {
		return run(class, least, most, lazy, next)
	}
	// A loop over what can be empty has rules of its own in regexp. And a group
	// that is repeated 0 times may or may not count as one.
	if most > 1 && canBeEmpty(body) || most == 0 {
		c.refused = true
		return next
	}
	rest := next
	if most == unbounded {
		rest = &step{first: anything()} // until the body, which leads back to it, is known
		*rest = *choice(c.compile(body, rest, true), next, lazy)
	} else {
		for range most - least {
			rest = choice(c.compile(body, rest, true), next, lazy)
		}
	}
	for range least {
		rest = c.compile(body, rest, true)
	}
	return rest
}

func choice(preferred, other *step, swap bool) *step {
	if swap {
		preferred, other = other, preferred
	}
	return &step{op: opChoice, next: preferred, other: other, first: preferred.first.union(other.first)}
}

func run(class *class, least, most int, lazy bool, next *step) *step {
	s := &step{op: opRun, class: class, least: least, most: most, lazy: lazy, next: next, first: class.first()}
	if s.possessive = least == most || !s.first.meets(next.first); s.possessive {
		s.lazy = false // only the longest run can go on
	}
	if least == 0 {
		s.first = s.first.union(next.first)
	}
	return s
}

func literal(tree *syntax.Regexp, next *step) *step {
	if !isPlain(tree) {
		for _, r := range slices.Backward(tree.Rune) {
			next = run(runeClass(r, tree.Flags), 1, 1, false, next)
		}
		return next
	}
	s := &step{op: opLiteral, text: string(tree.Rune), next: next, first: new(byteSet)}
	s.first[s.text[0]] = true
	return s
}

// isPlain reports whether a literal matches only its own bytes. U+FFFD also matches what is not UTF-8.
func isPlain(literal *syntax.Regexp) bool {
	return !slices.ContainsFunc(literal.Rune, func(r rune) bool {
		return r == utf8.RuneError || !utf8.ValidRune(r) || literal.Flags&syntax.FoldCase != 0 && unicode.SimpleFold(r) != r
	})
}

func canBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, canBeEmpty)
	case syntax.OpRepeat:
		return tree.Min == 0 || canBeEmpty(tree.Sub[0])
	}
	return true
}

// Literal gives text that every match of a pattern contains, and says whether it is all of the pattern.
func Literal(expression string) (text string, whole bool) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return "", false
	}
	text = requiredLiteral(tree)
	return text, text != "" && tree.Op == syntax.OpLiteral
}

func requiredLiteral(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if isPlain(tree) {
			return string(tree.Rune)
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range tree.Sub {
			if literal := requiredLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// byteSet is a set of bytes, and of endOfText.
type byteSet [endOfText + 1]bool

const endOfText = 256

func anything() *byteSet {
	set := new(byteSet)
	for i := range set {
		set[i] = true
	}
	return set
}

func (s *byteSet) has(text string, at int) bool {
	if uint(at) < uint(len(text)) {
		return s[text[at]]
	}
	return s[endOfText]
}

func (s *byteSet) union(other *byteSet) *byteSet {
	union := *s
	for i, in := range other {
		union[i] = union[i] || in
	}
	return &union
}

func (s *byteSet) meets(other *byteSet) bool {
	for i, in := range other {
		if in && s[i] {
			return true
		}
	}
	return false
}

// class is a set of runes.
type class struct {
	ranges []rune    // sorted pairs of first and last
	bytes  [256]bool // the ASCII members, and every other byte if all other runes are members
	mixed  bool      // it has some of the runes past ASCII, but not all
	except int       // the one byte that is not in bytes, or -1
}

// classOf gives the class of a tree that matches exactly one rune, or nil.
func classOf(tree *syntax.Regexp) *class {
	switch tree.Op {
	case syntax.OpCharClass:
		return newClass(tree.Rune...)
	case syntax.OpAnyChar:
		return newClass(0, unicode.MaxRune)
	case syntax.OpAnyCharNotNL:
		return newClass(0, '\n'-1, '\n'+1, unicode.MaxRune)
	}
	return nil
}

// repeatedClass is classOf that also takes a literal of one rune.
func repeatedClass(tree *syntax.Regexp) *class {
	if tree.Op == syntax.OpLiteral && len(tree.Rune) == 1 && utf8.ValidRune(tree.Rune[0]) {
		return runeClass(tree.Rune[0], tree.Flags)
	}
	return classOf(tree)
}

func runeClass(r rune, flags syntax.Flags) *class {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	slices.Sort(ranges)
	return newClass(ranges...)
}

func newClass(ranges ...rune) *class {
	c := &class{ranges: ranges, except: -1}
	some := len(ranges) > 0 && ranges[len(ranges)-1] >= utf8.RuneSelf
	all := some && ranges[len(ranges)-1] == unicode.MaxRune && ranges[len(ranges)-2] <= utf8.RuneSelf
	c.mixed = some && !all
	var missing []int
	for b := range c.bytes {
		if c.bytes[b] = b < utf8.RuneSelf && c.has(rune(b)) || b >= utf8.RuneSelf && all; !c.bytes[b] {
			missing = append(missing, b)
		}
	}
	if len(missing) == 1 {
		c.except = missing[0]
	}
	return c
}

func (c *class) has(r rune) bool {
	i, found := slices.BinarySearch(c.ranges, r)
	return found || i%2 == 1
}

func (c *class) first() *byteSet {
	set := new(byteSet)
	for b, in := range c.bytes {
		set[b] = in || c.mixed && b >= utf8.RuneSelf
	}
	return set
}

// take passes over at most limit runes of the class, and gives how many there were.
func (c *class) take(text string, at, limit int) (end, count int) {
	for ; count < limit && at < len(text); count++ {
		if b := text[at]; b < utf8.RuneSelf {
			if !c.bytes[b] {
				break
			}
			at++
			continue
		}
		r, width := utf8.DecodeRuneInString(text[at:])
		if !c.has(r) {
			break
		}
		at += width
	}
	return at, count
}

// takeAll passes over every rune of the class.
func (c *class) takeAll(text string, at int) int {
	if c.except >= 0 {
		if i := strings.IndexByte(text[at:], byte(c.except)); i >= 0 {
			return at + i
		}
		return len(text)
	}
	for members := &c.bytes; uint(at) < uint(len(text)) && members[text[at]]; {
		at++
	}
	if c.mixed {
		at, _ = c.take(text, at, len(text))
	}
	return at
}

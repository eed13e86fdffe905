package emit

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshell/translate/scala"
	"goshell/translate/syntax"
)

// rule is a line of a table under rules/, such as
//
//	RDD[(K,V)] reduceByKey(func: (V, V) => V, numPartitions?: Long): RDD[(K,V)] = .ReduceByKey($*)
//
// It has a receiver, or - for a function; names, separated by commas;
// parameters, unless it is a property; a result; and Go. The first rule that
// fits is taken. A ! after the names marks a change to the receiver, a ? after
// a parameter makes it optional, and a * makes it take all other arguments.
//
// Types are written as in Scala, and Int is the source language's own. A single
// letter is a variable: N and M are numbers, O a number or string, S anything
// sortable, K a key, and any other is any value. These have a special meaning:
//
//	List[T]      as a parameter, anything that can be looped over
//	Unordered[T] the same, where its order does not matter
//	True, False  that constant
//	Text         a string constant
//	Shown        any value, as it is printed
//	Skip         an argument that is left out
//	Size         as a result, a Go int that becomes an Int
//	Same[T]      as a result, a list of the receiver's flavor
//
// In the Go, $0 is the receiver, $1 the first argument, $* all of them, $T a
// type, and $<T and $>T functions that sort that type up and down. Go that
// starts with a dot is a call of an operation, and @name is done by special.
type rule struct {
	receiver *syntax.Type
	params   []parameter
	property bool
	changes  bool
	result   *syntax.Type
	code     string
}

type parameter struct {
	name     string
	typ      *syntax.Type
	optional bool
	rest     bool
}

//go:embed rules
var ruleFiles embed.FS

// tables gives each file's rules by name.
var tables = sync.OnceValue(func() map[string]map[string][]*rule {
	all := map[string]map[string][]*rule{}
	for _, file := range []string{"python", "scala", "spark"} {
		text, err := ruleFiles.ReadFile("rules/" + file + ".txt")
		if err != nil {
			panic(err)
		}
		all[file] = map[string][]*rule{}
		for line := range strings.SplitSeq(string(text), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			names, r := parseRule(line)
			for _, name := range names {
				all[file][name] = append(all[file][name], r)
			}
		}
	}
	return all
})

var (
	parameterStart = regexp.MustCompile(`(?:^|, )(\w+)([?*]?): `)
	libraryPrefix  = regexp.MustCompile(`^(builtins\.|java\.lang\.|(pyspark|org\.apache)\.([a-z]\w*\.)*|(scala\.)?(collection\.)?(mutable\.|immutable\.|util\.)?)`)
)

func parseRule(line string) (names []string, r *rule) {
	signature, code, _ := strings.Cut(line, " = ")
	receiver, signature, _ := strings.Cut(signature, " ")
	colon := strings.LastIndex(signature, ": ")
	head, params, called := strings.Cut(signature[:colon], "(")
	r = &rule{property: !called, result: scala.ParseType(signature[colon+2:]), code: code}
	if receiver != "-" {
		r.receiver = scala.ParseType(receiver)
	}
	head, r.changes = strings.CutSuffix(head, "!")
	params = strings.TrimSuffix(params, ")")
	types := parameterStart.Split(params, -1)
	for i, start := range parameterStart.FindAllStringSubmatch(params, -1) {
		r.params = append(r.params, parameter{start[1], scala.ParseType(types[i+1]), start[2] == "?", start[2] == "*"})
	}
	return strings.Split(head, ","), r
}

// rules gives the rules for a name: the source language's, and then Spark's.
func (g *generator) rules(name string) []*rule {
	return slices.Concat(tables()[strings.ToLower(g.language())][name], tables()["spark"][name])
}

// bindings are the types that a rule's variables stand for.
type bindings map[string]*typ

func isVariable(pattern *syntax.Type) bool { return len(pattern.Name) == 1 }

// resolve gives the type that a rule, or Scala source, writes.
func (g *generator) resolve(written *syntax.Type, b bindings) *typ {
	if isVariable(written) && b != nil {
		if b[written.Name] == nil {
			return of(unknownKind)
		}
		return b[written.Name]
	}
	if v := g.find(written.Name); b == nil && v != nil && v.typ != nil && v.typ.is(recordKind) {
		return v.typ
	}
	t := of(kind(written.Name))
	for _, arg := range written.Args {
		t.args = append(t.args, g.resolve(arg, b))
	}
	arity := 0
	switch written.Name {
	case "Int", "Size":
		return g.intType()
	case "Text", "Shown":
		return of(stringKind)
	case "True", "False":
		return of(boolKind)
	case mixed:
		return of(floatKind).flavored(mixed)
	case position:
		return of(intKind).flavored(position)
	case attempted:
		t.kind, t.flavor, arity = optionKind, attempted, 1
	case "Translation":
		return &typ{kind: opaqueKind, name: "*strings.Replacer"}
	case "SparkSession", "SparkConf":
		return of(setupKind)
	case "Tuple", "Fn":
		return t
	case "List", "Array", "Vector", "Group", "Range", "ListBuffer", "ArrayBuffer", tupled, iterator, other:
		t.kind, t.flavor, arity = listKind, written.Name, 1
	case "Seq", "Iterable", "Unordered", "Same":
		t.kind, t.flavor, arity = listKind, other, 1
	case counts, ordered, defaults:
		t.kind, t.flavor, arity = mapKind, written.Name, 2
	case "Map", "HashMap":
		t.kind, arity = mapKind, 2
	case "HashSet":
		t.kind, arity = setKind, 1
	case "Set", "Option", "RDD", "Broadcast", "Accumulator":
		arity = 1
	case "Long", "Double", "Float", "String", "Char", "Boolean", "Unit", "SparkContext":
	default:
		if b == nil {
			arity = -1
		}
	}
	if len(t.args) != arity {
		g.refuse("the type "+written.Name, "numbers, strings, tuples, collections, options, RDDs and case classes translate")
	}
	return t
}

// unify widens the variables in pattern so that it holds t, and reports whether it can.
func (g *generator) unify(pattern *syntax.Type, t *typ, b bindings, mix bool) bool {
	if isVariable(pattern) {
		joined := join(g.resolve(pattern, b), t, mix)
		if joined != nil {
			b[pattern.Name] = joined
		}
		return joined != nil && allows(pattern.Name, joined)
	}
	want := g.resolve(pattern, b)
	if t.is(unknownKind) {
		return len(want.args) == 0 && want.isNumber()
	}
	if want.kind != t.kind || len(want.args) != len(t.args) {
		return want.is(stringKind) && t.is(charKind)
	}
	if want.is(listKind) && pattern.Name != "List" && want.flavor != other && want.flavor != t.flavor {
		return false
	}
	for i, arg := range pattern.Args {
		if !g.unify(arg, t.args[i], b, mix) {
			return false
		}
	}
	return true
}

// allows reports whether the type variable of this name may stand for t.
func allows(variable string, t *typ) bool {
	switch variable {
	case "N", "M":
		return t.isNumber() || t.is(unknownKind)
	case "O":
		return t.isNumber() || t.isText() || t.is(unknownKind)
	case "S":
		return isSortable(t)
	case "K":
		return t.isKey()
	}
	return !t.has(unitKind, setupKind) || t.is(funcKind)
}

package emit

import (
	_ "embed"
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// HelperSource declares the functions that a translation may need, each with a
// comment that starts with its name, and with a blank line only between two.
//
//go:embed helpers.gosh
var HelperSource string

// helpers gives their source by name.
var helpers = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for source := range strings.SplitSeq(strings.TrimSpace(HelperSource), "\n\n") {
		byName[strings.Fields(source)[1]] = source
	}
	return byName
})

var tupleName = regexp.MustCompile(`^Tuple(\d+)$`)

// neededHelpers gives the helpers that code uses and the shell lacks, each after those that it uses.
func (g *generator) neededHelpers(code string) []string {
	var needed []string
	seen := map[string]bool{}
	var add func(code string)
	add = func(code string) {
		for _, name := range freeWords(code) {
			source, ok := helpers()[name]
			if size := tupleName.FindStringSubmatch(name); size != nil {
				source, ok = tupleDeclaration(size[1]), true
			}
			if !ok || seen[name] {
				continue
			}
			seen[name] = true
			if !g.session.hasHelper(name) {
				add(source)
				needed = append(needed, source)
			}
		}
	}
	add(code)
	for name := range seen {
		g.top.names[helperPrefix+name] = &variable{}
	}
	return needed
}

// helperPrefix marks, among a session's names, the helpers that it has written.
const helperPrefix = "helper "

func (s *Session) hasHelper(name string) bool {
	return s.state.globals[helperPrefix+name] != nil && s.lookup(name) != nil
}

// freeWords gives the identifiers in Go code that do not follow a dot.
func freeWords(code string) []string {
	var words []string
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for last := token.ILLEGAL; last != token.EOF; {
		_, next, text := s.Scan()
		if next == token.IDENT && last != token.PERIOD {
			words = append(words, text)
		}
		last = next
	}
	return words
}

// maxTuple is the size of the largest tuple.
const maxTuple = 22

func tupleDeclaration(size string) string {
	n, _ := strconv.Atoi(size) // the pattern allows only digits
	var params, fields []string
	for i := range min(n, maxTuple) {
		params = append(params, string(rune('A'+i)))
		fields = append(fields, fmt.Sprintf("\t%-*s %s\n", len(size)+1, tupleField(n, i), params[i]))
	}
	return fmt.Sprintf("// Tuple%d is a tuple of %d values.\ntype Tuple%d[%s any] struct {\n%s}",
		n, n, n, strings.Join(params, ", "), strings.Join(fields, ""))
}

// tupleField names field i, from 0, of a tuple of the given size.
func tupleField(size, i int) string {
	if size == 2 {
		return []string{"Key", "Value"}[i]
	}
	return "V" + strconv.Itoa(i+1)
}

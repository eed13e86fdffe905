package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"goshell/internal/diag"
)

// problem is an error at a place in the unit.
type problem struct {
	pos           token.Pos
	message, hint string
}

func (c *checker) problem(at ast.Node, format string, args ...any) *problem {
	return &problem{pos: at.Pos(), message: fmt.Sprintf(format, args...)}
}

func (p *problem) withHint(format string, args ...any) *problem {
	p.hint = fmt.Sprintf(format, args...)
	return p
}

// firstError gives the latest pass's first error in the source, or nil. The
// others tend to follow from it.
func (c *checker) firstError() error {
	problems := slices.Concat(c.fieldClashes(), c.privateFields())
	var waiting []*problem // for an error elsewhere, which is the one to show
	var undefined []string
	for _, e := range c.errors {
		undefined = append(undefined, undefinedNames(e.Msg)...)
		p := &problem{pos: e.Pos, message: strings.ReplaceAll(e.Msg, `"main".`, "main.")}
		if reason, isOperation := c.unresolved[e.Pos]; !isOperation {
			problems = append(problems, p)
		} else if reason != nil {
			problems = append(problems, reason)
		} else {
			waiting = append(waiting, p)
		}
	}
	if len(problems) == 0 {
		problems = waiting
	}
	if len(problems) == 0 {
		return nil
	}
	first := slices.MinFunc(problems, func(a, b *problem) int { return int(a.pos - b.pos) })
	c.teach(first)
	err := &diag.Error{Message: c.asTyped(first.message), Hint: c.asTyped(first.hint), Pos: c.position(first.pos), Caret: true}
	if len(undefined) > 0 {
		return &undefinedError{err, undefined}
	}
	return err
}

var missingMember = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:no field or method|missing method|\.)\s?([\pL\pN_]+)(?:\)| undefined)`)
})

// undefinedNames gives the names whose absence a message is about; a method is ".Name".
func undefinedNames(message string) []string {
	for _, prefix := range []string{"undefined: ", "undefined array length "} {
		if rest, ok := strings.CutPrefix(message, prefix); ok {
			name, _, _ := strings.Cut(rest, " ")
			return []string{name}
		}
	}
	var names []string
	if strings.Contains(message, " undefined (") || strings.Contains(message, "missing method") {
		for _, found := range missingMember().FindAllStringSubmatch(message, -1) {
			names = append(names, "."+found[1])
		}
	}
	return names
}

// privateFields finds uses of the prelude's unexported fields, which go/types
// allows because every unit has the prelude's path.
func (c *checker) privateFields() []*problem {
	var problems []*problem
	for id, obj := range c.unit.Info.Uses {
		if !c.inPrelude && obj.Pkg() == c.Prelude() && !obj.Exported() && obj.Parent() == nil {
			problems = append(problems, c.problem(id, "the field %s is private to goshell", id.Name))
		}
	}
	return problems
}

// asTyped takes the generated names and the package main out of a message.
func (c *checker) asTyped(message string) string {
	for _, call := range slices.Backward(c.rewritten) {
		op := c.unit.Calls[call]
		if !strings.Contains(message, op.Func.Name()) {
			continue
		}
		receiver, name := types.ExprString(call.Args[0]), types.ExprString(call.Fun)
		typed := receiver + "." + op.word + strings.TrimPrefix(name, op.Func.Name()) + "("
		message = strings.ReplaceAll(message, name+"("+receiver+", ", typed)
		message = strings.ReplaceAll(message, name+"("+receiver, typed)
	}
	message = regexp.MustCompile(`·\d+|\bmain\.\b`).ReplaceAllString(message, "")
	message = strings.ReplaceAll(message, "struct type RDD[", "type RDD[")
	if c.captured {
		message = strings.Replace(message, " in assignment", "", 1)
	}
	return message
}

// Package translate turns PySpark and Scala RDD code into goshell's Go.
//
// The packages python and scala parse into the one tree of package syntax, and
// emit gives that tree types and writes it as Go. What is outside the subset is
// refused, with the construct named.
package translate

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"

	"goshell/internal/diag"
	"goshell/translate/emit"
	"goshell/translate/python"
	"goshell/translate/scala"
	"goshell/translate/syntax"
)

// Language is a language that can be translated.
type Language = syntax.Language

// The languages.
const (
	Python = syntax.Python
	Scala  = syntax.Scala
)

// maxSource is the size of the largest source, in bytes.
const maxSource = 1 << 18

// Shell is what the translator needs to know about the session that its Go will run in.
type Shell interface {
	// TypeOf gives the type of a declared name, or nil.
	TypeOf(name string) types.Type
	// ParsesAsGo reports whether source has Go's syntax.
	ParsesAsGo(source string) bool
	// IsGo reports whether source has Go's syntax and no type error.
	IsGo(source string) bool
}

// Translator translates the snippets of one session.
type Translator struct {
	shell   Shell
	session *emit.Session
	recent  Language // of the last translation, until other Go follows it
	offered bool     // the last input was translated
}

// New makes a Translator.
func New(shell Shell) *Translator {
	return &Translator{shell: shell, session: emit.NewSession(shell.TypeOf)}
}

// Translate gives the Go for source, which is called name in errors. An error is a *diag.Error.
func (t *Translator) Translate(name, source string, language Language) (string, error) {
	source = normalize(source)
	code, refusal := t.attempt(source, language)
	if refusal == nil {
		return code, nil
	}
	lines := strings.Split(source, "\n")
	line := min(max(refusal.Line, 1), len(lines))
	return "", &diag.Error{Message: refusal.Message, Hint: refusal.Hint, Pos: diag.Pos{Source: name, Line: line, Text: lines[line-1]}}
}

func (t *Translator) attempt(source string, language Language) (code string, refusal *syntax.Refusal) {
	defer func() {
		if r := recover(); r != nil {
			refusal = &syntax.Refusal{Line: 1, Message: fmt.Sprint("the translator itself failed on this: ", r)}
		}
	}()
	refusal = syntax.Catch(func() {
		code = t.session.Translate(parse(source, language), language, source)
		code = continuedAt.ReplaceAllString(code, ".")
		t.recent, t.offered = language, true
	})
	return code, refusal
}

var continuedAt = regexp.MustCompile(emit.Continued + `\.\s*`)

func parse(source string, language Language) *syntax.Block {
	if len(source) > maxSource {
		syntax.Refuse(1, "a source of over 256 KB", "keep data in a file, and read it with sc.textFile")
	}
	if trimmed := strings.TrimLeft(source, " \t"); strings.HasPrefix(trimmed, ".") && !strings.HasPrefix(trimmed, "..") {
		source = emit.Continued + trimmed
	}
	if language == Python {
		return python.Parse(source)
	}
	return scala.Parse(source)
}

func normalize(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")
}

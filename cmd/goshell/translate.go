package main

import (
	"context"
	"fmt"
	"go/types"
	"slices"

	"goshell/internal/diag"
	"goshell/repl"
	"goshell/repl/session"
	"goshell/repl/snippet"
	"goshell/translate"
)

// sessionView shows a session to the translator.
type sessionView struct{ *session.Session }

func (s sessionView) TypeOf(name string) types.Type {
	switch obj := s.Lookup(name).(type) {
	case *types.Var, *types.Const, *types.Func, *types.TypeName:
		if slices.Contains(s.Objects(), obj) {
			return obj.Type()
		}
	}
	return nil
}

func (sessionView) ParsesAsGo(source string) bool {
	_, err := snippet.Parse("", source)
	return err == nil
}

// IsGo checks each statement without running it. It cannot see past a declaration, and takes the rest as Go.
func (s sessionView) IsGo(source string) bool {
	parsed, err := snippet.Parse("", source)
	if err != nil {
		return false
	}
	for _, item := range parsed.Items {
		text := item.Text()
		if item.Kind != snippet.Statement && item.Kind != snippet.Variables {
			return true
		}
		if !item.IsExpression() {
			text = "(func() {\n" + text + "\n})"
		}
		if _, err := s.Session.TypeOf("", text); err != nil {
			return false
		}
		if len(item.Names) > 0 {
			break
		}
	}
	return true
}

// promptTranslator is the prompt's hook. It starts afresh with each session.
type promptTranslator struct {
	session *session.Session
	*translate.Translator
}

func newPromptTranslator() *promptTranslator {
	return &promptTranslator{Translator: translate.New(sessionView{})}
}

func (p *promptTranslator) Translate(s *session.Session, name, text string) (string, error) {
	if p.session != s {
		p.session, p.Translator = s, translate.New(sessionView{s})
	}
	code, _, err := p.Offer(name, snippet.Clean(text))
	return code, err
}

// inGo gives a script as Go, and the language that it was translated from, if any.
// It makes a session only if it must, as most scripts are plainly Go.
func (sc *script) inGo(newSession func() (*session.Session, error)) (code string, from translate.Language, err error) {
	from, text := translate.LanguageOfFile(sc.name), snippet.Clean(sc.text)
	if from == "" && !translate.MayBeForeign(text) {
		return sc.text, "", nil
	}
	s, err := newSession()
	if err != nil {
		return "", "", err
	}
	if translator := translate.New(sessionView{s}); from != "" {
		code, err = translator.Translate(sc.name, text, from)
	} else if code, from, err = translator.Offer(sc.name, text); from == "" {
		code = sc.text
	}
	return code, from, err
}

// run runs a script. A translation is noted first, as errors will point into it.
func (sc *script) run(ctx context.Context, shell repl.Config) error {
	code, from, err := sc.inGo(shell.NewSession)
	if err != nil {
		return err
	}
	name := sc.name
	if from != "" {
		shell.UI.Note(diag.Pos{}, fmt.Sprintf("%s is %s, and runs as this Go:", name, from))
		_, _ = fmt.Fprintf(shell.UI.Stderr(), "\n%s\n", code)
		name += " in Go"
	}
	return repl.RunScript(ctx, shell, name, code)
}

// printTranslation does `goshell translate`.
func (sc *script) printTranslation(shell repl.Config) error {
	code, from, err := sc.inGo(shell.NewSession)
	if err != nil {
		return err
	}
	if from == "" {
		return &diag.Error{
			Message: sc.name + " is Go already, or has no sign of being Python or Scala",
			Hint:    "a name that ends in .py or .scala says which it is",
		}
	}
	_, err = fmt.Fprint(shell.UI.Stdout(), code)
	return err
}

package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"goshell/internal/diag"
	"goshell/repl/editor"
)

// run evaluates an input, or leaves its translation as the next draft.
func (p *prompt) run(ctx context.Context, text string) error {
	name := fmt.Sprintf("in[%d]", p.inputs+1)
	if word, _, ok := cutCommand(text); ok && !strings.Contains(text, "\n") {
		if c := findCommand(word); c == nil || c.takes != goCode {
			return withoutPlace(p.eval(ctx, name, text), name)
		}
	} else if !ok {
		p.last = text
	}
	offered, err := p.translate(name, text)
	if offered {
		return nil
	}
	if p.inputs++; err == nil {
		err = p.eval(ctx, name, text)
	}
	var failed *diag.Error
	if errors.As(err, &failed) && failed.Caret { // a syntax or type error
		failed.Hint = cmp.Or(habitHint(text), failed.Hint)
	}
	return err
}

// habitHint helps with a line that would have worked in another shell, or gives "".
func habitHint(text string) string {
	match := habit.FindStringSubmatch(strings.TrimSpace(text))
	switch {
	case match == nil:
		return ""
	case match[1] == "clear" || match[1] == "cls":
		return "Ctrl-L clears the screen"
	case slices.Contains([]string{"ls", "dir", "pwd", "cat", "head"}, match[1]):
		return "to run a system command, put :! before it, as in :!" + match[0]
	case findCommand(match[1]) != nil:
		return "commands start with a colon, as in :" + match[0]
	}
	return ""
}

// habit matches a word of several letters, alone or before something that is no operator.
var habit = regexp.MustCompile(`^([a-z]{2,})(?: +[\w~./-].*)?$`)

// withoutPlace keeps an error from repeating the one-line command right above it.
func withoutPlace(err error, name string) error {
	var failed *diag.Error
	if errors.As(err, &failed) && failed.Pos.Source == name {
		failed.Pos = diag.Pos{}
	}
	return err
}

func (p *prompt) translate(name, text string) (offered bool, err error) {
	if p.config.Translator == nil {
		return false, nil
	}
	code, err := p.config.Translator.Translate(p.session, name, text)
	if code = strings.TrimSpace(code); err != nil || code == "" {
		return false, err
	}
	p.draft = editor.Draft{Text: code, Note: "This is the same in Go. Enter runs it; Ctrl-C drops it."}
	return true, nil
}

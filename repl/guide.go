package repl

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"goshell/internal/diag"
	"goshell/repl/snippet"
	"goshell/repl/tutorial"
	"goshell/ui"
)

// This file holds the two guides, a demo and the tutorial, and their commands.

// demo offers a script's snippets in turn.
type demo struct {
	shell    *shell
	snippets []string
	at       int
}

func (d *demo) Offer() (snippet, note string) {
	return d.snippets[d.at], fmt.Sprintf("%d of %d. Enter runs it, Ctrl-C sets it aside, :stop ends the demo.", d.at+1, len(d.snippets))
}

// Ran moves on even after a failure, which a lecture may well be showing.
func (d *demo) Ran(_ context.Context, _ string, offered, _ bool) {
	if offered {
		d.Next()
	}
}

func (d *demo) Next() {
	if d.at++; d.Done() {
		d.shell.remark("The demo is over.")
	}
}

func (d *demo) Done() bool { return d.at >= len(d.snippets) }

func (sh *shell) startDemo(c call) error {
	_, text, err := readScript(c.argument)
	if err != nil {
		return err
	}
	if _, err := snippet.Parse(c.argument, text); err != nil {
		// An error with no place is about the whole file. Others are met in their turn.
		if failed := (*diag.Error)(nil); errors.As(err, &failed) && !failed.Pos.IsValid() {
			return err
		}
	}
	snippets := splitSnippets(text, sh.prompt.Unfinished)
	if len(snippets) == 0 {
		return fmt.Errorf("%s has no snippets", c.argument)
	}
	sh.prompt.guide = &demo{shell: sh, snippets: snippets}
	return nil
}

func (sh *shell) startTutorial(c call) (err error) {
	p := sh.prompt
	if p.tutorial == nil {
		if p.tutorial, err = tutorial.New(classroom{sh}); err != nil {
			return err
		}
	}
	switch number, notNumber := strconv.Atoi(c.argument); {
	case c.argument == "list":
		p.tutorial.List()
		return nil
	case c.argument == "":
		p.tutorial.Resume()
	case notNumber != nil:
		return &diag.Error{Message: ":tutorial takes a lesson's number", Hint: ":tutorial list shows the lessons"}
	default:
		if err := p.tutorial.Start(number); err != nil {
			return err
		}
	}
	p.guide = p.tutorial
	return nil
}

var errNoGuide = errors.New("neither the tutorial nor a demo is running; :tutorial starts the tutorial")

func (sh *shell) hint(call) error {
	lessons, ok := sh.prompt.guide.(*tutorial.Tutorial)
	if !ok {
		return errors.New("hints are for the tutorial's exercises; :tutorial starts it")
	}
	lessons.Hint()
	return nil
}

func (sh *shell) next(call) error {
	if sh.prompt.guide == nil || sh.prompt.guide.Done() {
		return errNoGuide
	}
	sh.prompt.guide.Next()
	return nil
}

func (sh *shell) stop(call) error {
	switch sh.prompt.guide.(type) {
	case nil:
		return errNoGuide
	case *tutorial.Tutorial:
		sh.remark("You have left the tutorial. :tutorial takes you back.")
	default:
		sh.remark("The demo is over.")
	}
	sh.prompt.guide = nil
	return nil
}

// classroom is the shell as the tutorial sees it.
type classroom struct{ *shell }

func (c classroom) TypeOf(expression string) (string, error) {
	t, err := c.session.TypeOf("check", expression)
	if err != nil {
		return "", err
	}
	return typeText(t), nil
}

func (c classroom) Show(ctx context.Context, expression string) (shown string, err error) {
	// Neither call can fail: both levels are known.
	level := c.ui.LogLevel()
	_ = c.ui.SetLogLevel("error")
	defer func() { _ = c.ui.SetLogLevel(level) }()
	v, err := c.session.Value(ctx, "check", expression)
	if err == nil {
		err = c.session.Run(ctx, func() { shown = c.ui.Format(v) })
	}
	return shown, err
}

func (c classroom) Heading(title string) { c.printf("\n%s\n", c.ui.Paint(ui.Bold, title)) }

func (c classroom) Say(prose string) { c.printf("\n%s\n\n", c.prose(prose, "")) }

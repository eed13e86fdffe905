package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"goshell/internal/diag"
	"goshell/repl/editor"
	"goshell/repl/snippet"
	"goshell/repl/tutorial"
	"goshell/ui"
)

// prompt is the interactive loop. It is the editor's Language.
type prompt struct {
	*shell
	editor  *editor.Editor
	history *editor.History
	stdin   *stdin

	inputs   int          // how many have been named in[N]
	last     string       // the last input that was not a command
	draft    editor.Draft // what a command or a translation has left for the next prompt
	guide    guide        // nil unless a demo or the tutorial is on
	offered  bool         // the input started as the guide's snippet
	tutorial *tutorial.Tutorial
}

// guide puts snippets at the prompt, one after another.
type guide interface {
	// Offer gives the snippet for the next prompt, if any, and a note to show under it.
	Offer() (snippet, note string)
	// Ran tells of an input that has run: what was offered, perhaps edited, or an aside.
	Ran(ctx context.Context, input string, offered, failed bool)
	// Next skips what is on offer.
	Next()
	Done() bool
}

// Run is the interactive shell, on the process's terminal. It handles Ctrl-C
// until it returns: nil if the user quit, an *interp.ExitError after os.Exit,
// and ctx's cause if that ends.
func Run(ctx context.Context, config Config) error {
	sh, err := newShell(config)
	if err != nil {
		return err
	}
	betweenTurns := make(chan os.Signal, 1) // where Ctrl-C has nothing to stop
	signal.Notify(betweenTurns, os.Interrupt)
	defer signal.Stop(betweenTurns)
	p := &prompt{shell: sh, stdin: takeStdin()}
	defer p.stdin.close()
	sh.prompt = p
	p.banner()
	p.openEditor()
	for cleared := false; err == nil; {
		cleared, err = p.turn(ctx, cleared)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}
	return unlessQuit(err)
}

func (p *prompt) banner() {
	command := func(name string) string { return p.ui.Paint(ui.Accent, name) }
	p.remark("%s: Spark's RDDs in Go. Make them with sc.", p.ui.Paint(ui.Bold, "goshell "+p.config.Version))
	p.remark("Type %s to learn, %s to look things up, %s to leave.", command(":tutorial"), command(":help"), command(":quit"))
	if url := p.ui.UIWebURL(); url != "" {
		p.remark("Web UI: %s", url)
	}
	if p.config.SparkURL != "" {
		p.remark("Spark's UI: %s", p.config.SparkURL)
	}
	p.remark("")
}

func (p *prompt) openEditor() {
	p.history = &editor.History{}
	path, err := historyPath()
	if path != "" {
		p.history, err = editor.OpenHistory(path)
	}
	p.noteHistory(err)
	screen := os.Stdout
	if !p.ui.IsTerminal() { // as in goshell | tee log
		screen = os.Stderr
	}
	p.editor = editor.New(editor.Config{
		Terminal: editor.NewTerminal(p.stdin.terminal, screen), Language: p, History: p.history,
		Prompt: snippet.Prompt, Continuation: snippet.ContinuationPrompt, Paint: p.ui.Paint,
	})
}

// historyPath gives the history's file, or "" if GOSHELL_HISTORY asks for none.
func historyPath() (string, error) {
	if path, set := os.LookupEnv("GOSHELL_HISTORY"); set {
		if path == "off" || path == os.DevNull {
			return "", nil
		}
		return path, nil
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "goshell", "history"), nil
}

func (p *prompt) noteHistory(err error) {
	if err != nil {
		p.ui.Note(diag.Pos{}, fmt.Sprintf("the history will not be kept after this session: %v", err))
	}
}

// turn reads one input and runs it. It reports whether Ctrl-C cleared the input
// instead, after which a guide leaves the next prompt empty. An error ends the shell.
func (p *prompt) turn(ctx context.Context, afterClear bool) (cleared bool, err error) {
	// Listening from before the prompt leaves no moment at which Ctrl-C is lost.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	p.ui.Settle()
	text, err := p.editor.Read(ctx, p.nextDraft(afterClear))
	p.offered = p.offered && p.editor.KeptDraft()
	switch {
	case errors.Is(err, editor.ErrInterrupt):
		return true, nil
	case errors.Is(err, io.EOF):
		return false, errQuit
	case err != nil:
		return false, fmt.Errorf("cannot read the terminal: %w", err)
	case strings.TrimSpace(text) == "":
		return false, nil
	}
	p.noteHistory(p.history.Add(text))
	defer p.stdin.lend(ctx)()
	return false, p.runAll(ctx, text)
}

func (p *prompt) nextDraft(afterClear bool) (draft editor.Draft) {
	draft, p.draft = p.draft, editor.Draft{}
	if p.guide != nil && p.guide.Done() {
		p.guide = nil
	}
	if draft.Text != "" || p.guide == nil {
		return draft
	}
	draft.Text, draft.Note = p.guide.Offer()
	p.offered = draft.Text != "" && !afterClear
	if afterClear && draft.Text != "" {
		return editor.Draft{Note: "Type your own, or press Enter to go back. :next skips, :stop ends."}
	}
	return draft
}

// runAll runs an input. A pasted transcript is run as it was typed: entry by
// entry, going on after an error.
func (p *prompt) runAll(ctx context.Context, text string) error {
	inputs := snippet.Inputs(text)
	if inputs == nil {
		inputs = []string{text}
	}
	for _, input := range inputs {
		guide := p.guide
		err := p.run(ctx, input)
		if endsShell(err) {
			return err
		}
		if errors.Is(err, context.Canceled) {
			p.ui.Settle()
			_, _ = io.WriteString(os.Stderr, "\r") // back over the ^C that the terminal has echoed
		}
		if err != nil {
			p.ui.Error(err)
		}
		if guide != nil && guide == p.guide && p.draft.Text == "" && !steersGuide(input) {
			p.ui.Settle()
			guide.Ran(ctx, input, p.offered, err != nil)
			p.offered = false
		}
		if ctx.Err() != nil {
			break
		}
	}
	return nil
}

// Unfinished reports whether text needs another line.
func (p *prompt) Unfinished(text string) bool {
	status := snippet.StatusOf(text)
	if translator := p.config.Translator; translator != nil && status != snippet.Complete {
		if unfinished, recognised := translator.Unfinished(text); recognised {
			return unfinished
		}
	}
	return status == snippet.Unfinished
}

// Indent gives the tabs for a line that follows text.
func (p *prompt) Indent(text string) int { return indentAfter(text) }

// Highlight gives text's colours.
func (p *prompt) Highlight(text string) []editor.Span { return highlight(text) }

// Complete gives the completions of the text left of the cursor.
func (p *prompt) Complete(before string) (int, []editor.Candidate) { return p.complete(before) }

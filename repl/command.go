package repl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"goshell/internal/diag"
)

// argumentKind is what follows a command's name. It decides colours and completion.
type argumentKind int

const (
	nothing argumentKind = iota
	goCode
	fileName
	commandLine
	helpTopic
	choice
)

// The headings under which :help lists commands.
const (
	learning = "Learning and teaching"
	seeing   = "Seeing RDDs"
	working  = "The session"
)

// command is one :command. Dispatch, :help and completion all derive from it.
type command struct {
	name     string
	aliases  []string
	argument string // as help shows it; in square brackets if it may be left out
	takes    argumentKind
	choices  []string
	group    string
	summary  string
	atPrompt bool // it needs a person, so a script cannot use it
	steers   bool // it moves a demo or the tutorial, and is no input to them
	replayed bool // :save keeps it
	run      func(*shell, call) error
}

// call is one use of a command.
type call struct {
	ctx      context.Context
	argument string
	pos      diag.Pos
}

// code gives Go from the argument, placed so that errors name the command's line.
func (c call) code(text string) (name, placed string) {
	return c.pos.Source, strings.Repeat("\n", c.pos.Line-1) + text
}

func commands() []command {
	return []command{
		{name: "help", aliases: []string{"h", "?"}, argument: "[NAME]", takes: helpTopic, group: learning,
			summary: "explain an operation, command or standard function", run: (*shell).help},
		{name: "tutorial", argument: "[N|list]", takes: choice, choices: []string{"list"}, group: learning, atPrompt: true, steers: true,
			summary: "start or resume the lessons, or go to lesson N", run: (*shell).startTutorial},
		{name: "hint", group: learning, atPrompt: true, steers: true,
			summary: "get help with the tutorial's exercise", run: (*shell).hint},
		{name: "demo", argument: "FILE", takes: fileName, group: learning, atPrompt: true, steers: true,
			summary: "put a script's snippets at the prompt, one by one", run: (*shell).startDemo},
		{name: "next", group: learning, atPrompt: true, steers: true,
			summary: "skip a step of the tutorial or demo", run: (*shell).next},
		{name: "stop", group: learning, atPrompt: true, steers: true,
			summary: "leave the tutorial or demo", run: (*shell).stop},

		{name: "explain", argument: "RDD", takes: goCode, group: seeing, replayed: true,
			summary: "draw the lineage as stages, running nothing", run: (*shell).explain},
		{name: "trace", argument: "RDD", takes: goCode, group: seeing, replayed: true,
			summary: "show the records at each step, and where they move", run: (*shell).trace},
		{name: "partitions", argument: "RDD", takes: goCode, group: seeing, replayed: true,
			summary: "show the partitions' sizes as bars", run: (*shell).partitions},
		{name: "lose", argument: "RDD N", takes: goCode, group: seeing, replayed: true,
			summary: "drop cached partition N, as a failed machine would", run: (*shell).lose},
		{name: "jobs", group: seeing, replayed: true,
			summary: "list the jobs so far", run: func(sh *shell, _ call) error { sh.ui.Jobs(); return nil }},
		{name: "stages", group: seeing, replayed: true,
			summary: "list their stages", run: func(sh *shell, _ call) error { sh.ui.Stages(); return nil }},
		{name: "storage", group: seeing, replayed: true,
			summary: "list what is cached", run: func(sh *shell, _ call) error { sh.ui.Storage(); return nil }},

		{name: "type", aliases: []string{"t"}, argument: "EXPRESSION", takes: goCode, group: working,
			summary: "show a type, running nothing", run: (*shell).showType},
		{name: "vars", group: working,
			summary: "list what you have declared", run: (*shell).vars},
		{name: "time", argument: "CODE", takes: goCode, group: working,
			summary: "run code and say how long it took", run: (*shell).time},
		{name: "load", argument: "FILE", takes: fileName, group: working,
			summary: "run a script in this session", run: (*shell).load},
		{name: "save", argument: "FILE", takes: fileName, group: working,
			summary: "write a script that replays this session", run: (*shell).save},
		{name: "edit", argument: "[NAME]", takes: helpTopic, group: working, atPrompt: true,
			summary: "open the last snippet, or a declaration, in $EDITOR", run: (*shell).edit},
		{name: "reset", group: working,
			summary: "forget every name, and free every cache", run: (*shell).reset},
		{name: "log", argument: "[LEVEL]", takes: choice, choices: []string{"error", "warn", "info", "debug"}, group: working,
			summary: "show less or more: error, warn, info or debug", run: (*shell).log},
		{name: "!", argument: "COMMAND", takes: commandLine, group: working,
			summary: "run a command in the system's shell", run: (*shell).system},
		{name: "quit", aliases: []string{"q", "exit"}, group: working,
			summary: "leave; so do exit, quit and Ctrl-D", run: func(*shell, call) error { return errQuit }},
	}
}

// findCommand gives the command with that name or alias, or nil.
func findCommand(name string) *command {
	for _, c := range commands() {
		if c.name == name || slices.Contains(c.aliases, name) {
			return &c
		}
	}
	return nil
}

func steersGuide(input string) bool {
	name, _, ok := cutCommand(input)
	c := findCommand(name)
	return ok && c != nil && c.steers
}

func (c command) usage() string {
	if c.name == "!" {
		return ":!" + c.argument
	}
	return strings.TrimSpace(":" + c.name + " " + c.argument)
}

func (sh *shell) dispatch(ctx context.Context, line string, pos diag.Pos) error {
	name, argument, _ := cutCommand(line)
	c := findCommand(name)
	if c == nil {
		return unknownCommand(name)
	}
	if c.takes != commandLine {
		argument = withoutComment(argument)
	}
	switch {
	case c.atPrompt && sh.prompt == nil:
		return fmt.Errorf(":%s works only at the interactive prompt", c.name)
	case argument != "" && c.takes == nothing:
		return fmt.Errorf(":%s takes nothing after it", c.name)
	case argument == "" && c.takes != nothing && !strings.HasPrefix(c.argument, "["):
		return &diag.Error{Message: fmt.Sprintf(":%s needs something after it", c.name), Hint: c.usage() + " will " + c.summary}
	}
	err := c.run(sh, call{ctx, argument, pos})
	if err == nil && c.replayed {
		sh.session.Record(line)
	}
	return err
}

// withoutComment drops a // comment that ends an argument, after a space.
func withoutComment(argument string) string {
	for l := range lexemes(argument) {
		if l.end == len(argument) && strings.HasPrefix(argument[l.start:], "//") && (l.start == 0 || strings.ContainsAny(argument[l.start-1:l.start], " \t")) {
			return strings.TrimSpace(argument[:l.start])
		}
	}
	return argument
}

func unknownCommand(name string) error {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	hint := ":help lists the commands"
	if near := nearest(name, names); near != "" {
		hint = fmt.Sprintf("did you mean :%s?", near)
	}
	return &diag.Error{Message: fmt.Sprintf("there is no command :%s", name), Hint: hint}
}

// nearest gives the name that typed most likely stands for, or "".
func nearest(typed string, names []string) (best string) {
	typed = strings.ToLower(typed)
	least := min(len(typed)/2, 2) + 1
	for _, name := range names {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(name))
		if len(typed) > 1 && strings.HasPrefix(strings.ToLower(name), typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			best, least = name, distance
		}
	}
	return best
}

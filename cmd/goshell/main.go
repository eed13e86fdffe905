// Goshell is a Go shell for Spark-style RDDs. This package reads the command
// line and wires the parts together; goshell --help says how to call it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"goshell/builtins"
	"goshell/engine"
	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/repl"
	"goshell/repl/session"
	"goshell/ui"
	"goshell/ui/web"
)

// The exit statuses, besides 0 and those of signals.
const (
	exitFailure = 1
	exitUsage   = 2
)

func main() {
	if code, ok := engine.RunHelper(os.Args[1:]); ok {
		os.Exit(code)
	}
	os.Exit(run(os.Args[1:]))
}

// run gives the exit status. All cleaning up is deferred here.
func run(args []string) int {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	screen := ui.New(watchedStdout(cancel), ui.Detect(os.Stderr))
	opts, err := parseFlags(args)
	if err == nil {
		err = start(ctx, cancel, opts, screen)
	}
	screen.Settle()
	if cause := context.Cause(ctx); cause != nil && (err == nil || errors.Is(err, context.Canceled)) {
		err = cause
	}
	return report(err, screen)
}

func start(ctx context.Context, cancel context.CancelCauseFunc, opts *options, screen *ui.UI) error {
	if opts.print != "" {
		_, err := fmt.Fprint(screen.Stdout(), opts.print)
		return err
	}
	if opts.logLevel != "" {
		if err := screen.SetLogLevel(opts.logLevel); err != nil {
			return usageError{err}
		}
	}
	opts.engine.Stdout, opts.engine.Stderr, opts.engine.Listener = screen.Stdout(), screen.Stderr(), screen.Listen
	if opts.sparkLog != "" {
		log, err := os.OpenFile(opts.sparkLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("--spark-log: %w", err)
		}
		defer func() { _ = log.Close() }()
		opts.engine.SparkLog = log
	}
	jobs, err := engine.New(opts.engine)
	if err != nil {
		return err
	}
	defer jobs.Close()
	if opts.streaming != nil {
		return runStreaming(ctx, cancel, opts, jobs, screen)
	}
	script, err := opts.readScript()
	if err != nil {
		return err
	}
	if script == nil {
		jobs.Warm()
	}
	if script == nil || script.name == "stdin" {
		jobs.Catalog.Stdin = nil // it holds the code, so it cannot be data too
	}
	closeWeb, err := startWeb(opts.ui, script == nil, screen)
	if err != nil {
		return err
	}
	defer closeWeb()

	config := session.Config{
		UI: screen, Args: opts.args, Interactive: script == nil,
		Builtins: builtins.Config{Engine: jobs, Version: currentVersion()},
	}
	shell := repl.Config{
		UI: screen, Version: currentVersion(), SparkURL: jobs.SparkURL(), Translator: newPromptTranslator(),
		NewSession: func() (*session.Session, error) { return session.New(config) },
	}
	return untilStopped(ctx, cancel, config.Interactive, func() error {
		switch {
		case script == nil:
			return repl.Run(ctx, shell)
		case opts.translate:
			return script.printTranslation(shell)
		}
		return script.run(ctx, shell)
	})
}

// startWeb starts the web UI if it is asked for, or by default at the prompt.
func startWeb(addr string, interactive bool, screen *ui.UI) (stop func(), err error) {
	if addr == "off" || addr == "" && !interactive {
		return func() {}, nil
	}
	server, err := web.Start(addr, screen.History())
	if err != nil && addr == "" {
		screen.Note(diag.Pos{}, "there is no web UI: "+err.Error())
		return func() {}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("--ui %s: %w", addr, err)
	}
	screen.SetWebURL(server.URL())
	if !interactive {
		screen.Note(diag.Pos{}, "the web UI is at "+server.URL())
	}
	return server.Close, nil
}

// report shows err if it needs showing, and gives the exit status for it.
func report(err error, screen *ui.UI) int {
	var exit *interp.ExitError
	var stopped stopError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.Code
	case errors.As(err, &stopped):
		if stopped.signal == os.Interrupt {
			screen.Error(context.Canceled)
		}
		return stopped.status()
	case errors.As(err, new(usageError)), errors.As(err, new(*engine.UsageError)), errors.Is(err, web.ErrAddress):
		screen.Error(err)
		_, _ = fmt.Fprintln(screen.Stderr(), "goshell --help lists the options.")
		return exitUsage
	}
	screen.Error(err)
	return exitFailure
}

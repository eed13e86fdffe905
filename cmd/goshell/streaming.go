package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"goshell/engine"
	"goshell/streaming"
	"goshell/ui"
)

func runStreaming(ctx context.Context, cancel context.CancelCauseFunc, opts *options, jobs *engine.Engine, screen *ui.UI) error {
	closeWeb, err := startWeb(opts.ui, false, screen)
	if err != nil {
		return err
	}
	defer closeWeb()
	return untilStopped(ctx, cancel, false, func() error { return opts.streaming.Run(ctx, jobs) })
}

// parseStreaming reads what follows "streaming": Hadoop's options, with goshell's own among them.
func (opts *options) parseStreaming(args []string, flags *pflag.FlagSet) error {
	var ours, hadoops []string
	for i := 0; i < len(args); i++ {
		name, long := strings.CutPrefix(args[i], "--")
		name, _, hasValue := strings.Cut(name, "=")
		if flag := flags.Lookup(name); !long || flag == nil || flag.NoOptDefVal != "" {
			hadoops = append(hadoops, args[i])
		} else if ours = append(ours, args[i]); !hasValue && i+1 < len(args) {
			i++
			ours = append(ours, args[i])
		}
	}
	err := flags.Parse(ours)
	if err == nil {
		opts.streaming, err = streaming.Parse(hadoops)
	}
	if errors.Is(err, streaming.ErrHelp) {
		opts.print, err = streaming.Usage, nil
	}
	return err
}

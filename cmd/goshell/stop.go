package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"goshell/ui"
)

// grace is how long a snippet has to run its deferred calls once it is told to
// stop. One that is stuck, say reading its input, is left behind.
const grace = time.Second

// stopError says that a signal, or the lack of a reader, ended the run.
type stopError struct{ signal syscall.Signal }

func (e stopError) Error() string { return e.signal.String() }

// status gives the exit status that shells give a process killed by the signal.
func (e stopError) status() int { return 128 + int(e.signal) }

// untilStopped runs work, and cancels it on a signal. Unlike the signals'
// default actions, this lets the caller clean up.
func untilStopped(ctx context.Context, cancel context.CancelCauseFunc, interactive bool, work func() error) error {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGPIPE)
	stops := []os.Signal{syscall.SIGHUP, syscall.SIGTERM, os.Interrupt}
	if interactive { // Ctrl-C is the prompt's, and SIGQUIT would leave the terminal raw
		stops = []os.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGQUIT}
	}
	for _, stop := range stops {
		if !signal.Ignored(stop) { // as under nohup
			signal.Notify(signals, stop)
		}
	}
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = work()
	}()
	for ctx.Err() == nil {
		select {
		case <-done:
			return err
		case <-ctx.Done():
		case got := <-signals:
			if got != syscall.SIGPIPE || stdoutIsBroken() {
				cancel(stopError{got.(syscall.Signal)})
			}
		}
	}
	select {
	case <-done:
	case <-time.After(grace):
	}
	return context.Cause(ctx)
}

// watchedStdout gives standard output, which cancels the run when writing fails.
func watchedStdout(cancel context.CancelCauseFunc) ui.Stream {
	stream := ui.Detect(os.Stdout)
	stream.Writer = watchedWriter{stream.Writer, cancel}
	return stream
}

type watchedWriter struct {
	io.Writer
	cancel context.CancelCauseFunc
}

func (w watchedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if isBrokenPipe(err) {
		w.cancel(stopError{syscall.SIGPIPE})
	} else if err != nil {
		w.cancel(fmt.Errorf("cannot write the output: %w", err))
	}
	return n, err
}

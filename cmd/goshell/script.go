package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/term"

	"goshell/repl/snippet"
)

// script is the code to run, and what errors call it.
type script struct{ name, text string }

// readScript gives the code that the command line names, or nil for the prompt.
func (opts *options) readScript() (*script, error) {
	switch {
	case opts.code != nil:
		return &script{"-e", strings.Join(opts.code, "\n")}, nil
	case opts.file == "" && term.IsTerminal(int(os.Stdin.Fd())):
		return nil, nil
	case opts.file == "" || opts.file == "-":
		return readFrom("stdin", os.Stdin)
	}
	file, err := os.Open(opts.file)
	if err != nil {
		return nil, unreadable(opts.file, err)
	}
	defer func() { _ = file.Close() }()
	return readFrom(opts.file, file)
}

func readFrom(name string, r io.Reader) (*script, error) {
	text, err := snippet.Read(r)
	if err != nil {
		return nil, unreadable(name, err)
	}
	return &script{name, text}, nil
}

func unreadable(name string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if strings.Contains(name, "(") {
		return usageError{fmt.Errorf("cannot read the script %s: %w; to run code, put -e before it", name, err)}
	}
	return usageError{fmt.Errorf("cannot read the script %s: %w", name, err)}
}

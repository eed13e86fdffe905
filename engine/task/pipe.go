package task

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// Pipe runs a command with its input, which is strings, as lines on standard
// input, and gives the lines of its standard output.
type Pipe struct {
	Words         []string
	Environ       []string // added to the task's
	Dir           string   // if not the task's working directory
	Path          string   // of the program, if not what the first word names
	AnyExitStatus bool     // counts as success
}

func (p Pipe) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	stderr := new(lastLine)
	check := func(err error) {
		if err == nil {
			return
		}
		if said := stderr.String(); said != "" {
			err = fmt.Errorf("%w: %s", err, said)
		}
		record.Check(fmt.Errorf("the command %q: %w", p.Words[0], err))
	}
	cmd := exec.CommandContext(ctx, cmp.Or(p.Path, p.Words[0]), p.Words[1:]...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Environ...)
	cmd.Stderr, cmd.WaitDelay = io.MultiWriter(stderr, os.Stderr), time.Second
	stdin, err := cmd.StdinPipe()
	check(err)
	stdout, err := cmd.StdoutPipe()
	check(err)
	check(explainStart(cmd.Start(), cmd.Path))
	defer func() {
		if cmd.ProcessState == nil {
			cancel()
			_ = cmd.Wait() // the task is already stopping
		}
	}()

	// Only the copying runs on other goroutines. Users' functions, before and
	// after the command, all run on this one.
	feed, output := make(chan []byte), make(chan []byte)
	go feedCommand(ctx, stdin, feed)
	go readLines(ctx, stdout, output)
	inputs[0](func(b record.Batch) {
		for text := asLines(b); ; {
			select {
			case feed <- text:
				return
			case lines, ok := <-output:
				if !ok {
					output = nil
					continue
				}
				yield(record.Batch{Data: lines, Lines: true})
			}
		}
	})
	close(feed)
	if output != nil {
		for lines := range output {
			yield(record.Batch{Data: lines, Lines: true})
		}
	}
	if err := cmd.Wait(); !p.AnyExitStatus || cmd.ProcessState.Success() {
		check(err)
	}
}

// explainStart says why a script that exists cannot start, which the system words badly.
func explainStart(err error, path string) error {
	if err == nil {
		return nil
	}
	file, unreadable := os.Open(path)
	if unreadable != nil {
		return source.Cause(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	first, _ := bufio.NewReader(file).ReadSlice('\n')
	interpreter, isScript := strings.CutPrefix(strings.TrimSuffix(string(first), "\n"), "#!")
	switch {
	case errors.Is(err, fs.ErrPermission):
		return errors.New("permission denied; make it executable with chmod +x")
	case errors.Is(err, syscall.ENOEXEC):
		return errors.New("it is not a program for this machine, and does not start with a #! line")
	case isScript && strings.HasSuffix(interpreter, "\r"):
		return errors.New("its #! line ends in a carriage return; save it with Unix line endings")
	case isScript && errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("its #! line names %s, which does not exist", strings.TrimSpace(interpreter))
	}
	return source.Cause(err)
}

func asLines(b record.Batch) []byte {
	if b.Lines {
		return b.Data
	}
	text := make([]byte, 0, len(b.Data))
	for rec := range b.Records() {
		line, _ := record.Cut(rec)
		text = append(append(text, line...), '\n')
	}
	return text
}

// feedCommand ignores errors: a command need not read, and its exit status tells the rest.
func feedCommand(ctx context.Context, stdin io.WriteCloser, feed <-chan []byte) {
	defer func() { _ = stdin.Close() }()
	for {
		select {
		case text, ok := <-feed:
			if !ok {
				return
			}
			_, _ = stdin.Write(text)
		case <-ctx.Done():
			return
		}
	}
}

// readLines sends whole lines, each ending in a bare '\n', and closes output at the end.
func readLines(ctx context.Context, stdout io.Reader, output chan<- []byte) {
	defer close(output)
	eachLines(stdout, func(lines []byte) bool {
		if lines[len(lines)-1] != '\n' {
			lines = append(lines, '\n')
		}
		select {
		case output <- bytes.ReplaceAll(lines, []byte("\r\n"), []byte("\n")):
			return true
		case <-ctx.Done():
			return false
		}
	})
}

// lastLine remembers the last line of text written to it.
type lastLine struct{ tail []byte }

func (l *lastLine) Write(p []byte) (int, error) {
	l.tail = append(l.tail, p...)
	l.tail = l.tail[max(len(l.tail)-500, 0):]
	return len(p), nil
}

func (l *lastLine) String() string {
	text := strings.TrimSpace(string(l.tail))
	return text[strings.LastIndexByte(text, '\n')+1:]
}

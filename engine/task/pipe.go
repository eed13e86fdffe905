package task

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"goshell/engine/task/record"
)

// Pipe runs a command with its input, which is strings, as lines on standard
// input, and gives the lines of its standard output.
type Pipe struct {
	Words   []string
	Environ []string // added to the task's
	Dir     string   // if not the task's working directory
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
	cmd := exec.CommandContext(ctx, p.Words[0], p.Words[1:]...)
	cmd.Dir, cmd.Env = p.Dir, append(os.Environ(), p.Environ...)
	cmd.Stderr, cmd.WaitDelay = io.MultiWriter(stderr, os.Stderr), time.Second
	stdin, err := cmd.StdinPipe()
	check(err)
	stdout, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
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
	check(cmd.Wait())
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

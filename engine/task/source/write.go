package source

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"

	"goshell/engine/task/record"
)

// Part says where one partition is saved. It is plain data.
type Part struct {
	Name     string // as the user will know it
	Path     string // where a finished attempt is moved to
	Attempts string // the folder that holds unfinished attempts
	Codec    string // "" or "gzip"
}

// WritePart saves a stream of strings, one a line. The part appears whole or
// not at all, so attempts may be repeated, killed or run at the same time.
func WritePart(part Part, env Env, lines record.Stream) (err error) {
	attempt := Join(part.Attempts, strconv.FormatUint(rand.Uint64(), 36))
	file, err := env.FS.Create(attempt)
	if err != nil {
		return part.failure(err)
	}
	closed, moved := false, false
	defer func() {
		if !closed {
			closeQuietly(file)
		}
		if !moved {
			_ = env.FS.RemoveAll(attempt) // the shell removes what is left
		}
	}()
	if err := writeLines(file, part.Codec, lines); err != nil {
		return part.failure(err)
	}
	closed = true
	if err := file.Close(); err != nil {
		return part.failure(err)
	}
	if err := env.FS.Rename(attempt, part.Path); err != nil {
		if _, missing := env.FS.Stat(part.Path); missing != nil { // else another attempt has won
			return part.failure(err)
		}
		return nil
	}
	moved = true
	return nil
}

func (p Part) failure(err error) error { return fmt.Errorf("cannot write %s: %w", p.Name, Cause(err)) }

func writeLines(file io.Writer, codec string, lines record.Stream) error {
	if codec == "" {
		return copyLines(file, lines)
	}
	buffered := bufio.NewWriterSize(file, fullChunk)
	packer, err := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
	if err != nil {
		return err
	}
	if err := copyLines(packer, lines); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	return buffered.Flush()
}

// writeFailure stops a stream whose lines cannot be written.
type writeFailure struct{ err error }

func copyLines(w io.Writer, lines record.Stream) (err error) {
	defer func() {
		if err != nil { // any other panic passes untouched
			_ = recover()
		}
	}()
	write := func(text []byte) {
		if _, err = w.Write(text); err != nil {
			panic(writeFailure{err})
		}
	}
	var text []byte
	lines(func(batch record.Batch) {
		switch {
		case batch.Lines && len(text) == 0 && len(batch.Data) >= firstChunk:
			write(batch.Data)
		case batch.Lines:
			text = append(text, batch.Data...)
		default:
			for data := batch.Data; len(data) > 0; {
				var line []byte
				line, data = record.Cut(data)
				line, _ = record.Cut(line)
				text = append(append(text, line...), '\n')
			}
		}
		if len(text) >= record.BatchSize/2 {
			write(text)
			text = text[:0]
		}
	})
	write(text)
	return nil
}

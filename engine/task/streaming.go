package task

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"

	"goshell/engine/task/fields"
	"goshell/engine/task/record"
)

// Program is a Pipe by the rules of Hadoop Streaming. It runs in a folder that
// holds the job's files, if there are any. Without input it gives nothing.
type Program struct {
	Pipe     Pipe
	Names    []string // of the files
	Contents [][]byte
}

func (p Program) run(r *run, inputs []record.Stream, yield func(record.Batch)) {
	next, stop := pull(inputs[0])
	defer stop()
	first, more := next()
	for more && len(first.Data) == 0 {
		first, more = next()
	}
	if !more {
		return
	}
	if len(p.Names) > 0 {
		dir, err := os.MkdirTemp(r.Dir, "program-")
		record.Check(err)
		defer func() { _ = os.RemoveAll(dir) }() // else it goes with the session's folder
		for i, name := range p.Names {
			path := filepath.Join(dir, name)
			record.Check(os.MkdirAll(filepath.Dir(path), 0o700))
			record.Check(os.WriteFile(path, p.Contents[i], 0o700))
		}
		p.Pipe.Dir = dir
	}
	p.Pipe.Path = findProgram(p.Pipe.Words[0], p.Pipe.Dir)
	p.Pipe.run(r, []record.Stream{func(yield func(record.Batch)) {
		for b := first; more; b, more = next() {
			yield(b)
		}
	}}, yield)
}

// findProgram gives a program's absolute path, or "" to leave it to the system.
// It looks in the job's folder, if there is one, on PATH, and in the working directory.
func findProgram(name, dir string) string {
	in := func(dir string) string {
		path, _ := filepath.Abs(filepath.Join(dir, name)) // if that fails, so does Stat
		if info, err := os.Stat(path); err != nil || info.IsDir() || filepath.IsAbs(name) {
			return ""
		}
		return path
	}
	if dir != "" && in(dir) != "" {
		return in(dir)
	}
	if _, err := exec.LookPath(name); err == nil && filepath.Base(name) == name {
		return ""
	}
	return in(".")
}

// KeyLines makes entries of lines. Their IDs start with the reducer that Hadoop
// would choose, and go on to compare as their keys should.
type KeyLines struct {
	Lines    fields.Format
	Reducers int
	Route    fields.Selection
	Order    fields.Selection
}

func (k KeyLines) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var id, header, line []byte
	eachLine(inputs[0], yield, func(out *record.Writer, text []byte) {
		var key []byte
		key, line = k.Lines.Rewrite(line[:0], text)
		id = k.Order.AppendOrder(k.appendReducer(id[:0], k.Route.Hash(key)%k.Reducers), key)
		header = record.AppendUint(record.AppendHeader(header[:0], id, nil), uint64(len(line)))
		out.Add(header, line)
	})
}

// appendReducer uses no more bytes than it must, since sorting is quickest on an ID's first.
func (k KeyLines) appendReducer(id []byte, reducer int) []byte {
	for shift := 24; shift >= 0; shift -= 8 {
		if (k.Reducers-1)>>shift > 0 {
			id = append(id, byte(reducer>>shift))
		}
	}
	return id
}

// Partitioner sends the entries to their reducers.
func (k KeyLines) Partitioner() Partitioner {
	p := Partitioner{Rule: ByRange, N: k.Reducers}
	for next := 1; next < k.Reducers; next++ {
		p.Bounds = append(p.Bounds, k.appendReducer(nil, next))
	}
	return p
}

// Reformat changes the separator between each line's key and value.
type Reformat struct{ Lines fields.Format }

func (f Reformat) run(_ *run, inputs []record.Stream, yield func(record.Batch)) {
	var header, line []byte
	eachLine(inputs[0], yield, func(out *record.Writer, text []byte) {
		_, line = f.Lines.Rewrite(line[:0], text)
		header = record.AppendUint(header[:0], uint64(len(line)))
		out.Add(header, line)
	})
}

func eachLine(input record.Stream, yield func(record.Batch), visit func(out *record.Writer, line []byte)) {
	out := record.Writer{Yield: yield}
	input(func(b record.Batch) {
		for line := range bytes.Lines(asLines(b)) {
			visit(&out, line[:len(line)-1])
		}
	})
	out.Flush()
}

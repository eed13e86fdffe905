package scheduler

import (
	"io"
	"maps"
	"slices"
)

// maxHeld bounds the output that waits for its turn.
const maxHeld = 8 << 20

// printer writes what a stage's tasks print, in partition order, so that a
// script prints the same on every run. The first unfinished task prints as it
// goes; the others wait, unless they print too much.
type printer struct {
	streams [2]io.Writer
	turn    int // the position that may print
	held    int
	tasks   map[int]*printed
}

// printed is one task's output.
type printed struct {
	waiting []chunk
	written [2]int // by this attempt or an earlier one
	repeat  [2]int // how much of this attempt's output is still an earlier one's
}

type chunk struct {
	stream int
	text   []byte
}

func newPrinter(stdout, stderr io.Writer) *printer {
	return &printer{streams: [2]io.Writer{stdout, stderr}, tasks: map[int]*printed{}}
}

// restart prepares for a new attempt, which is taken to print what the last one did.
func (p *printer) restart(position int) {
	if t := p.tasks[position]; t != nil {
		for _, c := range t.waiting {
			p.held -= len(c.text)
		}
		t.waiting, t.repeat = nil, t.written
	}
}

func (p *printer) print(position int, stdout, stderr []byte) {
	if p.tasks[position] == nil {
		p.tasks[position] = new(printed)
	}
	t := p.tasks[position]
	for stream, text := range [2][]byte{stdout, stderr} {
		repeated := min(t.repeat[stream], len(text))
		if t.repeat[stream] -= repeated; repeated < len(text) {
			t.waiting, p.held = append(t.waiting, chunk{stream, text[repeated:]}), p.held+len(text)-repeated
		}
	}
	if position == p.turn || p.held > maxHeld {
		p.flush(position)
	}
}

func (p *printer) flush(position int) {
	t := p.tasks[position]
	if t == nil {
		return
	}
	for _, c := range t.waiting {
		_, _ = p.streams[c.stream].Write(c.text) // a closed output ends the shell by itself
		t.written[c.stream] += len(c.text)
		p.held -= len(c.text)
	}
	t.waiting = nil
}

// finish passes the turn on, past the positions that are done.
func (p *printer) finish(position int, done func(position int) bool) {
	for position == p.turn && done(position) {
		p.turn, position = position+1, position+1
		p.flush(position)
	}
}

// flushThrough writes what the tasks up to a failed one have printed.
func (p *printer) flushThrough(failed int) {
	for _, position := range slices.Sorted(maps.Keys(p.tasks)) {
		if position <= failed {
			p.flush(position)
		}
	}
}

package editor

import (
	"context"
	"strings"
	"time"
)

// A burst is input that arrives without a pause. A terminal hands over a long
// paste in pieces, so a burst that is already long is given a longer pause.
const (
	shortPause = 5 * time.Millisecond
	longPause  = 60 * time.Millisecond
	longBurst  = 512
)

// keyboard turns the terminal's input into keys. It reads only when asked for one.
type keyboard struct {
	terminal Terminal
	keys     []key
	rest     string     // input that is not yet a whole key
	afterCR  bool       // the last burst ended in \r
	reading  chan burst // non-nil while a read is under way
}

type burst struct {
	input string
	err   error
}

// waiting reports whether next has a key ready.
func (k *keyboard) waiting() bool { return len(k.keys) > 0 }

// next gives the next key. When ctx ends it gives ErrInterrupt, and the read
// that is under way serves the following call.
func (k *keyboard) next(ctx context.Context) (key, error) {
	for !k.waiting() {
		if k.reading == nil {
			k.reading = make(chan burst, 1)
			go func(result chan<- burst) { result <- readBurst(k.terminal) }(k.reading)
		}
		select {
		case <-ctx.Done():
			return key{}, ErrInterrupt
		case b := <-k.reading:
			k.reading = nil
			if b.input == "" && b.err != nil {
				return key{}, b.err
			}
			k.add(b.input)
		}
	}
	first := k.keys[0]
	k.keys = k.keys[1:]
	return first, nil
}

func (k *keyboard) add(input string) {
	if k.afterCR { // one line break, cut in two
		input = strings.TrimPrefix(input, "\n")
	}
	k.afterCR = strings.HasSuffix(input, "\r")
	k.keys, k.rest = decode(k.rest + input)
	if strings.HasPrefix(k.rest, pasteStart) && input == "\x03" {
		// The paste's end was lost on the way, and Ctrl-C must still work.
		k.keys, k.rest = []key{{code: keyInterrupt}}, ""
	}
}

func readBurst(terminal Terminal) burst {
	var input strings.Builder
	piece := make([]byte, 4096)
	for {
		n, err := terminal.Read(piece)
		input.Write(piece[:n])
		pause := shortPause
		if input.Len() >= longBurst {
			pause = longPause
		}
		if err != nil || strings.HasSuffix(input.String(), pasteEnd) || !terminal.InputWithin(pause) {
			return burst{input.String(), err}
		}
	}
}

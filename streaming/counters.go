package streaming

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
)

var counterLine = regexp.MustCompile(`^reporter:counter:([^,]*),([^,]*),\s*(-?\d+)\s*$`)

// counters takes the commands' standard error in whole lines. It sums those
// that are Hadoop's counter updates, drops status updates, and forwards the rest.
type counters struct {
	forward io.Writer
	totals  map[string]int64
}

func (c *counters) Write(text []byte) (int, error) {
	var kept []byte
	for line := range bytes.Lines(text) {
		if m := counterLine.FindSubmatch(line); m != nil {
			if amount, err := strconv.ParseInt(string(m[3]), 10, 64); err == nil {
				c.totals[fmt.Sprintf("%s, %s", m[1], m[2])] += amount
				continue
			}
		}
		if !bytes.HasPrefix(line, []byte("reporter:status:")) {
			kept = append(kept, line...)
		}
	}
	if len(kept) == 0 {
		return len(text), nil
	}
	_, err := c.forward.Write(kept)
	return len(text), err
}

func (c *counters) print() {
	for _, name := range slices.Sorted(maps.Keys(c.totals)) {
		_, _ = fmt.Fprintf(c.forward, "counter %s: %d\n", name, c.totals[name]) // the output matters more
	}
}

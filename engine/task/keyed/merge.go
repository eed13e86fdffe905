package keyed

import (
	"bytes"
	"cmp"
	"container/heap"

	"goshell/engine/task/block"
	"goshell/engine/task/record"
)

// maxFanIn bounds the files that are open, and the batches in memory, in one merge.
const maxFanIn = 64

// cursor is the next entry of a sorted run.
type cursor struct {
	run             int
	reader          *block.Reader
	id, entry, rest []byte
}

func (c *cursor) advance() bool {
	if len(c.rest) == 0 {
		b, ok := c.reader.Next()
		if !ok {
			return false
		}
		c.rest = b.Data
	}
	c.entry, c.rest = record.Cut(c.rest)
	c.id = record.EntryID(c.entry)
	return true
}

// cursors is a heap, least entry first.
type cursors []*cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h cursors) Less(i, j int) bool {
	return cmp.Or(bytes.Compare(h[i].id, h[j].id), h[i].run-h[j].run) < 0
}
func (h *cursors) Push(c any) { *h = append(*h, c.(*cursor)) }
func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// merge visits the entries of sorted runs in order. Ties go to the earlier run.
func merge(runs []block.Extent, visit func(entry []byte)) {
	h := new(cursors)
	for i, run := range runs {
		c := &cursor{run: i, reader: block.Open(run)}
		defer c.reader.Close()
		if c.advance() {
			heap.Push(h, c)
		}
	}
	for h.Len() > 0 {
		first := (*h)[0]
		visit(first.entry)
		if first.advance() {
			heap.Fix(h, 0)
		} else {
			heap.Pop(h)
		}
	}
}

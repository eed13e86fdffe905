package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"goshell/engine/task/source"
)

// maxSummed bounds the files that a listing opens. Those that grow are the
// ones written last; if another changes, it counts as rewritten.
const maxSummed = 256

// sumNewest takes the checksums that later tell growing from rewriting.
func (c *Catalog) sumNewest(ctx context.Context, files []source.File) error {
	var stored []*source.File
	for i := range files {
		if files[i].Path != "" {
			stored = append(stored, &files[i])
		}
	}
	slices.SortFunc(stored, func(a, b *source.File) int { return cmp.Compare(b.Modified, a.Modified) })
	for _, file := range stored[:min(len(stored), maxSummed)] {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.sum(file); err != nil {
			return fmt.Errorf("cannot read %s: %w", file.Path, source.Cause(err))
		}
	}
	return nil
}

func (c *Catalog) sum(file *source.File) error {
	handle, err := c.files.Open(file.Path)
	if err != nil {
		return err
	}
	file.Sum, err = source.Checksum(handle, file.Size)
	if file.Summed = true; err == io.EOF {
		err = errors.New("it shrank while it was being listed")
	}
	return cmp.Or(err, handle.Close())
}

// numberLines tells each piece how many lines come before it. Counting once
// here saves every task from counting all that precedes it.
func (c *Catalog) numberLines(ctx context.Context, splits []source.Split) error {
	var pieces []*source.Piece
	for _, split := range splits {
		for i := range split.Pieces {
			pieces = append(pieces, &split.Pieces[i])
		}
	}
	counts := make([]int, len(pieces))
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 1; i < len(pieces) && failed.Err() == nil; i++ {
		if pieces[i].Start > 0 {
			group.Go(func() (err error) {
				counts[i], err = source.CountLines(*pieces[i-1], splits[0].Options, c.files)
				return err
			})
		}
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	for i, piece := range pieces {
		if piece.Start > 0 {
			piece.LinesBefore = pieces[i-1].LinesBefore + counts[i]
		}
	}
	return nil
}

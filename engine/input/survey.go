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
// Each read of a URL is a round trip, so fewer of those are opened.
const maxSummed, maxSummedURLs = 256, 8

// sumNewest takes the checksums that later tell growing from rewriting.
func (c *Catalog) sumNewest(ctx context.Context, files []source.File) error {
	var stored []*source.File
	for i := range files {
		if files[i].Path != "" {
			stored = append(stored, &files[i])
		}
	}
	slices.SortFunc(stored, func(a, b *source.File) int { return cmp.Compare(b.Modified, a.Modified) })
	for i, file := range stored[:min(len(stored), maxSummed)] {
		if i >= maxSummedURLs && source.IsURL(file.Path) {
			continue
		}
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

// untouched reports, by path, which files on a cluster are as they were listed.
// It asks once for each folder, not for each file.
func (l *Listing) untouched() map[string]bool {
	byFolder, untouched := map[string]map[string]*source.File{}, map[string]bool{}
	for i, file := range l.listed {
		if dir, name := source.Parent(file.Path); source.IsURL(dir) {
			if byFolder[dir] == nil {
				byFolder[dir] = map[string]*source.File{}
			}
			byFolder[dir][name] = &l.listed[i]
		}
	}
	for dir, files := range byFolder {
		if len(files) <= maxSummedURLs { // their folder may be far larger
			continue
		}
		entries, _ := l.files.List(dir) // without them, each file is asked
		for _, entry := range entries {
			if file := files[entry.Name]; file != nil {
				untouched[file.Path] = file.Matches(entry)
			}
		}
	}
	return untouched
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

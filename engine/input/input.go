// Package input turns what a user passes to a reader such as sc.TextFile into
// splits: it finds the files, fixes their sizes and divides them. Package
// source reads the splits.
package input

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"io"
	"os"
	"strings"
	"sync"

	"goshell/engine/task/source"
)

// MaxPartitions is the most partitions that a reader can be asked for.
const MaxPartitions = 100_000

// Request is one call of a reader.
type Request struct {
	Path       string
	Format     source.Format
	Partitions int // 0 means DefaultPartitions
	// DefaultPartitions is raised to 2. Results depend on it, so it must not follow the number of cores.
	DefaultPartitions int
	SkipHeader        int
	Encoding          string
	SkipBad           bool
	Element           types.Type // for CSV and JSON
}

// Validate finds what is wrong with a request without touching any file.
func (r Request) Validate() error {
	_, err := r.options()
	return err
}

func (r Request) options() (source.Options, error) {
	options := source.Options{Format: r.Format, SkipHeader: r.SkipHeader, SkipBad: r.SkipBad}
	structured := r.Format == source.CSV || r.Format == source.JSON
	switch {
	case strings.TrimSpace(r.Path) == "":
		return options, errors.New("the path is empty")
	case r.Partitions < 0 || r.Partitions > MaxPartitions:
		return options, fmt.Errorf("cannot make %d partitions: the number must be from 1 to %d", r.Partitions, MaxPartitions)
	case r.SkipHeader < 0:
		return options, fmt.Errorf("SkipHeader(%d): the number of lines cannot be negative", r.SkipHeader)
	case r.SkipBad && !structured:
		return options, errors.New("SkipBad is for CSVFile and JSONFile; no line of text is bad")
	}
	var err error
	if options.Encoding, err = encodingName(r.Encoding); err == nil && structured {
		options.Schema, err = schemaOf(r.Element, r.Format)
	}
	return options, err
}

// Catalog lists a session's inputs. It is safe for concurrent use.
type Catalog struct {
	// Stdin is what the path "-" reads, and Goshell the binary that runs
	// decoders. They start as the process's own. A nil Stdin refuses "-".
	Stdin   io.Reader
	Goshell string

	files   source.FS
	scratch func() (string, error)
	mutex   sync.Mutex
	spools  map[string]*spool
}

// NewCatalog lists files. Scratch gives a private folder that lasts as long as the session.
func NewCatalog(files source.FS, scratch func() (dir string, err error)) *Catalog {
	goshell, _ := os.Executable() // without it, starting a decoder fails and says so
	return &Catalog{Stdin: os.Stdin, Goshell: goshell, files: files, scratch: scratch, spools: map[string]*spool{}}
}

// Listing is a request's files as they were at one moment, divided into at least one split.
type Listing struct {
	Splits []source.Split

	files  source.FS
	listed []source.File
}

// List finds and divides the files of a request.
func (c *Catalog) List(ctx context.Context, request Request) (*Listing, error) {
	options, err := request.options()
	if err != nil {
		return nil, err
	}
	finder := &finder{Catalog: c, ctx: ctx}
	if err := finder.addList(request.Path); err != nil {
		return nil, err
	}
	listed := finder.found
	for _, file := range listed {
		if options.Format == source.WholeFiles && file.Size > source.MaxRecord {
			return nil, source.TooBig(file.Name)
		}
	}
	if err := c.sumNewest(ctx, listed); err != nil {
		return nil, err
	}
	partitions := request.Partitions
	if partitions == 0 {
		partitions = max(request.DefaultPartitions, 2)
	}
	splits := divide(listed, options, partitions)
	switch options.Format {
	case source.Lines:
		err = c.numberLines(ctx, splits)
	case source.JSON:
		err = source.CheckKeys(splits, source.Env{FS: c.files, Goshell: c.Goshell}, ctx.Err)
	}
	if err != nil {
		return nil, err
	}
	return &Listing{Splits: splits, files: c.files, listed: listed}, nil
}

// Verify is called before each later job that reads the files. It gives a note
// if some have grown, and fails if one was rewritten, renamed or removed.
func (l *Listing) Verify() (note string, err error) {
	var grown []string
	untouched := l.untouched()
	for i := range l.listed {
		if untouched[l.listed[i].Path] {
			continue
		}
		longer, err := l.listed[i].Verify(l.files)
		if err != nil {
			return "", err
		}
		if longer {
			grown = append(grown, l.listed[i].Name)
		}
	}
	if len(grown) == 0 {
		return "", nil
	}
	subject := grown[0] + " has"
	if len(grown) > 1 {
		subject = fmt.Sprintf("%s and %d more have", grown[0], len(grown)-1)
	}
	return subject + " grown since this RDD first read it; the RDD keeps the old size, so call the reader again to see what is new", nil
}

package streaming

import (
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goshell/engine/input"
	"goshell/engine/task"
	"goshell/engine/task/source"
)

// maxShipped bounds a job's files, which every task gets a copy of.
const maxShipped = 1 << 30

func (j *Job) ship(typed string) error { return j.shipAs(typed, path.Base(filepath.ToSlash(typed))) }

func (j *Job) shipAs(typed, name string) error {
	if !filepath.IsLocal(name) || name == "." {
		return fmt.Errorf("%q cannot be a name in the working folder", name)
	}
	for _, other := range j.files {
		if other.name == name && filepath.Clean(other.path) != filepath.Clean(typed) {
			return fmt.Errorf("%s has the same name", other.path)
		}
	}
	j.files = append(j.files, shipped{typed, name})
	return nil
}

func (j *Job) shipAll(list string) (err error) {
	for item := range strings.SplitSeq(list, ",") {
		if typed, name, renamed := strings.Cut(item, "#"); renamed {
			err = errors.Join(err, j.shipAs(typed, name))
		} else {
			err = errors.Join(err, j.ship(typed))
		}
	}
	return err
}

// inWorkingFolder makes a command that names shipped files by their paths use their copies.
func (j *Job) inWorkingFolder(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		for _, file := range j.files {
			if filepath.Clean(word) == filepath.Clean(file.path) && strings.Contains(filepath.ToSlash(word), "/") {
				words[i] = "./" + file.name
			}
		}
	}
	return words
}

// bundle is the content of a job's files.
type bundle struct {
	files   source.FS
	program task.Program
	size    int64
}

// readFiles gives a Program that holds the job's files. Only a URL is on the cluster.
func (j *Job) readFiles(cluster source.FS) (task.Program, error) {
	var b bundle
	for _, file := range j.files {
		if b.files = source.Local(); source.IsURL(file.path) {
			b.files = cluster
		}
		at, err := input.Resolve(b.files, file.path)
		if err == nil {
			err = b.add(at, file.name)
		}
		if err != nil {
			return b.program, fmt.Errorf("cannot ship %s: %w", file.path, source.Cause(err))
		}
	}
	return b.program, nil
}

func (b *bundle) add(at, name string) error {
	info, err := b.files.Stat(at)
	if err != nil {
		return err
	}
	if info.Kind == source.Folder {
		entries, err := b.files.List(at)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = b.add(source.Join(at, entries[i].Name), source.Join(name, entries[i].Name))
		}
		return err
	}
	if b.size += info.Size; b.size > maxShipped {
		return errors.New("a job's files may hold 1 GB in all; put larger ones where every task can read them")
	}
	file, err := b.files.Open(at)
	if err != nil {
		return err
	}
	content := make([]byte, info.Size)
	_, err = io.ReadFull(io.NewSectionReader(file, 0, info.Size), content)
	b.program.Names, b.program.Contents = append(b.program.Names, name), append(b.program.Contents, content)
	return errors.Join(err, file.Close())
}

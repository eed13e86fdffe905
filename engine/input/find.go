package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"goshell/engine/task/source"
	"goshell/examples"
)

const samplePrefix = "sample:"

// finder gathers the files that a path stands for, in order.
type finder struct {
	*Catalog
	ctx   context.Context
	found []source.File
}

// place is a file or folder: what the user would call it, and where it is.
type place struct{ name, path string }

func (p place) child(name string) place {
	if p.name == "" {
		return place{name, source.Join(p.path, name)}
	}
	return place{source.Join(p.name, name), source.Join(p.path, name)}
}

// Resolve gives the absolute form of a path that may start with "~" or "file:".
func Resolve(files source.FS, typed string) (string, error) {
	path := typed
	if rest, ok := strings.CutPrefix(filepath.ToSlash(typed), "~"); ok && (rest == "" || rest[0] == '/') {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot expand %s: %w", typed, err)
		}
		path, files = home+rest, source.Local()
	} else if rest, ok := strings.CutPrefix(typed, "file:"); ok && strings.HasPrefix(rest, "/") {
		path, files = strings.TrimPrefix(strings.TrimPrefix(rest, "//localhost"), "//"), source.Local()
		if len(path) > 1 && len(filepath.VolumeName(path[1:])) == len("C:") {
			path = path[1:]
		}
		if _, err := os.Lstat(path); err != nil {
			if unescaped, err := url.PathUnescape(path); err == nil {
				path = unescaped
			}
		}
	}
	return files.Abs(path)
}

// lookUp takes a path literally.
func (f *finder) lookUp(typed string) (place, source.Info, error) {
	path, err := Resolve(f.files, typed)
	if err != nil {
		return place{}, source.Info{}, err
	}
	info, err := f.files.Stat(path)
	return place{typed, path}, info, err
}

func (f *finder) exists(typed string) bool {
	_, _, err := f.lookUp(typed)
	return err == nil
}

// addList adds a comma list. A comma that is part of an existing name, or
// stands between a glob's braces, separates nothing.
func (f *finder) addList(list string) error {
	const maxCommas = 8 // in one name; this keeps long lists linear
	if f.exists(list) {
		return f.add(list)
	}
	parts := splitOutsideBraces(list)
	for len(parts) > 0 {
		taken := min(len(parts), maxCommas+1)
		for taken > 1 && !f.exists(literalPrefix(strings.Join(parts[:taken], ","), len(parts[taken-1]))) {
			taken--
		}
		typed := strings.Join(parts[:taken], ",")
		parts = parts[taken:]
		if trimmed := strings.TrimSpace(typed); trimmed != typed && !f.exists(typed) {
			typed = trimmed
		}
		if typed == "" {
			return fmt.Errorf("the list %q has an empty path", list)
		}
		if err := f.add(typed); err != nil {
			return err
		}
	}
	return nil
}

// literalPrefix cuts a glob off the last tail bytes of a path, leaving its folder.
func literalPrefix(path string, tail int) string {
	start := len(path) - tail
	if magic := strings.IndexAny(path[start:], globMagic); magic >= 0 {
		if slash := strings.LastIndexByte(path[start:start+magic], '/'); slash >= 0 {
			return path[:start+slash]
		}
	}
	return path
}

func splitOutsideBraces(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return append(parts, list[start:])
}

// add adds one path of a list.
func (f *finder) add(typed string) error {
	if typed == "-" || typed == "/dev/stdin" {
		return f.addStdin()
	}
	at, info, err := f.lookUp(typed)
	switch {
	case err == nil && info.Kind == source.Pipe:
		return f.addPipe(at)
	case err == nil && info.Kind == source.Regular && f.isGenerated(at, info):
		return f.addGenerated(at)
	case err == nil:
		return f.addEntry(at, info)
	case strings.HasPrefix(typed, samplePrefix):
		return f.addSample(typed)
	case at.path == "":
		return err
	case strings.ContainsAny(typed, globMagic):
		return f.addGlob(at)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("no such file or folder: %s", at.path)
	}
	return unreadable(at, err)
}

func unreadable(at place, err error) error {
	return fmt.Errorf("cannot read %s: %w", at.path, source.Cause(err))
}

func (f *finder) addSample(typed string) error {
	name := strings.TrimPrefix(typed, samplePrefix)
	content, ok := examples.Sample(name)
	if !ok {
		return fmt.Errorf("there is no sample named %q; the samples are %s", name, strings.Join(examples.Samples(), ", "))
	}
	f.found = append(f.found, inline(typed, content))
	return nil
}

// inline makes a file that travels inside its splits.
func inline(name, content string) source.File {
	return source.File{Name: name, Content: content, Size: int64(len(content))}
}

func stored(at place, info source.Info) source.File {
	return source.File{Name: at.name, Path: at.path, Size: info.Size, Modified: info.Modified, ID: info.ID}
}

// addEntry adds a file, or the files of a folder.
func (f *finder) addEntry(at place, info source.Info) error {
	if info.Kind != source.Folder {
		return f.addFile(at, info)
	}
	entries, err := f.list(at)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isHidden(entry.Name) {
			continue
		}
		if entry.Kind == source.Folder {
			return fmt.Errorf("%s holds the folder %s; use %q to read the files at every depth, or a glob such as %q to choose some",
				at.path, entry.Name, at.child("**").name, at.child("*.txt").name)
		}
		if err := f.addFile(at.child(entry.Name), entry); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) addFile(at place, info source.Info) error {
	switch {
	case info.Kind == source.Regular:
		f.found = append(f.found, stored(at, info))
	case info.Kind == source.Pipe:
		return fmt.Errorf("%s is a named pipe, which is read only when it is named directly", at.path)
	case at.path == os.DevNull:
		f.found = append(f.found, inline(at.name, ""))
	default:
		if _, err := f.files.Stat(at.path); err != nil {
			return unreadable(at, err)
		}
		return fmt.Errorf("%s is a device or a socket, not a file", at.path)
	}
	return nil
}

func (f *finder) list(dir place) ([]source.Info, error) {
	if err := f.ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := f.files.List(dir.path)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	return entries, nil
}

// isHidden covers dot files and markers such as _SUCCESS.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

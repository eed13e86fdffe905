package input

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goshell/engine/task/source"
)

const globMagic = "*?[{"

// glob is the search for one pattern's matches.
type glob struct {
	*finder
	deep bool            // the pattern has "**", which finds files, never whole folders
	seen map[string]bool // the paths matched so far
}

// addGlob matches one name of the path at a time, so that an existing name is
// taken literally wherever it stands.
func (f *finder) addGlob(pattern place) error {
	typed := filepath.ToSlash(pattern.name)
	base, _ := source.Parent(typed[:strings.IndexAny(typed, globMagic)])
	names := strings.FieldsFunc(typed[len(base):], func(c rune) bool { return c == '/' })
	g := &glob{finder: f, deep: slices.Contains(names, "**"), seen: map[string]bool{}}
	if root, info, err := f.lookUp(base + "."); err == nil {
		root.name = base
		if err := g.match(root, info, names); err != nil {
			return err
		}
	}
	if len(g.seen) == 0 {
		return fmt.Errorf("no files match %s", pattern.path)
	}
	return nil
}

// match adds what the remaining names of the pattern find, starting at a place.
func (g *glob) match(at place, info source.Info, names []string) error {
	if len(names) == 0 {
		if g.seen[at.path] || g.deep && info.Kind == source.Folder {
			return nil
		}
		g.seen[at.path] = true
		return g.addEntry(at, info)
	}
	if info.Kind != source.Folder {
		return nil
	}
	name, rest := names[0], names[1:]
	if literal, err := g.files.Stat(at.child(name).path); err == nil {
		return g.match(at.child(name), literal, rest)
	}
	if !strings.ContainsAny(name, globMagic) {
		return nil
	}
	if !doublestar.ValidatePattern(name) {
		return fmt.Errorf("%s does not exist, and %q is not a valid glob", at.child(name).path, name)
	}
	entries, err := g.list(at)
	if err != nil {
		return err
	}
	if name == "**" {
		return g.descend(at, info, entries, names)
	}
	for _, entry := range entries {
		if (isHidden(name) || !isHidden(entry.Name)) && doublestar.MatchUnvalidated(name, entry.Name) {
			if err := g.match(at.child(entry.Name), entry, rest); err != nil {
				return err
			}
		}
	}
	return nil
}

// descend matches a leading "**". It follows no links to folders, which could form a loop.
func (g *glob) descend(at place, info source.Info, entries []source.Info, names []string) error {
	rest := names[1:]
	if len(rest) == 0 {
		rest = []string{"*"}
	}
	if err := g.match(at, info, rest); err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Kind == source.Folder && !entry.Link && !isHidden(entry.Name) {
			if err := g.match(at.child(entry.Name), entry, names); err != nil {
				return err
			}
		}
	}
	return nil
}

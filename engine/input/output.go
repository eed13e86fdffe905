package input

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"goshell/engine/task/source"
)

const successMarker = "_SUCCESS"

// savedName matches what goshell or Spark leaves in a folder of saved text.
var savedName = regexp.MustCompile(`^(part-\d{5,}(\.gz)?|_SUCCESS|\.(part-\d{5,}(\.gz)?|_SUCCESS)\.crc)$`)

// Output is a folder being saved. Its parts are gathered in a hidden folder
// beside it, which Commit renames, so the final name never holds partial output.
type Output struct {
	files     source.FS
	at        place
	overwrite bool
	staging   string
}

// BeginOutput refuses a folder that exists, unless overwrite is set and the
// folder holds nothing but saved output. The caller must Commit or Abort.
func (c *Catalog) BeginOutput(dir string, overwrite bool) (*Output, error) {
	if strings.TrimSpace(dir) == "" {
		return nil, errors.New("the path is empty")
	}
	if strings.HasPrefix(dir, samplePrefix) || dir == "-" {
		return nil, fmt.Errorf("cannot save to %s: name a folder", dir)
	}
	path, err := Resolve(c.files, dir)
	if err != nil {
		return nil, err
	}
	o := &Output{files: c.files, at: place{dir, strings.TrimSuffix(path, "/")}, overwrite: overwrite}
	if _, err := o.checkTarget(); err != nil {
		return nil, err
	}
	o.staging = o.sibling("saving")
	if err := c.files.MkdirAll(o.attempts()); err != nil {
		return nil, o.failure(err)
	}
	return o, nil
}

// sibling gives an unused hidden name beside the output.
func (o *Output) sibling(purpose string) string {
	dir, name := source.Parent(o.at.path)
	return fmt.Sprintf("%s.%.40s.%s-%s", dir, name, purpose, rand.Text()[:10])
}

func (o *Output) attempts() string { return source.Join(o.staging, "_attempts") }

func (o *Output) failure(err error) error {
	return fmt.Errorf("cannot save to %s: %w", o.at.path, source.Cause(err))
}

// checkTarget reports whether there is a folder to replace, and fails if it may not be.
func (o *Output) checkTarget() (exists bool, err error) {
	info, err := o.files.Stat(o.at.path + "/")
	if err != nil {
		info, err = o.files.Stat(o.at.path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, o.failure(err)
	case info.Kind != source.Folder:
		return true, fmt.Errorf("%s already exists and is a file; SaveAsTextFile makes a folder, so choose another name", o.at.path)
	case !o.overwrite:
		return true, fmt.Errorf("%s already exists; choose another name, or pass Overwrite() to replace saved output", o.at.path)
	}
	entries, err := o.files.List(o.at.path + "/")
	if err != nil {
		return true, o.failure(err)
	}
	for _, entry := range entries {
		if entry.Kind != source.Regular || !savedName.MatchString(entry.Name) {
			return true, fmt.Errorf("%s already exists and holds %s, which is not saved output, so Overwrite() will not replace it", o.at.path, entry.Name)
		}
	}
	return true, nil
}

// Part says where partition i goes. The codec is "" or "gzip".
func (o *Output) Part(i int, codec string) source.Part {
	name := fmt.Sprintf("part-%05d", i)
	if codec == "gzip" {
		name += ".gz"
	}
	return source.Part{Name: o.at.child(name).name, Path: source.Join(o.staging, name), Attempts: o.attempts(), Codec: codec}
}

// Commit gives the finished parts their final name. If it fails, it has aborted.
func (o *Output) Commit() error {
	defer o.Abort()
	if err := o.finishStaging(); err != nil {
		return o.failure(err)
	}
	exists, err := o.checkTarget() // again, as the job may have run for long
	if err != nil {
		return err
	}
	if exists {
		err = o.replace()
	} else {
		err = o.files.Rename(o.staging, o.at.path)
	}
	if err != nil {
		return o.failure(err)
	}
	return nil
}

func (o *Output) finishStaging() error {
	if err := o.files.RemoveAll(o.attempts()); err != nil {
		return err
	}
	marker, err := o.files.Create(source.Join(o.staging, successMarker))
	if err != nil {
		return err
	}
	return marker.Close()
}

// replace swaps the folders in one step where the system can, which leaves the
// old output under the staging name. Elsewhere it is set aside first, and put back on failure.
func (o *Output) replace() error {
	if o.files == source.Local() && exchange(o.staging, o.at.path) == nil {
		return nil
	}
	old := o.sibling("replaced")
	if err := o.files.Rename(o.at.path, old); err != nil {
		return err
	}
	if err := o.files.Rename(o.staging, o.at.path); err != nil {
		if o.files.Rename(old, o.at.path) != nil {
			return fmt.Errorf("%v; the earlier output is now in %s", err, old)
		}
		return err
	}
	_ = o.files.RemoveAll(old) // the save has succeeded, and what is left is hidden
	return nil
}

// Abort removes what was written. After Commit it does nothing.
func (o *Output) Abort() {
	_ = o.files.RemoveAll(o.staging) // what is left is hidden
}

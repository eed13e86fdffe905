package input

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"goshell/engine/task/source"
)

const (
	successMarker = "_SUCCESS"
	attemptsName  = "_attempts"
	lockName      = attemptsName + "/lock"
)

// savedName matches what goshell or Spark leaves in a folder of saved text.
var savedName = regexp.MustCompile(`^(part-\d{5,}(\.gz)?|_SUCCESS|\.(part-\d{5,}(\.gz)?|_SUCCESS)\.crc)$`)

// Output is a folder being saved. Its parts are gathered in a hidden folder
// beside it, which Commit renames, so the final name never holds partial output.
type Output struct {
	files     source.FS
	at        place
	overwrite bool
	staging   string
	lock      *flock.Flock // held on a local disk while staging is in use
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
	if c.files == source.Local() {
		if target, err := filepath.EvalSymlinks(path); err == nil { // replace the folder, not a link to it
			path = filepath.ToSlash(target)
		}
	}
	o := &Output{files: c.files, at: place{dir, path}, overwrite: overwrite}
	if _, err := o.checkTarget(); err != nil {
		return nil, err
	}
	o.staging = o.siblingPrefix("saving") + rand.Text()[:10]
	if err := c.files.MkdirAll(o.attempts()); err != nil {
		return nil, o.failure(err)
	}
	if c.files == source.Local() {
		o.sweep()
		o.lock = flock.New(source.Join(o.staging, lockName))
		if held, _ := o.lock.TryLock(); !held { // not every disk has locks; without the file, no sweep comes here
			_ = o.files.RemoveAll(o.lock.Path())
		}
	}
	return o, nil
}

// sweep removes what killed saves to the same name have left.
func (o *Output) sweep() {
	dir, prefix := source.Parent(o.siblingPrefix("saving"))
	entries, _ := os.ReadDir(dir) // leftovers are hidden, and do no harm
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		staging := source.Join(dir, entry.Name())
		lock := flock.New(source.Join(staging, lockName), flock.SetFlag(os.O_RDWR))
		abandoned, _ := lock.TryLock()
		if lock.Close() == nil && abandoned {
			_ = os.RemoveAll(staging)
		}
	}
}

// siblingPrefix starts a hidden name beside the output.
func (o *Output) siblingPrefix(purpose string) string {
	dir, name := source.Parent(o.at.path)
	return fmt.Sprintf("%s.%.40s.%s-", dir, name, purpose)
}

func (o *Output) attempts() string { return source.Join(o.staging, attemptsName) }

func (o *Output) failure(err error) error {
	return fmt.Errorf("cannot save to %s: %w", o.at.path, source.Cause(err))
}

// taken is an error about an output's name that matches fs.ErrExist.
type taken struct{ error }

func (taken) Is(target error) bool { return target == fs.ErrExist }

// checkTarget reports whether there is a folder to replace, and fails if it may not be.
func (o *Output) checkTarget() (exists bool, err error) {
	info, err := o.files.Stat(o.at.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, o.failure(err)
	case info.Kind != source.Folder:
		return true, taken{fmt.Errorf("%s already exists and is a file; SaveAsTextFile makes a folder, so choose another name", o.at.path)}
	case !o.overwrite:
		return true, taken{fmt.Errorf("%s already exists; choose another name, or pass Overwrite() to replace saved output", o.at.path)}
	}
	if here, err := os.Stat("."); err == nil {
		if target, err := os.Stat(o.at.path); err == nil && os.SameFile(here, target) {
			return true, fmt.Errorf("%s is the working folder, which Overwrite() will not replace", o.at.path)
		}
	}
	entries, err := o.files.List(o.at.path)
	if err != nil {
		return true, o.failure(err)
	}
	for _, entry := range entries {
		if entry.Kind != source.Regular || !savedName.MatchString(entry.Name) {
			return true, taken{fmt.Errorf("%s already exists and holds %s, which is not saved output, so Overwrite() will not replace it", o.at.path, entry.Name)}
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

// unlock removes the lock's file first where it can, so that no sweep finds it free.
func (o *Output) unlock() {
	if o.lock != nil {
		_ = os.Remove(o.lock.Path())
		_ = o.lock.Close()
	}
}

func (o *Output) finishStaging() error {
	o.unlock()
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
	old := o.siblingPrefix("replaced") + rand.Text()[:10]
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
	o.unlock()
	_ = o.files.RemoveAll(o.staging) // what is left is hidden
}

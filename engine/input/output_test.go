package input

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

func stream(lines ...string) record.Stream {
	return func(yield func(record.Batch)) {
		for i, line := range lines {
			batch := record.Batch{Data: []byte(line + "\n"), Lines: true}
			if i%2 == 0 {
				batch = batch.Framed()
			}
			yield(batch)
		}
	}
}

func wantEntries(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

// otherFS is a file system that cannot swap two folders, and may be full.
type otherFS struct {
	source.FS
	full bool
}

type fullFile struct{ io.Closer }

func (fullFile) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func (o otherFS) Create(path string) (io.WriteCloser, error) {
	file, err := o.FS.Create(path)
	if o.full {
		return fullFile{file}, err
	}
	return file, err
}

func TestSaveReplacesOnlyAtCommit(t *testing.T) {
	for _, files := range []source.FS{source.Local(), otherFS{FS: source.Local()}} {
		c := folder(t, "out/part-00000", "old\n", "out/part-00005", "older\n", "out/_SUCCESS", "")
		c.files = files
		output, err := c.BeginOutput("out", true)
		must(t, err)
		env := source.Env{FS: files}
		for range 2 { // a retried task
			must(t, source.WritePart(output.Part(0, ""), env, stream("a", "b", "c")))
		}
		must(t, source.WritePart(output.Part(1, "gzip"), env, stream("d", "")))
		read[string](t, c, Request{Path: "out"}).want(t, "old", "older")
		must(t, output.Commit())
		output.Abort()
		read[string](t, c, Request{Path: "out"}).want(t, "a", "b", "c", "d", "")
		wantEntries(t, "out", "_SUCCESS part-00000 part-00001.gz")
		wantEntries(t, ".", "out")
	}
}

func TestFailedSaveLeavesNothing(t *testing.T) {
	c := folder(t)
	output, err := c.BeginOutput("out", false)
	must(t, err)
	err = source.WritePart(output.Part(0, ""), source.Env{FS: otherFS{c.files, true}}, stream(strings.Repeat("x", 1<<20), "y"))
	wantError(t, err, "cannot write out/part-00000: no space left")
	func() {
		defer func() {
			if recovered := recover(); recovered != "task failed" {
				t.Errorf("the stream's panic became %v", recovered)
			}
		}()
		must(t, source.WritePart(output.Part(0, ""), source.Env{FS: c.files}, func(func(record.Batch)) { panic("task failed") }))
	}()
	wantEntries(t, output.staging, "_attempts")
	output.Abort()
	wantEntries(t, ".", "")
}

func TestSaveRefusesWhatExists(t *testing.T) {
	c := folder(t, "saved/part-00000", "", "mine/part-00000", "", "mine/notes.txt", "", "file", "")
	_, err := c.BeginOutput("saved", false)
	wantError(t, err, absolute(t, "saved")+" already exists", "Overwrite()")
	_, err = c.BeginOutput("mine", true)
	wantError(t, err, "holds notes.txt")
	_, err = c.BeginOutput("file", true)
	wantError(t, err, "is a file")

	output, err := c.BeginOutput("saved", true)
	must(t, err)
	write(t, "saved/late.txt", "precious")
	wantError(t, output.Commit(), "holds late.txt")
	wantEntries(t, "saved", "late.txt part-00000")
	wantEntries(t, ".", "file mine saved")
}

func TestSaveSweepsOnlyAbandonedLeftovers(t *testing.T) {
	c := folder(t, ".out.saving-KILLED/part-00000", "", ".out.saving-KILLED/"+lockName, "")
	first, err := c.BeginOutput("out", false)
	must(t, err)
	second, err := c.BeginOutput("out", false)
	must(t, err)
	must(t, source.WritePart(first.Part(0, ""), source.Env{FS: c.files}, stream("first")))
	must(t, first.Commit())
	wantError(t, second.Commit(), "already exists")
	read[string](t, c, Request{Path: "out"}).want(t, "first")
	wantEntries(t, ".", "out")
}

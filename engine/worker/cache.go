package worker

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxCacheSize bounds the cached worker binaries, which are about 3 MB each.
const maxCacheSize = 256 << 20

// leastSize is what an empty file counts as, which bounds their number too.
const leastSize = 256 << 10

// touch marks a cached file as just used, and reports whether it exists.
func touch(path string) bool {
	now := time.Now()
	return os.Chtimes(path, now, now) == nil
}

// trimBinaries removes the least recently used binaries. Sessions share the
// folder, so any file may vanish meanwhile.
func trimBinaries(dir string) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		if size += max(file.Size(), leastSize); size > maxCacheSize {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

// moduleFiles gives the module that generated workers import, and a digest of it.
func moduleFiles(runtime fs.FS) (files map[string][]byte, version string, err error) {
	files = map[string][]byte{"go.mod": []byte("module goshell\n\ngo 1.26\n")}
	var contents []string
	err = fs.WalkDir(runtime, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(runtime, path)
		files["engine/"+path], contents = content, append(contents, path, string(content))
		return err
	})
	return files, digest(contents...), err
}

// extract writes files into dir, unless that exists. The folder appears whole,
// and keeps its path, which Go's build cache depends on. The folders of other
// versions go once they have not been used for a week.
func extract(files map[string][]byte, dir string) error {
	if touch(filepath.Join(dir, "go.mod")) {
		return nil
	}
	others, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), "runtime-*", "go.mod"))
	for _, other := range others {
		if info, err := os.Stat(other); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.RemoveAll(filepath.Dir(other))
		}
	}
	unfinished, err := os.MkdirTemp(filepath.Dir(dir), "runtime-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(unfinished) }()
	for name, content := range files {
		path := filepath.Join(unfinished, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	if err := os.Rename(unfinished, dir); err != nil && !touch(filepath.Join(dir, "go.mod")) {
		return err
	}
	return nil
}

// Package examples holds the sample data that is built into goshell. A file
// data/NAME is read with sc.TextFile("sample:NAME").
package examples

import (
	"embed"
	"io/fs"
)

//go:embed data
var data embed.FS

// Sample gives the content of the named sample.
func Sample(name string) (content string, ok bool) {
	bytes, err := data.ReadFile("data/" + name)
	return string(bytes), err == nil
}

// Samples gives the names of all samples, sorted.
func Samples() []string {
	var names []string
	_ = fs.WalkDir(data, "data", func(path string, entry fs.DirEntry, err error) error { // embedded files cannot fail
		if err == nil && !entry.IsDir() {
			names = append(names, path[len("data/"):])
		}
		return err
	})
	return names
}

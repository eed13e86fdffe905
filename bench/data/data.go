// Package data makes the benchmark's inputs. Each depends only on its name and
// its size, so every machine measures the same bytes.
package data

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Size is about the megabytes in an input.
type Size int

// Corpus is the Debian package dict-gcide's dictionary, which is real text.
const Corpus = "/usr/share/dictd/gcide.dict.dz"

// maker makes the file or folder at path.
type maker func(path string, size Size, r *rand.Rand) error

func makers() map[string]maker {
	return map[string]maker{
		"text.txt":      file(text),
		"text.txt.gz":   file(gzipText),
		"files":         smallFiles,
		"orders.txt":    file(orders),
		"customers.txt": file(customers),
		"links.txt":     file(links),
		"points.txt":    file(points),
		"access.log":    file(accessLog),
		"sales.csv":     file(sales("id,country,product,quantity,price\n", "%d,%s,%s,%d,%.2f\n", 30_000)),
		"sales.jsonl":   file(sales("", `{"id":%d,"country":%q,"product":%q,"quantity":%d,"price":%.2f}`+"\n", 12_000)),
		"halves":        halves,
	}
}

// Make gives the folder under root that holds the named inputs, and makes those that it lacks.
func Make(root string, size Size, names ...string) (dir string, err error) {
	dir = filepath.Join(root, fmt.Sprintf("%dmb", size))
	for _, name := range names {
		r := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), uint64(size)))
		if err := once(filepath.Join(dir, name), func(path string) error { return makers()[name](path, size, r) }); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// MakeCorpus gives a folder under root whose text.txt is copies of the Corpus.
func MakeCorpus(root string, copies int) (dir string, err error) {
	packed, err := os.Open(Corpus)
	if err != nil {
		return "", err
	}
	defer func() { _ = packed.Close() }()
	dir = filepath.Join(root, fmt.Sprintf("gcide-%d", copies))
	return dir, once(filepath.Join(dir, "text.txt"), func(path string) error {
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return err
		}
		content, err := io.ReadAll(unpacked)
		return errors.Join(err, write(path, func(w *bufio.Writer) {
			for range copies {
				_, _ = w.Write(content)
			}
		}))
	})
}

// once makes path, unless it exists. It appears only when it is whole.
func once(path string, create func(path string) error) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	unfinished := fmt.Sprintf("%s.%d", path, os.Getpid())
	defer func() { _ = os.RemoveAll(unfinished) }()
	if err := create(unfinished); err != nil {
		return err
	}
	return os.Rename(unfinished, path)
}

// content writes a file. It may ignore errors, which the writer keeps until it is flushed.
type content func(w *bufio.Writer, size Size, r *rand.Rand)

func file(fill content) maker {
	return func(path string, size Size, r *rand.Rand) error {
		return write(path, func(w *bufio.Writer) { fill(w, size, r) })
	}
}

func write(path string, fill func(*bufio.Writer)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 64<<10)
	fill(w)
	return errors.Join(w.Flush(), f.Close())
}

func printf(w *bufio.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

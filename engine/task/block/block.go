// Package block keeps records in files: shuffle output, cached partitions and
// spills. A file is a run of chunks, each a batch after its length and checksum,
// so damage is always noticed. The files outlive a worker but not a session.
package block

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"goshell/engine/task/record"
)

const headerSize = 12

// Extent is whole chunks that lie together in a file.
type Extent struct {
	Path         string
	Offset, Size int64
}

// LostError says that a file is missing or damaged, and must be computed again.
type LostError struct{ Path string }

func (e *LostError) Error() string { return fmt.Sprintf("the block %s is lost or damaged", e.Path) }

// Writer appends chunks to a new file. Its failures are record.Faults.
type Writer struct {
	file       *os.File
	buffer     *bufio.Writer
	start, end int64
}

// Place is a folder, and what sets one task's files apart in it.
type Place struct{ Dir, Owner string }

func (p Place) prefix() string { return "block-" + p.Owner + "-" }

// Clear removes the owner's files.
func (p Place) Clear() {
	entries, _ := os.ReadDir(p.Dir) // what stays goes with the session's folder
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), p.prefix()) {
			_ = os.Remove(filepath.Join(p.Dir, entry.Name()))
		}
	}
}

// Create makes a file.
func Create(place Place) *Writer {
	file, err := os.CreateTemp(place.Dir, place.prefix())
	checkWrite(err)
	return &Writer{file: file, buffer: bufio.NewWriterSize(file, 16<<10)}
}

func checkWrite(err error) {
	if err != nil {
		record.Check(fmt.Errorf("cannot write scratch data (--local-dir moves it): %w", err))
	}
}

// Path names the file.
func (w *Writer) Path() string { return w.file.Name() }

// Write appends a batch.
func (w *Writer) Write(b record.Batch) {
	if b.Keyed {
		b = b.Framed()
	}
	if len(b.Data) == 0 {
		return
	}
	var header [headerSize]byte
	size := uint64(len(b.Data)) << 1
	if b.Lines {
		size |= 1
	}
	binary.LittleEndian.PutUint64(header[:], size)
	binary.LittleEndian.PutUint32(header[8:], checksum(header[:8], b.Data))
	_, err := w.buffer.Write(header[:])
	checkWrite(err)
	_, err = w.buffer.Write(b.Data)
	checkWrite(err)
	w.end += int64(headerSize + len(b.Data))
}

func checksum(size, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(size), crc32.IEEETable, data)
}

// Cut gives the extent written since the last Cut. It can be read after Close.
func (w *Writer) Cut() Extent {
	extent := Extent{w.Path(), w.start, w.end - w.start}
	w.start = w.end
	return extent
}

// Close finishes the file.
func (w *Writer) Close() { checkWrite(errors.Join(w.buffer.Flush(), w.file.Close())) }

// Remove deletes the file, finished or not.
func (w *Writer) Remove() {
	_ = w.file.Close()      // it may be closed already
	_ = os.Remove(w.Path()) // else it goes with the session's folder
}

// Reader reads the batches of an extent. Its failures are record.Faults.
type Reader struct {
	rest Extent
	file *os.File
}

// Open starts reading an extent.
func Open(extent Extent) *Reader {
	file, err := os.Open(extent.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = &LostError{extent.Path}
	}
	record.Check(err)
	return &Reader{extent, file}
}

// Next gives the next batch, if there is one.
func (r *Reader) Next() (record.Batch, bool) {
	if r.rest.Size == 0 {
		return record.Batch{}, false
	}
	header := r.read(headerSize)
	size := binary.LittleEndian.Uint64(header)
	data := r.read(int64(size >> 1))
	if binary.LittleEndian.Uint32(header[8:]) != checksum(header[:8], data) {
		record.Check(&LostError{r.rest.Path})
	}
	return record.Batch{Data: data, Lines: size&1 == 1}, true
}

func (r *Reader) read(size int64) []byte {
	if size > r.rest.Size {
		record.Check(&LostError{r.rest.Path})
	}
	data := make([]byte, size)
	if _, err := r.file.ReadAt(data, r.rest.Offset); err != nil {
		record.Check(&LostError{r.rest.Path})
	}
	r.rest.Offset += size
	r.rest.Size -= size
	return data
}

// Close releases the file.
func (r *Reader) Close() { _ = r.file.Close() } // nothing was written

// Stream reads the extent.
func (e Extent) Stream(yield func(record.Batch)) {
	r := Open(e)
	defer r.Close()
	for b, ok := r.Next(); ok; b, ok = r.Next() {
		yield(b)
	}
}

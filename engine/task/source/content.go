package source

import (
	"bytes"
	"fmt"
	"io"
	"strings"
)

const utf8Mark = "\xef\xbb\xbf"

// Compression gives "gzip", "bzip2" or "zstd" for a file so named, else "".
func Compression(name string) string {
	switch strings.ToLower(name[max(strings.LastIndexByte(name, '.'), 0):]) {
	case ".gz":
		return "gzip"
	case ".bz2":
		return "bzip2"
	case ".zst":
		return "zstd"
	}
	return ""
}

// content is an open file, and how its bytes become text.
type content struct {
	file        *File
	stored      readerAtCloser
	compression string
	decoded     bool  // it goes through the decoder, so only from its start
	mark        int64 // the length of its UTF-8 byte order mark
}

func openContent(file *File, options *Options, files FS) (*content, error) {
	stored, err := file.open(files)
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(file.Size, 16))
	if file.Size <= smallFile {
		head = make([]byte, file.Size)
	}
	if n, err := stored.ReadAt(head, 0); n < len(head) {
		closeQuietly(stored)
		return nil, err
	}
	if file.Size <= smallFile {
		closeQuietly(stored)
		stored = inMemory{bytes.NewReader(head)}
	}
	c := &content{file: file, stored: stored, compression: Compression(file.Name)}
	starts := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	if what := notText(starts); what != "" && options.Format != WholeFiles {
		closeQuietly(stored)
		return nil, fmt.Errorf("%s is %s", file.Name, what)
	}
	switch { // pipes and rotated logs have no telling name
	case starts("\x1f\x8b\x08"):
		c.compression = "gzip"
	case starts("\x28\xb5\x2f\xfd"):
		c.compression = "zstd"
	case starts("BZh") && len(head) >= 10 && string(head[4:10]) == "1AY&SY":
		c.compression = "bzip2"
	case starts(utf8Mark):
		c.mark = int64(len(utf8Mark))
	}
	c.decoded = c.compression != "" || options.Encoding != "" || starts("\xff\xfe") || starts("\xfe\xff")
	if order := unmarkedUTF16(head); order != "" && !c.decoded && options.Format != WholeFiles {
		closeQuietly(stored)
		return nil, fmt.Errorf("%s looks like UTF-16 without a byte order mark; read it with Encoding(%q)", file.Name, order)
	}
	return c, nil
}

// unmarkedUTF16 names the encoding if every other byte of the first few is zero. Such
// bytes are valid UTF-8, so nothing else would tell the user.
func unmarkedUTF16(head []byte) string {
	head = head[:min(len(head), 16)]
	for i := 2; i < len(head); i++ {
		if (head[i] == 0) != (head[i-2] == 0) {
			return ""
		}
	}
	switch {
	case len(head) < 8 || (head[0] == 0) == (head[1] == 0):
		return ""
	case head[0] == 0:
		return "utf-16be"
	}
	return "utf-16le"
}

// notText describes the files that people most often mistake for text.
func notText(starts func(signature string) bool) string {
	switch {
	case starts("PK\x03\x04"):
		return "a zip archive or a spreadsheet, not text; unpack it, or save it as CSV"
	case starts("\xd0\xcf\x11\xe0"):
		return "an Office document, not text; save it as CSV or text"
	case starts("\xfd7zXZ\x00"):
		return "an xz archive; unpack it, or use gzip, bzip2 or zstd"
	case starts("PAR1\x15"):
		return "a Parquet file, not text; export it as CSV or JSON Lines"
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return "UTF-32 text, which goshell cannot read; save it as UTF-8"
	}
	return ""
}

// from gives the stored bytes from an offset on.
func (c *content) from(offset int64) *io.SectionReader {
	return io.NewSectionReader(c.stored, offset, c.file.Size-offset)
}

// Package source reads one partition's share of some files as records, and
// writes one partition as a file. It is linked into every compiled worker, so
// it imports little: archives and encodings are decoded by a child process.
package source

// Format says what records a file holds.
type Format uint8

// The formats.
const (
	Text       Format = iota // strings, as Lines batches
	Lines                    // struct{File string; Number int; Text string}
	WholeFiles               // struct{path, content string}
	CSV                      // as the Schema says
	JSON                     // as the Schema says, one value a line
)

// Split is one partition's input. It is plain data.
type Split struct {
	Options
	Pieces []Piece
}

// Options say how files are read.
type Options struct {
	Format     Format
	SkipHeader int    // lines to drop from the top of each file
	Encoding   string // "" is UTF-8, or what a byte order mark says
	SkipBad    bool
	Schema     Schema
}

// Piece is the records of a file that start at an offset in [Start, End). If
// the file turns out to need decoding, its first piece gets all of them.
type Piece struct {
	File        File
	Start, End  int64
	LinesBefore int // how many lines start before Start; set for the format Lines only
}

// File is a file as it was when it was listed. Bytes past Size are never read.
type File struct {
	Name     string // as the user would write it
	Path     string // absolute; empty if the file travels in Content
	Content  string
	Size     int64
	Modified int64
	ID       uint64
	Summed   bool // Sum is set; without it, any change counts as rewriting
	Sum      uint32
}

// Size gives the number of stored bytes that the split covers.
func (s Split) Size() int64 {
	var size int64
	for _, piece := range s.Pieces {
		size += piece.End - piece.Start
	}
	return size
}

// Env is what reading and writing need from the process. Any func may be nil,
// and all are called on the caller's goroutine.
type Env struct {
	FS      FS
	Goshell string // path of the goshell binary, which runs third-party decoders
	// Progress is told of bytes newly read; over a whole split they add up to its Size.
	Progress func(bytes int64)
	// Note is told what the user should know. Several tasks may send the same message.
	Note func(message string)
	// Skipped is told of each record dropped under SkipBad: its quoted text and place, and why.
	Skipped func(record, reason string)
}

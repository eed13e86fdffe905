package source

import (
	"fmt"
	"io"
	"math"
	"unicode/utf8"

	"goshell/engine/task/record"
)

// Read passes a split's records to yield, which may panic to stop early. Text
// comes as Lines batches and the other formats as encoded records.
func Read(split Split, env Env, yield func(record.Batch)) error {
	r := &reader{Options: split.Options, env: env, yield: yield}
	return r.read(split.Pieces)
}

// reader reads one split.
type reader struct {
	Options
	env     Env
	yield   func(record.Batch)
	decoder *decoder // started when first needed
	json    *jsonParser
	enough  func() error // if set, it is asked after each JSON record, and an error ends reading
	noted   bool         // the user has heard of bytes that are not UTF-8
}

func (r *reader) read(pieces []Piece) error {
	defer func() {
		if r.decoder != nil {
			r.decoder.stop()
		}
	}()
	for i := range pieces {
		if err := r.readPiece(&pieces[i]); err != nil {
			return err
		}
	}
	return nil
}

// pieceReader reads one piece.
type pieceReader struct {
	*reader
	*content
	piece    *Piece
	end      int64 // lines that start here belong to the next piece
	reported int64 // progress so far
	out      *rows
	before   int // lines before the piece; -1 until they are counted
}

func (r *reader) readPiece(piece *Piece) error {
	c, err := openContent(&piece.File, &r.Options, r.env.FS)
	if err != nil {
		return err
	}
	defer closeQuietly(c.stored)
	p := &pieceReader{reader: r, content: c, piece: piece, end: piece.End, before: -1}
	if c.decoded {
		p.end = noEnd
	}
	switch {
	case c.decoded && piece.Start > 0:
	case r.Format == WholeFiles:
		err = p.readWhole()
	case r.Format == Text:
		err = p.eachChunk(p.yieldText)
	case r.Format == Lines:
		err = p.eachChunk(p.yieldNumbered)
	case r.Format == CSV:
		err = p.readCSV()
	case r.Format == JSON:
		err = p.readJSON()
	}
	if err == nil {
		p.progress(piece.End)
	}
	return err
}

// decode gives the whole file as UTF-8.
func (p *pieceReader) decode() (io.Reader, error) {
	if p.decoder == nil {
		decoder, err := startDecoder(p.env.Goshell)
		if err != nil {
			return nil, fmt.Errorf("cannot start the decoder for %s: %w", p.file.Name, err)
		}
		p.decoder = decoder
	}
	p.decoder.request(p.content, p.Encoding)
	return p.decoder, nil
}

// body starts at the piece's first line that is not among the file's first skip.
func (p *pieceReader) body(skip int) (*cursor, error) {
	if !p.decoded {
		return p.bodyFrom(p.piece.Start, p.end, skip)
	}
	text, err := p.decode()
	lines := newCursor(p.file.Name, text, noEnd)
	lines.skip = skip
	return lines, err
}

// next gives the piece's next chunk of lines, or nil, and the index in the piece of its first.
func (p *pieceReader) next(from *cursor) (lines []byte, first int, err error) {
	if lines, first, err = from.next(p.end); lines == nil {
		return nil, first, err
	}
	if p.decoded {
		p.progress(p.decoder.consumed.Load())
	} else {
		p.progress(from.offset)
	}
	return lines, first, p.checkEncoding(lines, first)
}

func (p *pieceReader) eachChunk(visit func(lines []byte, first int) error) error {
	cursor, err := p.body(p.SkipHeader)
	for err == nil {
		lines, first, err := p.next(cursor)
		if lines == nil || err != nil {
			return err
		}
		if err := visit(lines, first); err != nil {
			return err
		}
	}
	return err
}

func (p *pieceReader) progress(offset int64) {
	if done := min(offset, p.piece.End) - p.piece.Start; done > p.reported && p.env.Progress != nil {
		p.env.Progress(done - p.reported)
		p.reported = done
	}
}

// locate names the piece's line of that index. It may be called after the file was closed.
func (p *pieceReader) locate(index int) string {
	if p.before < 0 {
		before, err := 0, error(nil)
		if p.piece.Start > 0 {
			before, err = CountLines(Piece{File: *p.file, End: p.piece.Start}, p.Options, p.env.FS)
		}
		if err != nil {
			return p.file.Name
		}
		p.before = before
	}
	return fmt.Sprintf("%s line %d", p.file.Name, p.before+index+1)
}

// checkEncoding notes a file's first bytes that are not UTF-8. Only the piece
// that holds them speaks, so there is one note at any partition count.
func (p *pieceReader) checkEncoding(text []byte, first int) error {
	if p.noted || p.env.Note == nil || utf8.Valid(text) {
		return nil
	}
	p.noted = true
	if p.piece.Start > 0 {
		if earlier, err := p.invalidBefore(p.piece.Start); earlier || err != nil {
			return err
		}
	}
	valid := 0
	for {
		r, size := utf8.DecodeRune(text[valid:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		valid += size
	}
	p.env.Note(fmt.Sprintf(`%s is not UTF-8 (byte 0x%02x), and is passed on unchanged; to convert the file, name its encoding, as in Encoding("windows-1252")`,
		p.locate(first+countLines(text[:valid])), text[valid]))
	return nil
}

func (p *pieceReader) invalidBefore(end int64) (bool, error) {
	cursor, err := p.bodyFrom(0, end, p.SkipHeader)
	for err == nil {
		var lines []byte
		if lines, _, err = cursor.next(end); lines == nil || !utf8.Valid(lines) {
			return lines != nil, err
		}
	}
	return false, err
}

func (p *pieceReader) yieldText(lines []byte, first int) error {
	p.yield(record.Batch{Data: lines, Lines: true, Locate: func(i int) string { return p.locate(first + i) }})
	return nil
}

func (p *pieceReader) yieldNumbered(lines []byte, first int) error {
	p.before = p.piece.LinesBefore
	out := p.rows()
	name := record.AppendString(nil, p.file.Name)
	for index := first; len(lines) > 0; index++ {
		var line []byte
		line, lines = cutLine(lines)
		head := record.AppendUint(record.AppendInt(name, int64(p.before+index+1)), uint64(len(line)))
		out.add(index, head, line)
		name = head[:len(name)]
	}
	out.flush()
	return nil
}

func (p *pieceReader) readWhole() error {
	text, err := p.wholeText()
	if err != nil {
		return err
	}
	if len(text) > MaxRecord {
		return TooBig(p.file.Name)
	}
	skipped := 0
	for ; skipped < p.SkipHeader && len(text) > 0; skipped++ {
		if size := firstLineEnd(text); size > 0 {
			text = text[size:]
		} else {
			text = nil
		}
	}
	if err := p.checkEncoding(text, skipped); err != nil {
		return err
	}
	path, name := p.file.Path, p.file.Name
	if path == "" {
		path = name
	}
	head := record.AppendUint(record.AppendString(nil, path), uint64(len(text)))
	data := make([]byte, 0, len(head)+len(text)+record.UintSize(math.MaxInt64))
	data = append(append(record.AppendUint(data, uint64(len(head)+len(text))), head...), text...)
	p.yield(record.Batch{Data: data, Locate: func(int) string { return name }})
	return nil
}

func (p *pieceReader) wholeText() ([]byte, error) {
	if !p.decoded {
		text := make([]byte, p.file.Size-p.mark)
		_, err := io.ReadFull(p.from(p.mark), text)
		return text, err
	}
	decoded, err := p.decode()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(decoded, MaxRecord+1))
}

// TooBig is the error for a file that cannot be one record.
func TooBig(name string) error {
	return fmt.Errorf("%s holds more than the limit of 1 GB for one whole file; read its lines with TextFile", name)
}

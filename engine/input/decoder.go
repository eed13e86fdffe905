package input

import (
	"bufio"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"goshell/engine/task/source"
)

const frameSize = 64 << 10

// encodingName gives the standard name of an encoding, or "" for UTF-8.
func encodingName(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	encoding, err := htmlindex.Get(strings.Replace(strings.ToLower(typed), "latin-", "latin", 1)) // Python's spelling
	name := ""
	if err == nil {
		name, err = htmlindex.Name(encoding)
	}
	if err != nil || name == "replacement" {
		return "", fmt.Errorf(`unknown encoding %q; names are those of the web, such as "windows-1252", "latin1", "utf-16le", "shift_jis" and "gbk"`, typed)
	}
	if name == "utf-8" {
		return "", nil
	}
	return name, nil
}

// RunDecoder is the main function of `goshell __decode`, which serves the
// protocol of source.DecoderCommand. It gives the exit status.
func RunDecoder([]string) int {
	signal.Ignore(os.Interrupt) // the parent decides what Ctrl-C stops
	server := &decodeServer{requests: bufio.NewReaderSize(os.Stdin, frameSize), replies: os.Stdout}
	for {
		line, err := server.requests.ReadString('\n')
		if err != nil {
			return 0
		}
		if err := server.serve(line); err != nil {
			message := err.Error()
			_, _ = os.Stdout.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(-len(message))), message...)) // the parent may be gone
			return 1
		}
	}
}

// decodeServer keeps its buffers from file to file, as there may be thousands.
type decodeServer struct {
	requests *bufio.Reader
	replies  io.Writer
	stored   bufio.Reader
	text     bufio.Reader
	gzip     gzip.Reader
	zstd     *zstd.Decoder
	frame    [4 + frameSize]byte
}

func (s *decodeServer) serve(request string) error {
	var compression, encoding string
	var size int64
	if _, err := fmt.Sscanf(request, source.DecodeRequest, &compression, &encoding, &size); err != nil {
		return err
	}
	s.stored.Reset(io.LimitReader(s.requests, size))
	text, err := s.unpack(compression)
	if err == nil {
		text, err = s.toUTF8(text, encoding)
	}
	if err == nil {
		err = s.reply(text)
	}
	switch {
	case err == nil:
		return nil
	case compression == "":
		return err
	case errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF:
		return fmt.Errorf("the %s archive is truncated", compression)
	}
	return fmt.Errorf("it is damaged, or not a %s archive (%w)", compression, err)
}

func (s *decodeServer) unpack(compression string) (text io.Reader, err error) {
	if compression == "" {
		return &s.stored, nil
	}
	if _, err := s.stored.Peek(1); err != nil {
		return nil, err
	}
	switch compression {
	case "gzip":
		return &s.gzip, s.gzip.Reset(&s.stored)
	case "bzip2":
		return bzip2.NewReader(&s.stored), nil
	}
	if s.zstd == nil {
		if s.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)); err != nil {
			return nil, err
		}
	}
	return s.zstd, s.zstd.Reset(&s.stored)
}

// toUTF8 lets a byte order mark overrule the named encoding. Text that needs
// no conversion skips the transformer's copies.
func (s *decodeServer) toUTF8(text io.Reader, name string) (io.Reader, error) {
	s.text.Reset(text)
	head, err := s.text.Peek(1)
	if err != nil && err != io.EOF {
		return nil, err
	}
	var fallback transform.Transformer = transform.Nop
	if name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		fallback = encoding.NewDecoder()
	} else if len(head) == 0 || head[0] < 0xef {
		return &s.text, nil
	}
	return transform.NewReader(&s.text, unicode.BOMOverride(fallback)), nil
}

func (s *decodeServer) reply(text io.Reader) error {
	for ended := false; ; {
		size := 0
		for !ended && size < frameSize {
			n, err := text.Read(s.frame[4+size:])
			size += n
			if ended = err == io.EOF; err != nil && !ended {
				return err
			}
		}
		binary.LittleEndian.PutUint32(s.frame[:], uint32(size))
		if _, err := s.replies.Write(s.frame[:4+size]); err != nil || size == 0 {
			return err
		}
	}
}

package source

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync/atomic"
)

// DecoderCommand is the argument that makes goshell a decoder. Such a child
// serves any number of files, and ends when either of its pipes closes, so it
// cannot outlive its parent.
//
// A request is the line DecodeRequest, then the file's stored bytes. The reply
// is frames, each a little-endian int32 and that many bytes of UTF-8. A length
// of 0 ends the reply; a negative one does too, with an error message.
const DecoderCommand = "__decode"

// DecodeRequest is the format of a request's compression, encoding and size.
const DecodeRequest = "%q %q %d\n"

// decoder is the parent's end of such a child. As a Reader it gives the current reply.
type decoder struct {
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	sent     chan error // the outcome of sending the current request
	consumed atomic.Int64
	name     string
	frame    int   // unread bytes of the current frame
	err      error // what ended the current reply
}

func startDecoder(goshell string) (*decoder, error) {
	process := exec.Command(goshell, DecoderCommand)
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	return &decoder{process: process, requests: requests, replies: bufio.NewReader(replies)}, nil
}

// request starts decoding a file. The previous reply must have been read to its end.
func (d *decoder) request(c *content, encoding string) {
	d.name, d.err, d.sent = c.file.Name, nil, make(chan error, 1)
	d.consumed.Store(0)
	go func() {
		err := d.send(c, encoding)
		d.sent <- err
		if err != nil {
			closeQuietly(d.requests)
		}
	}()
}

// send fails only if the file cannot be read: a child that stops listening says why in its reply.
func (d *decoder) send(c *content, encoding string) error {
	buffer := make([]byte, min(c.file.Size, fullChunk))
	_, broken := fmt.Fprintf(d.requests, DecodeRequest, c.compression, encoding, c.file.Size)
	for stored := c.from(0); broken == nil; {
		n, err := stored.Read(buffer)
		if err != nil && err != io.EOF {
			return err
		}
		if n == 0 {
			break
		}
		_, broken = d.requests.Write(buffer[:n])
		d.consumed.Add(int64(n))
	}
	return nil
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.frame == 0 && d.err == nil {
		d.err = d.nextFrame()
	}
	if d.err != nil {
		return 0, d.err
	}
	n, err := d.replies.Read(p[:min(len(p), d.frame)])
	d.frame -= n
	if err != nil {
		d.err = d.failure(errDecoderGone)
	}
	return n, d.err
}

var errDecoderGone = errors.New("its decoder stopped unexpectedly")

func (d *decoder) nextFrame() error {
	var header [4]byte
	if _, err := io.ReadFull(d.replies, header[:]); err != nil {
		return d.failure(errDecoderGone)
	}
	size := int(int32(binary.LittleEndian.Uint32(header[:])))
	if size < 0 {
		message := make([]byte, -size)
		if _, err := io.ReadFull(d.replies, message); err != nil {
			return d.failure(errDecoderGone)
		}
		return d.failure(errors.New(string(message)))
	}
	if d.frame = size; size > 0 {
		return nil
	}
	if err := d.awaitSender(); err != nil {
		return err
	}
	return io.EOF
}

// failure prefers the file's own error, which cuts the child's input short.
func (d *decoder) failure(cause error) error {
	_ = d.process.Process.Kill() // it may have ended already
	if err := d.awaitSender(); err != nil {
		return err
	}
	return fmt.Errorf("cannot read %s: %w", d.name, cause)
}

func (d *decoder) awaitSender() error {
	if d.sent == nil {
		return nil
	}
	err := <-d.sent
	d.sent = nil
	return err
}

func (d *decoder) stop() {
	_ = d.process.Process.Kill() // it may have ended already
	_ = d.awaitSender()          // nobody wants the rest of the file
	_ = d.process.Wait()         // it was killed
}

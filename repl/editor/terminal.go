package editor

import (
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// Terminal is the device that an Editor works on.
type Terminal interface {
	io.ReadWriter
	// Size gives columns and rows, or zeros if they are unknown.
	Size() (width, height int)
	// MakeRaw turns off echo, line editing and signal keys, until restore is called.
	MakeRaw() (restore func() error, err error)
	// InputWithin waits up to d for input, and reports whether Read would find some.
	InputWithin(d time.Duration) bool
	// Suspend stops the process as Ctrl-Z does, and returns when it continues.
	Suspend()
}

// NewTerminal gives the Terminal that reads in and draws on out.
func NewTerminal(in, out *os.File) Terminal { return device{in, out} }

type device struct{ in, out *os.File }

func (d device) Read(p []byte) (int, error)  { return d.in.Read(p) }
func (d device) Write(p []byte) (int, error) { return d.out.Write(p) }

func (d device) Size() (width, height int) {
	width, height, err := term.GetSize(int(d.out.Fd()))
	if err != nil {
		return 0, 0
	}
	return width, height
}

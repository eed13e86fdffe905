package snippet

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read gives a script's text, from UTF-8 or, after a byte order mark, UTF-16.
// It stops just past MaxSize, for Parse to refuse.
func Read(r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	return string(text), err
}

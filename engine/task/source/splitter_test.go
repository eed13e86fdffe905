package source

import (
	"strings"
	"testing"
)

// FuzzSplitter checks that a file cut anywhere, and read in chunks of any
// size, gives the lines of the whole.
func FuzzSplitter(f *testing.F) {
	for _, text := range []string{"", "a", "a\r\nb\rc\n\nd", "\r\r\n\r", utf8Mark + "a\nb", utf8Mark, utf8Mark + "\r\n\n", "a long line\r"} {
		for cut := range uint16(8) {
			f.Add(text, cut, cut/2, uint8(cut%3))
		}
	}
	f.Fuzz(func(t *testing.T, text string, first, second uint16, room uint8) {
		body := strings.TrimPrefix(text, utf8Mark)
		want := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
		if want != "" && !strings.HasSuffix(want, "\n") {
			want += "\n"
		}
		size := int64(len(text))
		c := &content{file: &File{Size: size}, stored: inMemory{strings.NewReader(text)}, mark: size - int64(len(body))}
		a := int64(first) % (size + 1)
		b := a + int64(second)%(size-a+1)
		var chunks [][]byte
		for _, piece := range [][2]int64{{0, a}, {a, b}, {b, size}} {
			lines := c.cursorBefore(piece[0])
			lines.room = int(room)
			if piece[0] > 0 {
				if err := lines.skipLine(piece[1]); err != nil {
					t.Fatal(err)
				}
			}
			for {
				chunk, _, err := lines.next(piece[1])
				if err != nil {
					t.Fatal(err)
				}
				if chunk == nil {
					break
				}
				chunks = append(chunks, chunk)
			}
		}
		got := ""
		for _, chunk := range chunks {
			if got += string(chunk); !strings.HasSuffix(string(chunk), "\n") {
				t.Errorf("the chunk %q is not whole lines", chunk)
			}
		}
		if got != want {
			t.Errorf("%q cut at %d and %d gave %q, want %q", text, a, b, got, want)
		}
	})
}

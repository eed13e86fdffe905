package block

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"goshell/engine/task/record"
)

func read(extent Extent) (batches []string, err error) {
	defer record.Catch(&err)
	extent.Stream(func(b record.Batch) { batches = append(batches, string(b.Data)) })
	return batches, nil
}

func write(dir string, batches ...string) Extent {
	w := Create(Place{Dir: dir})
	for _, data := range batches {
		w.Write(record.Batch{Data: []byte(data), Lines: true})
	}
	w.Close()
	return w.Cut()
}

func TestMissingFileIsLost(t *testing.T) {
	_, err := read(Extent{Path: filepath.Join(t.TempDir(), "gone"), Size: 20})
	if _, lost := errors.AsType[*LostError](err); !lost {
		t.Errorf("got %v, want a LostError", err)
	}
}

// Whatever a block is overwritten with, it reads as it was written or counts as lost.
func FuzzDamage(f *testing.F) {
	f.Add("a\nb\n", "c\n", uint16(0), []byte{0xff}, false)
	f.Add("a\nb\n", "c\n", uint16(7), []byte{0x80}, false)
	f.Add("a\nb\n", "c\n", uint16(13), []byte("x"), false)
	f.Add("a\nb\n", "c\n", uint16(16), []byte{}, true)
	f.Add("a\nb\n", "c\n", uint16(0), make([]byte, 30), false)
	f.Add("a\n", "b\n", uint16(0), []byte{}, false)
	f.Fuzz(func(t *testing.T, first, second string, at uint16, damage []byte, truncate bool) {
		want := []string{first + "\n", second + "\n"}
		extent := write(t.TempDir(), want...)
		content, err := os.ReadFile(extent.Path)
		if err != nil {
			t.Fatal(err)
		}
		original, start := string(content), int(at)%len(content)
		if copy(content[start:], damage); truncate {
			content = content[:start]
		}
		if err := os.WriteFile(extent.Path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := read(extent)
		_, lost := errors.AsType[*LostError](err)
		if intact := string(content) == original; lost == intact || intact && !slices.Equal(got, want) {
			t.Errorf("intact is %v, and reading gave %q, %v", intact, got, err)
		}
	})
}

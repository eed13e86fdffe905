package input

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

type line struct {
	File   string
	Number int
	Text   string
}

type wholeFile struct{ Path, Content string }

func TestLinesAreTheSameAtEverySplitPosition(t *testing.T) {
	c := folder(t)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		content := []string{"", "\ufeff"}[round%2]
		longest := []int{3, 3, 9, 40_000}[round%4]
		var want []line
		for number := range random.IntN(12) {
			text := strings.Repeat("é", random.IntN(longest))
			ending := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
			if text == "" && strings.HasSuffix(content, "\r") {
				ending = "\r\n"
			}
			content += text + ending
			want = append(want, line{"a.txt", number + 1, text})
		}
		if round%3 == 0 {
			content += "last"
			want = append(want, line{"a.txt", len(want) + 1, "last"})
		}
		write(t, "a.txt", content)
		skip := random.IntN(3)
		want = want[min(skip, len(want)):]
		for _, n := range []int{1, 2, 3, 7, min(max(len(content), 1), 60)} {
			request := Request{Path: "a.txt", Partitions: n, SkipHeader: skip}
			text := read[string](t, c, request)
			request.Format = source.Lines
			numbered := read[line](t, c, request)
			numbered.want(t, want...)
			var texts []string
			for i, l := range want {
				texts = append(texts, l.Text)
				if place := fmt.Sprint("a.txt line ", l.Number); text.place(i) != place || numbered.place(i) != place {
					t.Fatalf("%s is located at %s and %s", place, text.place(i), numbered.place(i))
				}
			}
			text.want(t, texts...)
		}
	}
}

func TestLongLine(t *testing.T) {
	long := strings.Repeat("x", 5<<20)
	c := folder(t, "a.txt", "a\n"+long+"\r\nb")
	read[string](t, c, Request{Path: "a.txt", Partitions: 9}).want(t, "a", long, "b")
}

func TestStoppingEarlyReadsLittle(t *testing.T) {
	c := folder(t, "a.txt", strings.Repeat("some line\n", 1<<18))
	listing, err := c.List(t.Context(), Request{Path: "a.txt"})
	must(t, err)
	var done int64
	defer func() {
		if recover() != "enough" || done == 0 || done > 64<<10 {
			t.Errorf("the first batch took %d bytes", done)
		}
	}()
	must(t, source.Read(listing.Splits[0], source.Env{FS: c.files, Progress: func(n int64) { done += n }}, func(record.Batch) { panic("enough") }))
}

func TestEncodings(t *testing.T) {
	little, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("café\r\n𝄞\r\n")
	must(t, err)
	big, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("café\n𝄞")
	must(t, err)
	c := folder(t, "marked/1", "\ufeffcafé\n𝄞\n", "marked/2", little, "marked/3", big, "marked/4.gz", gzipped(t, little), "marked/5.gz", gzipped(t, "\ufeffcafé\n𝄞"),
		"latin", "ok\ncaf\xe9\nok\n\x80\n", "unmarked", "a\x00b\x00c\x00\n\x00")
	for _, request := range []Request{{Partitions: 1}, {Partitions: 20}, {Encoding: "Latin-1"}} {
		request.Path = "marked"
		read[string](t, c, request).want(t, strings.Fields(strings.Repeat("café 𝄞 ", 5))...)
	}
	for n := 1; n <= 13; n++ {
		got := read[string](t, c, Request{Path: "latin", Partitions: n})
		got.want(t, "ok", "caf\xe9", "ok", "\x80")
		if len(got.notes) != 1 || !strings.HasPrefix(got.notes[0], "latin line 2 is not UTF-8") || !strings.Contains(got.notes[0], "Encoding(") {
			t.Errorf("%d partitions gave the notes %q", n, got.notes)
		}
	}
	read[string](t, c, Request{Path: "latin", Encoding: "Windows-1252"}).want(t, "ok", "café", "ok", "€")
	wantError(t, read[string](t, c, Request{Path: "unmarked"}).err, "unmarked looks like UTF-16", `Encoding("utf-16le")`)
	read[string](t, c, Request{Path: "unmarked", Encoding: "utf-16le"}).want(t, "abc")
	wantError(t, Request{Path: "a", Encoding: "klingon"}.Validate(), `unknown encoding "klingon"`)
}

func TestArchives(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	bz2, err := hex.DecodeString("425a6839314159265359a7142b77000002c180001002018480200021800c0238f51b8bb9229c2848538a15bb80") // "one\ntwo\n"
	must(t, err)
	archives := map[string]string{".gz": gzipped(t, "one\ntwo\n"), ".zst": string(encoder.EncodeAll([]byte("one\ntwo\n"), nil)), ".bz2": string(bz2)}
	c := folder(t, "sheet.csv", "PK\x03\x04...")
	for extension, archive := range archives {
		name := "a" + extension
		write(t, name, archive+archive)
		write(t, "unnamed", archive)
		read[string](t, c, Request{Path: name + ",unnamed," + name, Partitions: 9}).want(t, strings.Fields(strings.Repeat("one two ", 5))...)
		for _, size := range []int{0, 2, len(archive) / 2, len(archive) - 1, len(archive) + 3, 2*len(archive) - 1} {
			write(t, name, (archive + archive)[:size])
			wantError(t, read[string](t, c, Request{Path: name}).err, "cannot read "+name, "truncated")
		}
		write(t, name, "plain text, wrongly named\n")
		wantError(t, read[string](t, c, Request{Path: name}).err, "cannot read "+name, "damaged")
	}
	wantError(t, read[string](t, c, Request{Path: "sheet.csv"}).err, "sheet.csv is a zip archive")
}

func TestLargeArchive(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	lines := make([]string, 60_000)
	for i := range lines {
		lines[i] = fmt.Sprint(random.Uint64())
	}
	archive := gzipped(t, strings.Join(lines, "\r\n"))
	c := folder(t, "a.gz", archive, "damaged.gz", archive[:20]+strings.Repeat("\xff", 50)+archive[70:])
	got := read[string](t, c, Request{Path: "a.gz"})
	got.want(t, lines...)
	if place := got.place(50_000); place != "a.gz line 50001" {
		t.Errorf("line 50001 is located at %s", place)
	}
	wantError(t, read[string](t, c, Request{Path: "damaged.gz"}).err, "damaged.gz", "not a gzip archive")
}

func TestDecoderEndsWhenItsParentGoesInMidFile(t *testing.T) {
	archive := gzipped(t, "one\ntwo\n")
	decoder := exec.CommandContext(t.Context(), folder(t).Goshell, source.DecoderCommand)
	decoder.Stdin = strings.NewReader(fmt.Sprintf(source.DecodeRequest, "gzip", "", len(archive)) + archive[:15])
	if reply, err := decoder.Output(); err == nil || !strings.HasSuffix(string(reply), "truncated") {
		t.Errorf("the decoder replied %q and ended with %v", reply, err)
	}
}

func TestWholeFiles(t *testing.T) {
	c := folder(t, "d/a", "\ufeffone\r\ntwo", "d/b", "", "d/c.gz", gzipped(t, "three\n"))
	read[wholeFile](t, c, Request{Path: "d", Format: source.WholeFiles, Partitions: 8}).want(t,
		wholeFile{absolute(t, "d/a"), "one\r\ntwo"}, wholeFile{absolute(t, "d/b"), ""}, wholeFile{absolute(t, "d/c.gz"), "three\n"})
}

package input

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"goshell/engine/task/source"
)

func TestPaths(t *testing.T) {
	c := folder(t, "d/b.txt", "b", "d/a.txt", "a", "d/_SUCCESS", "marker", "d/.hidden", "hidden", "d/_a.txt", "under",
		"t/1.log", "1", "t/x/2.log", "2", "t/x/y/3.log", "3", "t/x/y/4.txt", "4", "t/.git/5.log", "5",
		"log[1].txt", "bracket", "log1.txt", "plain", "a, b.txt", "comma", "run[2]/r.txt", "run", "x,y/z.txt", "z", "my file", "mine")
	must(t, os.Mkdir("empty", 0o777))
	here := absolute(t, ".")
	t.Setenv("HOME", here)
	t.Setenv("USERPROFILE", here)
	for path, want := range map[string]string{
		"d": "a b", "d/": "a b", "d/*": "a b", "d/_a.txt": "under", "d/_*.txt": "under", "d/{b,a}.txt": "a b", "d/[b-z].txt": "b",
		"t/**/*.log": "1 2 3", "t/**": "1 2 3 4", "t/**/**/3.log": "3", "t/*/y": "3 4", "t/x/../*.log": "1", "*/a.txt": "a",
		"d/b.txt,d/a.txt": "b a", "d/b.txt, t/*.log": "b 1", "d/a.txt,d/a.txt": "a a", "empty": "",
		"log[1].txt": "bracket", "log[0-9].txt": "plain", "a, b.txt": "comma", "a, b.txt,d": "comma a b", "run[2]/*.txt": "run", "x,y/*.txt": "z",
		"~/d/a.txt": "a", "~/d/*.txt": "a b", "file://" + here + "/d/*.txt": "a b", "file://" + here + "/my%20file": "mine", here + "/t/*.log": "1",
	} {
		got := read[string](t, c, Request{Path: path})
		if text := strings.Join(got.values, " "); text != want || got.err != nil {
			t.Errorf("%s gave %q, %v; want %q", path, text, got.err, want)
		}
	}
	for path, want := range map[string]string{
		"nope.txt":        "no such file or folder: " + here + "/nope.txt",
		"d/a.txt,nope":    "no such file or folder: " + here + "/nope",
		"d/*.csv":         "no files match " + here + "/d/*.csv",
		"d/[a":            "not a valid glob",
		"d,":              "empty path",
		" ":               "the path is empty",
		"t":               `holds the folder x; use "t/**"`,
		"hdfs://host/a":   "Spark master",
		"s3a://bucket/*":  "Spark master",
		"sample:nope.txt": "two_roads.txt",
	} {
		wantError(t, read[string](t, c, Request{Path: path}).err, want)
	}
	wantError(t, Request{Path: "d", Partitions: 1 << 30}.Validate(), "from 1 to 100000")
}

func TestRelativePathsAreFixedWhenListed(t *testing.T) {
	c := folder(t, "a.txt", "here")
	listing, err := c.List(t.Context(), Request{Path: "a.txt"})
	must(t, err)
	folder(t, "a.txt", "elsewhere")
	readSplits[string](t, c, listing.Splits).want(t, "here")
}

func TestSamplesTravelInTheirSplits(t *testing.T) {
	c := folder(t)
	listing, err := c.List(t.Context(), Request{Path: "sample:two_roads.txt", Partitions: 3})
	must(t, err)
	got := readSplits[string](t, &Catalog{}, listing.Splits)
	if got.err != nil || len(listing.Splits) != 3 || !strings.HasPrefix(got.values[0], "Two roads") {
		t.Errorf("got %q, %v", got.values, got.err)
	}
}

func TestStandardInputCanBeReadTwice(t *testing.T) {
	for _, count := range []int{0, 2, 50_000} {
		c := folder(t)
		c.Stdin = strings.NewReader(strings.Repeat("line\n", count))
		for range 2 {
			read[string](t, c, Request{Path: "-"}).want(t, strings.Fields(strings.Repeat("line ", count))...)
		}
	}
}

func sized(sizes ...int64) []source.File {
	files := make([]source.File, len(sizes))
	for i, size := range sizes {
		files[i] = source.File{Name: fmt.Sprint(i), Size: size}
	}
	return files
}

func TestSplitCounts(t *testing.T) {
	tiny := make([]int64, 10_000)
	for i := range tiny {
		tiny[i] = 1000
	}
	for _, test := range []struct {
		files           []source.File
		requested, want int
	}{
		{nil, 2, 1}, {sized(0), 2, 1}, {sized(3), 5, 3}, {sized(728), 400, 400}, {sized(64 << 20), 2, 2}, {sized(90 << 20), 2, 4},
		{sized(10 << 30), 1, 320}, {sized(1 << 40), 2, 4096}, {sized(10 << 40), 2, 10240},
		{sized(10, 10, 10), 2, 3}, {sized(tiny...), 2, 2}, {sized(tiny...), 7, 7}, {sized(1000, 10), 4, 5},
		{[]source.File{{Name: "a.gz", Size: 1 << 30}}, 8, 1},
	} {
		if got := len(divide(test.files, source.Options{}, test.requested)); got != test.want {
			t.Errorf("%d files in %d partitions gave %d, want %d", len(test.files), test.requested, got, test.want)
		}
	}
}

func TestSplitsCoverEveryByteInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		sizes := make([]int64, 1+random.IntN(80))
		for i := range sizes {
			sizes[i] = random.Int64N(1 << random.IntN(30))
		}
		file, offset := 0, int64(0)
		for _, split := range divide(sized(sizes...), source.Options{}, 1+random.IntN(40)) {
			if split.Size() > 2*maxSplit {
				t.Fatalf("sizes %v gave a split of %d bytes", sizes, split.Size())
			}
			for i, piece := range split.Pieces {
				if piece.File.Name != fmt.Sprint(file) || piece.Start != offset || piece.End < piece.Start {
					t.Fatalf("sizes %v: piece %d is %+v, want file %d from %d", sizes, i, piece, file, offset)
				}
				if offset = piece.End; offset == sizes[file] {
					file, offset = file+1, 0
				}
			}
		}
		if file != len(sizes) {
			t.Fatalf("sizes %v: only %d files are covered", sizes, file)
		}
	}
}

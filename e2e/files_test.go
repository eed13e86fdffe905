package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The bytes here cannot be written in a testscript archive.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const (
		gz  = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\xe4\x4a\xe2\x02\x00\x97\x2a\x57\x18\x04\x00\x00\x00"
		bz2 = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x3c\x85\x41\x12\x00\x00\x01\x41\x00\x00\x10\x30\x00\x20\x00\x30\xcc\x0c\x7a\x82\x71\x77\x24\x53\x85\x09\x03\xc8\x54\x11\x20"
		zst = "\x28\xb5\x2f\xfd\x20\x04\x21\x00\x00\x61\x0a\x62\x0a"
	)
	dir := t.TempDir()
	for name, content := range map[string]string{
		"same/lf": "a\nb\n", "same/crlf": "a\r\nb\r\n", "same/cr": "a\rb\r", "same/unended": "a\nb", "same/empty": "",
		"same/mark1": "\ufeffa\nb\n", "same/mark2": "\ufeffa\r\nb", "same/utf16le": "\xff\xfea\x00\r\x00\n\x00b\x00", "same/utf16be": "\xfe\xff\x00a\x00\n\x00b",
		"same/a.gz": gz, "same/a.bz2": bz2, "same/a.zst": zst,
		"members.gz": gz + gz, "cut.gz": gz[:len(gz)-3], "cut.bz2": bz2[:len(bz2)-3], "cut.zst": zst[:len(zst)-3],
		"latin.txt": "ok\ncaf\xe9\nna\xefve\n",
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	run(t, dir, "-e", `
		for _, n := range []int{1, 50} {
			fmt.Println(sc.TextFile("same", n).CountByValue())
		}
		for n := 1; n <= 6; n++ {
			fmt.Print(sc.Lines("same/crlf", n).Map(func(l Line) string { return fmt.Sprint(l.Number, l.Text) }).Collect())
		}
		fmt.Println(sc.TextFile("members.gz").Count(), sc.TextFile("latin.txt", Encoding("windows-1252")).Collect())`).
		want(t, strings.Repeat("map[a:11 b:11]\n", 2)+strings.Repeat("[1a 2b]", 6)+"4 [ok café naïve]\n")

	latin := run(t, dir, "-e", `r := sc.TextFile("latin.txt", 5); r.Count(); fmt.Printf("%q", r.Collect())`)
	latin.want(t, "3\n"+`["ok" "caf\xe9" "na\xefve"]`)
	if strings.Count(latin.stderr, "Encoding(") != 1 || !strings.Contains(latin.stderr, "latin.txt line 2") {
		t.Errorf("want one note about line 2, got:\n%s", latin.stderr)
	}
	for _, name := range []string{"cut.gz", "cut.bz2", "cut.zst"} {
		got := run(t, dir, "-e", `sc.TextFile("`+name+`").Count()`)
		if got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, name) || !strings.Contains(got.stderr, "truncated") {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestVeryLongLine(t *testing.T) {
	t.Parallel()
	size := 4 << 20
	if everything() {
		size = 100 << 20
	}
	dir, long := t.TempDir(), strings.Repeat("x", size)
	writeFile(t, filepath.Join(dir, "a.csv"), "text\n"+long+"\nb\n")
	writeFile(t, filepath.Join(dir, "a.jsonl"), `{"text":"`+long+`"}`)
	run(t, dir, "-e", `
		type Row struct{ Text string }
		size := func(r Row) int { return len(r.Text) }
		fmt.Println(sc.TextFile("a.csv", 7).Map(func(s string) int { return len(s) }).Collect(),
			sc.CSVFile[Row]("a.csv", 7).Map(size).Collect(), sc.JSONFile[Row]("a.jsonl", 7).Map(size).Collect())`).
		want(t, fmt.Sprintf("[4 %d 1] [%[1]d 1] [%[1]d]\n", size))
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

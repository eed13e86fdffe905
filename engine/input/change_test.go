package input

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

func TestFilesThatChange(t *testing.T) {
	for _, count := range []int{4, 60_000} {
		old := strings.Repeat("old line\n", count)
		lines := strings.Split(strings.TrimSuffix(old, "\n"), "\n")
		for name, test := range map[string]struct{ content, note, err string }{
			"grown":            {content: old + "new\n", note: "a.log has grown"},
			"shorter":          {content: old[9:], err: "a.log was rewritten"},
			"same size":        {content: old[:len(old)/2] + "X" + old[len(old)/2+1:], err: "a.log was rewritten"},
			"longer, but anew": {content: "new\n" + old, err: "a.log was rewritten"},
		} {
			t.Run(name, func(t *testing.T) {
				c := folder(t, "a.log", old)
				must(t, os.Chtimes("a.log", time.Time{}, time.Now().Add(-time.Hour)))
				listing, err := c.List(t.Context(), Request{Path: "a.log"})
				must(t, err)
				if note, err := listing.Verify(); note != "" || err != nil {
					t.Fatalf("an untouched file gave %q, %v", note, err)
				}
				write(t, "a.log", test.content)
				note, err := listing.Verify()
				got := readSplits[string](t, c, listing.Splits)
				if test.err != "" {
					wantError(t, err, test.err, "call the reader again")
					wantError(t, got.err, test.err)
					return
				}
				if err != nil || !strings.Contains(note, test.note) || !strings.Contains(note, "call the reader again") {
					t.Errorf("Verify gave %q, %v", note, err)
				}
				got.want(t, lines...)
			})
		}
	}
}

func TestRewritingDuringAReadIsNeverMixedIn(t *testing.T) {
	c := folder(t, "a.log", strings.Repeat("old\n", 1<<18))
	must(t, os.Chtimes("a.log", time.Time{}, time.Now().Add(-time.Hour)))
	listing, err := c.List(t.Context(), Request{Path: "a.log", Partitions: 1})
	must(t, err)
	err = source.Read(listing.Splits[0], source.Env{FS: c.files}, func(batch record.Batch) {
		if strings.Contains(string(batch.Data), "new") {
			t.Error("new lines were passed on")
		}
		write(t, "a.log", strings.Repeat("new\n", 1<<18))
	})
	wantError(t, err, "a.log was rewritten")
}

func TestRotatedLogIsReadToItsEnd(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not followed across renames on Windows")
	}
	c := folder(t, "a.log", "1\n2\n3\n4\n")
	listing, err := c.List(t.Context(), Request{Path: "a.log"})
	must(t, err)
	must(t, os.Rename("a.log", "a.log.1"))
	readSplits[string](t, c, listing.Splits).want(t, "1", "2", "3", "4")
	write(t, "a.log", "5\n6\n7\n8\n9\n")
	readSplits[string](t, c, listing.Splits).want(t, "1", "2", "3", "4")
	_, err = listing.Verify()
	wantError(t, err, "a.log was rewritten")
	must(t, os.Remove("a.log"))
	must(t, os.Remove("a.log.1"))
	wantError(t, readSplits[string](t, c, listing.Splits).err, "a.log was removed")
}

package task

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"goshell/engine/task/record"
)

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestFieldsIsStringsFields(t *testing.T) {
	random, splitter := rand.New(rand.NewPCG(1, 1)), new(Splitter)
	pieces := []string{"a", "word", " ", " ", "\t", "\v", "\r", "\x00", "\x1f", "!", "\x7f", "`", "I", "é", "\u00a0", "\u0085", "\xff"}
	for i := range 20_000 {
		text := randomText(random, pieces[:len(pieces)-4*(i%2)], 1+i%150)
		if got, want := splitter.Fields(text), strings.Fields(text); !slices.Equal(got, want) {
			t.Fatalf("Fields(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestGrepIsMatchingEachLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		pattern := randomText(random, []string{"a", "b", "ab", "(ab)", "(?i:A)", "^", "$", "|", "b+", "a*", "b?", ".", `\n`, `\x{fffd}`, `\b`}, 5)
		text := randomText(random, []string{"a", "b", "A", " ", "\n", "\xff"}, 40) + "\n"
		var want []string
		for line := range strings.Lines(text) {
			if line = strings.TrimSuffix(line, "\n"); regexp.MustCompile(pattern).MatchString(line) {
				want = append(want, line)
			}
		}
		lines := record.Batch{Data: []byte(text), Lines: true}
		for _, input := range []record.Batch{lines, lines.Framed()} {
			var got []string
			record.Stream(func(yield func(record.Batch)) {
				Grep{Pattern: pattern}.run(nil, []record.Stream{record.Replay(input)}, yield)
			}).Each(func(rec []byte) {
				line, _ := record.Cut(rec)
				got = append(got, string(line))
			})
			if !slices.Equal(got, want) {
				t.Fatalf("Grep(%q) of %q = %q, want %q", pattern, text, got, want)
			}
		}
	}
}

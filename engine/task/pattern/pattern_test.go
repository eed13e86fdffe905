package pattern

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

var patterns = flag.Int("patterns", 4000, "how many random patterns to compare with regexp")

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func randomPattern(r *rand.Rand, depth int) string {
	var pattern string
	for range 1 + r.IntN(3) {
		atom := pick(r, "a", "b", "ab", " ", "é", "k", "K", `\n`, `\x{FFFD}`, `\x{D800}`, "世", ".", "(?s:.)", "[ab]", "[^a]", "[^é]", "[aé]",
			`\w`, `\W`, `\S`, `\d`, `\pL`, `[^\x00-\x{10FFFF}]`, "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "()")
		if depth > 0 && r.IntN(3) == 0 {
			inner := randomPattern(r, depth-1)
			for r.IntN(3) == 0 {
				inner += "|" + pick(r, "", randomPattern(r, depth-1), randomPattern(r, 0))
			}
			atom = pick(r, "(", "(", "(?:", "(?i:", "(?U:", "(?P<x>") + inner + ")"
		}
		pattern += atom
		if r.IntN(2) == 0 {
			pattern += pick(r, "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{1}", "{0}") + pick(r, "", "", "?")
		}
	}
	return pattern
}

func randomText(r *rand.Rand) string {
	var text string
	for range r.IntN(12) {
		text += pick(r, "a", "a", "a", "b", "b", "ab", " ", "\n", "1", "k", "K", "\u212a", "é", "É", "世", "\xff", "\xc3", "\xa9", "\xe4\xb8", "\ufffd")
	}
	return text
}

func compare(t *testing.T, cache *Cache, re *regexp.Regexp, text string, n int) {
	t.Helper()
	quick := cache.Of(re)
	for name, results := range map[string][2]any{
		"MatchString":           {quick.MatchString(text), re.MatchString(text)},
		"FindString":            {quick.FindString(text), re.FindString(text)},
		"FindStringSubmatch":    {quick.FindStringSubmatch(make([]string, 2), text), re.FindStringSubmatch(text)},
		"FindAllString":         {quick.FindAllString(make([]string, 2), text, n), re.FindAllString(text, n)},
		"FindAllStringSubmatch": {quick.FindAllStringSubmatch(text, n), re.FindAllStringSubmatch(text, n)},
		"ReplaceAllString":      {quick.ReplaceAllString(text, "-"), re.ReplaceAllString(text, "-")},
		"a template":            {quick.ReplaceAllString(text, "<$0|$1|${x}>"), re.ReplaceAllString(text, "<$0|$1|${x}>")},
		"Split":                 {quick.Split(nil, text, n), re.Split(text, n)},
	} {
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Fatalf("%s of %q in %.80q, n = %d: got %#v, want %#v", name, re, text, n, results[0], results[1])
		}
	}
}

func TestRandomPatternsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	compiled := 0
	for range *patterns {
		re, err := regexp.Compile(randomPattern(r, 2))
		if err != nil {
			continue
		}
		if compile(re.String()) != nil {
			compiled++
		}
		var cache Cache
		for range 8 {
			compare(t, &cache, re, randomText(r), []int{-1, -1, -1, 0, 2}[r.IntN(5)])
		}
	}
	if compiled < *patterns/2 {
		t.Errorf("only %d of %d patterns were compiled", compiled, *patterns)
	}
}

const (
	logPattern = `^(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d{3}) (\d+)`
	logLine    = `10.20.130.4 - - [01/Mar/2025:00:00:07 +0000] "GET /the/river/bank.html HTTP/1.1" 200 51234`
)

func TestOnlyHardSearchesGiveUp(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		hard          bool
	}{
		{logPattern, logLine, false},
		{`(\w+)@(\w+)\.com`, strings.Repeat("a", 5000) + " b@c.com", false},
		{`(?i)error|warn(ing)?`, strings.Repeat("a wet error ", 500), false},
		{`^(a+)+$`, strings.Repeat("a", 100) + "b", true},
		{`^(a|aa)*c`, strings.Repeat("a", 100), true},
		{`a.*a.*a.*\d`, strings.Repeat("a", 2000), true},
		{`(?:(a)b)*`, strings.Repeat("ab", 5000), true},
	} {
		var s search
		s.begin(compile(test.pattern), test.text)
		if s.all(-1, func(int, int) {}); s.gaveUp() != test.hard {
			t.Errorf("%s: gave up = %v, want %v", test.pattern, s.gaveUp(), test.hard)
		}
		compare(t, new(Cache), regexp.MustCompile(test.pattern), test.text, -1)
	}
}

func TestCacheKeepsPatternsApart(t *testing.T) {
	var cache Cache
	longest := cache.MustCompile("a|ab")
	compare(t, &cache, longest, "ab", -1)
	longest.Longest()
	compare(t, &cache, longest, "ab", -1)
	compare(t, &cache, regexp.MustCompilePOSIX("a|ab"), "ab", -1)
	if got := cache.MustCompile("a|ab").FindString("ab"); got != "a" {
		t.Errorf("Longest on one copy changed the next, which finds %q", got)
	}
	for n := range maxCached + 2 {
		if ok, err := cache.MatchString("^"+strings.Repeat("a", n)+"$", strings.Repeat("a", n+n%2)); ok != (n%2 == 0) || err != nil {
			t.Fatalf("pattern %d: got %v, %v", n, ok, err)
		}
	}
	if _, err := new(Cache).Compile("("); err == nil {
		t.Error("a bad pattern was compiled")
	}
}

func BenchmarkLogLine(b *testing.B) {
	re := regexp.MustCompile(logPattern)
	b.Run("regexp", func(b *testing.B) {
		for b.Loop() {
			re.FindStringSubmatch(logLine)
		}
	})
	b.Run("pattern", func(b *testing.B) {
		quick, room := new(Cache).Of(re), make([]string, 16)
		for b.Loop() {
			quick.FindStringSubmatch(room, logLine)
		}
	})
}

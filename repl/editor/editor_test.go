package editor

import (
	"errors"
	"fmt"
	"io"
	"math/rand"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"goshell/internal/termtest"
	"goshell/ui"
)

const (
	up, down, right, left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	ctrlA, ctrlC, ctrlD   = "\x01", "\x03", "\x04"
	ctrlK, ctrlR, ctrlW   = "\x0b", "\x12", "\x17"
	backspace, del        = "\x7f", "\x1b[3~"
)

// fakeTerminal delivers one burst per read, and remembers the screen before each.
type fakeTerminal struct {
	*termtest.Screen
	width, height int
	bursts        []string
	raw           bool
	idle          string // the screen when input ran out
	x, y          int
}

func (f *fakeTerminal) Size() (int, int)               { return f.width, f.height }
func (f *fakeTerminal) InputWithin(time.Duration) bool { return false }
func (f *fakeTerminal) Suspend()                       {}

func (f *fakeTerminal) MakeRaw() (func() error, error) {
	f.raw = true
	return func() error { f.raw = false; return nil }, nil
}

func (f *fakeTerminal) Read(p []byte) (int, error) {
	if len(f.bursts) == 0 {
		f.idle = f.Text()
		f.x, f.y = f.Cursor()
		return 0, io.ErrUnexpectedEOF
	}
	n := copy(p, f.bursts[0])
	if f.bursts[0] = f.bursts[0][n:]; f.bursts[0] == "" {
		f.bursts = f.bursts[1:]
	}
	return n, nil
}

// braces is a language of blocks in braces, with three words.
type braces struct{}

func (b braces) Unfinished(text string) bool { return b.Indent(text) > 0 }
func (braces) Highlight(string) []Span       { return nil }

func (braces) Indent(text string) int {
	return max(strings.Count(text, "{")-strings.Count(text, "}"), 0)
}

func (braces) Complete(before string) (start int, candidates []Candidate) {
	start = strings.LastIndexAny(before, " .\n\t") + 1
	for _, word := range []string{"Reduce", "ReduceByKey", "Take"} {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(before[start:])) {
			candidates = append(candidates, Candidate{word, "about " + word})
		}
	}
	return start, candidates
}

func plain(_ ui.Style, text string) string { return text }

func start(width, height int, bursts ...string) (*Editor, *fakeTerminal) {
	terminal := &fakeTerminal{Screen: termtest.New(width, height), width: width, height: height, bursts: bursts}
	history := &History{entries: []string{"first", "if x {\n\tsecond\n}", "Third"}}
	return New(Config{Terminal: terminal, Language: braces{}, History: history, Prompt: "> ", Continuation: ". ", Paint: plain}), terminal
}

func TestKeysGiveText(t *testing.T) {
	for name, c := range map[string]struct {
		bursts []string
		want   string
	}{
		"typing":                       {[]string{"a", "c", left, "b", "\r"}, "abc"},
		"keys in one burst":            {[]string{"ac" + left + "b\r"}, "abc"},
		"character cut in two":         {[]string{"\xe4\xb8", "\x96", "\r"}, "世"},
		"sequence cut in two":          {[]string{"b", "\x1b[", "D", "a", "\r"}, "ab"},
		"unknown sequence":             {[]string{"a", "\x1b[15~", "\r"}, "a"},
		"Delete on nothing":            {[]string{del, "a", "\r"}, "a"},
		"Ctrl-D inside text":           {[]string{"ab", ctrlA, ctrlD, "\r"}, "b"},
		"Ctrl-W keeps the rest":        {[]string{"one two", ctrlA, right, right, right, ctrlW, "\r"}, " two"},
		"kill and yank":                {[]string{"ab", left, ctrlK, ctrlA, "\x19", "\r"}, "ba"},
		"transposing one character":    {[]string{"a", "\x14", "b", "\r"}, "ab"},
		"typed block is indented":      {[]string{"{", "\r", "a", "\r", "}", "\r"}, "{\n\ta\n}"},
		"own indentation":              {[]string{"{", "\r", "\ta", "\r", "})\r"}, "{\n\ta\n})"},
		"Alt-Enter":                    {[]string{"a", "\x1b\r", "b", "\r"}, "a\nb"},
		"joining lines":                {[]string{"a\rb", ctrlA, backspace, "\r"}, "ab"},
		"editing an earlier line":      {[]string{"a\rb", up, "!", down, "?", "\r"}, "a!\nb?"},
		"plain paste":                  {[]string{"{\r\tRe\tx\r\r}\r"}, "{\n\tRe\tx\n\n}"},
		"plain paste, line by line":    {[]string{"{\r", "\n\tT\ta\r\n", "}\r"}, "{\n\tT\ta\n}"},
		"plain paste ending in a tab":  {[]string{"a\rT\t", "\r"}, "a\nT\t"},
		"bracketed paste":              {[]string{pasteStart + "T\t", "\x03\x1b[20", "1~", "\r"}, "T\t\x03"},
		"bracketed paste with a break": {[]string{pasteStart + "a\r\nb\r\n" + pasteEnd}, "a\nb"},
		"paste into an earlier line":   {[]string{"a\rb", up, ctrlA, pasteStart + "c\r" + pasteEnd, "d", "\r"}, "c\nda\nb"},
		"typing over a slow link":      {[]string{"a\rb", up, "!\r"}, "a!\nb"},
		"one completion":               {[]string{"x.t", "\t", "\r"}, "x.Take"},
		"shared start":                 {[]string{"r\t", "\r"}, "Reduce"},
		"stepping through the menu":    {[]string{"r", "\t", "\t", "\t", "\r", "(", "\r"}, "ReduceByKey("},
		"leaving the menu":             {[]string{"r", "\t", "\x1b[Z", "\x1b", "\r"}, "Reduce"},
		"Tab indents an empty line":    {[]string{"\t", "a", "\r"}, "\ta"},
		"history is by snippet":        {[]string{up, up, up, up, "\r"}, "first"},
		"history keeps the draft":      {[]string{"new", up, up, down, down, "\r"}, "new"},
		"editing a recalled snippet":   {[]string{up, up, left, up, ctrlK, "2", "\r"}, "if x {\n2\n}"},
		"search":                       {[]string{ctrlR, "s", "e", "\r"}, "if x {\n\tsecond\n}"},
		"search again":                 {[]string{ctrlR, "ir", ctrlR, "\r"}, "first"},
		"search ignores case":          {[]string{ctrlR + "thi\r"}, "Third"},
		"search cancelled":             {[]string{"a", ctrlR, "fir", "\x07", "\r"}, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			e, _ := start(40, 10, c.bursts...)
			if got, err := e.Read(t.Context(), Draft{}); got != c.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestEveryEndRestoresTheTerminal(t *testing.T) {
	for _, c := range []struct {
		bursts []string
		err    error
		screen string
	}{
		{[]string{"a\r"}, nil, "> a"},
		{[]string{"{\r", "a", ctrlC}, ErrInterrupt, "> {\n. a^C"},
		{[]string{pasteStart + "a", ctrlC}, ErrInterrupt, "> ^C"},
		{[]string{ctrlD}, io.EOF, ">"},
		{[]string{"r", "\t"}, io.ErrUnexpectedEOF, "> Reduce"},
	} {
		e, terminal := start(40, 10, c.bursts...)
		_, err := e.Read(t.Context(), Draft{})
		if !errors.Is(err, c.err) || terminal.raw || terminal.Text() != c.screen {
			t.Errorf("%q: error %v, raw %t, screen %q; want %v and %q", c.bursts, err, terminal.raw, terminal.Text(), c.err, c.screen)
		}
	}
}

func TestScreenAndCursor(t *testing.T) {
	for name, c := range map[string]struct {
		draft  Draft
		bursts []string
		screen string
		x, y   int
	}{
		"wide characters":      {Draft{}, []string{"世界🙂!", left, left}, "> 世界🙂!", 6, 0},
		"wide at the edge":     {Draft{}, []string{"1234567890123456世界", left}, "> 1234567890123456\n世界", 2, 1},
		"control character":    {Draft{Text: "a\x1b[2J"}, nil, `> a\x1b[2J`, 10, 0},
		"draft":                {Draft{"{\n\ta\n}", "a note"}, nil, "> {\n.     a\n. }\na note", 3, 2},
		"command over a draft": {Draft{"a", "a note"}, []string{":", "q"}, "> :q", 4, 0},
		"menu":                 {Draft{}, []string{"r", "\t", "\t"}, "> Reduce\nReduce\nReduceByKey\nabout Reduce", 8, 0},
		"search":               {Draft{}, []string{ctrlR, "rs"}, "> first\nsearch history: rs", 4, 0},
		"taller than the terminal": {
			Draft{Text: "1\n2\n3\n4\n5\n6\n7"}, []string{up, up, up, up, up}, ". 2\n. 3\n. 4\n. 5\n. 6", 3, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, terminal := start(20, 5, c.bursts...)
			_, _ = e.Read(t.Context(), c.draft)
			if terminal.idle != c.screen || terminal.x != c.x || terminal.y != c.y {
				t.Errorf("got %q with the cursor at %d,%d; want %q at %d,%d", terminal.idle, terminal.x, terminal.y, c.screen, c.x, c.y)
			}
		})
	}
}

func TestPromptSparesAnUnendedLine(t *testing.T) {
	e, terminal := start(20, 5, "a\r")
	_, _ = io.WriteString(terminal, "output")
	if _, err := e.Read(t.Context(), Draft{}); err != nil || terminal.Text() != "output\n> a" {
		t.Errorf("got %q, %v", terminal.Text(), err)
	}
}

func TestTallPasteIsShownOnce(t *testing.T) {
	var lines []string
	for i := range 200 {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	e, terminal := start(20, 5, pasteStart+strings.Join(lines, "\r")+pasteEnd, "\r")
	if got, err := e.Read(t.Context(), Draft{}); got != strings.Join(lines, "\n") || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if want := "> " + strings.Join(lines, "\n. "); terminal.Text() != want {
		t.Errorf("the screen shows\n%s", terminal.Text())
	}
}

// However the text was arrived at, the screen must be what drawing it afresh gives.
func TestRedrawingMatchesDrawingAfresh(t *testing.T) {
	keys := []string{"a", "世", "🙂", "long word ", "x\ty", "\x1b\r", up, down, left, right, ctrlA, ctrlK, ctrlW, backspace, del}
	random := rand.New(rand.NewSource(1))
	for range 100 {
		e, terminal := start(16, 100)
		ed := newEdit(e.config, Draft{})
		for range 40 {
			pressed, _ := decode(keys[random.Intn(len(keys))])
			if err := ed.press(pressed[0]); err != nil {
				t.Fatal(err)
			}
			ed.draw()
		}
		want := ed.view().lines().wrap(15)
		var rows []string
		for _, r := range want.rows {
			rows = append(rows, strings.TrimRight(r.painted(plain), " "))
		}
		x, y := terminal.Cursor()
		if terminal.Text() != strings.TrimRight(strings.Join(rows, "\n"), "\n") ||
			y != want.y || x != runewidth.StringWidth(want.rows[y][:want.x].painted(plain)) {
			t.Fatalf("%q is shown as\n%s\nwith the cursor at %d,%d", ed.buffer.text(), terminal.Text(), x, y)
		}
	}
}

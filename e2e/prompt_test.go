//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func writeScript(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestPromptPastes(t *testing.T) {
	t.Parallel()
	long := "func long() (n int) {\n" + strings.Repeat("\tn += len(\"st\t\")\n\n", 100) + "\treturn n\n}\nlong()"
	pastes := []struct{ text, want string }{
		{long, "int = 300"},
		{"raw := `st\tri\n\n\tng`\nlen(raw) // a comment", "int = 10"},
		{"evens := sc.Range(10)\n\t// only these\n\t.Filter(func(n int) bool { return n%2 == 0 })\nevens.Sum()", "int = 20"},
		{"```go\nif true {\n\u00a0\u00a0fmt.Println(\"fen\" + \"ced\")\n}\n```", "fenced"},
		{"goshell> x := 6\nx int = 6\ngoshell> :type x\nint\ngoshell> x *\n     ... 7\nres9 int = 41", "int = 42"},
	}
	for name, marks := range map[string][2]string{"bracketed": {pasteStart, pasteEnd}, "plain": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startTerminal(t, t.TempDir())
			for _, paste := range pastes {
				s.enter(marks[0]+strings.ReplaceAll(paste.text, "\n", "\r")+marks[1], paste.want)
			}
			s.enter(marks[0]+"fmt.Println(“hi”)"+marks[1], "error: ", "curly quote")
		})
	}
}

func TestPromptTyping(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.waitFor(":tutorial")
	s.enter(`words := sc.Parallelize([]string{"a b", "c"})`)
	s.enter(".FlatMap(strings.Fields)")
	s.enter("words.Count()", "res0 int = 3")
	s.enter("x := )", "error: ", "in[4]:1")
	s.enter("help Map", "error: ", "as in :help Map")
	s.enter("ls -l", "error: ", "as in :!ls -l")

	s.send("func twice(n int) int {\r")
	s.waitForEnd("     ...")
	s.send("return 2 * n\r")
	s.waitForEnd("return 2 * n\n     ...")
	s.enter("}")
	s.enter("twice(res0)", "int = 6")

	s.send(`"世界🙂"`)
	s.waitForEnd(`"世界🙂"`)
	s.send(keyLeft + keyLeft + "!")
	s.waitUntil("the cursor after the !", func(text, _ string) bool {
		return strings.HasSuffix(text, `"世界!🙂"`) && s.cursorColumn() == len(`goshell> "....!`)
	})
	s.enter("", `string = "世界!🙂"`)
	if _, raw := s.seen(); !strings.Contains(raw, "\x1b[35mfunc") {
		t.Error("keywords have no colour")
	}
}

func TestPromptWithoutColour(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir(), "NO_COLOR=1")
	s.enter(`func() string { return "a" }()`, `"a"`)
	s.enter(":help", ":trace RDD")
	if _, raw := s.seen(); strings.Contains(raw, "\x1b[0m") {
		t.Errorf("there are colours in %q", raw)
	}
}

func TestPromptCompletion(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeScript(t, dir, "my poem.txt", "")
	s := startTerminal(t, dir)
	s.enter(`numbers := sc.Range(3); counts := numbers.KeyBy(strconv.Itoa)`)
	for typed, want := range map[string]string{
		"cou":                  "counts",
		"counts.reducebykeyl":  "counts.ReduceByKeyLocally",
		"numbers.Red":          "numbers.Reduce\nReduce(", // and not ReduceByKey
		"strings.ToUpperS":     "strings.ToUpperSpecial",
		"strco":                "strconv",
		":expl":                ":explain",
		":explain num":         ":explain numbers",
		":help GroupByK":       ":help GroupByKey",
		":log de":              ":log debug",
		":load my":             ":load my poem.txt",
		`sc.TextFile("./my p`:  `sc.TextFile("./my poem.txt`,
		`f("a.txt,sample:two_`: `f("a.txt,sample:two_roads.txt`,
	} {
		s.send(typed + "\t")
		s.waitUntil(want, func(text, _ string) bool { return strings.Contains(text[strings.LastIndex(text, "goshell>"):], want) })
		s.press(ctrlC)
	}
}

func TestPromptHistory(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first, second := startTerminal(t, dir), startTerminal(t, dir)
	first.enter("if true {\r\tfmt.Println(11 * 11)\r}", "121")
	second.enter("12 * 12")
	first.enter("13 * 13")

	s := startTerminal(t, dir)
	s.send(keyUp + keyUp + keyUp)
	s.waitForEnd("goshell> if true {\n     ...     fmt.Println(11 * 11)\n     ... }")
	s.enter(keyLeft+keyLeft+keyLeft+"0", "1210")
	s.enter(ctrlR+"12 *", "int = 144")
	if info, err := os.Stat(filepath.Join(dir, "history")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not private: %v, %v", info, err)
	}
}

func TestPromptInterrupts(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.enter("kept := 7")
	s.expect(s.press("func f() {"+ctrlC), "func f() {^C")
	for i, endless := range []string{
		"fmt.Println(%q + `!`); for {}",
		"fmt.Println(%q + `!`); time.Sleep(time.Hour)",
		"fmt.Println(%q + `!`); fmt.Scanln()",
		"sc.Range(1).Foreach(func(int) { fmt.Println(%q + `!`); time.Sleep(time.Hour) })",
		":!echo %q!; exec sleep 3600",
	} {
		started := fmt.Sprint("started ", i)
		s.send(fmt.Sprintf(endless, started) + "\r")
		s.waitFor(started + "!")
		s.expect(s.press(ctrlC), "interrupted")
		s.enter("kept + sc.Range(3).Count()", "int = 10")
	}
}

func TestPromptShowsProgress(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := startTerminal(t, dir)
	s.enter(`func wait(n int) bool { for n > 0 { if _, err := os.Stat("go"); err == nil { break }; time.Sleep(time.Millisecond) }; return true }`)
	s.send("sc.Range(0, 2, 1, 2).Filter(wait).Count()\r")
	s.waitFor("1/2")
	writeScript(t, dir, "go", "")
	s.waitFor("res0 int = 2")
	if text, _ := s.seen(); !strings.Contains(text, "2/2 tasks") || strings.Contains(text, "1/2") {
		t.Errorf("the live line has not given way to the final one:\n%s", text)
	}
}

func TestPromptLeavesInputToWhatRuns(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.send(`var name string; fmt.Println("who" + "?"); fmt.Scanln(&name); name + "!"` + "\r")
	s.waitFor("who?")
	s.enter("Ada", `"Ada!"`)
	s.send(`:!echo "where""?"; read place; echo "in $place"; stty -echo raw` + "\r")
	s.waitFor("where?")
	s.enter("Oslo", "in Oslo")
	s.send("exit\r")
	s.wantExit(0)
}

func TestPromptRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for keys, code := range map[string]int{"quit\r": 0, ":quit\r": 0, "exit()\r": 0, ctrlD: 0, "os.Exit(3)\r": 3} {
		s := startTerminal(t, t.TempDir())
		s.send(keys)
		s.wantExit(code)
	}
	s := startTerminal(t, t.TempDir())
	s.must(s.cmd.Process.Signal(syscall.SIGTERM))
	s.wantExit(128 + int(syscall.SIGTERM))
}

func TestPromptOffersATranslation(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.enter("r = sc.parallelize([1, 2]).map(lambda n: n * 21)", "goshell> r := sc.Parallelize(", "Enter runs it")
	s.enter("")
	s.send("for n in r.collect():\r")
	s.waitForEnd("     ...")
	s.send("    print(n)\r")
	s.waitForEnd("print(n)\n     ...")
	s.enter("", "range r.Collect() {")
	s.enter("", "21\n42\n")
}

func TestPromptDemo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeScript(t, dir, "talk.gosh", "// Start small.\nr := sc.Range(4)\n\t.Map(func(n int) int {\n\t\treturn n * 10\n\t})\noops\n:type r\nr.Sum()\n")
	s := startTerminal(t, dir)
	s.enter(":demo talk.gosh", "goshell> // Start small.\n     ... r := sc.Range(4)\n     ...     .Map(", "1 of 4")
	s.enter("", "goshell> oops")
	s.press(ctrlC)
	s.enter("r.Count()", "int = 4", "goshell> oops")
	s.enter("", "error: undefined", "goshell> :type r")
	s.enter(":next", "goshell> r.Sum()")
	s.enter(" + 1", "int = 61", "The demo is over.")
}

func TestPromptEditAndSave(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeScript(t, dir, "editor", "#!/bin/sh\nsed \"$1\" \"$2\" >edited && cat edited >\"$2\"\n")
	s := startTerminal(t, dir, "EDITOR=./editor s/10/20/")
	s.enter("func scale(n int) int {\r\treturn n * 10\r}")
	s.enter("scale(10)", "int = 100")
	s.enter(":edit", "goshell> scale(20)")
	s.enter("", "int = 200")
	s.enter(":edit scale", "     ...     return n * 20")
	s.enter("")
	s.enter("nonsense", "error: ")
	s.enter("sc.Range(3)")
	s.enter(".Map(scale)")
	s.enter(":partitions res3")
	s.enter(":time total := res3.Sum() + res1", "took ")
	s.enter(`fmt.Println("total", total)`, "total 260")
	s.enter(":save editor", "error: editor already exists")
	s.enter(":save lecture.gosh", "Saved")
	if got := run(t, dir, "lecture.gosh"); got.code != 0 || !strings.HasSuffix(got.stdout, "total 260\n") {
		t.Errorf("the saved script gives %+v", got)
	}
}

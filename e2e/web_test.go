package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
)

// lecture waits for a line of input before its first job and before it ends.
// That job's tasks wait for a file, so that the test can see them running.
const lecture = `
keys, gate := bufio.NewReader(os.Stdin), os.Args[1]
fmt.Println(sc.UIWebURL())
keys.ReadString('\n')
seen := sc.Accumulator(0)
counts := sc.Parallelize([]string{"to", "be", "to", "<script>document.title='ran'</script>"}, 2).
	Map(func(w string) (string, int) {
		for _, err := os.Stat(gate); err != nil; _, err = os.Stat(gate) {
			time.Sleep(10 * time.Millisecond)
		}
		seen.Add(1)
		return w, 1
	}).
	ReduceByKey(func(a, b int) int { return a + b }).SetName("<script>document.title='ran'</script>").Cache()
counts.Count()
counts.Collect()
:trace counts
keys.ReadString('\n')
`

const markup = `<script>document.title='ran'</script>`

// browser is a page in headless Chromium.
type browser struct {
	t    *testing.T
	page *rod.Page
}

func openBrowser(t *testing.T) browser {
	var path string
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil && path == "" {
			path = found
		}
	}
	if path == "" {
		t.Skip("needs chromium on PATH")
	}
	chromium := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update") // besides the launcher's own offline flags
	address, err := chromium.Launch()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		chromium.Kill()
		chromium.Cleanup()
	})
	b := browser{t: t}
	b.page = rod.New().ControlURL(address).WithPanic(func(err any) { t.Fatal(err) }).MustConnect().MustPage()
	return b
}

// sees waits until the text of the first match of selector holds all of wants.
func (b browser) sees(selector string, wants ...string) {
	b.t.Helper()
	const read = `s => (document.querySelector(s)?.textContent ?? "").replace(/\s+/g, " ")`
	var text string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		result, err := b.page.Eval(read, selector)
		if err != nil {
			continue // the next page is loading
		}
		text = result.Value.Str()
		found := true
		for _, want := range wants {
			found = found && strings.Contains(text, want)
		}
		if found {
			if b.page.MustEval(`() => document.title == "ran" || document.querySelector("main script") != null`).Bool() {
				b.t.Fatalf("a record became a script on %s", b.page.MustInfo().URL)
			}
			return
		}
	}
	b.t.Fatalf("want %q in %s, which has: %s", wants, selector, text)
}

// follow clicks the link whose address ends so, and waits for the next page to load.
func (b browser) follow(ending string) {
	b.t.Helper()
	loaded := b.page.WaitNavigation("load")
	b.page.MustEval(`end => document.querySelector('a[href$="' + end + '"]').dispatchEvent(new MouseEvent("click"))`, ending)
	loaded()
}

func TestWebUIFollowsALiveJob(t *testing.T) {
	t.Parallel()
	b, dir := openBrowser(t), t.TempDir()
	gate := filepath.Join(dir, "go")
	cmd := command(t, dir, "--ui", "0", "--master", "local[2]", "--exec", "interpret", "-e", lecture, gate)
	cmd.Stderr = t.Output()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	keys, err := cmd.StdinPipe()
	check(err)
	stdout, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(err)

	b.page.MustNavigate(strings.TrimSpace(address))
	b.sees("main", "No jobs yet")
	_, err = io.WriteString(keys, "\n")
	check(err)
	b.sees("tbody", "Job 0 Count", "running", "0/4")
	b.follow("jobs/0")
	b.sees(".stage.running", "Parallelize", "Map", "0/2 tasks")
	b.sees(".stage.pending", "ReduceByKey", "to be cached")
	b.follow("stages/0")
	b.sees("#tasks", "running")

	check(os.WriteFile(gate, nil, 0o600))
	b.sees("h1", "done")
	b.sees(".figures", "Tasks2/2", "Shuffle write4")
	b.sees(".timeline", "core 0", "core 1")

	b.follow("storage")
	b.sees("main", markup, "Partitions cached2/2", "Records3")
	b.follow("accumulators")
	b.sees("tbody", "sc.Accumulator(0)")
	b.sees(".value", "4")
	b.follow("/stages")
	b.sees("tbody", "Collect")
	b.follow("jobs/1")
	b.sees(".rdd.kept", "ReduceByKey", "cached")
	b.sees("tbody", "cache")

	b.follow("trace")
	b.sees(".row", markup)
	for _, step := range []string{"Map", "combine", "shuffle", "ReduceByKey"} {
		loaded := b.page.WaitNavigation("load")
		b.page.Keyboard.MustType(input.ArrowRight)
		loaded()
		b.sees("[aria-current=step]", step)
		b.sees(".row:last-of-type", markup)
	}
	b.sees(".row:last-of-type", `("to", 2)`)

	check(keys.Close())
	check(cmd.Wait())
	b.sees("#offline:not([hidden])", "not answering")
}

func TestAScriptHasAWebUIOnlyIfAsked(t *testing.T) {
	t.Parallel()
	const code = `fmt.Print(sc.UIWebURL())`
	run(t, t.TempDir(), "-e", code).want(t, "")
	run(t, t.TempDir(), "--ui", "off", "-e", code).want(t, "")
	if got := run(t, t.TempDir(), "--ui", "0", "-e", code); !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/\w+/$`).MatchString(got.stdout) {
		t.Errorf("with --ui 0: %+v", got)
	}
	if got := run(t, t.TempDir(), "--ui", "on", "-e", code); got.code != 2 || !strings.Contains(got.stderr, "HOST:PORT") {
		t.Errorf("with --ui on: %+v", got)
	}
}

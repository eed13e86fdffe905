package web

import (
	"html"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"goshell/engine/event"
	"goshell/ui/history"
	"goshell/ui/internal/fixture"
)

func start(t *testing.T, h *history.History) string {
	t.Helper()
	s, err := Start("0", h)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s.URL()
}

// fetch gets address, after edit has changed the request.
func fetch(t *testing.T, address string, edit func(*http.Request)) (status int, header http.Header, body string) {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	if edit != nil {
		edit(request)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(text)
}

// busy is a history with something for every page, and markup wherever a user can put text.
func busy() *history.History {
	h := history.New()
	plan := fixture.WordCount()
	plan[0].RDDs[0].Name = "<b>.txt"
	fixture.Run(h.Record, 0, plan)
	fixture.Run(h.Record, 1, fixture.Join())
	h.Record(fixture.Storage())
	h.Record(event.Accumulator{Pos: fixture.Pos(2), Value: `"<script>"`})
	h.SetTrace(fixture.Trace(true))
	failure := fixture.Span(event.Failed, 3)
	failure.Error = "Map failed on <script>"
	h.Record(event.Job{ID: 2, Span: failure, Action: "Count", Stages: []event.Stage{{ID: 6, Span: failure, Tasks: 1}}})
	h.Record(event.Task{Span: failure, Stage: 6})
	return h
}

func TestPages(t *testing.T) {
	root := start(t, busy())
	tags := regexp.MustCompile(`<[^>]*>`)
	for path, wants := range map[string][]string{
		"":             {"Job 1 Count", "3/3 1 skipped", "// <b>", "failed"},
		"jobs/0":       {"TextFile #0 string <b>.txt", "shuffle", "99 (812 B)", "core 1"},
		"jobs/1":       {"Stage 2 skipped: output reused", "1 of 2 cached", "Union #6"},
		"jobs/2":       {"Map failed on <script>"},
		"stages":       {"Stage 5 1 Count", "144 (1.5 kB) cache"},
		"stages/0":     {"Shuffle write 99 (812 B)", "Spilled 0 B", "core 0", "1 1 interpreted done 72 9 ms"},
		"stages/2":     {"This stage did not run"},
		"stages/6":     {"Map failed on <script>"},
		"storage":      {"ReduceByKey #3", "Partitions cached 1/2", "56 kB"},
		"accumulators": {`"<script>"`},
		"trace":        {`partition 1 "<script> to be"`},
		"trace?step=4": {"6 records to send instead of 8", `to 0 ("to", 2) ("or", 1) to 1 ("be", 2)`},
		"trace?step=5": {`partition 1 from 0 ("be", 2) from 1 ("<script>", 1) ("be", 1)`},
		"trace?step=9": {`partition 0 ("to", 3)`},
	} {
		status, _, body := fetch(t, root+path, nil)
		text := html.UnescapeString(strings.Join(strings.Fields(tags.ReplaceAllString(body, " ")), " "))
		for _, want := range wants {
			if status != http.StatusOK || !strings.Contains(text, want) {
				t.Errorf("/%s: status %d, want %q in:\n%s", path, status, want, text)
			}
		}
		if strings.Contains(body, "<script>") || strings.Contains(body, "ZgotmplZ") || strings.Contains(body, "NaN") {
			t.Errorf("/%s has a user's markup or a broken value:\n%s", path, body)
		}
	}
}

func TestPagesBeforeAnyJob(t *testing.T) {
	root := start(t, history.New())
	for path, want := range map[string]int{
		"": 200, "stages": 200, "storage": 200, "accumulators": 200, "trace?step=x": 200,
		"jobs/0": 404, "jobs/x": 404, "stages/0": 404, "nothing": 404,
	} {
		if status, _, body := fetch(t, root+path, nil); status != want || !strings.Contains(body, `class="empty"`) {
			t.Errorf("/%s: status %d, want %d and a word on why it is empty:\n%s", path, status, want, body)
		}
	}
}

func TestGuard(t *testing.T) {
	root := start(t, busy())
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/[a-z2-7]{16}/$`).MatchString(root) {
		t.Fatalf("the address %s is not loopback with a token", root)
	}
	own, _ := url.Parse(root)
	other, _ := url.Parse(start(t, busy()))
	for name, c := range map[string]struct {
		edit func(*http.Request)
		want int
	}{
		"as printed":            {nil, 200},
		"through a tunnel":      {func(r *http.Request) { r.Host = "localhost:9999" }, 200},
		"no token":              {func(r *http.Request) { r.URL.Path = "/" }, 403},
		"an asset, no token":    {func(r *http.Request) { r.URL.Path = "/assets/live.js" }, 403},
		"another shell's token": {func(r *http.Request) { r.URL.Path = other.Path }, 403},
		"part of the token":     {func(r *http.Request) { r.URL.Path = own.Path[:9] + "/" }, 403},
		"a foreign name":        {func(r *http.Request) { r.Host = "localhost.example:" + own.Port() }, 403},
		"a foreign number":      {func(r *http.Request) { r.Host = "192.0.2.1" }, 403},
		"a write":               {func(r *http.Request) { r.Method = http.MethodPost }, 405},
	} {
		status, header, body := fetch(t, root, c.edit)
		if status != c.want || strings.Contains(body, own.Path) != (c.want == 200) {
			t.Errorf("%s: status %d, want %d; body:\n%s", name, status, c.want, body)
		}
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") || header.Get("Referrer-Policy") != "no-referrer" {
			t.Errorf("%s: headers %v", name, header)
		}
	}
}

func TestAPageIsSentAgainOnlyWhenItHasChanged(t *testing.T) {
	h := history.New()
	root := start(t, h)
	_, header, _ := fetch(t, root, nil)
	again := func(r *http.Request) { r.Header.Set("If-None-Match", header.Get("ETag")) }
	if status, _, _ := fetch(t, root, again); status != http.StatusNotModified {
		t.Errorf("status %d with no change", status)
	}
	fixture.Run(h.Record, 0, fixture.WordCount())
	if status, _, _ := fetch(t, root, again); status != http.StatusOK {
		t.Errorf("status %d after a job", status)
	}
}

func TestPorts(t *testing.T) {
	taken, _, err := listen(":0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	address := taken.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		t.Errorf("with no host it listens on %v", address)
	}
	next, err := listenFrom(address.Port)
	if err != nil {
		t.Fatalf("no next port: %v", err)
	}
	_ = next.Close()
	for _, addr := range []string{strconv.Itoa(address.Port), "on", "99999", "localhost:"} {
		if s, err := Start(addr, history.New()); err == nil {
			s.Close()
			t.Errorf("Start(%q) gave no error", addr)
		}
	}
}

func TestStagesInTheDAGDoNotOverlapAndFollowTheirParents(t *testing.T) {
	d := drawDAG(fixture.Join())
	if d.Err != nil || len(d.Stages) != 4 || len(d.Shuffles) != 3 {
		t.Fatalf("%d stages, %d shuffles, error %v", len(d.Stages), len(d.Shuffles), d.Err)
	}
	for i, a := range d.Stages {
		for _, b := range d.Stages[i+1:] {
			leftOf := a.X+a.Width < b.X
			if apart := leftOf || b.X+b.Width < a.X || a.Y+a.Height < b.Y || b.Y+b.Height < a.Y; !apart || b.Stage.ID == 5 && !leftOf {
				t.Errorf("stage %d is at %v and stage %d at %v", a.Stage.ID, a.rect, b.Stage.ID, b.rect)
			}
		}
	}
}

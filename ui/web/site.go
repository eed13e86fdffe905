package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"sync"
	"time"

	"goshell/engine/event"
	"goshell/ui"
	"goshell/ui/history"
	"goshell/ui/words"
)

//go:embed assets pages
var files embed.FS

// site is the pages, under the path root.
type site struct {
	history   *history.History
	root      string
	templates func() *template.Template
}

// page is what the layout needs: the template called Name renders Data.
type page struct {
	Name, Title, Tab string
	Data             any
	status           int
}

func newSite(h *history.History, root string) http.Handler {
	s := &site{history: h, root: root}
	s.templates = sync.OnceValue(s.parse)
	mux := http.NewServeMux()
	for pattern, build := range map[string]func(*http.Request) page{
		"{$}":          s.jobs,
		"jobs/{id}":    s.job,
		"stages":       s.stages,
		"stages/{id}":  s.stage,
		"storage":      s.storage,
		"accumulators": s.accumulators,
		"trace":        s.trace,
		"":             func(*http.Request) page { return missing("There is no such page.") },
	} {
		mux.HandleFunc(root+pattern, func(w http.ResponseWriter, r *http.Request) { s.render(w, r, build(r)) })
	}
	mux.HandleFunc(root+"assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	return mux
}

func (s *site) parse() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"root":     func() string { return s.root },
		"elapsed":  func(span event.Span) string { return words.Elapsed(span, time.Now()) },
		"clock":    func(t time.Time) string { return t.Format(time.TimeOnly) },
		"number":   words.Number[int64],
		"count":    words.Count[int],
		"bytes":    words.Bytes,
		"volume":   volume,
		"colour":   func(stage int) int { return stage % colours },
		"place":    words.Place,
		"shorten":  ui.Shorten,
		"source":   source,
		"tally":    history.TallyOf,
		"stored":   history.Stored,
		"presence": history.Presence,
	}).ParseFS(files, "pages/*.html"))
}

// render sends p. Its ETag lets the script leave a page alone until it changes.
func (s *site) render(w http.ResponseWriter, r *http.Request, p page) {
	var body bytes.Buffer
	for _, name := range []string{"top", p.Name, "bottom"} {
		if err := s.templates().ExecuteTemplate(&body, name, p); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(body.Bytes())))
	if p.status != 0 {
		w.WriteHeader(p.status)
		_, _ = body.WriteTo(w) // it fails only if the browser has gone
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body.Bytes()))
}

func missing(why string) page {
	return page{Name: "missing", Title: "Not found", Data: why, status: http.StatusNotFound}
}

// id gives the number in the path of r, or one that nothing has.
func id(r *http.Request) int {
	n, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		return -1
	}
	return n
}

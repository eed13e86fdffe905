package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"time"
)

// none fills a cell that was not measured.
const none = "–"

// table is a Markdown table whose columns, after the first, hold figures.
type table struct{ strings.Builder }

func newTable(header ...string) *table {
	t := new(table)
	t.row(header...)
	t.WriteString("|---" + strings.Repeat("|--:", len(header)-1) + "|\n")
	return t
}

func (t *table) row(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func seconds(d time.Duration) string {
	switch {
	case d == 0:
		return none
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return none
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}

// ratio is how many times longer a is than b.
func ratio(a, b time.Duration) string {
	var m mean
	m.add(a, b)
	return m.String()
}

// mean is the geometric mean of those ratios whose two times were both measured.
type mean struct {
	logs float64
	n    int
}

func (m *mean) add(a, b time.Duration) {
	if a != 0 && b != 0 {
		m.logs, m.n = m.logs+math.Log(float64(a)/float64(b)), m.n+1
	}
}

func (m *mean) String() string {
	if m.n == 0 {
		return none
	}
	return fmt.Sprintf("%.1fx", math.Exp(m.logs/float64(m.n)))
}

// replaceTables replaces what a page has between a section's two comments.
func replaceTables(page, section, tables string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	start, end := "<!-- bench "+section+" -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(string(text), start)
	_, after, ok := strings.Cut(rest, end)
	if !ok {
		return fmt.Errorf("%s has no place for the %s tables", page, section)
	}
	return os.WriteFile(page, []byte(before+start+"\n"+tables+"\n"+end+after), 0o644)
}

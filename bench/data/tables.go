package data

import (
	"bufio"
	"math/rand/v2"
	"strings"
	"time"
)

// customersPerMegabyte gives each customer ten orders, on average.
const customersPerMegabyte = 4000

func countries() []string {
	return strings.Fields("Brazil Canada Chile Egypt France Germany India Italy Japan Kenya Mexico Norway Peru Poland Spain Vietnam")
}

func pick(r *rand.Rand, choices []string) string { return choices[r.IntN(len(choices))] }

// orders is rows of: id, customer, product, cents.
func orders(w *bufio.Writer, size Size, r *rand.Rand) {
	n := int(size) * customersPerMegabyte
	for id := range 10 * n {
		printf(w, "%d,%d,%d,%d\n", id, r.IntN(n), r.IntN(5000), 100+r.IntN(50_000))
	}
}

// customers is rows of: id, name, country.
func customers(w *bufio.Writer, size Size, r *rand.Rand) {
	l, countries := newLanguage(r), countries()
	for _, id := range r.Perm(int(size) * customersPerMegabyte) {
		printf(w, "%d,%s,%s\n", id, pick(r, l.words), pick(r, countries))
	}
}

func sales(header, row string, perMegabyte int) content {
	return func(w *bufio.Writer, size Size, r *rand.Rand) {
		l, countries := newLanguage(r), countries()
		printf(w, "%s", header)
		for id := range int(size) * perMegabyte {
			printf(w, row, id, pick(r, countries), l.word(), 1+r.IntN(20), 100*r.Float64())
		}
	}
}

// links is ten edges for each page, most of them to the pages with low numbers.
func links(w *bufio.Writer, size Size, r *rand.Rand) {
	pages := int(size) * 2000
	for range 10 * pages {
		x := r.Float64()
		printf(w, "%d %d\n", r.IntN(pages), int(x*x*float64(pages)))
	}
}

// points is ten clouds in ten dimensions.
func points(w *bufio.Writer, size Size, r *rand.Rand) {
	var centers [10][10]float64
	for i := range centers {
		for j := range centers[i] {
			centers[i][j] = 100 * r.Float64()
		}
	}
	for range int(size) * 10_000 {
		separator := ""
		for _, x := range centers[r.IntN(len(centers))] {
			printf(w, "%s%.6f", separator, x+10*r.NormFloat64())
			separator = " "
		}
		printf(w, "\n")
	}
}

// accessLog is in the Common Log Format.
func accessLog(w *bufio.Writer, size Size, r *rand.Rand) {
	l, when := newLanguage(r), time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	methods, statuses := strings.Fields("GET GET GET GET POST HEAD"), strings.Fields("200 200 200 200 200 304 404 500")
	for range int(size) * 10_000 {
		when = when.Add(time.Duration(r.IntN(20)) * time.Second)
		printf(w, "%d.%d.%d.%d - - [%s] \"%s /%s/%s/%s.html HTTP/1.1\" %s %d\n",
			1+r.IntN(223), r.IntN(256), r.IntN(256), r.IntN(256), when.Format("02/Jan/2006:15:04:05 -0700"),
			pick(r, methods), l.word(), l.word(), pick(r, l.words), pick(r, statuses), r.IntN(100_000))
	}
}

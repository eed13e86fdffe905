package ui

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"goshell/internal/interp"
	"goshell/ui/words"
)

const mostBars = 100 // on a terminal

// bar is one row of a chart.
type bar struct {
	label  string
	value  float64
	figure string // the value as written
	style  Style
}

// Bars prints a bar chart, for Plot, of a map or a slice of pairs with numeric values.
func (u *UI) Bars(pairs interp.Value) {
	pairs = target(pairs)
	at := func(i int) (key, value interp.Value) { return pairs.Index(i).Field(0), pairs.Index(i).Field(1) }
	if isMap(pairs) {
		keys, values := pairs.Entries()
		at = func(i int) (key, value interp.Value) { return keys[i], values[i] }
	}
	u.plot(pairs.Len(), func(i int) bar {
		key, value := at(i)
		n, _ := number(value)
		b := bar{label(key, recordBudget), n, format(value, recordBudget), Accent}
		if value.Data.CanFloat() && !hasOwnText(value) {
			b.figure = rounded(n, 6)
		}
		return b
	})
}

// Histogram prints a bar for each bucket. There is one more edge than there are counts.
func (u *UI) Histogram(edges []float64, counts []int) {
	names := edgeNames(edges)
	widest := 0
	for _, name := range names {
		widest = max(widest, len(name))
	}
	pad := func(name string) string { return strings.Repeat(" ", widest-len(name)) + name }
	u.plot(len(counts), func(i int) bar {
		closer := ")"
		if i == len(counts)-1 {
			closer = "]"
		}
		return bar{"[" + pad(names[i]) + ", " + pad(names[i+1]) + closer, float64(counts[i]), words.Number(counts[i]), Accent}
	})
}

// edgeNames writes edges with few digits, but enough to place each within its buckets.
func edgeNames(edges []float64) []string {
	names := make([]string, len(edges))
	for digits := 3; digits <= 17; digits++ {
		exact := true
		for i, edge := range edges {
			names[i] = rounded(edge, digits)
			shown, _ := strconv.ParseFloat(names[i], 64)
			bucket := edges[min(i+1, len(edges)-1)] - edges[max(i-1, 0)]
			exact = exact && !(math.Abs(shown-edge) > bucket/100)
		}
		if exact {
			break
		}
	}
	return names
}

// rounded writes x to that many significant digits, or all those before the point.
func rounded(x float64, digits int) string {
	if size := math.Abs(x); size >= math.Pow10(digits-1) && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Partitions prints the number of records in each partition as bars, so that skew shows.
func (u *UI) Partitions(sizes []int) {
	total := 0
	for _, size := range sizes {
		total += size
	}
	mean := float64(total) / float64(len(sizes))
	skewed := func(size int) bool { return float64(size) >= 1.5*mean && float64(size) > mean+1 }
	if len(sizes) > 0 {
		u.plot(len(sizes), func(i int) bar {
			b := bar{"partition " + strconv.Itoa(i), float64(sizes[i]), words.Number(sizes[i]), Accent}
			if skewed(sizes[i]) {
				b.style = Warning
			}
			return b
		})
	}
	summary := words.Count(total, "record") + " in " + words.Count(len(sizes), "partition") + "."
	if total > 0 && skewed(slices.Max(sizes)) {
		largest := slices.Max(sizes)
		summary += " Skewed: partition " + strconv.Itoa(slices.Index(sizes, largest)) + " has " +
			strconv.FormatFloat(float64(largest)/mean, 'f', 1, 64) + " times the mean."
	}
	u.print(paragraph(Plain, summary, u.Width())...)
}

func (u *UI) plot(n int, at func(i int) bar) {
	if n == 0 {
		u.print(styled(Faint, "nothing to plot"))
		return
	}
	bars := make([]bar, n)
	if u.IsTerminal() {
		bars = bars[:min(n, mostBars)]
	}
	for i := range bars {
		bars[i] = at(i)
	}
	lines := chart(bars, u.Width())
	if len(bars) < n {
		lines = append(lines, rest(n-len(bars), "bar"))
	}
	u.print(lines...)
}

// chart draws bars from an axis at zero. A value that is not finite has no bar.
func chart(bars []bar, width int) []line {
	var labelWidth, figureWidth int
	var low, high float64
	for i, b := range bars {
		labelWidth = max(labelWidth, plain(b.label).width())
		figureWidth = max(figureWidth, plain(b.figure).width())
		if math.IsInf(b.value, 0) || math.IsNaN(b.value) {
			bars[i].value = 0
		}
		// Halved, so that high-low cannot overflow.
		low, high = min(low, bars[i].value/2), max(high, bars[i].value/2)
	}
	labelWidth, figureWidth = min(labelWidth, width*2/5), min(figureWidth, width/3)
	room := float64(width - labelWidth - figureWidth - 5)
	cells := func(x float64) float64 {
		if x == 0 {
			return 0
		}
		return math.Abs(x) / (high - low) * room
	}
	below := int(math.Ceil(cells(low)))
	var lines []line
	for _, b := range bars {
		var left, right line
		if b.value < 0 {
			left = repeat(Warning, "█", max(int(math.Round(cells(b.value/2))), 1))
		} else if b.value > 0 {
			eighths := max(int(math.Round(cells(b.value/2)*8)), 1)
			tips := [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
			right = styled(b.style, strings.Repeat("█", eighths/8)+tips[eighths%8])
		}
		lines = append(lines, join(
			plain(b.label).left(labelWidth), spaces(2), plain(b.figure).right(figureWidth), spaces(1),
			left.right(below), styled(Faint, "│"), right,
		))
	}
	return lines
}

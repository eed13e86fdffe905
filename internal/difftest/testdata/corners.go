// Corners of the language, and the forms that yaegi alone gets wrong.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"io/fs"
	"math"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
)

type Matrix [2][2]float64

func (m Matrix) Mul(o Matrix) (p Matrix) {
	for i := range m {
		for j := range o {
			for k := range 2 {
				p[i][j] += m[i][k] * o[k][j]
			}
		}
	}
	return
}

type Large struct {
	id   int
	rows [100]struct {
		cells [100]byte
		name  string
	}
}

func (l Large) With(id int) Large { l.id = id; return l }

type Tagged struct {
	A int `json:"a"`
	b *Tagged
}

type Untagged struct {
	A int
	b *Tagged
}

type Handler func(string) string
type Middleware func(Handler) Handler
type Runes []rune
type Truth bool
type Letter byte

type Logger struct {
	*bufio.Writer
	once sync.Once
	time.Duration
	_ int
}

type gray struct{ image.Rectangle }

func (gray) At(x, y int) color.Color { return color.Gray{uint8(x + y)} }

type Visitor interface{ Visit(Node) Visitor }
type Node interface{ Accept(Visitor) }
type leaf int
type depth int

func (l leaf) Accept(v Visitor)      { fmt.Println(v.Visit(l).Visit(l)) }
func (d depth) Visit(n Node) Visitor { return d + depth(n.(leaf)) }

func zero[T any]() (none T) { return }

func kind[T any](v T) string {
	type local struct{ v T }
	switch any(v).(type) {
	case int, Letter:
		return "small"
	case []T, local:
		return "impossible"
	}
	return fmt.Sprint(local{v})
}

func rotate(a, b, c int) (int, int, int) {
	for range 4 {
		a, b, c = b, c, a
	}
	return a, b, c
}

// Where such a call is inlined, the compiler's order depends on its optimiser.
//
//go:noinline
func move(point *image.Point, flag *bool) int { point.X++; *flag = !*flag; return 0 }

func constants() {
	one, none, most, half := 1, 0.0, int8(math.MaxInt8), float32(0.5)
	var least int64 = math.MinInt64
	var all uint64 = math.MaxUint64
	fmt.Println(most+1, -least, least/-1, all+1, all>>63, one<<64, -one>>70, one/2, 1/none, -none, none/none == none/none)
	fmt.Println(half/3, float64(half/3), all > 1<<63, float64(all), uint8(most)<<1>>1, ^all, "a"+"b" < "b", len("é"), "abc"[one], "abc"[one:])
	const tiny = 1e-320
	fmt.Println(tiny, float32(tiny), 'a'*1.0, 5/2.0, 7&^5, Truth(one > 0) && !Truth(false), string(Runes{'h', 'i'}), string([]Letter{65}), []Letter("A"))
}

func main() {
	constants()
	m := Matrix{{1, 1}, {1, 0}}
	m = m.Mul(m).Mul(m)
	m[0], m[1] = m[1], m[0]
	m = Matrix{m[1], m[0]}
	byMatrix := map[Matrix][2]string{m: {1: "found"}}
	fmt.Println(m, byMatrix[m][1], byMatrix[Matrix{}], len(m), m == m.Mul(Matrix{{1}, {0, 1}}))
	for i, row := range m {
		m[1][0] = 99
		fmt.Println(i, row)
	}

	larges := make([]Large, 2)
	larges[1].rows[99].cells[99]++
	copied := larges[1].With(7)
	copy(copied.rows[3].cells[:], "hi")
	larges[0], larges[1] = larges[1], copied
	func() { copied.rows[0].name = "captured" }()
	fmt.Println(larges[0].id, larges[1].id, larges[1].rows[99].cells[99], larges[1].rows[3].cells[:3], copied.rows[0].name, larges[1] == copied)

	tagged := Tagged{A: 1}
	tagged.b = &tagged
	alias := (*Untagged)(&tagged)
	alias.A++
	fmt.Println(Untagged(tagged).b.b.A, struct{}{} == struct{}{}, [0]int{} == [0]int{})

	var chain []Middleware
	for _, mark := range []string{"(", "["} {
		chain = append(chain, func(next Handler) Handler { return func(s string) string { return mark + next(s) } })
	}
	handler := Handler(strings.ToUpper)
	for _, wrap := range chain {
		handler = wrap(handler)
	}
	table := map[string]struct{ f func(string) string }{"h": {handler}, "r": {strings.NewReplacer("a", "o").Replace}}
	fmt.Println(table["h"].f("x"), table["r"].f("banana"), table["none"].f == nil, regexp.MustCompile(`\d`).ReplaceAllStringFunc("a1", handler))

	var out bytes.Buffer
	logger := Logger{Writer: bufio.NewWriter(&out), Duration: 90 * time.Second}
	for range 2 {
		logger.once.Do(func() { fmt.Fprint(&logger, logger.Minutes(), -logger.Duration/4, logger.Duration%time.Minute) })
	}
	flush, unix := logger.Flush, time.Time.Unix
	fmt.Println(flush(), out.String(), unix(time.Unix(5, 0)), time.March+1, fs.ModeDir|0o755, time.Saturday > time.Monday)
	address := url.URL{Scheme: "https", Host: "example.com", RawQuery: url.Values{"q": {"a b"}}.Encode()}
	address.Path += "/x"
	var picture image.Image = gray{image.Rect(0, 0, 2, 2)}
	fmt.Println(&address, picture.Bounds().Max.X, picture.At(1, 1), picture.(gray).Dx())
	both := bufio.NewReadWriter(bufio.NewReader(strings.NewReader("line\n")), bufio.NewWriter(io.Discard))
	fmt.Println(both.ReadString('\n'))
	lines := strings.Lines
	for line := range lines("a\nb") {
		fmt.Printf("%q %T\n", line, lines(""))
	}

	leaf(2).Accept(depth(1))
	fmt.Println(zero[Node]() == nil, zero[Matrix](), kind(Letter(1)), kind([]error{nil}), kind[Node](leaf(3)))
	fmt.Println(rotate(1, 2, 3))

	replies := make(chan chan<- Truth, 1)
	reply := make(chan Truth, 1)
	replies <- reply
	<-replies <- true
	counts := map[rune]*[2]int{'a': {}}
	counts['a'][1] += 2
	nan := map[float64]int{math.NaN(): 1, math.NaN(): 1}
	for key := range counts {
		delete(counts, key+1)
	}
	fmt.Println(<-reply, *counts['a'], len(nan), nan[math.NaN()], (<-chan Truth)(reply) == reply)

	base := make([]int, 2, 4)
	first, second := append(base, 1), append(base, 2)
	var none []int
	fmt.Println(first, second, base[:4], cap(base[1:2:3]), append(none, none...) == nil, none[:0] == nil, []int{5: 1, 2, 1: 3})
	i := 0
	i, base[i] = 1, 7
	base[0], base[0] = base[0]+1, base[0]+2
	for i, base[i] = range []int{4, 5} {
	}
	fmt.Println(i, base)
	point, flag := image.Pt(0, 0), false
	fmt.Println(point, flag, !flag, point.X == 0, image.Point{X: point.X}, point.X+1, move(&point, &flag), point.X)
	switch x := any(base).(type) {
	case []int:
		if x[0] > 0 {
			break
		}
		fmt.Println("not reached")
	}
}

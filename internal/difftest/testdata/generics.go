// Generic code, iterators, closures, channels, and data of unusual shape.
package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

type Tree[K cmp.Ordered, V any] struct {
	left, right *Tree[K, V]
	key         K
	value       V
}

func (t *Tree[K, V]) Put(key K, value V) *Tree[K, V] {
	switch {
	case t == nil:
		return &Tree[K, V]{key: key, value: value}
	case key < t.key:
		t.left = t.left.Put(key, value)
	default:
		t.right = t.right.Put(key, value)
	}
	return t
}

func (t *Tree[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { t.walk(yield) }
}

func (t *Tree[K, V]) walk(yield func(K, V) bool) bool {
	return t == nil || t.left.walk(yield) && yield(t.key, t.value) && t.right.walk(yield)
}

type Set[T comparable] map[T]struct{}

func (s Set[T]) String() string { return fmt.Sprint("set of ", len(s)) }

func Join[T fmt.Stringer](items ...T) (text string) {
	for _, item := range items {
		text += item.String() + ";"
	}
	return text
}

func Mean[N ~int | ~float32](xs []N) N {
	var sum N
	for _, x := range xs {
		sum += x
	}
	return sum / N(len(xs))
}

func Memo[K comparable, V any](f func(func(K) V, K) V) func(K) V {
	seen := map[K]V{}
	var self func(K) V
	self = func(k K) V {
		if _, ok := seen[k]; !ok {
			seen[k] = f(self, k)
		}
		return seen[k]
	}
	return self
}

type state func(*strings.Reader) state

func letters(r *strings.Reader) state {
	if c, _, err := r.ReadRune(); err == nil {
		fmt.Print(string(c), ".")
		return letters
	}
	return nil
}

type Nested []Nested

type Graph struct {
	edges map[*Graph][]Edge
	owner *[1]Graph
}

type Edge struct {
	to     Graph
	weight func(Edge) int
}

type Board struct {
	cells [200][200]int32
	moves int
}

func (b *Board) Play(x, y int) { b.cells[x][y]++; b.moves++ }

var (
	sieve [5000]bool
	total = part * 2
	part  = len(sieve) / 1000
)

func init() { total++ }

func fill(p *int) error { *p = 7; return nil }

func order() (int, error) {
	var v int
	return v, fill(&v)
}

type arena struct{ nodes []struct{ child int } }

func (a *arena) add() int {
	a.nodes = append(slices.Clip(a.nodes), struct{ child int }{})
	return len(a.nodes) - 1
}

func main() {
	var tree *Tree[string, float64]
	for i, w := range strings.Fields("m c x a") {
		tree = tree.Put(w, float64(i)/2)
	}
	fmt.Println(maps.Collect(tree.All()))
	next, stop := iter.Pull2(tree.All())
	fmt.Println(next())
	fmt.Println(next())
	stop()
	fmt.Println(next())
	fmt.Println(Join(Set[int]{1: {}}, nil), Join(time.Second), Mean([]int{1, 2}), Mean([]float32{1, 2}))
	fib := Memo(func(fib func(int) *big.Int, n int) *big.Int {
		if n < 2 {
			return big.NewInt(int64(n))
		}
		return new(big.Int).Add(fib(n-1), fib(n-2))
	})
	fmt.Println(fib(100))

	type person struct {
		name string
		age  int
	}
	people := []person{{"a", 3}, {"b", 1}, {"c", 3}, {"d", 2}}
	slices.SortFunc(people, func(a, b person) int { return cmp.Or(cmp.Compare(b.age, a.age), strings.Compare(b.name, a.name)) })
	fmt.Println(people, slices.IndexFunc(people, func(p person) bool { return p.age == 2 }), slices.Collect(slices.Chunk(people, 3)))
	fmt.Println(slices.Sorted(slices.Values([]uint8{3, 1})), slices.Insert([]string{"a"}, 0, "b"), slices.Max([]float64{1, math.NaN()}))
	fmt.Println(rand.New(rand.NewPCG(1, 2)).IntN(100), rand.N(time.Duration(1)), sync.OnceValue(func() person { return people[0] })())

	for s, r := state(letters), strings.NewReader("héy"); s != nil; {
		s = s(r)
	}
	nested := append(Nested{}, Nested{nil, {}}, nil)
	nested = append(nested, nested)
	g := &Graph{edges: map[*Graph][]Edge{}}
	g.edges[g] = append(g.edges[g], Edge{to: *g, weight: func(e Edge) int { return len(e.to.edges) }})
	fmt.Println(nested, g.edges[g][0].weight(g.edges[g][0]))

	var board Board
	board.Play(3, 4)
	snapshot := board
	board.Play(3, 4)
	for i := 2; i < len(sieve); i++ {
		for j := 2 * i; j < len(sieve) && !sieve[i]; j += i {
			sieve[j] = true
		}
	}
	fmt.Println(board.cells[3][:5], snapshot.cells[3][4], snapshot == board, sieve[4999], total)

	fmt.Println(order())
	a := &arena{}
	a.add()
	a.nodes[0].child = a.add()
	negativeZero := math.Copysign(0, -1)
	fmt.Println(a.nodes, 1/func(x float64) float64 { defer func() {}(); return x }(negativeZero), min(0, negativeZero))
	c := complex(1, 2)
	fmt.Println(c*c/(c+1), real(c), imag(complex64(c)), c == 1+2i, -c, int8(300.7+real(c)), float32(uint64(1<<63+1<<39+1)+uint64(total-11)))

	var latest atomic.Pointer[person]
	var sum atomic.Int64
	var wg sync.WaitGroup
	jobs, results := make(chan person), make(chan int, len(people))
	for range 3 {
		wg.Go(func() {
			for p := range jobs {
				sum.Add(int64(p.age))
				results <- p.age
			}
		})
	}
	for i := range people {
		jobs <- people[i]
		latest.Store(&people[i])
	}
	close(jobs)
	wg.Wait()
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	select {
	case p, ok := <-chan person(nil):
		fmt.Println(p, ok)
	case <-ctx.Done():
		fmt.Println(ctx.Err(), sum.Load(), *latest.Load(), len(results), cap(results))
	}
	select {
	case results <- 1:
	default:
		fmt.Println("full")
	}

	i := 0
again:
	if i++; i < 3 {
		goto again
	}
	bytes := []byte("abc")
	fmt.Println(i, copy(bytes, "xy"), string(bytes), []rune("é"), *(*[2]byte)(bytes), string(rune(0x110000)), strings.Map(func(r rune) rune { return r + 1 }, "HAL"))
}

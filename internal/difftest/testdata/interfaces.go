// Methods, embedding and interfaces, the standard library's among them.
package main

import (
	"bufio"
	"container/heap"
	"container/list"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"
)

type Animal interface {
	Sound() string
	fmt.Stringer
}

type Base struct{ name string }

func (b Base) String() string    { return "I am " + b.name }
func (b *Base) Rename(to string) { b.name = to }

type Dog struct{ Base }
type Cat struct{ *Base }
type Loud struct{ Animal }

func (Dog) Sound() string    { return "woof" }
func (*Cat) Sound() string   { return "meow" }
func (l Loud) Sound() string { return strings.ToUpper(l.Animal.Sound()) }

type Queue []int

func (q Queue) Len() int           { return len(q) }
func (q Queue) Less(i, j int) bool { return q[i] < q[j] }
func (q Queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *Queue) Push(x any)        { *q = append(*q, x.(int)) }
func (q *Queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type rot13 struct{ io.Reader }

func (r rot13) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c >= 'a' && c <= 'z' {
			p[i] = 'a' + (c-'a'+13)%26
		}
	}
	return n, err
}

type recorder struct {
	strings.Builder
	status int
}

func (r *recorder) Header() http.Header  { return http.Header{} }
func (r *recorder) WriteHeader(code int) { r.status = code }

type greeter string

func (g greeter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.WriteHeader(http.StatusTeapot)
	fmt.Fprint(w, g, r.PathValue("name"))
}

type NotFound struct{ Key string }

func (e *NotFound) Error() string        { return e.Key + " not found" }
func (e *NotFound) Is(target error) bool { return target == fs.ErrNotExist }
func (e *NotFound) Temporary() bool      { return true }

type Many []error

func (m Many) Error() string   { return fmt.Sprint(len(m), " errors") }
func (m Many) Unwrap() []error { return m }

type Code int

func (c Code) Error() string { return "code " + strconv.Itoa(int(c)) }

type Context struct{ error }

func (c Context) Unwrap() error { return c.error }

type words []string

func (w *words) String() string     { return strings.Join(*w, "+") }
func (w *words) Set(s string) error { *w = append(*w, s); return nil }

type Op func(int) int

func (op Op) Twice(x int) int { return op(op(x)) }

// shouter has Builder's WriteString and a private grow, besides its own methods.
type shouter struct{ strings.Builder }

func (s *shouter) Write(p []byte) (int, error) { return s.WriteString(strings.ToUpper(string(p))) }
func (s *shouter) grow() string                { return "own" }

type toggle bool

func (t *toggle) String() string   { return "" }
func (t *toggle) Set(string) error { *t = true; return nil }
func (t *toggle) IsBoolFlag() bool { return true }

type Instant time.Time
type key struct{}

func describe(x any) string {
	switch v := x.(type) {
	case nil:
		return "nil"
	case Animal:
		return "animal " + v.Sound()
	case interface{ Temporary() bool }:
		return "temporary"
	case error:
		return "error " + v.Error()
	case fmt.Stringer:
		return "stringer " + v.String()
	case []int, Queue:
		return fmt.Sprintf("%T", v)
	case func(int) int:
		return "func"
	case io.Reader:
		return "reader"
	}
	return "other"
}

func main() {
	dog, cat := Dog{Base{"rex"}}, &Cat{&Base{"tom"}}
	animals := []Animal{dog, &dog, cat, Loud{cat}}
	dog.Rename("max")
	for _, a := range animals {
		fmt.Println(a, a.Sound(), a == Animal(dog), a == animals[0])
	}
	sound, rename, text := Animal.Sound, (*Dog).Rename, dog.String
	rename(&dog, "bo")
	fmt.Println(sound(cat), text(), dog, Op(func(x int) int { return x * 3 }).Twice(2))
	for _, x := range []any{nil, dog, *cat, &NotFound{}, Code(1), io.EOF, time.Second, []int{}, Queue{}, Op(nil), func(int) int { return 0 },
		rot13{}, os.Stdin, struct{}{}} {
		fmt.Println(describe(x))
	}

	q := &Queue{5, 2, 8}
	heap.Init(q)
	heap.Push(q, 3)
	fmt.Println(heap.Pop(q), heap.Pop(q), *q)
	sort.Sort(sort.Reverse(q))
	fmt.Println(q, sort.IsSorted(*q))

	var reader io.Reader = rot13{strings.NewReader("uryyb\njbeyq")}
	_, isRot := reader.(rot13)
	_, isCloser := reader.(io.Closer)
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		fmt.Println(lines.Text(), isRot, isCloser)
	}
	mux, response := http.NewServeMux(), &recorder{}
	mux.Handle("GET /hi/{name}", greeter("hello "))
	request, _ := http.NewRequest("GET", "/hi/ann", nil)
	mux.ServeHTTP(response, request)
	fmt.Println(response.status, response.String())

	_, parse := strconv.Atoi("x")
	err := fmt.Errorf("top: %w", Many{Code(1), Context{&NotFound{"k"}}, parse})
	var missing *NotFound
	var number *strconv.NumError
	var temporary interface{ Temporary() bool }
	var many Many
	fmt.Println(err, errors.Is(err, fs.ErrNotExist), errors.Is(err, Code(1)), errors.Is(err, Code(2)), errors.Is(err, Many{}))
	fmt.Println(errors.As(err, &missing), missing, errors.As(err, &number), number.Num, errors.As(err, &temporary), errors.As(err, &many), len(many))
	fmt.Println(errors.AsType[Code](errors.Join(io.EOF, err)))
	var none *NotFound
	err = none
	fmt.Println(err == nil, err != error(none), map[error]int{Code(1): 5}[Code(1)])

	var tags words
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Var(&tags, "t", "")
	fmt.Println(flags.Parse([]string{"-t", "a", "-t=b"}), &tags, flags.Lookup("t").Value.(*words) == &tags)

	var on toggle
	flags.Var(&on, "on", "")
	fmt.Println(flags.Parse([]string{"-on", "rest"}), on, flags.Args())
	loud := &shouter{}
	io.WriteString(loud, "direct ")
	io.Copy(loud, rot13{strings.NewReader("pbcvrq")})
	fmt.Println(loud, any(loud).(interface{ grow() string }).grow(), unsafe.Sizeof(on))

	items := list.New()
	items.PushBack(dog)
	var cache sync.Map
	cache.Store(Code(1), cat)
	_, plain := cache.Load(1)
	found, _ := cache.Load(Code(1))
	ctx := context.WithValue(context.Background(), key{}, Code(3))
	fmt.Println(items.Front().Value.(Dog).name, plain, found == any(cat), ctx.Value(key{}), ctx.Value(struct{}{}))
	fmt.Println(time.Time(Instant(time.Unix(60, 0).UTC())).Minute())
}

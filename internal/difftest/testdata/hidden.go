// What reflection hides: names of local types, and optional methods.
package main

import (
	"compress/lzw"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
)

type Box[T any] struct{ V T }

func (Box[T]) Inner() any {
	type M struct{}
	return M{}
}

func name[T any]() string { return fmt.Sprintf("%T", new(T)) }

func locals[A, B any]() {
	type L struct{ a A }
	type G[C any] []C
	type Unseen int
	fmt.Printf("%T %#v %T %T\n", L{}, []L{{}}, G[bool]{}, Box[L]{})
	func() {
		type In map[string]L
		fmt.Println(reflect.TypeOf(In{}).Name(), reflect.TypeOf(In{}).Elem(), name[Unseen]())
	}()
}

type files struct{}

func (files) Open(string) (fs.File, error)    { return nil, fs.ErrNotExist }
func (files) ReadFile(string) ([]byte, error) { return []byte("direct"), nil }

type wrapped struct{ http.ResponseWriter }

func (w wrapped) Unwrap() http.ResponseWriter { return w.ResponseWriter }

type buffered struct{ io.Writer }

func (buffered) WriteByte(byte) error { return nil }
func (buffered) Flush() error         { fmt.Println("flushed"); return nil }

func main() {
	locals[int, string]()
	locals[Box[int], []error]()
	type Plain int
	fmt.Printf("%T %T %T\n", Box[int]{}.Inner(), Plain(0), Box[Plain]{})

	data, err := fs.ReadFile(files{}, "x")
	fmt.Println(string(data), err)
	recorder := httptest.NewRecorder()
	fmt.Println(http.NewResponseController(wrapped{recorder}).Flush())
	fmt.Println(http.NewResponseController(struct{ http.ResponseWriter }{recorder}).Flush())
	fmt.Println(lzw.NewWriter(buffered{io.Discard}, lzw.LSB, 8).Close())

	page := template.Must(template.New("").Funcs(template.FuncMap{
		"kind":  func(x any) string { return fmt.Sprintf("%T", x) },
		"twice": func(p Plain) int { return 2 * int(p) },
	}).Parse("{{twice .V}}"))
	var text strings.Builder
	fmt.Println(page.Execute(&text, Box[Plain]{2}), text.String())
}

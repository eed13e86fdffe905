package value

import (
	"flag"
	"io"
	"io/fs"
	"math/rand"
	"net/http"
	"reflect"

	"goshell/internal/stdlib"
)

// A box implements a standard interface by a proxy that has just its methods.
// But standard code asks some values for more: io.Copy asks a Reader for WriteTo.
// A value that has such optional methods gets a proxy that offers them.

func (b box) proxy(iface reflect.Type) any {
	switch iface {
	case reflect.TypeFor[io.Reader]():
		if b.has(reflect.TypeFor[io.WriterTo]()) || b.has(reflect.TypeFor[io.Closer]()) {
			return fullReader{b}
		}
	case reflect.TypeFor[io.Writer]():
		if b.has(reflect.TypeFor[io.ReaderFrom]()) || b.has(reflect.TypeFor[io.StringWriter]()) {
			return fullWriter{b}
		}
	case reflect.TypeFor[flag.Value]():
		if b.typ.Has("IsBoolFlag", "() bool") {
			return boolFlag{b, proxyAs[flag.Value](b)}
		}
	case reflect.TypeFor[http.ResponseWriter]():
		if b.has(reflect.TypeFor[http.Flusher]()) {
			return flushingResponse{b, proxyAs[http.ResponseWriter](b), proxyAs[http.Flusher](b)}
		}
	}
	for _, wider := range [...]reflect.Type{reflect.TypeFor[rand.Source64](), reflect.TypeFor[fs.ReadDirFile](), reflect.TypeFor[fs.ReadDirFS]()} {
		if wider.PkgPath() == iface.PkgPath() && wider.Implements(iface) && b.has(wider) {
			iface = wider
		}
	}
	return stdlib.Proxy(iface, b)
}

func (b box) has(iface reflect.Type) bool { return b.typ.Implements(iface) }

// Implements reports whether t implements a compiled interface.
func (t *Type) Implements(iface reflect.Type) bool {
	return t.Method(iface.Method(0).Name) != nil && t.Lacks(t.table.FromReflect(iface)) == ""
}

// proxyAs gives b as an I with no other methods.
func proxyAs[I any](b box) I { return stdlib.Proxy(reflect.TypeFor[I](), b).(I) }

// A fullReader and a fullWriter do, for a method that their value lacks, what
// standard code would do without it.
type (
	fullReader struct{ box }
	fullWriter struct{ box }
)

func (r fullReader) Read(p []byte) (int, error) { return proxyAs[io.Reader](r.box).Read(p) }

func (r fullReader) WriteTo(w io.Writer) (int64, error) {
	if r.has(reflect.TypeFor[io.WriterTo]()) {
		return proxyAs[io.WriterTo](r.box).WriteTo(w)
	}
	return io.Copy(w, proxyAs[io.Reader](r.box))
}

func (r fullReader) Close() error {
	if r.has(reflect.TypeFor[io.Closer]()) {
		return proxyAs[io.Closer](r.box).Close()
	}
	return nil
}

func (w fullWriter) Write(p []byte) (int, error) { return proxyAs[io.Writer](w.box).Write(p) }

func (w fullWriter) WriteString(s string) (int, error) {
	if w.has(reflect.TypeFor[io.StringWriter]()) {
		return proxyAs[io.StringWriter](w.box).WriteString(s)
	}
	return w.Write([]byte(s))
}

func (w fullWriter) ReadFrom(r io.Reader) (int64, error) {
	if w.has(reflect.TypeFor[io.ReaderFrom]()) {
		return proxyAs[io.ReaderFrom](w.box).ReadFrom(r)
	}
	return io.Copy(proxyAs[io.Writer](w.box), r)
}

type boolFlag struct {
	box
	flag.Value
}

func (f boolFlag) IsBoolFlag() (is bool) {
	f.Invoke("IsBoolFlag", 0, &is)
	return is
}

type flushingResponse struct {
	box
	http.ResponseWriter
	http.Flusher
}

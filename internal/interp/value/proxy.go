package value

import (
	"errors"
	"flag"
	"io"
	"io/fs"
	"net/http"
	"reflect"

	"goshell/internal/stdlib"
)

// A box implements a standard interface by a proxy that has just its methods.
// But standard code asks some values for more: io.Copy asks a Reader for WriteTo.
// A value that has such optional methods gets a proxy that offers them.

func (b box) proxy(iface reflect.Type) any {
	switch iface {
	case reflect.TypeFor[io.Reader](), reflect.TypeFor[io.ReadCloser]():
		if b.has(reflect.TypeFor[io.ByteReader]()) {
			return byteReader{fullReader{b}, proxyAs[io.ByteReader](b)}
		}
		if b.has(reflect.TypeFor[io.WriterTo]()) || b.has(reflect.TypeFor[io.Closer]()) || b.has(reflect.TypeFor[io.Seeker]()) {
			return fullReader{b}
		}
	case reflect.TypeFor[io.Writer](), reflect.TypeFor[io.WriteCloser]():
		if b.has(reflect.TypeFor[io.ByteWriter]()) && b.typ.Has("Flush", "() error") {
			return bufferedWriter{fullWriter{b}, proxyAs[io.ByteWriter](b)}
		}
		if b.has(reflect.TypeFor[io.ReaderFrom]()) || b.has(reflect.TypeFor[io.StringWriter]()) || b.has(reflect.TypeFor[io.Closer]()) {
			return fullWriter{b}
		}
	case reflect.TypeFor[flag.Value]():
		if b.typ.Has("IsBoolFlag", "() bool") {
			return boolFlag{b, proxyAs[flag.Value](b)}
		}
	case reflect.TypeFor[http.ResponseWriter]():
		response := fullResponse{fullWriter{b}, proxyAs[http.ResponseWriter](b)}
		if b.has(reflect.TypeFor[http.Flusher]()) {
			return flushingResponse{response, proxyAs[http.Flusher](b)}
		}
		return response
	case reflect.TypeFor[fs.File]():
		if b.has(reflect.TypeFor[io.Seeker]()) && !b.has(reflect.TypeFor[fs.ReadDirFile]()) {
			return seekingFile{b, proxyAs[fs.File](b), proxyAs[io.Seeker](b)}
		}
	}
	for _, wider := range widerInterfaces {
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

func (r fullReader) Seek(offset int64, whence int) (int64, error) {
	if r.has(reflect.TypeFor[io.Seeker]()) {
		return proxyAs[io.Seeker](r.box).Seek(offset, whence)
	}
	return 0, errors.ErrUnsupported
}

func (r fullReader) Close() error { return r.close() }
func (w fullWriter) Close() error { return w.close() }

func (b box) close() error {
	if b.has(reflect.TypeFor[io.Closer]()) {
		return proxyAs[io.Closer](b).Close()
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

type byteReader struct {
	fullReader
	io.ByteReader
}

type bufferedWriter struct {
	fullWriter
	io.ByteWriter
}

func (w bufferedWriter) Flush() (err error) {
	w.Invoke("Flush", 0, &err)
	return err
}

type seekingFile struct {
	box
	fs.File
	io.Seeker
}

type fullResponse struct {
	fullWriter
	response http.ResponseWriter
}

func (r fullResponse) Header() http.Header  { return r.response.Header() }
func (r fullResponse) WriteHeader(code int) { r.response.WriteHeader(code) }

func (r fullResponse) Unwrap() (inner http.ResponseWriter) {
	if r.typ.Has("Unwrap", "() http.ResponseWriter") {
		r.Invoke("Unwrap", 0, &inner)
	}
	return inner
}

type flushingResponse struct {
	fullResponse
	http.Flusher
}

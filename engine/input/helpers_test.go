package input

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// TestMain lets the test binary stand in for `goshell __decode`.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == source.DecoderCommand {
		os.Exit(RunDecoder(os.Args[2:]))
	}
	os.Exit(m.Run())
}

// folder makes the working directory a new folder that holds files, given as name, content, name...
func folder(t testing.TB, files ...string) *Catalog {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		write(t, files[i], files[i+1])
	}
	scratch := t.TempDir()
	return NewCatalog(source.Local(), func() (string, error) { return scratch, nil })
}

func write(t testing.TB, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func absolute(t testing.TB, name string) string {
	t.Helper()
	path, err := source.Local().Abs(name)
	must(t, err)
	return path
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	must(t, err)
	must(t, w.Close())
	return packed.String()
}

// outcome is all that reading some splits gave.
type outcome[T any] struct {
	values         []T
	notes, skipped []string
	batches        []record.Batch
	err            error
}

// place locates the ith value.
func (o outcome[T]) place(i int) string {
	for _, batch := range o.batches {
		if i < batch.Count() {
			return batch.Locate(i)
		}
		i -= batch.Count()
	}
	return "nowhere"
}

func read[T any](t testing.TB, c *Catalog, request Request) outcome[T] {
	t.Helper()
	request.Element = goType(reflect.TypeFor[T](), map[reflect.Type]types.Type{})
	listing, err := c.List(t.Context(), request)
	if err != nil {
		return outcome[T]{err: err}
	}
	return readSplits[T](t, c, listing.Splits)
}

// readSplits decodes only once all is read, so a reused buffer would show. It
// also checks the progress, and that records are encoded as the engine would.
func readSplits[T any](t testing.TB, c *Catalog, splits []source.Split) (o outcome[T]) {
	t.Helper()
	for _, split := range splits {
		var progress int64
		o.err = source.Read(split, source.Env{
			FS: c.files, Goshell: c.Goshell,
			Progress: func(n int64) { progress += n },
			Note:     func(note string) { o.notes = append(o.notes, note) },
			Skipped:  func(text, reason string) { o.skipped = append(o.skipped, text+": "+reason) },
		}, func(batch record.Batch) { o.batches = append(o.batches, batch) })
		if o.err != nil {
			break
		}
		if progress != split.Size() {
			t.Errorf("progress added up to %d of %d bytes", progress, split.Size())
		}
	}
	var codecs codec.Set
	for _, batch := range o.batches {
		for encoded := range batch.Records() {
			var value T
			codecs.Decode(encoded, &value)
			if again := codecs.Append(nil, &value); !bytes.Equal(again, encoded) {
				t.Errorf("%v was encoded as %q, want %q", value, encoded, again)
			}
			o.values = append(o.values, value)
		}
	}
	return o
}

func (o outcome[T]) want(t testing.TB, values ...T) {
	t.Helper()
	if o.err != nil {
		t.Fatalf("reading failed: %v", o.err)
	}
	if len(o.values) != len(values) || len(values) > 0 && !reflect.DeepEqual(o.values, values) {
		t.Fatalf("read %d values, want %d:\n%.900q\n%.900q", len(o.values), len(values), show(o.values), show(values))
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %s", err, part)
		}
	}
}

func show(v any) string { return fmt.Sprintf("%+v", v) }

// goType gives the type checker's view of a type in a test.
func goType(t reflect.Type, named map[reflect.Type]types.Type) types.Type {
	if known, ok := named[t]; ok {
		return known
	}
	if t.PkgPath() == "" {
		return underlyingType(t, named)
	}
	pkg := types.NewPackage("main", "main")
	if t.PkgPath() == "time" {
		pkg = types.NewPackage("time", "time")
	}
	declared := types.NewNamed(types.NewTypeName(token.NoPos, pkg, t.Name(), nil), nil, nil)
	named[t] = declared
	declared.SetUnderlying(underlyingType(t, named))
	return declared
}

func underlyingType(t reflect.Type, named map[reflect.Type]types.Type) types.Type {
	switch t.Kind() {
	case reflect.Pointer:
		return types.NewPointer(goType(t.Elem(), named))
	case reflect.Slice:
		return types.NewSlice(goType(t.Elem(), named))
	case reflect.Array:
		return types.NewArray(goType(t.Elem(), named), int64(t.Len()))
	case reflect.Map:
		return types.NewMap(goType(t.Key(), named), goType(t.Elem(), named))
	case reflect.Interface:
		return types.NewInterfaceType(nil, nil)
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for field := range t.Fields() {
			fields = append(fields, types.NewField(token.NoPos, nil, field.Name, goType(field.Type, named), field.Anonymous))
			tags = append(tags, string(field.Tag))
		}
		return types.NewStruct(fields, tags)
	}
	return types.Universe.Lookup(t.Kind().String()).Type()
}

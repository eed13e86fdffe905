package input

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// BenchmarkRead lists and reads on one core, without the rest of the engine.
func BenchmarkRead(b *testing.B) {
	type row struct {
		ID     int
		Name   string
		City   string
		Amount float64
		Paid   bool
	}
	random := rand.New(rand.NewPCG(1, 2))
	var csv, json strings.Builder
	csv.WriteString("id,name,city,amount,paid\n")
	for id := range 400_000 {
		name, city, amount := fmt.Sprintf("user %x", random.Uint64()), fmt.Sprint("city", random.IntN(500)), random.Float64()*1000
		fmt.Fprintf(&csv, "%d,%s,%s,%.2f,%t\n", id, name, city, amount, id%3 == 0)
		fmt.Fprintf(&json, `{"id": %d, "name": %q, "city": %q, "amount": %.2f, "paid": %t}`+"\n", id, name, city, amount, id%3 == 0)
	}
	c := folder(b, "a.csv", csv.String(), "a.jsonl", json.String(), "a.gz", gzipped(b, csv.String()), "crlf", strings.ReplaceAll(csv.String(), "\n", "\r\n"))
	for i := range 10_000 {
		write(b, fmt.Sprint("many/", i), csv.String()[i*1000:][:1000])
	}
	element := goType(reflect.TypeFor[row](), map[reflect.Type]types.Type{})
	for _, test := range []struct {
		name, path string
		format     source.Format
	}{
		{"text", "a.csv", source.Text}, {"crlf", "crlf", source.Text}, {"lines", "a.csv", source.Lines}, {"gzip", "a.gz", source.Text},
		{"many", "many", source.Text}, {"csv", "a.csv", source.CSV}, {"json", "a.jsonl", source.JSON},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				listing, err := c.List(b.Context(), Request{Path: test.path, Format: test.format, Element: element})
				must(b, err)
				var size int64
				for _, split := range listing.Splits {
					size += split.Size()
					must(b, source.Read(split, source.Env{FS: c.files, Goshell: c.Goshell, Note: func(string) {}}, func(record.Batch) {}))
				}
				b.SetBytes(size)
			}
		})
	}
}

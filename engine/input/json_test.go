package input

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"goshell/engine/task/source"
)

func readJSON[T any](t *testing.T, content string, request Request) outcome[T] {
	t.Helper()
	request.Path, request.Format = "a.jsonl", source.JSON
	return read[T](t, folder(t, "a.jsonl", content), request)
}

type order struct {
	OrderID int
	Items   []string
}

func TestJSONTypes(t *testing.T) {
	type Base struct{ ID string }
	type tree struct {
		Base
		secret   int8
		Children []tree
		Next     *tree
		At       time.Time      `json:"when,omitzero"`
		Counts   map[int]uint16 `json:",omitempty"`
		Point    [2]float32     `json:"xy,omitempty"`
		Raw      []byte         `json:",omitempty"`
		Big      int64          `json:",string,omitempty"`
		Unread   complex128     `json:"-"`
	}
	content := `{"id":"x","_id":"y","secret":-5,"other":{"a":[1,null,"}"]},"children":[{"ID":"a","secret":1,"children":[]}],"next":null}

 { "xy" : [1, 2.5], "when": "2024-03-31T00:00:00Z", "counts": {"10": 1, "-2": 2, "10": 3}, "raw": "aGk=", "big": "12", "secret": 0, "next": {"id": "\u00e9\ud834\udd1e\n", "secret": 2}}`
	for _, n := range []int{1, 50} {
		readJSON[tree](t, content, Request{Partitions: n}).want(t,
			tree{Base: Base{"x"}, secret: -5, Children: []tree{{Base: Base{"a"}, secret: 1, Children: []tree{}}}},
			tree{Point: [2]float32{1, 2.5}, At: time.Date(2024, 3, 31, 0, 0, 0, 0, time.UTC), Counts: map[int]uint16{10: 3, -2: 2}, Raw: []byte("hi"), Big: 12,
				Next: &tree{Base: Base{"é𝄞\n"}, secret: 2}})
	}
	readJSON[map[string]any](t, `{"id":9007199254740993,"n":1}`, Request{}).want(t, map[string]any{"id": int64(9007199254740993), "n": 1.0})
}

func TestJSONErrorsNameThePlaceAndCause(t *testing.T) {
	for line, want := range map[string]string{
		`{"order_id":"x"}`:                 `a.jsonl line 3, column 13: field OrderID: the string "x" cannot be read as int`,
		`{"order_id":"7"}`:                 `json:",string"`,
		`{"order_id":null}`:                "null is no int; use *int",
		`{"order_id":1.5}`:                 "whole number",
		`{"items":[1]}`:                    "column 11: field Items: 1 cannot be read as string",
		`{"items":{}}`:                     "an object cannot be read as []string",
		`{"order_id":1`:                    "column 14: the line ends",
		`{"order_id":1},`:                  "more follows the value",
		`{'order_id':1}`:                   "a key in double quotes",
		`{"a":tru}`:                        "needs a value",
		`{"a":"\q"}`:                       "an escape",
		`[{"order_id":1}]`:                 "this is a JSON array",
		`null`:                             "null is no order",
		`{"a":` + strings.Repeat("[", 1e6): "nested deeper",
	} {
		content := `{"order_id":1,"items":[]}` + "\n\n" + line
		wantError(t, readJSON[order](t, content, Request{Partitions: 5}).err, "a.jsonl line 3", want)
		got := readJSON[order](t, content, Request{SkipBad: true})
		if got.want(t, order{1, []string{}}); len(got.skipped) != 1 {
			t.Errorf("skipped %q", got.skipped)
		}
	}
}

func TestJSONFieldWithoutAKeyIsNeverASilentZero(t *testing.T) {
	wantError(t, readJSON[order](t, `{"order":1,"items":[]}`, Request{}).err, `no key in a.jsonl matches the field OrderID; the keys are "items", "order"`)
	wantError(t, readJSON[struct{ All []order }](t, `{"all":[]}`+"\n"+`{"all":[{"orderid":1}]}`, Request{}).err, "matches the field Items")
	readJSON[struct{ All []order }](t, `{"all":null}`, Request{}).want(t, struct{ All []order }{})
	readJSON[order](t, "", Request{}).want(t)
	got := readJSON[order](t, `{"items":null}`+"\n"+`{"orderId":2}`, Request{Partitions: 9})
	if got.want(t, order{}, order{OrderID: 2}); len(got.notes) != 1 || !strings.Contains(got.notes[0], "OrderID") {
		t.Errorf("the notes are %q", got.notes)
	}
}

func randomJSON(random *rand.Rand, depth int) any {
	text := func() string {
		runes := make([]rune, random.IntN(20))
		for i := range runes {
			runes[i] = []rune("abcdefgh\"\\\n<é𝄞\x01")[random.IntN(15)]
		}
		return string(runes)
	}
	switch random.IntN(4 + min(depth, 1)*3) {
	case 0:
		return []any{nil, true, false}[random.IntN(3)]
	case 1:
		return random.NormFloat64() * []float64{1e-9, 1, 1e30}[random.IntN(3)]
	case 2:
		return float64(random.IntN(2000)-1000) / 8
	case 3:
		return text()
	case 4:
		list := make([]any, random.IntN(1+200/depth/depth/depth/depth))
		for i := range list {
			list[i] = randomJSON(random, depth/3)
		}
		return list
	}
	object := map[string]any{}
	for range random.IntN(5) {
		object[text()] = randomJSON(random, depth-1)
	}
	return object
}

func TestJSONAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	var content []byte
	var want []any
	bad := 0
	for i := range 3000 {
		line, err := json.Marshal(randomJSON(random, 3))
		must(t, err)
		if at := random.IntN(len(line)); i%2 == 1 && line[at] < 0x80 {
			line[at] = `"\{}[],:-.0`[random.IntN(11)]
		}
		var value any
		if json.Unmarshal(line, &value) != nil {
			bad++
		} else if i%2 == 1 && longInteger.Match(line) {
			continue
		} else {
			want = append(want, value)
		}
		content = append(append(content, line...), '\n')
	}
	got := readJSON[any](t, string(content), Request{SkipBad: true, Partitions: 7})
	if got.want(t, want...); len(got.skipped) != bad {
		t.Errorf("skipped %d lines, want %d", len(got.skipped), bad)
	}
}

// longInteger matches what goshell keeps exact and the standard library rounds.
var longInteger = regexp.MustCompile(`(^|[^.\d])\d{16}`)

// FuzzRecords checks that no content crashes a decoder, and that the outcome does not depend on the partitions.
func FuzzRecords(f *testing.F) {
	f.Add("a,b\n\"x\ny\",1\n\"\"\"\",2\r\n5\" z,3", uint8(9), false)
	f.Add("\n;;\nb ; a\n1 ; \"\n\"\n", uint8(20), false)
	f.Add(`{"a":"\u00e9","b":1e3}`+"\r"+`{"b":[{}]}`, uint8(5), true)
	type row struct {
		A string
		B *float32
	}
	scratch := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, n uint8, isJSON bool) {
		request := Request{Path: "-", Format: source.CSV, SkipBad: true, SkipHeader: int(n) / 200}
		if isJSON {
			request.Format = source.JSON
		}
		var outcomes [2]string
		for i, partitions := range []int{1, 2 + int(n)%40} {
			c := NewCatalog(source.Local(), func() (string, error) { return scratch, nil })
			c.Stdin, request.Partitions = strings.NewReader(content), partitions
			got := read[row](t, c, request)
			outcomes[i] = fmt.Sprint(got.err, got.skipped)
			for _, batch := range got.batches {
				outcomes[i] += string(batch.Data)
			}
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("one partition gave %q, and several %q", outcomes[0], outcomes[1])
		}
	})
}

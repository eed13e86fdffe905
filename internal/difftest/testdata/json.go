// JSON, XML, templates and other packages that reflect on declared types.
package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"log"
	"log/slog"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"text/template"
	"time"
)

type Color int

func (c Color) MarshalText() ([]byte, error) { return []byte([]string{"red", "<green>"}[c]), nil }

func (c *Color) UnmarshalText(text []byte) error {
	if *c = 0; string(text) == "<green>" {
		*c = 1
	} else if string(text) != "red" {
		return fmt.Errorf("bad color %q", text)
	}
	return nil
}

type Cents int

func (c Cents) MarshalJSON() ([]byte, error) { return json.Marshal(float64(c) / 100) }

func (c *Cents) UnmarshalJSON(data []byte) error {
	var f float64
	err := json.Unmarshal(data, &f)
	*c = Cents(f * 100)
	return err
}

type Secret struct{ text string }

func (s *Secret) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }
func (s Secret) IsZero() bool                  { return s.text == "none" }

type base struct {
	ID   int `json:"id"`
	Tint Color
}

type Extra struct{ Note string }

type Item struct {
	base
	*Extra
	sync.Mutex
	image.Point
	Name   string `json:"name,omitempty"`
	hidden int
	Skip   int             `json:"-"`
	Price  Cents           `json:"price,omitempty"`
	Old    *Cents          `json:"old"`
	ByTint map[Color]Cents `json:",omitempty"`
	Parts  []*Item         `json:"parts,omitempty"`
	Key    Secret          `json:"key,omitzero"`
	Count  int             `json:"count,string"`
	Data   any
	Big    *big.Int
}

type Plain struct {
	Age   int8 `json:"age"`
	Inner struct{ Level Level }
	Kids  []Plain
	When  time.Time
	note  string
}

type Level int

type Event struct {
	time.Time
	Lost string
}

type Wrapped struct{ N int }

func (w Wrapped) MarshalJSON() ([]byte, error) {
	type plain Wrapped
	return json.Marshal(struct {
		plain
		Double int
	}{plain(w), 2 * w.N})
}

type Broken struct{}

var errBroken = errors.New("broken")

func (Broken) MarshalJSON() ([]byte, error) { return nil, errBroken }

type Feed struct {
	XMLName xml.Name `xml:"feed"`
	Title   string   `xml:"title,attr"`
	Entries []Entry  `xml:"entry"`
	private int
}

type Entry struct{ Text string }

func (e Entry) Unused() {}

func show(v any) {
	data, err := json.Marshal(v)
	fmt.Println(string(data), err)
}

func main() {
	old := Cents(50)
	item := &Item{base: base{1, 1}, Extra: &Extra{"n"}, Name: "pen", Price: 250, Old: &old, ByTint: map[Color]Cents{1: 1, 0: 2},
		Parts: []*Item{{Key: Secret{"none"}}, nil}, Data: []any{Color(0), Entry{"e"}}, Big: big.NewInt(7)}
	show(item)
	show([]any{Secret{}, &Secret{}, []Secret{{}}, map[string]Secret{"k": {}}, Event{}, Wrapped{2}, [1]Color{1}, []Color(nil)})
	show(map[string]any{"p": Plain{Age: 3, note: "x"}, "e": error(nil)})
	_, err := json.Marshal([]Broken{{}})
	fmt.Println(errors.Is(err, errBroken), err)

	var back Item
	data, _ := json.Marshal(item)
	fmt.Println(json.Unmarshal(bytes.Replace(data, []byte(`"key":"***",`), nil, 1), &back))
	fmt.Println(back.base, *back.Extra, back.Price, *back.Old, back.ByTint, len(back.Parts), back.Parts[0].Extra, back.Data, back.Big)
	for _, text := range []string{`{"age":"x"}`, `{"age":300}`, `{"Inner":{"Level":true}}`, `{"Kids":[{"age":[]}]}`, `[1]`, `{`, `{"note":"n","AGE":4}`} {
		var p Plain
		fmt.Println(json.Unmarshal([]byte(text), &p), p.Age, p.note)
	}
	for _, text := range []string{`{"Tint":"blue"}`, `{"parts":[{"name":1}]}`, `{"old":null,"price":null}`, `{"id":"x"}`} {
		fmt.Println(json.Unmarshal([]byte(text), &back), back.Old == nil)
	}
	fmt.Println(json.Unmarshal([]byte(`{}`), Plain{}), json.Unmarshal([]byte(`{}`), (*Plain)(nil)))
	entry := &Entry{}
	holder := struct{ Data any }{entry}
	fmt.Println(json.Unmarshal([]byte(`{"Data":{"Text":"in place"}}`), &holder), *entry)

	decoder := json.NewDecoder(strings.NewReader(`{"Data":1.50} {"What":1}`))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var v struct{ Data any }
		err := decoder.Decode(&v)
		fmt.Printf("%v %T %v\n", v, v.Data, err)
	}
	var source interface{ Decode(any) error } = json.NewDecoder(strings.NewReader(`{"Text":"through an interface"}`))
	fmt.Println(source.Decode(entry), *entry)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	fmt.Println(encoder.Encode(map[string]any{"c": []Color{1}}))

	feed := Feed{Title: "t", Entries: []Entry{{"a"}, {"b"}}}
	data, _ = xml.Marshal(feed)
	var parsed Feed
	fmt.Println(string(data), xml.Unmarshal(data, &parsed), parsed)

	shout := template.FuncMap{"shout": func(e Entry) string { return strings.ToUpper(e.Text) }}
	page := template.Must(template.New("").Funcs(shout).Parse("{{.feed.Title}}{{range .feed.Entries}} {{.}} {{shout .}}{{end}}\n"))
	fmt.Println(page.Execute(&out, map[string]any{"feed": &feed}))

	log.New(&out, "log: ", 0).Printf("%T %v", feed.Entries, feed.Entries)
	noTime := &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}}
	for _, handler := range []slog.Handler{slog.NewTextHandler(&out, noTime), slog.NewJSONHandler(&out, noTime)} {
		slog.New(handler).Info("m", "entry", Entry{"x"}, "color", Color(0), slog.Any("level", Level(2)), "err", failure{})
	}
	fmt.Print(out.String())

	out.Reset()
	type header struct{ A, B uint16 }
	var h header
	fmt.Println(binary.Write(&out, binary.BigEndian, header{1, 2}), out.Bytes(), binary.Read(&out, binary.LittleEndian, &h), h)

	fmt.Println(reflect.DeepEqual(feed, parsed), reflect.DeepEqual(feed.Entries, parsed.Entries), reflect.DeepEqual(Level(1), 1),
		reflect.DeepEqual([]any{Level(1)}, []any{Color(1)}), reflect.DeepEqual(&Plain{note: "a"}, &Plain{note: "b"}))
	t := reflect.TypeOf(Plain{})
	fmt.Println(t, t.Name(), t.Kind(), t.PkgPath(), t == reflect.TypeFor[Plain](), reflect.TypeOf(&feed).Elem().NumField(), reflect.TypeOf(1.5))
	for i := range t.NumField() {
		f := t.Field(i)
		fmt.Println(f.Name, f.Type, f.Tag.Get("json"), f.IsExported())
	}
}

type failure struct{}

func (failure) Error() string { return "failed" }

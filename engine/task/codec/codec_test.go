package codec

import (
	"bytes"
	"cmp"
	"math"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
	"time"
	"unsafe"

	"goshell/engine/task/record"
)

type everything struct {
	Flag     bool
	Small    int8
	Byte     uint8
	Short    uint16
	Rune     rune
	Int      int
	Big      uint64
	Single   float32
	Floats   []float64
	Complex  complex128
	Text     string
	Bytes    []byte
	Grid     [2][]int16
	Nested   map[string][]string
	Optional *struct{ A, B *int }
	Empty    []struct{}
}

func seeded() *quick.Config { return &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))} }

func roundTrip[T any](value T) (decoded T) {
	set := new(Set)
	if rest := set.Decode(set.Append(nil, &value), &decoded); len(rest) > 0 {
		panic("bytes are left over")
	}
	return decoded
}

func TestValuesRoundTrip(t *testing.T) {
	if err := quick.Check(func(v everything) bool { return reflect.DeepEqual(roundTrip(v), v) }, seeded()); err != nil {
		t.Error(err)
	}
	json := map[string]any{"a": []any{1.5, "x", nil, true, int8(3)}, "b": map[string]any{}, "c": []any(nil)}
	if got := roundTrip(json); !reflect.DeepEqual(got, json) {
		t.Errorf("got %#v, want %#v", got, json)
	}
}

func TestDecodedSlicesShareNothing(t *testing.T) {
	rows := roundTrip([][]int{{1}, {2}})
	if rows[0] = append(rows[0], 9); rows[1][0] != 2 {
		t.Errorf("appending to one row changed the next: %v", rows)
	}
}

func TestTimesKeepTheirZone(t *testing.T) {
	times := []time.Time{{}, time.Unix(5, 7).UTC(), time.Unix(-1e10, 0).In(time.FixedZone("", 3600)), time.Unix(0, 0).In(time.FixedZone("EST", 7))}
	if paris, err := time.LoadLocation("Europe/Paris"); err == nil {
		times = append(times, time.Unix(0, 0).In(paris))
	}
	for _, want := range times {
		// Half a year on, a named location has changed its offset and a fixed zone has not.
		if got := roundTrip(want); got.AddDate(10, 6, 0).String() != want.AddDate(10, 6, 0).String() || got.IsZero() != want.IsZero() {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEqualKeysHaveOneIdentity(t *testing.T) {
	type key struct {
		number float64
		at     time.Time
	}
	id := func(k key) string { return string((&Set{Identity: true}).Append(nil, &k)) }
	now := time.Unix(9, 0)
	if id(key{0, now}) != id(key{math.Copysign(0, -1), now.In(time.FixedZone("", 60))}) || id(key{number: math.NaN()}) != id(key{number: -math.NaN()}) {
		t.Error("equal keys differ")
	}
	if id(key{0, now}) == id(key{0, now.Add(1)}) {
		t.Error("different instants match")
	}
}

func TestCycleIsAnError(t *testing.T) {
	type ring struct{ next *ring }
	r := new(ring)
	r.next = r
	err := func() (err error) {
		defer record.Catch(&err)
		roundTrip(r)
		return nil
	}()
	if err == nil || !strings.Contains(err.Error(), "points back to itself") {
		t.Errorf("got %v", err)
	}
}

func TestOrderAgreesWithCompare(t *testing.T) {
	type key struct {
		text   string
		number float64
		small  int8
		count  uint32
	}
	texts := []string{"", "\x00", "\x00\x00", "\x00\x01", "\x01", "a", "a\x00", "ab", "\xff"}
	numbers := []float64{math.NaN(), math.Inf(-1), -2, -1e-310, math.Copysign(0, -1), 0, 1e-310, 3, math.Inf(1)}
	random, order := rand.New(rand.NewSource(1)), OrderOf(reflect.TypeFor[key]())
	draw := func() key {
		return key{texts[random.Intn(len(texts))], numbers[random.Intn(len(numbers))], int8(random.Intn(3) - 1), uint32(random.Intn(3)) << 30}
	}
	for range 20_000 {
		a, b := draw(), draw()
		want := cmp.Or(cmp.Compare(a.text, b.text), cmp.Compare(a.number, b.number), cmp.Compare(a.small, b.small), cmp.Compare(a.count, b.count))
		x, y := order(nil, unsafe.Pointer(&a)), order(nil, unsafe.Pointer(&b))
		if bytes.Compare(x, y) != want || want != 0 && bytes.HasPrefix(x, y) {
			t.Fatalf("%+v against %+v: %x and %x, want order %d", a, b, x, y, want)
		}
	}
}

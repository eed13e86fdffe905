package quick

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
)

func randomText(r *rand.Rand, longest int, pieces ...string) string {
	var text strings.Builder
	pieces = pieces[:1+r.IntN(len(pieces))] // so that many texts have none of the later ones
	for range r.IntN(1 + r.IntN(longest)) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func same(t *testing.T, call, text string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s of %q: got %#v, want %#v", call, text, got, want)
	}
}

func sameSlice(t *testing.T, call, text string, got, want []string) {
	t.Helper()
	same(t, call, text, got, want)
	same(t, "the capacity of "+call, text, cap(got), cap(want))
}

func TestTextFunctionsAgreeWithStrings(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		text := randomText(r, 150, "a", " ", "word", ",", "Z", "z", "A", "@[`{", "\t", "\r", "\n\v\f", "\x00", "\x08\x0e\x1f!\x7f",
			"é", "É", "\xa0", "\x89", "\xac", "\xc2", "—", "\u0085", "\u00a0", "\u2003")
		room := [][]string{nil, {}, make([]string, 3), new(Room)[:], make([]string, 0, 200)}[r.IntN(5)]
		separator := []string{",", " ", "\x00", "\xac", "", "a "}[r.IntN(6)]
		sameSlice(t, "Fields", text, Fields(room, text), strings.Fields(text))
		sameSlice(t, "Split", text, Split(room, text, separator), strings.Split(text, separator))
		sameSlice(t, "FieldsFunc", text, FieldsFunc(room, text, unicode.IsLower), strings.FieldsFunc(text, unicode.IsLower))
		same(t, "ToLower", text, ToLower(text), strings.ToLower(text))
		same(t, "ToUpper", text, ToUpper(text), strings.ToUpper(text))
	}
}

func TestFieldsKnowsEverySpace(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if text := "a" + string(r) + "b"; unicode.IsSpace(r) {
			sameSlice(t, "Fields", text, Fields(new(Room)[:], text), []string{"a", "b"})
		}
	}
}

func TestParseFloatAgreesWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		text := randomText(r, 6, "0", "7", ".", "-", "99999", "+", "e", "_", "x", "inf", " ", "/", ":")
		if r.IntN(2) == 0 {
			text = strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(17)), 'f', r.IntN(17), 64)
		}
		size := []int{64, 64, 32, 0}[r.IntN(4)]
		same(t, "ParseFloat", text, fmt.Sprint(ParseFloat(text, size)), fmt.Sprint(strconv.ParseFloat(text, size)))
	}
}

func TestParseTimeAgreesWithTime(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	aligned := 0
	for range 50_000 {
		layout := randomText(r, 12, "2006", "01", "-", "02", " ", "15", ":", "04", "05", "Jan", "/", "T", "-0700", "0", "2", "uary", ".", "_", "07")
		if r.IntN(2) == 0 {
			layout = []string{time.DateTime, time.DateOnly, time.RFC3339, "02/Jan/2006:15:04:05 -0700", "20060102-0700"}[r.IntN(5)]
		}
		zone := time.FixedZone("", (r.IntN(5)-2)*r.IntN(50_000))
		value := []byte(time.Unix(r.Int64N(1<<33)-1<<32, 0).In(zone).Format(layout))
		if len(value) > 0 && r.IntN(2) == 0 {
			value[r.IntN(len(value))] = "0123469 +-Zam"[r.IntN(13)]
		}
		got, gotErr := ParseTime(layout, string(value))
		want, wantErr := time.Parse(layout, string(value))
		same(t, "ParseTime with "+layout, string(value), []any{got, gotErr}, []any{want, wantErr})
		if _, ok := parseAligned(layout, string(value)); ok {
			aligned++
		}
	}
	if aligned < 10_000 {
		t.Errorf("only %d times took the quick way", aligned)
	}
}

package input

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"goshell/engine/task/source"
)

func readCSV[T any](t *testing.T, content string, request Request) outcome[T] {
	t.Helper()
	request.Path, request.Format = "a.csv", source.CSV
	return read[T](t, folder(t, "a.csv", content), request)
}

type sale struct {
	FullName string
	Qty      int
	Price    float64
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for name, content := range map[string]string{
		"plain":         "FullName,Qty,Price\nAda,1,2.5\nBen,-3,4\n",
		"any order":     "PRICE,extra,full_name,qty\n2.5,x,Ada,1\n4,y,Ben,-3",
		"semicolons":    "\ufeffFull Name;Qty;Price\r\nAda;1;2.5\r\nBen;-3;4\r\n",
		"tabs":          "full-name\tqty\tprice\tnote, or two, or three, or more\rAda\t1\t2.5\t\rBen\t-3\t4\t\r",
		"all quoted":    `"FullName","Qty","Price"` + "\n" + `"Ada","1","2.5"` + "\n" + `"","",""` + "\n" + `"Ben","-3","4"`,
		"blank rows":    "\n,,\nFullName,Qty,Price\n\nAda,1,2.5\n,,\n  \nBen,-3,4\n\n",
		"padded":        "FullName, Qty, Price\nAda , 1, 2.5\n \"Ben\" , -3, 4\n",
		"empty columns": ",FullName,Qty,Price,,\n0,Ada,1,2.5,,\n1,Ben,-3,4\n",
		"declared":      "sep=|\nFullName|Qty|Price\nAda|1.0|25e-1\nBen|\u22123|+4.\n",
		"joined":        "FullName,Qty,Price\nAda,1,2.5\n\ufeffFullName,Qty,Price\nBen,-3,4\n",
		"broken header": "FullName,\"a\nb\",Qty,Price\nAda,,1,2.5\nBen,,-3,4\n",
		"packed":        gzipped(t, "\nFullName,Qty,Price\nAda,1,2.5\nBen,-3,4\n"),
	} {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{1, 3, len(content)} {
				readCSV[sale](t, content, Request{Partitions: n}).want(t, sale{"Ada", 1, 2.5}, sale{"Ben", -3, 4})
			}
		})
	}
	readCSV[sale](t, "", Request{}).want(t)
	readCSV[sale](t, "FullName;Qty;Price\nAda;1;1.400\nBen;1;0.125", Request{Partitions: 9}).want(t, sale{"Ada", 1, 1.4}, sale{"Ben", 1, 0.125})
	readCSV[sale](t, "\"Sales\n\nFullName,Qty,Price\n5\" disk,1,2", Request{SkipHeader: 1, Partitions: 30}).want(t, sale{`5" disk`, 1, 2})
	readCSV[map[string]string](t, "zz;a\n1;\"x;y\"\n", Request{}).want(t, map[string]string{"zz": "1", "a": "x;y"})
}

func TestCSVErrorsNameThePlaceAndCause(t *testing.T) {
	const top = "FullName,Qty,Price\n\"A\nda\",1,2\n"
	for content, want := range map[string]string{
		top + "Ben,x,2":     `a.csv line 4, column 2 ("Qty"): "x" is not a number`,
		top + "Ben,,2":      `line 4, column 2 ("Qty"): the value is empty, which int cannot hold; use *int`,
		top + "Ben,1.5,2":   `"1.5" is not written as a whole number`,
		top + "Ben,1.000,2": `"1.000" may have a decimal point or grouped digits`,
		"FullName;Qty;Price\nAda;1;12\nBen;1;1.400": `line 3, column 3 ("Price"): "1.400" may have a decimal point or grouped digits`,
		top + "Ben,99999999999999999999,2":          "out of range for int",
		top + `Ben,1,"2,5"`:                         `column 3 ("Price"): "2,5" has a decimal comma`,
		top + `Ben,1,"1,234"`:                       "may have a decimal comma or grouped digits",
		top + `Ben,1,"1,234.5"`:                     "has grouped digits",
		top + "Ben,1,$2":                            "currency",
		top + "Ben,1,2,5":                           "line 4, column 4: the header has 3 columns but this row has 4",
		top + "Total,1":                             `line 4, column 3 ("Price"): the header has 3 columns but this row has 2`,
		top + `"B"en,1,2`:                           "line 4, column 1: text follows the closing quote",
		top + "\"Ben,1,2\nCleo,1,2\n":               "line 4: a quote opens here and is never closed",
		"Sales, 2024\n\n" + top:                     "a.csv line 1 is not the header, which seems to be on line 3; pass SkipHeader(2)",
		"FullName,Quantity,Price\nAda,1,2":          `no column matches the field Qty; the header has "FullName", "Quantity", "Price"`,
		"FullName,Qty,Price,Price\nAda,1,2,3":       `columns 3 and 4 are both named "Price"`,
		"\"FullName,Qty,Price\nFullName;\"Qty\"":    "line 1",
	} {
		for _, n := range []int{1, 4, len(content)} {
			wantError(t, readCSV[sale](t, content, Request{Partitions: n}).err, want)
		}
	}
	wantError(t, readCSV[map[string]string](t, "Sales\na;b\n1;2\n", Request{}).err, "SkipHeader(1)")
	wantError(t, readCSV[map[string]string](t, "a,a\n1,2\n", Request{}).err, "both named")
	wantError(t, readCSV[struct{ Tags []string }](t, "", Request{}).err, "field Tags: a CSV cell cannot be read as []string")
	wantError(t, readCSV[int](t, "", Request{}).err, "use a struct")
}

func TestCSVSkipBad(t *testing.T) {
	got := readCSV[sale](t, "FullName,Qty,Price\nAda,1,2\nBen,x,2\n\nCleo,3,4\n", Request{SkipBad: true, Partitions: 3})
	got.want(t, sale{"Ada", 1, 2}, sale{"Cleo", 3, 4})
	if want := `["Ben,x,2" (a.csv line 3): column 2 ("Qty"): "x" is not a number]`; fmt.Sprint(got.skipped) != want || got.place(1) != "a.csv line 5" {
		t.Errorf("skipped %s, and the last row is at %s", got.skipped, got.place(1))
	}
}

func TestCSVTypes(t *testing.T) {
	type Base struct{ ID uint8 }
	type row struct {
		Base
		_      int
		paid   bool
		Euros  float32 `csv:"amount" decimal:","`
		Age    *int
		Note   *string   `json:"remark"`
		Day    time.Time `layout:"2/1/2006"`
		Unread []int     `csv:"-"`
		Absent float64   `csv:",omitempty"`
	}
	readCSV[row](t, "id;paid;amount;age;remark;day\n200;Yes;1.234,5;NA;NA;01/02/2024\n1;FALSE;0,25;7;;31/12/1999\n", Request{}).want(t,
		row{Base: Base{200}, paid: true, Euros: 1234.5, Note: new("NA"), Day: time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC)},
		row{Base: Base{1}, Euros: 0.25, Age: new(7), Day: time.Date(1999, 12, 31, 0, 0, 0, 0, time.UTC)})
	wantError(t, readCSV[row](t, "id;paid;amount;age;remark;day\n1;no;2.5;;;1/1/2000", Request{}).err, `"2.5" is not a number with the decimal mark ","`)
}

func TestCSVDates(t *testing.T) {
	type row struct{ At time.Time }
	for text, want := range map[string]string{
		"2024-03-31": "2024-03-31T00:00:00Z", "2024/3/1": "2024-03-01T00:00:00Z", "1-Mar-2024": "2024-03-01T00:00:00Z", "March 1, 2024": "2024-03-01T00:00:00Z",
		"2024-03-31 14:30:05.5": "2024-03-31T14:30:05.5Z", "2024-03-31T14:30": "2024-03-31T14:30:00Z", "2024-03-31 2:30 PM": "2024-03-31T14:30:00Z",
		"2024-03-31T14:30:00+02:00": "2024-03-31T14:30:00+02:00", "2024-03-31 14:30:00+02": "2024-03-31T14:30:00+02:00",
	} {
		got := readCSV[row](t, "at\n\""+text+"\"", Request{})
		if got.err != nil || got.values[0].At.Format(time.RFC3339Nano) != want {
			t.Errorf("%s gave %v, %v; want %s", text, got.values, got.err, want)
		}
	}
	wantError(t, readCSV[row](t, "at\n01/02/2024", Request{}).err, `line 2, column 1 ("at")`, `layout:"2/1/2006"`, `layout:"1/2/2006"`)
	wantError(t, readCSV[row](t, "at\n2024-02-30", Request{}).err, "is not a date")
}

func TestCSVFloatsRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	texts := []string{"-0", "-0.0"}
	for range 5000 {
		texts = append(texts, strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(12)), 'f', random.IntN(14), 64))
	}
	got := readCSV[struct{ X float64 }](t, "x\n"+strings.Join(texts, "\n"), Request{})
	must(t, got.err)
	for i, text := range texts {
		if want, _ := strconv.ParseFloat(text, 64); math.Float64bits(got.values[i].X) != math.Float64bits(want) {
			t.Errorf("%s was read as %v", text, got.values[i].X)
		}
	}
}

type threeCells struct{ A, B, C string }

func TestCSVRowsAreTheSameAtEverySplitPosition(t *testing.T) {
	c := folder(t)
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 40 {
		count, longest := 8, 5
		if round%10 == 0 {
			count, longest = 30, 9000
		}
		cell := func() string {
			var text strings.Builder
			for range random.IntN(longest) {
				text.WriteByte("\n\n,\"x"[random.IntN(5-round%20/10*2)])
			}
			return text.String()
		}
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.UseCRLF = round%2 == 0
		must(t, w.Write([]string{"a", "b", "c"}))
		var want []threeCells
		for range count {
			row := threeCells{cell(), "b" + cell(), cell()}
			want = append(want, row)
			must(t, w.Write([]string{row.A, row.B, row.C}))
		}
		w.Flush()
		write(t, "a.csv", content.String())
		for _, n := range []int{1, 2, 5, min(content.Len(), 300/count*4)} {
			read[threeCells](t, c, Request{Path: "a.csv", Format: source.CSV, Partitions: n}).want(t, want...)
		}
	}
}

func TestCSVCellThatLooksLikeRows(t *testing.T) {
	rows := strings.Repeat("1,2,"+strings.Repeat("3", 995)+"\n", 3500)
	plain := threeCells{"1", "2", strings.Repeat("3", 995)}
	var want []threeCells
	for range 7000 {
		want = append(want, plain)
	}
	readCSV[threeCells](t, "a,b,c\n"+rows+rows+"x,\""+rows+"\",y\n", Request{Partitions: 7}).want(t, append(want, threeCells{"x", rows, "y"})...)
	for _, n := range []int{1, 7} {
		wantError(t, readCSV[threeCells](t, "a,b,c\n\"x,y,z\n"+rows+rows, Request{Partitions: n, SkipBad: true}).err, "line 2", "not closed within 4 MB")
	}
}

package generic

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// outcome runs f on a copy of s, and describes its results, or that it panicked, and all of the copy.
func outcome(s []float64, f func([]float64) any) (text string) {
	own := slices.Clone(s[:cap(s)])[:len(s):cap(s)]
	defer func() { text += fmt.Sprint(recover() != nil, own[:cap(own)]) }()
	result := f(own)
	if list, ok := result.([]float64); ok {
		return fmt.Sprint(list, list == nil, cap(list))
	}
	return fmt.Sprint(result)
}

func both[A, B any](a A, b B) any { return fmt.Sprint(a, b) }

func TestSlicesMatchTheStandardOnes(t *testing.T) {
	type S = []float64
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 { return S{math.NaN(), math.Copysign(0, -1), 0, 1, 1.5, 2, 2.5, 3}[random.IntN(8)] }
	coarse := func(a, b float64) int { return cmp.Compare(math.Floor(a), math.Floor(b)) }
	near := func(a, b float64) bool { return math.Abs(a-b) < 1 }
	for round := range 400 {
		var s, other S
		for range random.IntN(4 + round/10) {
			s, other = append(s, number()), append(other, number())[random.IntN(2):]
		}
		i, j, x := random.IntN(len(s)+2)-1, random.IntN(len(s)+2), number()
		big := func(e float64) bool { return e > x }
		for name, pair := range map[string][2]func(S) any{
			"Insert":      {func(s S) any { return SlicesInsert(s, i, other...) }, func(s S) any { return slices.Insert(s, i, other...) }},
			"InsertOwn":   {func(s S) any { return SlicesInsert(s, i, s[j/2:]...) }, func(s S) any { return slices.Insert(s, i, s[j/2:]...) }},
			"Replace":     {func(s S) any { return SlicesReplace(s, i, min(j, len(s)), other...) }, func(s S) any { return slices.Replace(s, i, min(j, len(s)), other...) }},
			"Delete":      {func(s S) any { return SlicesDelete(s, i, j) }, func(s S) any { return slices.Delete(s, i, j) }},
			"DeleteFunc":  {func(s S) any { return SlicesDeleteFunc(s, big) }, func(s S) any { return slices.DeleteFunc(s, big) }},
			"Compact":     {func(s S) any { return SlicesCompact(s) }, func(s S) any { return slices.Compact(s) }},
			"CompactFunc": {func(s S) any { return SlicesCompactFunc(s, near) }, func(s S) any { return slices.CompactFunc(s, near) }},
			"Clone":       {func(s S) any { return SlicesClone(s) }, func(s S) any { return slices.Clone(s) }},
			"Grow":        {func(s S) any { return SlicesGrow(s, i) }, func(s S) any { return slices.Grow(s, i) }},
			"Clip":        {func(s S) any { return SlicesClip(s) }, func(s S) any { return slices.Clip(s) }},
			"Concat":      {func(s S) any { return SlicesConcat(s, other) }, func(s S) any { return slices.Concat(s, other) }},
			"Repeat":      {func(s S) any { return SlicesRepeat(s, i) }, func(s S) any { return slices.Repeat(s, i) }},
			"Reverse":     {func(s S) any { SlicesReverse(s); return 0 }, func(s S) any { slices.Reverse(s); return 0 }},
			"Sort":        {func(s S) any { SlicesSort(s); return 0 }, func(s S) any { slices.Sort(s); return 0 }},
			"SortFunc":    {func(s S) any { SlicesSortFunc(s, coarse); return 0 }, func(s S) any { slices.SortFunc(s, coarse); return 0 }},
			"SortStable":  {func(s S) any { SlicesSortStableFunc(s, coarse); return 0 }, func(s S) any { slices.SortStableFunc(s, coarse); return 0 }},
			"IsSorted":    {func(s S) any { return both(SlicesIsSorted(s), SlicesIsSortedFunc(s, coarse)) }, func(s S) any { return both(slices.IsSorted(s), slices.IsSortedFunc(s, coarse)) }},
			"MinMax":      {func(s S) any { return both(SlicesMin(s), SlicesMax(s)) }, func(s S) any { return both(slices.Min(s), slices.Max(s)) }},
			"MinMaxFunc":  {func(s S) any { return both(SlicesMinFunc(s, coarse), SlicesMaxFunc(s, coarse)) }, func(s S) any { return both(slices.MinFunc(s, coarse), slices.MaxFunc(s, coarse)) }},
			"Search":      {func(s S) any { return both(SlicesBinarySearch(s, x)) }, func(s S) any { return both(slices.BinarySearch(s, x)) }},
			"SearchFunc":  {func(s S) any { return both(SlicesBinarySearchFunc(s, x, coarse)) }, func(s S) any { return both(slices.BinarySearchFunc(s, x, coarse)) }},
			"Index":       {func(s S) any { return both(SlicesIndex(s, x), SlicesIndexFunc(s, big)) }, func(s S) any { return both(slices.Index(s, x), slices.IndexFunc(s, big)) }},
			"Contains":    {func(s S) any { return both(SlicesContains(s, x), SlicesContainsFunc(s, big)) }, func(s S) any { return both(slices.Contains(s, x), slices.ContainsFunc(s, big)) }},
			"Equal":       {func(s S) any { return both(SlicesEqual(s, s), SlicesEqualFunc(s, other, near)) }, func(s S) any { return both(slices.Equal(s, slices.Clone(s)), slices.EqualFunc(s, other, near)) }},
			"Compare":     {func(s S) any { return both(SlicesCompare(s, other), SlicesCompareFunc(s, other, coarse)) }, func(s S) any { return both(slices.Compare(s, other), slices.CompareFunc(s, other, coarse)) }},
			"Chunk":       {func(s S) any { return SlicesCollect(SlicesChunk(s, i)) }, func(s S) any { return slices.Collect(slices.Chunk(s, i)) }},
			"Sorted":      {func(s S) any { return fmt.Sprint(SlicesSorted(SlicesValues(s))) }, func(s S) any { return fmt.Sprint(slices.Sorted(slices.Values(s))) }},
			"All":         {func(s S) any { return both(MapsCollect(SlicesAll(s)), firstTwo(SlicesBackward(s))) }, func(s S) any { return both(maps.Collect(slices.All(s)), firstTwo(slices.Backward(s))) }},
			"cmp":         {func(s S) any { return both(CmpCompare(s[0], x), both(CmpLess(s[0], x), CmpOr(s...))) }, func(s S) any { return both(cmp.Compare(s[0], x), both(cmp.Less(s[0], x), cmp.Or(s...))) }},
		} {
			if got, want := outcome(s, pair[0]), outcome(s, pair[1]); got != want {
				t.Fatalf("%s of %v with %d, %d, %v, %v:\ngot  %s\nwant %s", name, s, i, j, x, other, got, want)
			}
		}
	}
}

func firstTwo(seq iter.Seq2[int, float64]) (text string) {
	next, stop := IterPull2(seq)
	defer stop()
	return fmt.Sprint(next()) + fmt.Sprint(next())
}

func TestMaps(t *testing.T) {
	m := map[string]int{"a": 1, "b": 2, "c": 3}
	odd := MapsClone(m)
	MapsDeleteFunc(odd, func(_ string, v int) bool { return v%2 == 0 })
	got := fmt.Sprint(odd, slices.Sorted(MapsKeys(m)), slices.Sorted(MapsValues(m)), MapsCollect(MapsAll(m)),
		MapsEqual(m, odd), MapsEqual(m, maps.Clone(m)), MapsClone(map[int]int(nil)) == nil)
	if want := "map[a:1 c:3] [a b c] [1 2 3] map[a:1 b:2 c:3] false true true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPullPassesOnPanics(t *testing.T) {
	next, _ := IterPull(func(func(int) bool) { panic("inside") })
	defer func() {
		if got := recover(); got != "inside" {
			t.Errorf("got %v", got)
		}
	}()
	next()
}

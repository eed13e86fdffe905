package generic

import (
	"cmp"
	"iter"
	"slices"
	"sort"
)

// SlicesAll is slices.All.
func SlicesAll[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); i++ {
		}
	}
}

// SlicesBackward is slices.Backward.
func SlicesBackward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for n := len(s); n > 0 && yield(n-1, s[n-1]); n-- {
		}
	}
}

// SlicesValues is slices.Values.
func SlicesValues[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); i++ {
		}
	}
}

// SlicesAppendSeq is slices.AppendSeq.
func SlicesAppendSeq[S ~[]E, E any](s S, seq iter.Seq[E]) S {
	seq(func(e E) bool {
		s = append(s, e)
		return true
	})
	return s
}

// SlicesCollect is slices.Collect.
func SlicesCollect[E any](seq iter.Seq[E]) []E {
	var none []E
	return slices.AppendSeq(none, seq)
}

// SlicesSorted is slices.Sorted.
func SlicesSorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	all := slices.Collect(seq)
	slices.Sort(all)
	return all
}

// SlicesSortedFunc is slices.SortedFunc.
func SlicesSortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	all := slices.Collect(seq)
	slices.SortFunc(all, compare)
	return all
}

// SlicesSortedStableFunc is slices.SortedStableFunc.
func SlicesSortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	all := slices.Collect(seq)
	slices.SortStableFunc(all, compare)
	return all
}

// SlicesChunk is slices.Chunk.
func SlicesChunk[S ~[]E, E any](s S, n int) iter.Seq[S] {
	if n <= 0 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				break
			}
			rest = rest[size:]
		}
	}
}

// SlicesSort is slices.Sort.
func SlicesSort[S ~[]E, E cmp.Ordered](s S) {
	switch native := any([]E(s)).(type) {
	case []int:
		sort.Ints(native)
	case []string:
		sort.Strings(native)
	case []float64:
		sort.Float64s(native)
	default:
		sort.Slice(s, func(i, j int) bool { return cmp.Less(s[i], s[j]) })
	}
}

// SlicesSortFunc is slices.SortFunc.
func SlicesSortFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.Slice(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

// SlicesSortStableFunc is slices.SortStableFunc.
func SlicesSortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

// SlicesIsSorted is slices.IsSorted.
func SlicesIsSorted[S ~[]E, E cmp.Ordered](s S) bool {
	return slices.IsSortedFunc(s, cmp.Compare[E])
}

// SlicesIsSortedFunc is slices.IsSortedFunc.
func SlicesIsSortedFunc[S ~[]E, E any](s S, compare func(a, b E) int) bool {
	last := len(s) - 1
	for last > 0 && compare(s[last], s[last-1]) >= 0 {
		last--
	}
	return last <= 0
}

// SlicesMin is slices.Min.
func SlicesMin[S ~[]E, E cmp.Ordered](s S) E {
	if len(s) == 0 {
		panic("slices.Min: empty list")
	}
	least := s[0]
	for _, e := range s[1:] {
		least = min(least, e)
	}
	return least
}

// SlicesMax is slices.Max.
func SlicesMax[S ~[]E, E cmp.Ordered](s S) E {
	if len(s) == 0 {
		panic("slices.Max: empty list")
	}
	greatest := s[0]
	for _, e := range s[1:] {
		greatest = max(greatest, e)
	}
	return greatest
}

// SlicesMinFunc is slices.MinFunc.
func SlicesMinFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	if len(s) == 0 {
		panic("slices.MinFunc: empty list")
	}
	least := s[0]
	for _, e := range s[1:] {
		if compare(e, least) < 0 {
			least = e
		}
	}
	return least
}

// SlicesMaxFunc is slices.MaxFunc.
func SlicesMaxFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	if len(s) == 0 {
		panic("slices.MaxFunc: empty list")
	}
	greatest := s[0]
	for _, e := range s[1:] {
		if compare(e, greatest) > 0 {
			greatest = e
		}
	}
	return greatest
}

// SlicesBinarySearch is slices.BinarySearch.
func SlicesBinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return slices.BinarySearchFunc(s, target, cmp.Compare[E])
}

// SlicesBinarySearchFunc is slices.BinarySearchFunc.
func SlicesBinarySearchFunc[S ~[]E, E, T any](s S, target T, compare func(E, T) int) (int, bool) {
	at := sort.Search(len(s), func(i int) bool { return compare(s[i], target) >= 0 })
	return at, at < len(s) && compare(s[at], target) == 0
}

// SlicesEqual is slices.Equal.
func SlicesEqual[S ~[]E, E comparable](a, b S) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		same = a[i] == b[i]
	}
	return same
}

// SlicesEqualFunc is slices.EqualFunc.
func SlicesEqualFunc[A ~[]X, B ~[]Y, X, Y any](a A, b B, equal func(X, Y) bool) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		same = equal(a[i], b[i])
	}
	return same
}

// SlicesCompare is slices.Compare.
func SlicesCompare[S ~[]E, E cmp.Ordered](a, b S) int {
	return slices.CompareFunc(a, b, cmp.Compare[E])
}

// SlicesCompareFunc is slices.CompareFunc.
func SlicesCompareFunc[A ~[]X, B ~[]Y, X, Y any](a A, b B, compare func(X, Y) int) int {
	for i := range min(len(a), len(b)) {
		if order := compare(a[i], b[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// SlicesIndex is slices.Index.
func SlicesIndex[S ~[]E, E comparable](s S, want E) int {
	for i, e := range s {
		if e == want {
			return i
		}
	}
	return -1
}

// SlicesIndexFunc is slices.IndexFunc.
func SlicesIndexFunc[S ~[]E, E any](s S, matches func(E) bool) int {
	for i, e := range s {
		if matches(e) {
			return i
		}
	}
	return -1
}

// SlicesContains is slices.Contains.
func SlicesContains[S ~[]E, E comparable](s S, want E) bool {
	return slices.Index(s, want) != -1
}

// SlicesContainsFunc is slices.ContainsFunc.
func SlicesContainsFunc[S ~[]E, E any](s S, matches func(E) bool) bool {
	return slices.IndexFunc(s, matches) != -1
}

// SlicesInsert is slices.Insert.
func SlicesInsert[S ~[]E, E any](s S, at int, more ...E) S {
	_ = s[at:]
	return slices.Replace(s, at, at, more...)
}

// SlicesReplace is slices.Replace.
func SlicesReplace[S ~[]E, E any](s S, from, to int, more ...E) S {
	_ = s[from:to]
	tail := s[to:]
	size := from + len(more) + len(tail)
	more = slices.Clone(more) // it may be part of s
	var out S
	if size <= cap(s) {
		out = s[:size]
	} else {
		out = append(s[:from], make(S, size-from)...)
	}
	copy(out[from+len(more):], tail)
	copy(out[from:], more)
	if size < len(s) {
		clear(s[size:])
	}
	return out
}

// SlicesDelete is slices.Delete.
func SlicesDelete[S ~[]E, E any](s S, from, to int) S {
	_ = s[from:to:len(s)]
	size := from + copy(s[from:], s[to:])
	clear(s[size:])
	return s[:size]
}

// SlicesDeleteFunc is slices.DeleteFunc.
func SlicesDeleteFunc[S ~[]E, E any](s S, unwanted func(E) bool) S {
	kept := 0
	for _, e := range s {
		if !unwanted(e) {
			s[kept] = e
			kept++
		}
	}
	clear(s[kept:])
	return s[:kept]
}

// SlicesClone is slices.Clone.
func SlicesClone[S ~[]E, E any](s S) S {
	if s == nil {
		return s
	}
	return append(make(S, 0), s...)
}

// SlicesCompact is slices.Compact.
func SlicesCompact[S ~[]E, E comparable](s S) S {
	return slices.CompactFunc(s, func(a, b E) bool { return a == b })
}

// SlicesCompactFunc is slices.CompactFunc.
func SlicesCompactFunc[S ~[]E, E any](s S, equal func(E, E) bool) S {
	kept := 0
	var previous E
	for i, e := range s {
		if i == 0 || !equal(e, previous) {
			s[kept] = e
			kept++
		}
		previous = e
	}
	clear(s[kept:])
	return s[:kept]
}

// SlicesGrow is slices.Grow.
func SlicesGrow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	if len(s)+n <= cap(s) {
		return s
	}
	return append(s[:cap(s)], make(S, len(s)+n-cap(s))...)[:len(s)]
}

// SlicesClip is slices.Clip.
func SlicesClip[S ~[]E, E any](s S) S {
	n := len(s)
	return s[0:n:n]
}

// SlicesReverse is slices.Reverse.
func SlicesReverse[S ~[]E, E any](s S) {
	for i := range len(s) / 2 {
		mirror := len(s) - 1 - i
		s[i], s[mirror] = s[mirror], s[i]
	}
}

// SlicesConcat is slices.Concat.
func SlicesConcat[S ~[]E, E any](parts ...S) S {
	total := 0
	for i := range parts {
		total += len(parts[i])
	}
	all := slices.Grow(S(nil), total)
	for i := range parts {
		all = append(all, parts[i]...)
	}
	return all
}

// SlicesRepeat is slices.Repeat.
func SlicesRepeat[S ~[]E, E any](s S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(s) > int(^uint(0)>>1)/count {
		panic("the result of (len(x) * count) overflows")
	}
	all := make(S, len(s)*count)
	for filled := copy(all, s); filled < len(all); filled *= 2 {
		copy(all[filled:], all[:filled])
	}
	return all
}

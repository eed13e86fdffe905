package task

import "reflect"

// Summer is a Combiner whose fold adds ints, int64s or float64s. That is the
// commonest fold, and the interpreter would spend most of a word count on it.
func (s *Segment) Summer(keys, values, totals any, merging bool) *Combiner {
	folds := map[reflect.Kind]func([]uint32){
		reflect.Int: sum[int](values, totals), reflect.Int64: sum[int64](values, totals), reflect.Float64: sum[float64](values, totals),
	}
	return s.Combiner(keys, values, totals, merging, folds[reflect.TypeOf(values).Elem().Elem().Kind()])
}

// sum gives the fold for two pointers to slices, whose elements may have any name for T.
func sum[T int | int64 | float64](valuesPointer, totalsPointer any) func(groups []uint32) {
	valuesAt, totalsAt := reflect.ValueOf(valuesPointer).UnsafePointer(), reflect.ValueOf(totalsPointer).UnsafePointer()
	return func(groups []uint32) {
		values, totals := *(*[]T)(valuesAt), *(*[]T)(totalsAt)
		for i, group := range groups {
			if int(group) < len(totals) {
				totals[group] += values[i]
			} else {
				totals = append(totals, values[i])
			}
		}
		*(*[]T)(totalsAt) = totals
	}
}

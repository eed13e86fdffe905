package generic

import (
	"cmp"
	"errors"
	"iter"
	"math/rand/v2"
	"reflect"
	"sync"
)

// CmpLess is cmp.Less.
func CmpLess[T cmp.Ordered](a, b T) bool {
	return cmp.Compare(a, b) < 0
}

// CmpCompare is cmp.Compare.
func CmpCompare[T cmp.Ordered](a, b T) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	case a == b:
		return 0
	case a <= a: //nolint:staticcheck // only b is a NaN
		return 1
	case b <= b: //nolint:staticcheck // only a is a NaN
		return -1
	}
	return 0
}

// CmpOr is cmp.Or.
func CmpOr[T comparable](values ...T) (first T) {
	for _, v := range values {
		if v != first {
			return v
		}
	}
	return first
}

// ErrorsAsType is errors.AsType.
func ErrorsAsType[E error](err error) (found E, ok bool) {
	ok = errors.As(err, any(&found))
	return found, ok
}

// RandN is rand.N.
func RandN[N ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n N) N {
	if n < 1 {
		panic("invalid argument to N")
	}
	return N(rand.Uint64N(uint64(n)))
}

// ReflectTypeFor is reflect.TypeFor.
func ReflectTypeFor[T any]() reflect.Type {
	return reflect.TypeOf(new([0]T)).Elem().Elem()
}

// ReflectTypeAssert is reflect.TypeAssert.
func ReflectTypeAssert[T any](v reflect.Value) (T, bool) {
	held, ok := v.Interface().(T)
	return held, ok
}

// SyncOnceValue is sync.OnceValue.
func SyncOnceValue[T any](f func() T) func() T {
	var result T
	compute := sync.OnceFunc(func() { result = f() })
	return func() T {
		compute()
		return result
	}
}

// SyncOnceValues is sync.OnceValues.
func SyncOnceValues[A, B any](f func() (A, B)) func() (A, B) {
	var a A
	var b B
	compute := sync.OnceFunc(func() { a, b = f() })
	return func() (A, B) {
		compute()
		return a, b
	}
}

// IterPull2 is iter.Pull2.
func IterPull2[K, V any](seq iter.Seq2[K, V]) (func() (K, V, bool), func()) {
	type entry struct {
		key   K
		value V
	}
	next, stop := iter.Pull(func(yield func(entry) bool) {
		seq(func(key K, value V) bool { return yield(entry{key, value}) })
	})
	return func() (K, V, bool) {
		e, ok := next()
		return e.key, e.value, ok
	}, stop
}

// IterPull is iter.Pull.
func IterPull[V any](seq iter.Seq[V]) (func() (V, bool), func()) {
	// The sequence runs on a goroutine, which takes turns with its consumer.
	resume, values := make(chan bool), make(chan V)
	var started, ended bool
	var failure any
	produce := func() {
		defer close(values)
		defer func() { failure = recover() }()
		wanted := true
		seq(func(v V) bool {
			if wanted {
				values <- v
				wanted = <-resume
			}
			return wanted
		})
	}
	step := func(wanted bool) (v V, ok bool) {
		switch {
		case ended || !started && !wanted:
			ended = true
			return v, false
		case started:
			resume <- wanted
		default:
			started = true
			go produce()
		}
		v, ok = <-values
		if ended = !ok; ended && failure != nil {
			panic(failure)
		}
		return v, ok
	}
	return func() (V, bool) { return step(true) }, func() { step(false) }
}

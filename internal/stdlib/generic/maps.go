package generic

import (
	"iter"
	"maps"
)

// MapsAll is maps.All.
func MapsAll[M ~map[K]V, K comparable, V any](m M) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, value := range m {
			if !yield(key, value) {
				break
			}
		}
	}
}

// MapsKeys is maps.Keys.
func MapsKeys[M ~map[K]V, K comparable, V any](m M) iter.Seq[K] {
	return func(yield func(K) bool) {
		for key := range m {
			if !yield(key) {
				break
			}
		}
	}
}

// MapsValues is maps.Values.
func MapsValues[M ~map[K]V, K comparable, V any](m M) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, value := range m {
			if !yield(value) {
				break
			}
		}
	}
}

// MapsInsert is maps.Insert.
func MapsInsert[M ~map[K]V, K comparable, V any](m M, seq iter.Seq2[K, V]) {
	seq(func(key K, value V) bool {
		m[key] = value
		return true
	})
}

// MapsCollect is maps.Collect.
func MapsCollect[K comparable, V any](seq iter.Seq2[K, V]) map[K]V {
	all := map[K]V{}
	maps.Insert(all, seq)
	return all
}

// MapsEqual is maps.Equal.
func MapsEqual[A, B ~map[K]V, K, V comparable](a A, b B) bool {
	return maps.EqualFunc(a, b, func(x, y V) bool { return x == y })
}

// MapsEqualFunc is maps.EqualFunc.
func MapsEqualFunc[A ~map[K]X, B ~map[K]Y, K comparable, X, Y any](a A, b B, equal func(X, Y) bool) bool {
	same := len(a) == len(b)
	for key, x := range a {
		if !same {
			break
		}
		y, found := b[key]
		same = found && equal(x, y)
	}
	return same
}

// MapsClone is maps.Clone.
func MapsClone[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return m
	}
	clone := make(M, len(m))
	maps.Copy(clone, m)
	return clone
}

// MapsCopy is maps.Copy.
func MapsCopy[To, From ~map[K]V, K comparable, V any](to To, from From) {
	for key, value := range from {
		to[key] = value
	}
}

// MapsDeleteFunc is maps.DeleteFunc.
func MapsDeleteFunc[M ~map[K]V, K comparable, V any](m M, unwanted func(K, V) bool) {
	for key, value := range m {
		if unwanted(key, value) {
			delete(m, key)
		}
	}
}

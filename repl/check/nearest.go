package check

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// nearest gives the name that word is most likely a misspelling of, or "".
// Capitals and underscores do not count, and ties go to the earlier name.
func nearest(word string, names []string) string {
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	typed := plain(word)
	best, limit := "", min((len(typed)+1)/3, 3)
	if len(typed) < 3 {
		limit = 0
	}
	for _, name := range names {
		if name == word || name == "_" || strings.Contains(name, "·") {
			continue
		}
		distance := levenshtein.ComputeDistance(typed, plain(name))
		if distance == 2 && isSwap(typed, plain(name)) {
			distance = 1
		}
		if distance <= limit {
			best, limit = name, distance-1
		}
	}
	return best
}

// isSwap reports whether two words differ by two neighbouring letters changing places.
func isSwap(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "did you mean " + name + "?"
}

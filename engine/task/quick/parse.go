package quick

import (
	"math"
	"strconv"
)

// ParseFloat is strconv.ParseFloat.
func ParseFloat(text string, bitSize int) (float64, error) {
	if v, ok := Decimal(text); ok && bitSize != 32 {
		return v, nil
	}
	return strconv.ParseFloat(text, bitSize)
}

// Decimal reads a number such as -12.5, of at most 15 digits. That is a
// quotient of two exact floats, which division rounds correctly.
func Decimal(text string) (v float64, ok bool) {
	const maxDigits = 15
	var sign uint64
	if len(text) > 0 && text[0] == '-' {
		text, sign = text[1:], 1<<63
	}
	var whole int64
	i, places := 0, 0
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		whole = whole*10 + int64(text[i]-'0')
	}
	before := i
	if i < len(text) && text[i] == '.' {
		for i++; i < len(text) && text[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(text[i]-'0')
		}
		places = i - before - 1
	}
	if i < len(text) || before == 0 || before+places > maxDigits {
		return 0, false
	}
	return math.Float64frombits(math.Float64bits(float64(whole)/math.Pow10(places)) | sign), true
}

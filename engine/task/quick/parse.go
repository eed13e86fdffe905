package quick

import (
	"math"
	"strconv"
)

// ParseFloat is strconv.ParseFloat. A plain decimal of at most 15 digits is a
// quotient of two exact floats, which division rounds correctly.
func ParseFloat(text string, bitSize int) (float64, error) {
	const maxLength = 16 // with its point
	digits, sign := text, uint64(0)
	if len(text) > 0 && text[0] == '-' {
		digits, sign = text[1:], 1<<63
	}
	if len(digits) > maxLength || bitSize == 32 {
		return strconv.ParseFloat(text, bitSize)
	}
	var whole int64
	i, places := 0, 0
	for ; i < len(digits) && digits[i]-'0' <= 9; i++ {
		whole = whole*10 + int64(digits[i]-'0')
	}
	count := i
	if i < len(digits) && digits[i] == '.' {
		for i++; i < len(digits) && digits[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(digits[i]-'0')
		}
		places = i - count - 1
	}
	if count += places; i < len(digits) || count == 0 || count == maxLength {
		return strconv.ParseFloat(text, bitSize)
	}
	return math.Float64frombits(math.Float64bits(float64(whole)/math.Pow10(places)) | sign), nil
}

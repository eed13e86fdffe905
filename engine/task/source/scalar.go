package source

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"goshell/engine/task/quick"
	"goshell/engine/task/record"
)

// appendScalar encodes text as a value of a type whose shape is at most Bytes.
// The field gives the tags; it may be the zero Field.
func appendScalar(dst []byte, t *Type, field *Field, text string) ([]byte, error) {
	switch t.Shape {
	case String:
		return record.AppendString(dst, text), nil
	case Any:
		return record.AppendString(append(dst, byte(record.TagString)), text), nil
	case Bytes:
		return append(record.AppendUint(dst, uint64(len(text))+1), text...), nil
	case Int:
		if v, ok := plainInt(text); ok && t.Bits == 64 {
			return record.AppendInt(dst, v), nil
		}
	case Float:
		if t.Bits == 64 && field.Decimal != "," {
			if v, ok := quick.Decimal(text); ok {
				return record.AppendFloat64(dst, v), nil
			}
		}
	}
	if text = strings.TrimSpace(text); isMissing(text) {
		what := "the value is empty"
		if text != "" {
			what = quote(text) + " marks a missing value"
		}
		return dst, fmt.Errorf("%s, which %s cannot hold; use *%[2]s to get nil for it", what, t.Name)
	}
	switch t.Shape {
	case Bool:
		return appendBool(dst, text)
	case Time:
		return appendTime(dst, field.Layout, text)
	}
	return appendNumber(dst, t, field.Decimal, text)
}

// isMissing covers what spreadsheets, R and databases write for no value.
func isMissing(text string) bool {
	switch text {
	case "", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", `\N`:
		return true
	}
	return false
}

// plainInt reads the usual integer, which cannot overflow.
func plainInt(text string) (v int64, ok bool) {
	digits := strings.TrimPrefix(text, "-")
	if len(digits) == 0 || len(digits) > 18 {
		return 0, false
	}
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		v = 10*v + int64(digit)
	}
	if len(digits) < len(text) {
		v = -v
	}
	return v, true
}

func appendBool(dst []byte, text string) ([]byte, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1":
		return append(dst, 1), nil
	case "false", "f", "no", "n", "0":
		return append(dst, 0), nil
	}
	return dst, fmt.Errorf("%s is not true or false", quote(text))
}

func appendNumber(dst []byte, t *Type, decimal, typed string) ([]byte, error) {
	text := typed
	if rest, ok := strings.CutPrefix(text, "\u2212"); ok { // the typographic minus
		text = "-" + rest
	}
	if decimal != "" {
		var ok bool
		if text, ok = ungroup(text, decimal); !ok {
			return dst, fmt.Errorf("%s is not a number with the decimal mark %q", quote(typed), decimal)
		}
	}
	encoded, err := appendPlainNumber(dst, t, text)
	switch {
	case err == nil:
		return encoded, nil
	case errors.Is(err, strconv.ErrRange), t.Shape == Uint && isNegativeInt(text):
		return dst, fmt.Errorf("%s is out of range for %s", quote(typed), t.Name)
	}
	return dst, fmt.Errorf("%s %s", quote(typed), whyNoNumber(text, t, decimal))
}

func isNegativeInt(text string) bool {
	v, ok := plainInt(text)
	return ok && v < 0
}

func appendPlainNumber(dst []byte, t *Type, text string) ([]byte, error) {
	if t.Shape == Float {
		if strings.ContainsAny(text, "_xX") { // Go's own syntax, which no data means
			return dst, strconv.ErrSyntax
		}
		v, err := strconv.ParseFloat(text, t.Bits)
		if t.Bits == 32 {
			return record.AppendFloat32(dst, float32(v)), err
		}
		return record.AppendFloat64(dst, v), err
	}
	// Exports write 7 as 7.0 or 7.00. Three zeros may be a thousand.
	if whole, zeros, ok := strings.Cut(text, "."); ok && (zeros == "0" || zeros == "00") {
		text = whole
	}
	if t.Shape == Int {
		v, err := strconv.ParseInt(text, 10, t.Bits)
		return record.AppendInt(dst, v), err
	}
	v, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, t.Bits)
	if t.Bits == 8 {
		return append(dst, byte(v)), err
	}
	return record.AppendUint(dst, v), err
}

// ungroup rewrites a number such as 1.234,5 or 1 234.5 in Go's form.
func ungroup(text, decimal string) (plain string, ok bool) {
	whole, fraction, hasFraction := strings.Cut(text, decimal)
	groups := strings.FieldsFunc(whole, func(c rune) bool { return strings.ContainsRune(",.' \u00a0\u202f\u2019", c) })
	for i, group := range groups {
		if i > 0 && len(group) != 3 || i == 0 && len(groups) > 1 && strings.TrimLeft(group, "+-") == "0" {
			return "", false
		}
	}
	if len(groups) < 2 && strings.Join(groups, "") != whole {
		return "", false
	}
	if plain = strings.Join(groups, ""); hasFraction {
		plain += "." + fraction
	}
	return plain, true
}

const pointInDoubt = "may have a decimal point or grouped digits; say which by tagging the field `decimal:\".\"` or `decimal:\",\"`"

// mayBeThousands reports whether text is like 1.234, which much of the world reads as 1234.
func mayBeThousands(text string) bool {
	whole, fraction, _ := strings.Cut(strings.Trim(text, " +-"), ".")
	return len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && strings.Trim(whole+fraction, "0123456789") == ""
}

func whyNoNumber(text string, t *Type, decimal string) string {
	fits := func(decimal string) bool {
		plain, ok := ungroup(text, decimal)
		_, err := appendPlainNumber(nil, &Type{Shape: Float, Bits: 64}, plain)
		return ok && err == nil && plain != text
	}
	v, err := strconv.ParseFloat(text, 64)
	switch comma, point := fits(","), fits("."); {
	case mayBeThousands(text) && decimal == "":
		return pointInDoubt
	case err == nil && t.Shape != Float && !math.IsNaN(v):
		return fmt.Sprintf("is not written as a whole number, as %s needs; use float64", t.Name)
	case comma && point:
		return "may have a decimal comma or grouped digits; say which by tagging the field `decimal:\",\"` or `decimal:\".\"`"
	case comma:
		return "has a decimal comma; tag the field `decimal:\",\"` to read it"
	case point:
		return "has grouped digits; tag the field `decimal:\".\"` to read it"
	case strings.ContainsAny(text, "%$€£¥") && strings.ContainsAny(text, "0123456789"):
		return "is not a plain number, as it has a currency or percent sign; read it as a string and convert it in Map"
	}
	return "is not a number"
}

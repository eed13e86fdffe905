package source

import (
	"fmt"
	"strings"
	"time"

	"goshell/engine/task/record"
)

// appendTime reads the given layout, or else any date that can mean only one day.
// A time without a zone is in UTC.
func appendTime(dst []byte, layout, text string) ([]byte, error) {
	if layout != "" {
		t, err := time.ParseInLocation(layout, text, time.UTC)
		if err != nil {
			return dst, fmt.Errorf("%s is not a time in the layout %q", quote(text), layout)
		}
		return record.AppendTime(dst, t), nil
	}
	if t, ok := parseTime(text); ok {
		return record.AppendTime(dst, t), nil
	}
	date, _, _ := strings.Cut(text, " ")
	if mark := strings.IndexAny(date, "/-."); mark == 1 || mark == 2 {
		year := "2006"
		if len(date)-strings.LastIndexByte(date, date[mark]) == len("/06") {
			year = "06"
		}
		if parts := strings.Split(date, date[mark:mark+1]); len(parts) == 3 && strings.Trim(strings.Join(parts, ""), "0123456789") == "" {
			return dst, fmt.Errorf("%s is a date that may have the day or the month first; say which by tagging the field `layout:\"2%c1%[2]c%[3]s\"` or `layout:\"1%[2]c2%[2]c%[3]s\"`",
				quote(text), date[mark], year)
		}
	}
	return dst, fmt.Errorf("%s is not a date such as 2024-03-31 or 2024-03-31T14:30:00Z; for another form, tag the field with a time.Parse layout, as in `layout:\"Jan 2 2006\"`", quote(text))
}

func parseTime(text string) (time.Time, bool) {
	usual := time.RFC3339
	switch {
	case len(text) == len(time.DateOnly):
		usual = time.DateOnly
	case len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == ' ':
		usual = time.DateTime
	}
	if t, err := time.ParseInLocation(usual, text, time.UTC); err == nil {
		return t, true
	}
	for _, date := range [...]string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2-Jan-2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006"} {
		t, err := time.ParseInLocation(date, text, time.UTC)
		if err == nil {
			return t, true
		}
		if failure, ok := err.(*time.ParseError); !ok || failure.LayoutElem != "" {
			continue // the date itself does not fit; else there is text after it
		}
		separator := " "
		if strings.Contains(text, "T") && !strings.Contains(text, " ") {
			separator = "T"
		}
		for _, clock := range [...]string{"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04:05 Z07:00", "15:04:05 Z0700",
			"15:04:05 UTC", "15:04:05 GMT", "15:04:05 -0700 MST", "15:04", "15:04Z07:00", "3:04:05 PM", "3:04 PM"} {
			if t, err := time.ParseInLocation(date+separator+clock, text, time.UTC); err == nil {
				return t, true
			}
		}
	}
	return time.Time{}, false
}

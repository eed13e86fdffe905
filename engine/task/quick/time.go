package quick

import (
	"strings"
	"time"
)

// ParseTime is time.Parse. It reads for itself the layouts in which every part
// has a fixed width, so that a value's bytes line up with the layout's.
func ParseTime(layout, value string) (time.Time, error) {
	if t, ok := parseAligned(layout, value); ok {
		return t, nil
	}
	return time.Parse(layout, value)
}

func parseAligned(layout, value string) (t time.Time, ok bool) {
	if len(layout) != len(value) {
		return t, false
	}
	layout, zoned := strings.CutSuffix(layout, "-0700")
	year, month, day, hour, minute, second := 0, 1, 1, 0, 0, 0
	for i := 0; i < len(layout); {
		switch layout[i] {
		case '-', '/', ':', ' ', 'T':
			ok, i = value[i] == layout[i], i+1
		case '2':
			if ok = strings.HasPrefix(layout[i:], "2006"); ok {
				century, rest := twoDigits(value[i:]), twoDigits(value[i+2:])
				year, ok, i = 100*century+rest, century < 100 && rest < 100, i+4
			}
		case 'J':
			if ok = strings.HasPrefix(layout[i:], "Jan"); ok {
				at := strings.Index("JanFebMarAprMayJunJulAugSepOctNovDec", value[i:i+3])
				month, ok, i = at/3+1, at%3 == 0, i+3
			}
		default:
			if i+2 > len(layout) {
				return t, false
			}
			switch n := twoDigits(value[i:]); layout[i : i+2] {
			case "01":
				month, ok = n, 1 <= n && n <= 12
			case "02":
				day, ok = n, 1 <= n && n <= 31
			case "15":
				hour, ok = n, n < 24
			case "04":
				minute, ok = n, n < 60
			case "05":
				second, ok = n, n < 60
			default:
				ok = false
			}
			i += 2
		}
		if !ok {
			return t, false
		}
	}
	if t = time.Date(year, time.Month(month), day, hour, minute, second, 0, time.UTC); day > 28 && t.Day() != day {
		return t, false
	}
	if zoned {
		return inZone(t, value[len(layout):])
	}
	return t, true
}

// twoDigits gives 100 for anything else.
func twoDigits(text string) int {
	if tens, units := text[0]-'0', text[1]-'0'; tens <= 9 && units <= 9 {
		return int(10*tens + units)
	}
	return 100
}

// inZone gives the instant at which clocks at an offset such as +0130 show what t does.
func inZone(t time.Time, zone string) (time.Time, bool) {
	hours, minutes := twoDigits(zone[1:]), twoDigits(zone[3:])
	offset := 3600*hours + 60*minutes
	if zone[0] == '-' {
		offset = -offset
	}
	t = time.Unix(t.Unix()-int64(offset), 0)
	if _, local := t.Zone(); local != offset {
		t = t.In(time.FixedZone("", offset))
	}
	return t, hours < 24 && minutes < 60 && (zone[0] == '+' || zone[0] == '-')
}

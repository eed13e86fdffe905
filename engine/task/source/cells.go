package source

import (
	"fmt"
	"strings"
)

// dialect is how one file writes its cells. A quote opens a quoted cell only at
// the start of a cell, spaces aside; elsewhere it is text, as in 5" disk.
type dialect struct {
	delimiter byte
	padded    bool // spaces around unquoted cells are layout, not data
}

// endsInQuotes reports whether a quoted cell is open at the end of a line.
func (d dialect) endsInQuotes(line string, open bool) bool {
	for at := 0; ; at++ {
		next := strings.IndexByte(line[at:], '"')
		if next < 0 {
			return open
		}
		switch at += next; {
		case !open:
			before := strings.TrimRight(line[:at], " ")
			open = before == "" || before[len(before)-1] == d.delimiter
		case at+1 < len(line) && line[at+1] == '"':
			at++
		default:
			open = false
		}
	}
}

// cells appends a record's cells to dst. It gives a flaw if its quotes are wrong.
func (d dialect) cells(dst []string, text string) ([]string, *flaw) {
	for start := 0; ; {
		end := start
		for end < len(text) && text[end] == ' ' {
			end++
		}
		if end < len(text) && text[end] == '"' {
			cell, rest, closed := cutQuoted(text[end+1:])
			if rest = strings.TrimLeft(rest, " "); !closed || rest != "" && rest[0] != d.delimiter {
				return dst, &flaw{fmt.Sprintf("column %d", len(dst)+1), `text follows the closing quote; inside quotes, a quote is written twice ("")`}
			}
			dst, end = append(dst, cell), len(text)-len(rest)
		} else {
			for end < len(text) && text[end] != d.delimiter {
				end++
			}
			cell := text[start:end]
			if d.padded {
				cell = strings.Trim(cell, " ")
			}
			dst = append(dst, cell)
		}
		if end == len(text) {
			return dst, nil
		}
		start = end + 1
	}
}

// cutQuoted splits text that follows an opening quote at the closing one.
func cutQuoted(text string) (cell, rest string, closed bool) {
	doubled := false
	for at := 0; ; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return "", "", false
		}
		if at += next; at+1 == len(text) || text[at+1] != '"' {
			if cell = text[:at]; doubled {
				cell = strings.ReplaceAll(cell, `""`, `"`)
			}
			return cell, text[at+1:], true
		}
		doubled = true
	}
}

// isBlank reports whether a row is empty, or the bare delimiters that spreadsheets write for such a row.
func isBlank(cells []string, text string) bool {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			return false
		}
	}
	return len(cells) > 1 || !strings.Contains(text, `"`)
}

package source

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"

	"goshell/engine/task/record"
)

// jsonParser turns a line of JSON straight into an encoded record.
type jsonParser struct {
	jsonScanner
	schema   Schema
	objects  []object // by the index of a struct type
	out      []byte
	spans    []span // a stack, with the parts of each struct or map being read
	scratch  []byte
	note     func(message string)
	untagged Field
}

// span is where a field's value or a map's entry lies in out.
type span struct {
	start, end int
	key        int // of an entry, where its key ends; of a field, its key's likeness, 0 if not seen yet
}

// parse leaves the line's record in p.out.
func (p *jsonParser) parse(line string) (bad *flaw) {
	defer func() {
		if recovered := recover(); recovered != nil {
			var ok bool
			if bad, ok = recovered.(*flaw); !ok {
				panic(recovered)
			}
		}
	}()
	p.text, p.at, p.depth, p.out, p.spans = line, 0, 0, p.out[:0], p.spans[:0]
	p.value(0, &p.untagged)
	if p.peek(); p.at < len(line) {
		p.fail("more follows the value; JSON Lines has one value a line, with no commas between")
	}
	return nil
}

// value encodes the next value as the type of that index, for a field or something inside it.
func (p *jsonParser) value(index int, field *Field) {
	t := &p.schema[index]
	c := p.peek()
	start := p.at
	switch {
	case c == 'n' && p.accept("null"):
		if t.Shape <= Time && t.Shape != String || index == 0 && t.Shape == Struct {
			p.at = start
			p.fail("%snull is no %s; use *%[2]s to get nil for it", about(field), t.Name)
		}
		p.out = append(p.out, t.Zero...)
	case t.Shape == String && c == '"':
		p.out = record.AppendString(p.out, p.string())
	case t.Shape >= Int && t.Shape <= Float && (c-'0' <= 9 || c == '-' || c == 'N' || c == 'I'):
		p.numberAs(t, field)
	case t.Shape == Bool && p.accept("true"):
		p.out = append(p.out, 1)
	case t.Shape == Bool && p.accept("false"):
		p.out = append(p.out, 0)
	case c == '"' && (t.Shape == Time || t.Shape <= Float && field.Quoted):
		p.scalar(t, field, field, start, p.string())
	case t.Shape == Struct && c == '{':
		p.object(index)
	case t.Shape == Pointer:
		p.out = append(p.out, 1)
		p.value(t.Elem, field)
	case t.Shape == Any:
		p.anything(index, field)
	case t.Shape == Map && c == '{':
		p.entries(&p.schema[t.Key], t.Elem, field)
	case (t.Shape == Slice || t.Shape == Bytes) && c == '[':
		p.list(t.Elem, field)
	case t.Shape == Array && c == '[':
		if count := p.elements(t.Elem, field); count != t.Len {
			p.at = start
			p.fail("%sthe array has %d elements, but %s needs %d", about(field), count, t.Name, t.Len)
		}
	case t.Shape == Bytes && c == '"':
		decoded, err := base64.StdEncoding.DecodeString(p.string())
		if err != nil {
			p.at = start
			p.fail("%sa string for %s must be base64", about(field), t.Name)
		}
		p.scalar(t, field, field, start, record.View(decoded))
	default:
		p.mismatch(t, field)
	}
}

func about(field *Field) string {
	if field.Name == "" {
		return ""
	}
	return "field " + field.Name + ": "
}

// scalar encodes the text of the value that began at start, read by the given tags.
func (p *jsonParser) scalar(t *Type, field, tags *Field, start int, text string) {
	var err error
	if p.out, err = appendScalar(p.out, t, tags, text); err != nil {
		p.at = start
		p.fail("%s%v", about(field), err)
	}
}

func (p *jsonParser) numberAs(t *Type, field *Field) {
	start := p.at
	p.scalar(t, field, &p.untagged, start, p.number())
}

func (p *jsonParser) mismatch(t *Type, field *Field) {
	start, c := p.at, p.peek()
	if p.depth == 0 && c == '[' {
		p.fail("this is a JSON array, not %s; JSONFile reads one value a line (jq -c '.[]' writes an array so)", t.Name)
	}
	p.skip()
	found, hint := p.text[start:p.at], ""
	switch c {
	case '{':
		found = "an object"
	case '[':
		found = "an array"
	case '"':
		if _, err := appendScalar(nil, t, field, found[1:len(found)-1]); err == nil && t.Shape <= Float && field.Name != "" {
			hint = "; tag the field `json:\",string\"` to read it from a string"
		}
		found = "the string " + quote(found[1:len(found)-1])
	default:
		found = fmt.Sprintf("%.40s", found)
	}
	p.at = start
	p.fail("%s%s cannot be read as %s%s", about(field), found, t.Name, hint)
}

// anything encodes a value as encoding/json would decode it, except that an
// integer too long for a float64 stays exact, as an int64 or uint64.
func (p *jsonParser) anything(index int, field *Field) {
	switch c := p.peek(); {
	case c == '"':
		p.out = record.AppendString(append(p.out, byte(record.TagString)), p.string())
	case c == '{':
		p.out = append(p.out, byte(record.TagObject))
		p.entries(&Type{Shape: String}, index, field)
	case c == '[':
		p.out = append(p.out, byte(record.TagList))
		p.list(index, field)
	case p.accept("true"):
		p.out = append(p.out, byte(record.TagBool), 1)
	case p.accept("false"):
		p.out = append(p.out, byte(record.TagBool), 0)
	default:
		start, text := p.at, p.number()
		if len(text) >= len("9007199254740993") {
			if v, err := strconv.ParseInt(text, 10, 64); err == nil && (v > 1<<53 || v < -1<<53) {
				p.out = record.AppendInt(append(p.out, byte(record.TagInt64)), v)
				return
			}
			if v, err := strconv.ParseUint(text, 10, 64); err == nil && v > math.MaxInt64 {
				p.out = record.AppendUint(append(p.out, byte(record.TagUint64)), v)
				return
			}
		}
		p.out = append(p.out, byte(record.TagFloat64))
		p.scalar(&Type{Shape: Float, Bits: 64, Name: "float64"}, field, &p.untagged, start, text)
	}
}

func (p *jsonParser) elements(index int, field *Field) (count int) {
	for more := p.enter(']'); more; more = p.more(']') {
		p.value(index, field)
		count++
	}
	return count
}

func (p *jsonParser) list(index int, field *Field) {
	start := len(p.out)
	p.out = append(p.out, 0) // room for the usual length
	length := uint64(p.elements(index, field)) + 1
	if p.out[start] = byte(length); record.UintSize(length) > 1 {
		p.out = slices.Replace(p.out, start, start+1, record.AppendUint(nil, length)...)
	}
}

// entries encodes an object as a map. Equal maps must encode alike, so entries
// are sorted, and only a repeated key's last value is kept.
func (p *jsonParser) entries(keyType *Type, index int, field *Field) {
	start, base := len(p.out), len(p.spans)
	for more := p.enter('}'); more; more = p.more('}') {
		entry := span{start: len(p.out)}
		keyAt := p.at
		p.scalar(keyType, field, &p.untagged, keyAt, p.key())
		entry.key = len(p.out)
		p.value(index, field)
		entry.end = len(p.out)
		p.spans = append(p.spans, entry)
	}
	order := func(a, b span) int { return bytes.Compare(p.out[a.start:a.key], p.out[b.start:b.key]) }
	entries := p.spans[base:]
	slices.Reverse(entries)
	slices.SortStableFunc(entries, order)
	entries = slices.CompactFunc(entries, func(a, b span) bool { return order(a, b) == 0 })
	p.scratch = record.AppendUint(p.scratch[:0], uint64(len(entries))+1)
	for _, entry := range entries {
		p.scratch = append(p.scratch, p.out[entry.start:entry.end]...)
	}
	p.out, p.spans = append(p.out[:start], p.scratch...), p.spans[:base]
}

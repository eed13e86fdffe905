package source

import (
	"fmt"
	"strings"
)

// maxKnownKeys bounds what is remembered of one struct type's keys.
const maxKnownKeys = 1000

// object is what the parser has learnt of the objects that fill one struct type.
type object struct {
	keys   map[string]*jsonKey
	first  *jsonKey // the key that came first last time
	read   bool     // at least one was read to its end
	filled []bool   // by field: some object had its key
	noted  []bool   // by field: the user knows that some object lacked it
}

// jsonKey is a key that was seen. Most files repeat their keys in one order,
// so the next key is found by one comparison.
type jsonKey struct {
	written  string // as last written, up to its colon
	field    int    // -1 if it fills none
	likeness int
	next     *jsonKey
}

func newJSONParser(schema Schema, note func(string)) *jsonParser {
	p := &jsonParser{schema: schema, objects: make([]object, len(schema)), note: note}
	for i, t := range schema {
		if t.Shape == Struct {
			p.objects[i] = object{keys: map[string]*jsonKey{}, filled: make([]bool, len(t.Fields)), noted: make([]bool, len(t.Fields))}
		}
	}
	return p
}

// object encodes a struct. Values are written as they come, and moved only if that was not the fields' order.
func (p *jsonParser) object(index int) {
	fields, o := p.schema[index].Fields, &p.objects[index]
	start, base := len(p.out), len(p.spans)
	p.spans = append(p.spans, make([]span, len(fields))...)
	expected, inOrder, count := &o.first, true, 0
	for more := p.enter('}'); more; more = p.more('}') {
		key := *expected
		if key == nil || !p.accept(key.written) {
			key = p.lookUpKey(o, fields)
			*expected = key
		}
		expected = &key.next
		if key.field < 0 || key.likeness < p.spans[base+key.field].key {
			p.skip()
			continue
		}
		from := len(p.out)
		p.value(fields[key.field].Type, &fields[key.field])
		p.spans[base+key.field] = span{from, len(p.out), key.likeness}
		inOrder, count = inOrder && key.field == count, count+1
	}
	if o.read = true; !inOrder || count != len(fields) {
		p.scratch = p.scratch[:0]
		for i, value := range p.spans[base:] {
			if value.key > 0 {
				p.scratch = append(p.scratch, p.out[value.start:value.end]...)
				continue
			}
			p.scratch = append(p.scratch, p.schema[fields[i].Type].Zero...)
			if !o.noted[i] {
				o.noted[i] = true
				p.noteAbsent(&fields[i])
			}
		}
		p.out = append(p.out[:start], p.scratch...)
	}
	p.spans = p.spans[:base]
}

func (p *jsonParser) lookUpKey(o *object, fields []Field) *jsonKey {
	start := p.at
	name := p.key()
	key := o.keys[name]
	if key == nil {
		key = &jsonKey{field: -1}
		for i := range fields {
			if rating := likeness(name, fields[i].Key); rating > key.likeness {
				key.field, key.likeness = i, rating
			}
		}
		if key.field >= 0 {
			o.filled[key.field] = true
		}
		if len(o.keys) < maxKnownKeys {
			o.keys[strings.Clone(name)] = key
		}
	}
	key.written = p.text[start:p.at]
	return key
}

// noteAbsent speaks up where a zero could be taken for data.
func (p *jsonParser) noteAbsent(field *Field) {
	t := &p.schema[field.Type]
	if p.note != nil && field.Key != "" && !field.Optional && t.Shape <= Time && t.Shape != String {
		p.note(fmt.Sprintf("some JSON records have no key for the field %s, which is zero there; declare it *%s to get nil instead", field.Name, t.Name))
	}
}

// unfilled gives a required field that no key has matched, and its struct type's index.
// Unless all is set, it ignores the types of which no object has been read.
func (p *jsonParser) unfilled(all bool) (*Field, int) {
	for index, o := range p.objects {
		for i, filled := range o.filled {
			if field := &p.schema[index].Fields[i]; !filled && (all || o.read) && field.Key != "" && !field.Optional {
				return field, index
			}
		}
	}
	return nil, 0
}

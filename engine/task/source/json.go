package source

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"goshell/engine/task/record"
)

func (p *pieceReader) readJSON() error {
	if p.json == nil {
		p.json = newJSONParser(p.Schema, p.env.Note)
	}
	out := p.rows()
	return p.eachChunk(func(lines []byte, first int) error {
		for index := first; len(lines) > 0; index++ {
			var bytes []byte
			bytes, lines = cutLine(lines)
			line := record.View(bytes)
			if line == "" || line[0] != '{' {
				// Files joined by cat have byte order marks inside.
				if line = strings.TrimPrefix(line, utf8Mark); strings.TrimSpace(line) == "" {
					continue
				}
			}
			if bad := p.json.parse(line); bad == nil {
				out.add(index, p.json.out, nil)
			} else if err := p.reject(index, line, bad); err != nil {
				return err
			}
			if p.enough != nil {
				if err := p.enough(); err != nil {
					return err
				}
			}
		}
		out.flush()
		return nil
	})
}

var errAllFilled = errors.New("every field has a key")

// CheckKeys fails if a field that is not optional matches no key anywhere in
// some JSON splits, as it would be zero throughout. It reads until every field has
// been seen, which is usually one line, or until interrupted gives an error.
func CheckKeys(splits []Split, env Env, interrupted func() error) error {
	parser := newJSONParser(splits[0].Schema, nil)
	r := &reader{Options: splits[0].Options, env: env, yield: func(record.Batch) {}, json: parser}
	r.enough = func() error {
		if field, _ := parser.unfilled(true); field == nil {
			return errAllFilled
		}
		return interrupted()
	}
	var pieces []Piece
	for _, split := range splits {
		pieces = append(pieces, split.Pieces...)
	}
	err := r.enough()
	if err == nil {
		err = r.read(pieces)
	}
	if err != nil && err != errAllFilled {
		return err
	}
	field, index := parser.unfilled(false)
	if field == nil {
		return nil
	}
	where := pieces[0].File.Name
	if pieces[len(pieces)-1].File.Name != where {
		where += " or the other files"
	}
	keys := "there are no keys"
	if seen := parser.objects[index].keys; len(seen) > 0 {
		keys = "the keys are " + listNames(slices.Sorted(maps.Keys(seen)))
	}
	return fmt.Errorf("no key in %s matches the field %s; %s. Rename the field, tag it `json:\"NAME\"`, or make it a pointer if it may be absent",
		where, field.Name, keys)
}

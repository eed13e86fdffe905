// Package capture encodes the variables that a task's function uses. Besides
// data, they may hold funcs, patterns, replacers, locations and plain errors.
package capture

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"time"
	"unsafe"

	"goshell/engine/task/codec"
	"goshell/engine/task/record"
)

// Shell is what the encoding side knows and the values do not tell.
type Shell interface {
	// IsFunc reports whether values of t travel as an index into the function's table of funcs.
	IsFunc(t reflect.Type) bool
	// Func gives that index for a value that is not nil.
	Func(v reflect.Value) int
	// Pairs gives the arguments that a replacer was made with.
	Pairs(*strings.Replacer) []string
}

// Encoding gives the codecs with which the shell encodes variables.
func Encoding(shell Shell) *codec.Set {
	set := &codec.Set{Sharing: true}
	set.Custom = func(t reflect.Type) *codec.Codec {
		if !shell.IsFunc(t) {
			return library(set, t, shell.Pairs)
		}
		return &codec.Codec{Append: func(dst []byte, p unsafe.Pointer) []byte {
			if v := reflect.NewAt(t, p).Elem(); !v.IsNil() {
				return record.AppendUint(dst, uint64(shell.Func(v))+1)
			}
			return append(dst, 0)
		}}
	}
	return set
}

// Decoding gives the codecs with which a task decodes them.
func Decoding(funcs []any) *codec.Set {
	set := new(codec.Set)
	set.Custom = func(t reflect.Type) *codec.Codec {
		if t.Kind() != reflect.Func {
			return library(set, t, nil)
		}
		return &codec.Codec{
			Append: func([]byte, unsafe.Pointer) []byte { panic("capture: a task encodes a func") },
			Decode: func(data []byte, p unsafe.Pointer) []byte {
				index, rest := record.Uint(data)
				if v := reflect.NewAt(t, p).Elem(); index == 0 {
					v.SetZero()
				} else {
					v.Set(reflect.ValueOf(funcs[index-1]).Convert(t))
				}
				return rest
			},
		}
	}
	return set
}

// library gives the codec for one of the standard library's types, or nil.
func library(set *codec.Set, t reflect.Type, pairs func(*strings.Replacer) []string) *codec.Codec {
	switch t {
	case reflect.TypeFor[*regexp.Regexp]():
		return described(set, describeRegexp, rebuildRegexp)
	case reflect.TypeFor[*strings.Replacer]():
		return described(set, pairs, func(pairs []string) *strings.Replacer { return strings.NewReplacer(pairs...) })
	case reflect.TypeFor[*time.Location]():
		return described(set, time.Unix(0, 0).In, time.Time.Location)
	case reflect.TypeFor[error]():
		return described(set, describeError, errors.New)
	}
	return nil
}

// described sends a value that is not nil as the data that it can be rebuilt from.
func described[T comparable, D any](set *codec.Set, describe func(T) D, rebuild func(D) T) *codec.Codec {
	var none T
	return codec.Of(func(dst []byte, value T) []byte {
		var description *D
		if value != none {
			description = new(describe(value))
		}
		return set.Append(dst, &description)
	}, func(data []byte) (T, []byte) {
		var description *D
		if data = set.Decode(data, &description); description == nil {
			return none, data
		}
		return rebuild(*description), data
	})
}

type pattern struct {
	text           string
	posix, longest bool
}

// describeRegexp finds how re was made by making it again in each way.
func describeRegexp(re *regexp.Regexp) pattern {
	for _, p := range []pattern{{re.String(), false, false}, {re.String(), false, true}} {
		if reflect.DeepEqual(re, rebuildRegexp(p)) {
			return p
		}
	}
	return pattern{re.String(), true, true}
}

func rebuildRegexp(p pattern) *regexp.Regexp {
	compile := regexp.Compile
	if p.posix {
		compile = regexp.CompilePOSIX
	}
	re, err := compile(p.text)
	if err == nil && p.longest {
		re.Longest()
	}
	return re
}

func describeError(err error) string {
	if reflect.TypeOf(err) != reflect.TypeOf(errors.New("")) {
		record.Check(errors.New("of errors, only one from errors.New can be copied to a task"))
	}
	return err.Error()
}

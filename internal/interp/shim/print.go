package shim

import (
	"fmt"
	"io"
	"log"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"goshell/internal/interp/value"
)

func (s *Set) printing(name string) any {
	switch name {
	case "fmt.Sprint":
		return s.sprint
	case "fmt.Sprintln":
		return s.sprintln
	case "fmt.Sprintf":
		return s.sprintf
	case "fmt.Print":
		return func(a ...any) (int, error) { return io.WriteString(s.output(), s.sprint(a...)) }
	case "fmt.Println":
		return func(a ...any) (int, error) { return io.WriteString(s.output(), s.sprintln(a...)) }
	case "fmt.Printf":
		return func(f string, a ...any) (int, error) { return io.WriteString(s.output(), s.sprintf(f, a...)) }
	case "fmt.Fprint":
		return func(w io.Writer, a ...any) (int, error) { return w.Write([]byte(s.sprint(a...))) }
	case "fmt.Fprintln":
		return func(w io.Writer, a ...any) (int, error) { return w.Write([]byte(s.sprintln(a...))) }
	case "fmt.Fprintf":
		return func(w io.Writer, f string, a ...any) (int, error) { return w.Write([]byte(s.sprintf(f, a...))) }
	case "fmt.Append":
		return func(b []byte, a ...any) []byte { return append(b, s.sprint(a...)...) }
	case "fmt.Appendln":
		return func(b []byte, a ...any) []byte { return append(b, s.sprintln(a...)...) }
	case "fmt.Appendf":
		return func(b []byte, f string, a ...any) []byte { return append(b, s.sprintf(f, a...)...) }
	case "fmt.Errorf":
		return func(f string, a ...any) error {
			f, a = s.prepare(f, a)
			return fmt.Errorf(f, a...)
		}
	}
	return nil
}

// logging replaces the Print, Fatal and Panic families of package log.
func (s *Set) logging(name string) any {
	rest, isFunc := strings.CutPrefix(name, "log.")
	rest, isMethod := strings.CutPrefix(rest, "(*log.Logger).")
	const verbLength = len("Print")
	if !isFunc && !isMethod || len(rest) < verbLength || !slices.Contains([]string{"Print", "Fatal", "Panic"}, rest[:verbLength]) {
		return nil
	}
	emit := func(l *log.Logger, text string) {
		l.Print(text)
		switch rest[:verbLength] {
		case "Fatal":
			s.exit(1)
		case "Panic":
			panic(text)
		}
	}
	format := s.sprint
	if rest[verbLength:] == "ln" {
		format = s.sprintln
	}
	switch formatted := rest[verbLength:] == "f"; {
	case formatted && isMethod:
		return func(l *log.Logger, f string, a ...any) { emit(l, s.sprintf(f, a...)) }
	case formatted:
		return func(f string, a ...any) { emit(log.Default(), s.sprintf(f, a...)) }
	case isMethod:
		return func(l *log.Logger, a ...any) { emit(l, format(a...)) }
	}
	return func(a ...any) { emit(log.Default(), format(a...)) }
}

func (s *Set) sprintln(a ...any) string { return fmt.Sprintln(mapAll(a, s.Types.ForFormat)...) }

// sprint puts a space between operands that are not strings, as fmt would if it could see into boxes.
func (s *Set) sprint(a ...any) string {
	var text []byte
	wasString := true
	for _, x := range a {
		isString := reflect.ValueOf(Unbox(x)).Kind() == reflect.String
		if !isString && !wasString {
			text = append(text, ' ')
		}
		text, wasString = fmt.Append(text, s.Types.ForFormat(x)), isString
	}
	return string(text)
}

func (s *Set) sprintf(format string, a ...any) string {
	format, a = s.prepare(format, a)
	return fmt.Sprintf(format, a...)
}

func isBoxed(x any) bool {
	_, ok := value.Boxed(x)
	return ok
}

// prepare rewrites a format and its operands where fmt would not ask a box:
// for %T, %p and *, and to list operands that are left over.
func (s *Set) prepare(format string, a []any) (string, []any) {
	a = mapAll(a, s.Types.ForFormat)
	if !slices.ContainsFunc(a, isBoxed) {
		return format, a
	}
	var out strings.Builder
	next, reordered := 0, false
	for {
		text, directive, found := strings.Cut(format, "%")
		if out.WriteString(text); !found {
			break
		}
		out.WriteByte('%')
		flags := len(directive) - len(strings.TrimLeft(directive, "+-# 0123456789.*[]"))
		for i, c := range directive[:flags] {
			if index, _, closed := strings.Cut(directive[i+1:flags], "]"); c == '[' && closed {
				n, _ := strconv.Atoi(index)
				next, reordered = max(n-1, 0), true
			} else if c == '*' && next < len(a) {
				a[next] = Unbox(a[next])
				next++
			}
		}
		out.WriteString(directive[:flags])
		verb, size := utf8.DecodeRuneInString(directive[flags:])
		written := directive[flags : flags+size]
		if verb != '%' && size > 0 && next < len(a) {
			if verb == 'T' && isBoxed(a[next]) {
				written = string(value.TypeVerb)
			} else if verb == 'p' && isBoxed(a[next]) {
				written = string(value.PointerVerb)
			}
			next++
		}
		out.WriteString(written)
		format = directive[flags+size:]
	}
	if reordered || next == len(a) {
		return out.String(), a
	}
	var extras []string
	for _, x := range a[next:] {
		if x == nil {
			extras = append(extras, "<nil>")
		} else {
			extras = append(extras, s.sprintf("%[1]T=%[1]v", x))
		}
	}
	return out.String() + "%%!(EXTRA %s)", append(a[:next], strings.Join(extras, ", "))
}

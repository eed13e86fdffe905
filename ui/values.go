package ui

import (
	"go/types"
	"strings"

	"goshell/internal/diag"
	"goshell/internal/interp"
	"goshell/ui/words"
)

const (
	mostElements = 40       // lines for one result on a terminal
	resultBudget = 8 * 1024 // bytes for one result on a terminal
	flushSize    = 64 * 1024
)

// Result prints the value of a bare expression. On a terminal it is named, typed
// and kept short. Off one it is whole and undecorated, and an RDD is not printed.
//
// Result, like all that shows values, calls their String and Error methods.
func (u *UI) Result(name string, v interp.Value) {
	switch {
	case v.Type != nil && isLazy(v.Type.Go):
		u.Echo(name, v)
	case u.IsTerminal():
		u.print(resultLines(binding(name, v), v, u.Width())...)
	default:
		u.printWhole(v)
	}
}

// Echo is Summary on a terminal, and nothing off one.
func (u *UI) Echo(name string, v interp.Value) {
	if u.IsTerminal() {
		u.Summary(name, v)
	}
}

// Summary prints one line with a variable's name, type and as much of its value as fits.
func (u *UI) Summary(name string, v interp.Value) {
	width := u.Width()
	head := binding(name, v)
	if isOpaque(v) {
		u.print(head.cut(width))
		return
	}
	head = join(head, styled(Faint, " = "))
	const ending = 28 // columns left for the element that passes the budget, and the count of the rest
	text := format(v, 4*width)
	if room := width - head.width(); TextWidth(text) > room {
		text = format(v, max(room-ending, room/3, 2))
	}
	u.print(join(head, plain(text)).cut(width))
}

// EchoDecl prints one line about a declared function, method, type or constant,
// on a terminal only.
func (u *UI) EchoDecl(obj types.Object) {
	if u.IsTerminal() {
		u.SummaryDecl(obj)
	}
}

// SummaryDecl prints EchoDecl's line, also off a terminal.
func (u *UI) SummaryDecl(obj types.Object) {
	name := styled(Name, obj.Name())
	var l line
	switch obj := obj.(type) {
	case *types.Func:
		l = styled(Keyword, "func ")
		if receiver := obj.Signature().Recv(); receiver != nil {
			l = join(l, styled(Type, "("+diag.TypeName(receiver.Type())+") "))
		}
		l = join(l, name, styled(Type, strings.TrimPrefix(diag.TypeName(obj.Type()), "func")))
	case *types.Const:
		l = join(styled(Keyword, "const "), name, spaces(1), styled(Type, diag.TypeName(obj.Type())), styled(Faint, " = "), plain(obj.Val().String()))
	case *types.TypeName:
		l = join(styled(Keyword, "type "), name, styled(Type, strings.TrimPrefix(types.ObjectString(obj, diag.Qualifier), "type "+obj.Name())))
	default:
		l = join(name, spaces(1), styled(Type, diag.TypeName(obj.Type())))
	}
	u.print(l.cut(u.Width()))
}

// isOpaque reports whether the type of v says all that there is to show, as for a func or sc.
func isOpaque(v interp.Value) bool {
	switch t := shape(v).(type) {
	case *types.Signature:
		return true
	case *types.Struct:
		return len(visibleFields(t)) == 0
	}
	return false
}

func binding(name string, v interp.Value) line {
	if v.Type == nil {
		return styled(Name, name)
	}
	return join(styled(Name, name), spaces(1), styled(Type, diag.TypeName(v.Type.Go)))
}

// resultLines puts v after head if it fits, and otherwise gives each of its
// elements, entries, fields or lines of text a line.
func resultLines(head line, v interp.Value, width int) []line {
	if isOpaque(v) {
		return []line{head}
	}
	head = join(head, styled(Faint, " = "))
	inner := target(v)
	if isString(inner) && strings.Contains(strings.TrimSuffix(inner.Data.String(), "\n"), "\n") {
		return append([]line{head}, textLines(inner.Data.String())...)
	}
	// A character takes at most 4 bytes, so whatever this shortens is too wide anyway.
	if whole := join(head, plain(format(v, 4*width))); whole.width() <= width {
		return []line{whole}
	}
	block := func(open, closer string, n int, item func(i int) string) []line {
		lines, used := []line{join(head, plain(open))}, 0
		for i := range n {
			if i == mostElements || used > resultBudget {
				lines = append(lines, styledf(Faint, "  %s %s more", ellipsis, words.Number(n-i)))
				break
			}
			text := item(i)
			used += len(text)
			lines = append(lines, plain("  "+text+","))
		}
		return append(lines, plain(closer))
	}
	switch t := shape(inner).(type) {
	case *types.Slice, *types.Array:
		return block("[", "]", inner.Len(), func(i int) string { return format(inner.Index(i), recordBudget) })
	case *types.Map:
		keys, values := inner.Entries()
		return block("{", "}", len(keys), func(i int) string {
			return format(keys[i], recordBudget) + ": " + format(values[i], recordBudget)
		})
	case *types.Struct:
		if isPair(inner.Type.Go) {
			return block("(", ")", 2, func(i int) string { return format(inner.Field(i), recordBudget) })
		}
		shown := visibleFields(t)
		return block("{", "}", len(shown), func(i int) string {
			return t.Field(shown[i]).Name() + ": " + format(inner.Field(shown[i]), recordBudget)
		})
	}
	return []line{join(head, plain(format(v, resultBudget)))}
}

// textLines shows a string of several lines as those lines.
func textLines(text string) []line {
	var lines []line
	text = strings.TrimSuffix(text, "\n")
	for used, more := 0, true; more; {
		if len(lines) == mostElements || used > resultBudget {
			return append(lines, join(spaces(2), rest(strings.Count(text, "\n")+1, "line")))
		}
		var first string
		first, text, more = strings.Cut(text, "\n")
		f := formatter{budget: recordBudget}
		f.text(first, appendRaw)
		used += len(f.out)
		lines = append(lines, join(styled(Faint, "│ "), plain(string(f.out))))
	}
	return lines
}

// printWhole prints all of v, an element per line. It stops if the reader has gone.
func (u *UI) printWhole(v interp.Value) {
	f := formatter{budget: unlimited}
	rows, row := 1, func(int) { f.bare(v) }
	switch inner := target(v); shape(inner).(type) {
	case *types.Slice, *types.Array:
		rows, row = inner.Len(), func(i int) { f.bare(inner.Index(i)) }
	case *types.Map:
		keys, values := inner.Entries()
		rows, row = len(keys), func(i int) {
			f.bare(keys[i])
			f.write("\t")
			f.bare(values[i])
		}
	}
	for i := range rows {
		row(i)
		f.write("\n")
		if len(f.out) >= flushSize || i == rows-1 {
			if _, err := u.Stdout().Write(f.out); err != nil {
				return
			}
			f.out = f.out[:0]
		}
	}
}

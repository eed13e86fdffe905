package flat

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	yaegi "github.com/traefik/yaegi/interp"
)

// Compile has yaegi compile f, and gives it as a func value that is safe for
// concurrent use. Each function gets an interpreter of its own: yaegi cannot
// compile while it runs, and a panic costs it a walk over all of its code.
func (f *Func) Compile() (fn reflect.Value, err error) {
	source := f.Source()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			err = &CompileError{Source: source, Err: err}
		}
	}()
	symbols := make(map[string]reflect.Value, len(f.constants)+len(f.types))
	for i, c := range f.constants {
		symbols["C"+strconv.Itoa(i)] = c
	}
	for i, t := range f.types {
		symbols["T"+strconv.Itoa(i)] = reflect.Zero(reflect.PointerTo(t))
	}
	in := yaegi.New(yaegi.Options{Stdout: io.Discard, Stderr: io.Discard})
	if err := in.Use(yaegi.Exports{"host/host": symbols}); err != nil {
		return fn, err
	}
	if _, err := in.Eval(source); err != nil {
		return fn, err
	}
	return in.Symbols("main")["main"]["F"], nil
}

// CompileError is yaegi's rejection of a function, which is a fault of goshell's.
type CompileError struct {
	Source string
	Err    error
}

func (e *CompileError) Error() string { return "internal error in the interpreter: " + e.Err.Error() }

// Source gives the text that yaegi sees.
func (f *Func) Source() string {
	home := f.share()
	var body strings.Builder
	mentioned := make([]bool, len(home))
	write := func(text string) {
		eachRegister(text, func(before string, r int) {
			body.WriteString(before)
			if r >= 0 {
				mentioned[home[r]] = true
				body.WriteString("r" + strconv.Itoa(home[r]))
			}
		})
	}
	for _, s := range tidy(f.statements, home, f.labels) {
		switch s.kind {
		case label:
			fmt.Fprintf(&body, "L%d:", s.target)
		case jump:
			fmt.Fprintf(&body, "\tgoto L%d", s.target)
		case branch:
			write(fmt.Sprintf("\tif %s { goto L%d }", s.text, s.target))
		default:
			write("\t" + s.text)
		}
		body.WriteByte('\n')
	}
	declare := func(registers []int) string {
		list := make([]string, len(registers))
		for i, r := range registers {
			mentioned[home[r]] = false
			list[i] = fmt.Sprintf("r%d %s", home[r], f.Type(f.registers[r]))
		}
		return strings.Join(list, ", ")
	}
	var source strings.Builder
	fmt.Fprintf(&source, "package main\nimport . \"host\"\nfunc F(%s) (%s) {\n", declare(f.params), declare(f.results))
	// A call starts with zeroed variables. Running their declarations would allocate them again.
	source.WriteString("\tgoto start\n")
	for r := range mentioned {
		if mentioned[r] {
			fmt.Fprintf(&source, "\tvar %s\n", declare([]int{r}))
		}
	}
	// yaegi loops for ever on a bare return that is reached in more than one way.
	fmt.Fprintf(&source, "start:\n%send:\n\tgoto last\nlast:\n\treturn\n}\n", &body)
	return source.String()
}

// tidy drops what would only cost steps: moves within one variable, jumps to
// jumps or to the next statement, and labels that nothing goes to.
func tidy(statements []statement, home []int, labels int) []statement {
	list := slices.DeleteFunc(slices.Clone(statements), func(s statement) bool {
		return s.kind == move && home[s.defs[0]] == home[s.uses[0]]
	})
	// landing is the index of the first real statement after each label.
	landing := make([]int, labels)
	next := len(list)
	for i, s := range slices.Backward(list) {
		if s.kind == label {
			landing[s.target] = next
		} else {
			next = i
		}
	}
	for i := range list {
		s := &list[i]
		const maxHops = 4 // an endless loop is a cycle of jumps
		for hop := 0; hop < maxHops && (s.kind == jump || s.kind == branch); hop++ {
			if at := landing[s.target]; at < len(list) && list[at].kind == jump {
				s.target = list[at].target
			}
		}
	}
	used := make([]bool, labels)
	var kept []statement
	for i, s := range list {
		if s.kind == jump && landing[s.target] > i &&
			!slices.ContainsFunc(list[i+1:landing[s.target]], func(s statement) bool { return s.kind != label }) {
			continue
		}
		if s.kind == jump || s.kind == branch {
			used[s.target] = true
		}
		kept = append(kept, s)
	}
	return slices.DeleteFunc(kept, func(s statement) bool { return s.kind == label && !used[s.target] })
}

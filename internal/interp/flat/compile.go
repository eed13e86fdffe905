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
	list := f.tidy(home)
	kept, targets := needed(list)
	// yaegi takes one label for a statement, so a dropped statement passes its label on.
	labels := make([]int, len(list)+1)
	labels[len(list)] = len(list)
	for i := range slices.Backward(list) {
		if labels[i] = i; !kept[i] {
			labels[i] = labels[i+1]
			targets[labels[i]] = targets[labels[i]] || targets[i]
		}
	}
	targets[labels[0]] = true
	for i, s := range list {
		if !kept[i] {
			continue
		}
		if targets[i] {
			fmt.Fprintf(&body, "L%d:", i)
		}
		switch s.kind {
		case jump:
			fmt.Fprintf(&body, "\tgoto L%d\n", labels[s.target])
		case branch:
			write(fmt.Sprintf("\tif %s { goto L%d }\n", s.text, labels[s.target]))
		default:
			write("\t" + s.text + "\n")
		}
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
	fmt.Fprintf(&source, "\tgoto L%d\n", labels[0])
	for r := range mentioned {
		if mentioned[r] {
			fmt.Fprintf(&source, "\tvar %s\n", declare([]int{r}))
		}
	}
	// yaegi loops for ever on a bare return that is reached in more than one way.
	fmt.Fprintf(&source, "%sL%d:\tgoto end\nend:\treturn\n}\n", &body, len(list))
	return source.String()
}

// tidy drops what would only cost steps: moves within one variable, and jumps
// to jumps or to the next statement. Each jump's target becomes the index of a
// statement, or the length of the list for the function's end.
func (f *Func) tidy(home []int) []statement {
	var list []statement
	landing := make([]Label, f.labels)
	for _, s := range f.statements {
		switch {
		case s.kind == label:
			landing[s.target] = Label(len(list))
		case s.kind != move || home[s.defs[0]] != home[s.uses[0]]:
			list = append(list, s)
		}
	}
	for i, s := range list {
		switch s.kind {
		case jump, branch:
			list[i].target = landing[s.target]
		case exit:
			list[i].kind, list[i].target = jump, Label(len(list))
		}
	}
	const maxHops = 4 // an endless loop is a cycle of jumps
	for range maxHops {
		for i, s := range list {
			if s.jumps() && int(s.target) < len(list) && list[s.target].kind == jump {
				list[i].target = list[s.target].target
			}
		}
	}
	return list
}

func (s statement) jumps() bool { return s.kind == jump || s.kind == branch }

// needed marks the statements that can be reached and do something, and those that a jump goes to.
func needed(list []statement) (kept, targets []bool) {
	kept, targets = make([]bool, len(list)+1), make([]bool, len(list)+1)
	for work := []int{0}; len(work) > 0; {
		i := work[len(work)-1]
		for work = work[:len(work)-1]; i < len(list) && !kept[i]; i++ {
			kept[i] = true
			if list[i].jumps() {
				work = append(work, int(list[i].target))
			}
			if list[i].kind == jump {
				break
			}
		}
	}
	next := len(list)
	for i, s := range slices.Backward(list) {
		if kept[i] && s.jumps() {
			targets[s.target] = true
		}
		if kept[i] {
			kept[i], next = s.kind != jump || int(s.target) != next, i
		}
	}
	return kept, targets
}

package worker

import (
	"fmt"
	"reflect"

	"goshell/engine/codegen"
	"goshell/engine/task"
	"goshell/internal/interp"
)

// Interpreted gives the worker that runs each segment's source in the interpreter.
func Interpreted() *task.Worker {
	const maxLoaded = 256
	host := interp.Host{Path: string(codegen.TaskPath), Name: "task", Types: map[string]reflect.Type{
		"Segment":  reflect.TypeFor[task.Segment](),
		"Combiner": reflect.TypeFor[task.Combiner](),
		"Splitter": reflect.TypeFor[task.Splitter](),
	}}
	loaded := map[string]func(*task.Segment){}
	find := func(f task.Fused) (func(*task.Segment), error) {
		if segment, ok := loaded[f.Key]; ok {
			return segment, nil
		}
		program, err := interp.Load(f.Source, host)
		if err != nil {
			return nil, fmt.Errorf("cannot interpret the task's functions: %w", err)
		}
		entry, err := program.Func(codegen.Entry)
		if err != nil {
			return nil, fmt.Errorf("cannot interpret the task's functions: %w", err)
		}
		if len(loaded) == maxLoaded {
			clear(loaded)
		}
		loaded[f.Key] = entry.Interface().(func(*task.Segment))
		return loaded[f.Key], nil
	}
	return &task.Worker{Segment: find, Describe: interp.PanicMessage, MaxStack: 256 << 20}
}

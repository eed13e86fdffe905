package task

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"goshell/engine/task/frame"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
)

// Worker is a process that runs tasks, one at a time.
type Worker struct {
	// Segment finds the code of a segment.
	Segment func(Fused) (func(*Segment), error)
	// Describe, if not nil, words a panic of that code.
	Describe func(recovered any) string
	// MaxStack is the stack size at which recursion counts as endless.
	MaxStack int
	FS       source.FS

	input int64          // the bytes read by its tasks that hold records
	keys  map[string]int // how many each segment's combiner held in its last task
}

// noteInput asks for huge pages once the worker has read enough to gain by them.
func (w *Worker) noteInput(size int, memory int64) {
	const enough = 1 << 20
	if w.input += int64(size); w.input >= enough && w.input-int64(size) < enough {
		adviseHugePages(int(min(memory/2, 512<<20)))
	}
}

// ServeCompiled is the main function of a generated worker.
func ServeCompiled(segments map[string]func(*Segment)) {
	find := func(f Fused) (func(*Segment), error) { return segments[f.Key], nil }
	(&Worker{Segment: find, MaxStack: 256 << 20}).Serve()
}

// Serve reads Tasks from standard input and writes Messages to standard output.
// When the input ends the shell has gone, so it ends the process at once, with
// every command that it has started.
func (w *Worker) Serve() {
	debug.SetMaxStack(w.MaxStack)
	// Never touched, this takes no memory, but spares a small heap from being collected every few batches.
	ballast := make([]byte, 8<<20)
	defer runtime.KeepAlive(ballast)
	debug.SetGCPercent(150)
	in, out := NewReceiver[Task](os.Stdin), NewSender[Message](os.Stdout)
	os.Stdin, _ = os.Open(os.DevNull) // a nil file refuses to be read, which serves too
	tasks, replies := make(chan Task), make(chan frame.Frame)
	go func() {
		for {
			task, err := in.Receive()
			if err != nil {
				exitWithChildren()
			}
			if task.Reply != nil {
				replies <- task.Reply
			} else {
				tasks <- task
			}
		}
	}()
	send := func(m Message) {
		if out.Send(m) != nil {
			exitWithChildren()
		}
	}
	var calling sync.Mutex
	w.FS = source.Hadoop(func(request frame.Frame) frame.Frame {
		calling.Lock()
		defer calling.Unlock()
		send(Message{Call: request})
		return <-replies
	}, false)
	idle := time.AfterFunc(time.Hour, debug.FreeOSMemory)
	for task := range tasks {
		idle.Stop()
		debug.SetMemoryLimit(max(task.Memory, 32<<20))
		result := w.Run(task, send)
		send(Message{Result: &result})
		idle.Reset(200 * time.Millisecond)
	}
}

// Run runs a task, and sends every Message but the last. It takes over the
// process's working directory, environment and standard streams.
func (w *Worker) Run(task Task, send func(Message)) Result {
	r := &run{Task: &task, worker: w, send: send, reported: time.Now()}
	restore, err := r.takeOver()
	defer restore()
	if err != nil {
		r.fail(record.Fault{Err: err})
	} else {
		r.execute()
	}
	return r.result
}

func (r *run) takeOver() (restore func(), err error) {
	var undo []func()
	restore = func() {
		for _, f := range undo {
			f()
		}
	}
	for stream, message := range map[**os.File]func([]byte) Message{
		&os.Stdout: func(text []byte) Message { return Message{Stdout: text} },
		&os.Stderr: func(text []byte) Message { return Message{Stderr: text} },
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return restore, err
		}
		original, done := *stream, make(chan struct{})
		*stream = writer
		go func() {
			defer close(done)
			eachLines(reader, func(lines []byte) bool {
				r.send(message(lines))
				return true
			})
		}()
		undo = append(undo, func() {
			*stream = original
			_ = writer.Close()
			<-done
			_ = reader.Close()
		})
	}
	if r.Environ != nil && !slices.Equal(r.Environ, os.Environ()) {
		os.Clearenv()
		for _, setting := range r.Environ {
			name, value, _ := strings.Cut(setting, "=")
			_ = os.Setenv(name, value) // Windows lists some that cannot be set
		}
	}
	if r.WorkDir != "" {
		err = os.Chdir(r.WorkDir)
	}
	return restore, err
}

// eachLines visits text as it arrives, in runs of whole lines and then any
// unfinished one, until visit returns false. It reuses the run's memory.
func eachLines(text io.Reader, visit func(lines []byte) bool) {
	buffer := make([]byte, 0, 512)
	for {
		n, err := text.Read(buffer[len(buffer):cap(buffer)])
		start := len(buffer)
		buffer = buffer[:start+n]
		filled := len(buffer) == cap(buffer)
		end := bytes.LastIndexByte(buffer[start:], '\n') + 1
		if end > 0 {
			end += start
		}
		if err != nil {
			end = len(buffer)
		}
		if end > 0 && !visit(buffer[:end]) || err != nil {
			return
		}
		buffer = buffer[:copy(buffer, buffer[end:])]
		if filled && (cap(buffer) < record.BatchSize || end == 0) {
			buffer = append(make([]byte, 0, 2*cap(buffer)), buffer...)
		}
	}
}

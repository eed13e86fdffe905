package spark

import (
	"bytes"
	"os"
	"runtime"
	"slices"

	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/frame"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
	"goshell/engine/worker"
)

// An order is a task as it travels to an agent: a frame of the encoded task, its
// worker, and for each of its bulk lists the broadcast that holds it, or "".
// The worker is a broadcast too, unless it is "" or worker.AnyWorker.

// submitRequest puts a Submission's tasks in orders, after the names of the
// shuffles and broadcasts that they need.
func (c *Cluster) submitRequest(id string, s scheduler.Submission) (request frame.Frame, err error) {
	defer record.Catch(&err)
	var needs []string
	needed := map[string]bool{"": true}
	need := func(name string) string {
		if !needed[name] {
			needed[name], needs = true, append(needs, name)
		}
		return name
	}
	binary := s.Binary
	if isCompiled(binary) {
		binary = need(c.shared.file(binary))
	}
	workDir, _ := os.Getwd() // if it is gone, tasks stay in the executor's
	// The rest of the shell's environment is this machine's business.
	changes := slices.DeleteFunc(os.Environ(), func(setting string) bool { return slices.Contains(c.environ, setting) })
	tasks := newWire[task.Task]()
	var orders frame.Frame
	for _, plan := range s.Plans {
		var names []string
		var near locality
		plan = rewrite(plan, func(p task.Plan) task.Plan {
			switch op := p.Operator.(type) {
			case task.Fetch:
				need(op.Shuffle)
			case task.Fused:
				if isCompiled(binary) {
					op.Source = ""
					p.Operator = op
				}
			}
			near.consider(p.Operator)
			p.Operator = task.ReplaceBulk(p.Operator, func(list [][]byte) [][]byte {
				name := need(c.shared.list(list))
				if names = append(names, name); name == "" {
					return list
				}
				return nil
			})
			return p
		})
		encoded := tasks.encode(task.Task{Plan: plan, Limits: s.Limits, WorkDir: workDir, Environ: changes})
		orders = orders.Bytes(frame.Of().Bytes(encoded).Text(binary).Text(names...)).Text(near.input).Int(near.offset)
	}
	request = frame.Of("submit", id, s.Title, s.Shuffle).Int(int64(s.Reducers), int64(len(needs))).Text(needs...)
	return append(request, orders...), nil
}

// keepShared marks the point up to which a Submission's broadcasts must not be released.
func keepShared(s scheduler.Submission) { runtime.KeepAlive(s.Plans) }

func isCompiled(binary string) bool { return binary != "" && binary != worker.AnyWorker }

// rewrite copies a plan, changing each operator before its inputs.
func rewrite(p task.Plan, change func(task.Plan) task.Plan) task.Plan {
	p = change(p)
	p.Inputs = slices.Clone(p.Inputs)
	for i, input := range p.Inputs {
		p.Inputs[i] = rewrite(input, change)
	}
	return p
}

// locality is a task's largest input that is on some machines and not others:
// a cached block, or a file at an offset.
type locality struct {
	input        string
	offset, size int64
}

func (l *locality) consider(op task.Operator) {
	switch op := op.(type) {
	case task.Load:
		if !isFile(op.Extent.Path) && op.Extent.Size >= l.size {
			*l = locality{op.Extent.Path, 0, op.Extent.Size}
		}
	case task.Files:
		for _, piece := range op.Split.Pieces {
			if size := piece.End - piece.Start; source.IsURL(piece.File.Path) && size > l.size {
				*l = locality{piece.File.Path, piece.Start, size}
			}
		}
	}
}

// wire encodes and decodes single values of the task protocol. Its failures are record.Faults.
type wire[T task.Task | task.Message] struct {
	buffer   *bytes.Buffer
	sender   *task.Sender[T]
	receiver *task.Receiver[T]
}

func newWire[T task.Task | task.Message]() wire[T] {
	buffer := new(bytes.Buffer)
	return wire[T]{buffer, task.NewSender[T](buffer), task.NewReceiver[T](buffer)}
}

// encode gives bytes that last until the next call.
func (w wire[T]) encode(value T) []byte {
	record.Check(w.sender.Send(value))
	return w.buffer.Next(w.buffer.Len())
}

func (w wire[T]) decode(data []byte) T {
	w.buffer.Write(data)
	value, err := w.receiver.Receive()
	record.Check(err)
	return value
}

// reportCodec carries an agent's part of a Report: a frame of the Message and any Crash's reason.
type reportCodec struct{ messages wire[task.Message] }

func newReportCodec() reportCodec { return reportCodec{newWire[task.Message]()} }

func (c reportCodec) encode(r scheduler.Report) frame.Frame {
	f := frame.Of().Bytes(c.messages.encode(r.Message))
	if r.Crash != nil {
		f = f.Text(r.Crash.Reason)
	}
	return f
}

func (c reportCodec) decode(f frame.Frame) scheduler.Report {
	r := scheduler.Report{Message: c.messages.decode(f.NextBytes())}
	if len(f) > 0 {
		r.Crash = &worker.Crash{Reason: f.NextText()}
	}
	return r
}

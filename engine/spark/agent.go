package spark

import (
	"bufio"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/block"
	"goshell/engine/task/frame"
	"goshell/engine/task/record"
	"goshell/engine/task/source"
	"goshell/engine/worker"
)

// AgentCommand is the hidden argument with which the bridge starts goshell on an executor.
const AgentCommand = "__agent"

const (
	// maxBinaries bounds the compiled workers that the driver, or an agent, keeps.
	maxBinaries = 32
	// verdict is how long a failed task waits for the shell to cancel its job.
	// Failing it instead would have Spark run it again.
	verdict = 30 * time.Second
)

// agent runs the tasks that one executor core is given, one at a time.
type agent struct {
	dir      string
	goshell  string
	pool     *worker.Pool
	files    source.FS
	tasks    wire[task.Task]
	binaries map[string]string // paths by the name of their broadcast

	incoming chan frame.Frame
	calling  sync.Mutex

	reporting sync.Mutex
	reports   reportCodec
	running   bool // only then does the bridge listen
}

// RunAgent serves the bridge on standard input and output, with dir for its
// files. When the input ends, it ends the process and its workers.
func RunAgent(dir string) {
	a := &agent{
		dir: dir, goshell: os.Args[0], tasks: newWire[task.Task](), reports: newReportCodec(),
		binaries: map[string]string{}, incoming: make(chan frame.Frame),
	}
	a.goshell, _ = filepath.Abs(a.goshell) // without a working directory, starting a worker fails and says so
	a.pool, a.files = worker.NewPool(a.goshell, 1, a), source.Hadoop(a.call, false)
	a.pool.Answer = a.call
	go func() {
		defer a.exit()
		for in := bufio.NewReader(os.Stdin); ; {
			f, err := frame.Read(in)
			if err != nil {
				return
			}
			a.incoming <- f
		}
	}()
	for order := range a.incoming {
		a.serve(order.NextBytes())
	}
}

func (a *agent) exit() {
	a.pool.Close()
	_ = os.RemoveAll(a.dir) // else it goes with the executor
	os.Exit(0)
}

// call is a frame.Caller.
func (a *agent) call(request frame.Frame) frame.Frame {
	a.calling.Lock()
	defer a.calling.Unlock()
	if err := frame.Write(os.Stdout, request); err != nil {
		return frame.Of("error", err.Error())
	}
	return <-a.incoming
}

// ask gives what follows a reply's "ok". Its failure is a record.Fault.
func (a *agent) ask(request frame.Frame) frame.Frame {
	reply, err := a.call(request).Outcome()
	record.Check(err)
	return reply
}

// report tells the shell of the running task, and marks whether that goes on.
func (a *agent) report(r scheduler.Report, last bool) {
	a.reporting.Lock()
	defer a.reporting.Unlock()
	if a.running {
		a.call(frame.Of("report").Bytes(a.reports.encode(r)))
	}
	a.running = a.running && !last
}

// Write takes what workers print outside the protocol.
func (a *agent) Write(text []byte) (int, error) {
	a.report(scheduler.Report{Message: task.Message{Stderr: text}}, false)
	return len(text), nil
}

func (a *agent) serve(order frame.Frame) {
	a.reporting.Lock()
	a.running = true
	a.reporting.Unlock()
	a.report(scheduler.Report{}, false)
	dir := filepath.Join(a.dir, "task")
	result, err := a.run(order, dir)
	output := result.Shuffle
	result.Shuffle = nil

	last := scheduler.Report{Message: task.Message{Result: &result}}
	if lost, ok := errors.AsType[*block.LostError](err); ok {
		result = task.Result{Failure: &task.Failure{Lost: lost.Path}}
	} else if crash, ok := errors.AsType[*worker.Crash](err); ok && !crash.Killed {
		last = scheduler.Report{Crash: crash}
	} else if err != nil {
		a.call(frame.Of("retry", err.Error()))
	}
	if a.report(last, true); last.Crash != nil || result.Failure != nil {
		time.Sleep(verdict)
		a.exit()
	}
	done := frame.Of("done")
	for _, bucket := range output {
		done = done.Int(int64(bucket.Partition)).Text(bucket.Extent.Path).Int(bucket.Extent.Offset, bucket.Extent.Size)
	}
	a.call(done) // the reply comes once Spark has the output
	_ = os.RemoveAll(dir)
}

// run runs an order in a worker, between taking its input from Spark and handing over what it has stored.
func (a *agent) run(order frame.Frame, dir string) (result task.Result, err error) {
	defer record.Catch(&err)
	record.Check(os.MkdirAll(dir, 0o700))
	t, binary := a.tasks.decode(order.NextBytes()), a.binary(order.NextText())
	t.Dir, t.Goshell, t.Environ = dir, a.goshell, append(os.Environ(), t.Environ...)
	if _, err := os.Stat(t.WorkDir); err != nil {
		t.WorkDir, _ = os.Getwd() // if that is gone too, the worker stays where it is
	}
	t.Plan = rewrite(t.Plan, func(p task.Plan) task.Plan {
		p.Operator = task.ReplaceBulk(p.Operator, func(list [][]byte) [][]byte {
			if name := order.NextText(); name != "" {
				for whole := frame.Frame(a.shared(name)); len(whole) > 0; {
					list = append(list, whole.NextBytes())
				}
			}
			return list
		})
		return p
	})
	blocks := &blocks{agent: a, dir: dir, fetched: map[share][]block.Extent{}, loaded: map[string]block.Extent{}}
	t.Plan = rewrite(t.Plan, blocks.localise)

	relay := &relay{agent: a, progressed: time.Now()}
	result, err = a.pool.Run(context.Background(), binary, t, relay.hear)
	relay.flush()
	if failure := result.Failure; failure != nil && failure.Lost != "" {
		if failure.Lost = blocks.nameOf(failure.Lost); failure.Lost == "" {
			return result, errors.New(failure.Message) // Spark may try it elsewhere
		}
	}
	for i := range result.Stored {
		blocks.handOver(&result.Stored[i])
	}
	return result, err
}

func (a *agent) shared(name string) []byte {
	reply := a.ask(frame.Of("shared", name))
	return reply.NextBytes()
}

// binary gives an order's worker as the pool takes it.
func (a *agent) binary(name string) string {
	if !isCompiled(name) {
		return name
	}
	if a.binaries[name] == "" {
		if len(a.binaries) == maxBinaries {
			for _, path := range a.binaries {
				_ = os.Remove(path) // else it goes with the agent
			}
			clear(a.binaries)
		}
		path := filepath.Join(a.dir, name+".exe")
		record.Check(os.WriteFile(path, a.shared(name), 0o700))
		a.binaries[name] = path
	}
	return a.binaries[name]
}

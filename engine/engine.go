// Package engine puts together what runs RDDs: the scheduler, its workers and
// its files. Each part is a sub-package.
package engine

import (
	"embed"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"goshell/engine/event"
	"goshell/engine/input"
	"goshell/engine/scheduler"
	"goshell/engine/scratch"
	"goshell/engine/spark"
	"goshell/engine/task"
	"goshell/engine/task/source"
	"goshell/engine/worker"
)

// taskSource is what generated workers import.
//
//go:embed task/*.go task/*/*.go
var taskSource embed.FS

// MaxCores is the largest N in local[N].
const MaxCores = 1024

// Config is the command line's say in an Engine.
type Config struct {
	Master   string // "" is local[*]
	Exec     string // "" is auto
	Memory   int64  // for all tasks together; 0 is half of the machine's, or of its cgroup's
	LocalDir string // "" is in the user's cache folder

	// For a Spark master. Memory is then for each task.
	Conf           []string // key=value
	ExecutorBinary string
	SparkLog       io.Writer

	Stdout, Stderr io.Writer // for what tasks print
	Listener       event.Listener
}

// UsageError is a Config that makes no sense.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Engine runs jobs for one session.
type Engine struct {
	*scheduler.Scheduler
	Catalog *input.Catalog
	Master  string
	Files   source.FS

	cores int
	spark *spark.Cluster // nil with a local master
}

// New makes an Engine. It connects to a Spark master; with a local one it starts no process yet.
func New(config Config) (*Engine, error) {
	if config.Master == "" {
		config.Master = "local[*]"
	}
	cores, err := config.cores()
	if err != nil {
		return nil, err
	}
	exec := scheduler.Exec(config.Exec)
	switch exec {
	case "":
		exec = scheduler.Auto
	case scheduler.Auto, scheduler.Interpret, scheduler.Compile:
	default:
		return nil, &UsageError{fmt.Sprintf("--exec is auto, interpret or compile, not %q", exec)}
	}
	goshell, err := os.Executable()
	if err != nil {
		return nil, err
	}
	space, err := scratch.New(config.LocalDir)
	if err != nil {
		return nil, err
	}
	memory := config.Memory
	if memory == 0 {
		memory = defaultMemory()
	}
	// A worker needs some memory whatever it does, so a small budget runs fewer at once.
	const leastPerWorker = 64 << 20
	slots := min(cores, max(int(memory/leastPerWorker), 2))
	s := scheduler.New(scheduler.Config{
		Slots: slots, Exec: exec,
		Limits:  taskLimits(memory / int64(slots)),
		Results: max(memory/8, 2*leastLimit),
		Goshell: goshell, Space: space,
		Pool:    worker.NewPool(goshell, slots, config.Stderr),
		Builder: worker.NewBuilder(taskSource, space, worker.ThisPlatform()),
		Stdout:  config.Stdout, Stderr: config.Stderr, Listener: config.Listener,
	})
	e := &Engine{Scheduler: s, Master: config.Master, Files: source.Local(), cores: cores}
	if spark.IsMaster(config.Master) {
		if err := e.connect(config); err != nil {
			e.Close()
			return nil, err
		}
	}
	e.Catalog = input.NewCatalog(e.Files, space.Dir)
	return e, nil
}

// leastLimit is the least that a limit on one group, or on results, is cut to.
const leastLimit = 32 << 20

func taskLimits(memory int64) task.Limits {
	return task.Limits{Memory: memory, Group: max(memory/4, leastLimit)}
}

func localCores(master string) (int, error) {
	match := regexp.MustCompile(`^local(?:\[(\*|\d+)\])?$`).FindStringSubmatch(master)
	switch {
	case match == nil:
		return 0, &UsageError{fmt.Sprintf("--master is local, local[N], local[*] or a Spark master such as spark://HOST:7077, not %q", master)}
	case match[1] == "":
		return 1, nil
	case match[1] == "*":
		return runtime.GOMAXPROCS(0), nil
	}
	cores, err := strconv.Atoi(match[1])
	if err != nil || cores < 1 || cores > MaxCores {
		return 0, &UsageError{fmt.Sprintf("--master %s: the number of cores must be from 1 to %d", master, MaxCores)}
	}
	return cores, nil
}

func defaultMemory() int64 {
	machine, err := memlimit.FromSystem()
	if err != nil {
		machine = 4 << 30
	}
	if group, err := memlimit.FromCgroup(); err == nil {
		machine = min(machine, group)
	}
	return int64(machine / 2)
}

// Warm starts workers in the background, for a session that is about to run a job.
func (e *Engine) Warm() {
	if e.spark == nil {
		go e.Pool.Warm(min(e.Slots, 2))
	}
}

// Close ends every worker and removes the session's files. It may be called while a job runs.
func (e *Engine) Close() {
	if e.spark != nil {
		e.spark.Close()
	}
	e.Pool.Close()
	e.Builder.Close()
	e.Space.Close()
}

// RunHelper runs goshell as one of its own child processes, if args, which
// follow the program's name, ask for that.
func RunHelper(args []string) (code int, ok bool) {
	if len(args) == 0 {
		return 0, false
	}
	switch args[0] {
	case worker.Command:
		worker.Interpreted().Serve()
		return 0, true
	case spark.AgentCommand:
		spark.RunAgent(args[len(args)-1])
		return 0, true
	case source.DecoderCommand:
		return input.RunDecoder(args[1:]), true
	}
	return 0, false
}

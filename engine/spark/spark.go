// Package spark runs a session's tasks on an Apache Spark cluster.
//
// The shell plans as it does on one machine, and sends each wave of tasks to a
// Spark driver that runs bridge.scala. On an executor the bridge hands a task to
// an agent, which is goshell itself. The agent has the bridge put the task's
// shuffle and cache input in local files, runs the task in an ordinary worker,
// and points the bridge at the files that the worker wrote. So Spark places and
// retries tasks and moves and keeps blocks, but never looks inside one.
package spark

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"goshell/engine/scheduler"
	"goshell/engine/scratch"
	"goshell/engine/task/frame"
	"goshell/engine/task/source"
	"goshell/engine/worker"
)

// Config says which cluster to use, and how.
type Config struct {
	Master         string
	Conf           []string  // Spark's settings, as key=value
	ExecutorBinary string    // goshell for the executors' platform; "" is this one
	Log            io.Writer // for Spark's own log; nil drops it
	Space          *scratch.Space
	Note           func(message string)
}

// IsMaster reports whether a master is one that only Spark can serve.
func IsMaster(master string) bool {
	return regexp.MustCompile(`^(yarn$|[a-z0-9]+://|local-cluster\[|local\[(\*|\d+), *\d+\]$)`).MatchString(master)
}

// Cluster is a running Spark application. It is a scheduler.Cluster.
type Cluster struct {
	URL      string        // of Spark's own UI, if it has one
	Platform worker.Target // of the executors
	Files    source.FS

	driver      *driver
	call        frame.Caller
	shared      *sharing
	environ     []string // the shell's, when it started
	submissions int

	mutex   sync.Mutex
	folders []string // to remove at the end
}

var _ scheduler.Cluster = (*Cluster)(nil)

// Connect starts an application, and waits for its first executor.
func Connect(config Config) (*Cluster, error) {
	d, err := startDriver(config)
	if err != nil {
		return nil, err
	}
	c := &Cluster{driver: d, call: d.call, shared: newSharing(d.call), environ: os.Environ()}
	if err := c.prepare(config); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) prepare(config Config) error {
	reply, err := c.call.Do(frame.Of("describe"))
	if err != nil {
		return fmt.Errorf("cannot start Spark on %s: %s", config.Master, firstLine(err))
	}
	c.URL, c.Files = reply.NextText(), source.Hadoop(c.call, reply.NextText() != "file")
	waiting := time.AfterFunc(20*time.Second, func() {
		config.Note("waiting for an executor; the cluster may have no free cores, or too little memory for spark.executor.memory")
	})
	reply, err = c.call.Do(frame.Of("platform"))
	if waiting.Stop(); err != nil {
		return fmt.Errorf("cannot run a task on %s: %s", config.Master, firstLine(err))
	}
	c.Platform = platformOf(reply.NextText(), reply.NextText())
	binary, err := executorBinary(config.ExecutorBinary, c.Platform)
	if err == nil {
		_, err = c.call.Do(frame.Of("ship", binary))
	}
	return err
}

// firstLine leaves out a JVM's stack trace.
func firstLine(err error) string {
	line, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return line
}

// Parallelism gives Spark's default number of partitions, which grows as executors join.
func (c *Cluster) Parallelism() int {
	reply, _ := c.call.Do(frame.Of("parallelism")) // if Spark has stopped, the job says so
	return max(int(reply.NextInt()), 1)
}

// Run is part of scheduler.Cluster.
func (c *Cluster) Run(ctx context.Context, s scheduler.Submission, hear func(scheduler.Report)) error {
	c.submissions++
	id := fmt.Sprint(c.submissions)
	request, err := c.submitRequest(id, s)
	if err != nil {
		return err
	}
	reports := newReportCodec()
	stopListening := c.driver.listen(func(f frame.Frame) {
		if running, planned := f.NextText(), f.NextText(); running == id {
			index, attempt := f.NextInt(), f.NextInt()
			report := reports.decode(f.NextBytes())
			if report.Plan, report.Attempt = int(index), attempt; planned != id {
				report.Plan = -1
			}
			hear(report)
		}
	})
	defer stopListening()
	_, err = c.call.Do(request)
	if keepShared(s); err != nil {
		return fmt.Errorf("%s", firstLine(err))
	}
	var outcome frame.Frame
	select {
	case outcome = <-c.driver.ended:
	case <-ctx.Done():
		c.call(frame.Of("cancel"))
		outcome = <-c.driver.ended
	}
	if _, err := outcome.Outcome(); err != nil {
		return fmt.Errorf("%s", firstLine(err))
	}
	return nil
}

// Missing is part of scheduler.Cluster.
func (c *Cluster) Missing(shuffle string) ([]int, error) {
	reply, err := c.call.Do(frame.Of("unfinished", shuffle))
	var partitions []int
	for len(reply) > 0 {
		partitions = append(partitions, int(reply.NextInt()))
	}
	return partitions, err
}

// isFile tells a checkpoint's block, which is a file, from what Spark holds by name.
func isFile(name string) bool { return strings.Contains(name, "/") }

// Holds is part of scheduler.Cluster.
func (c *Cluster) Holds(block string) bool {
	if isFile(block) {
		return true // until a task finds otherwise
	}
	reply, _ := c.call.Do(frame.Of("holds", block))
	return reply.NextText() == "true"
}

// Release is part of scheduler.Cluster. What it cannot free goes with the application.
func (c *Cluster) Release(name string) {
	if isFile(name) {
		go func() { _ = c.Files.RemoveAll(name) }()
	} else {
		go c.call(frame.Of("release", name))
	}
}

// DirIn makes a folder in parent, a URL, that lasts as long as the application.
func (c *Cluster) DirIn(parent string) (string, error) {
	dir := source.Join(parent, "goshell-session-"+rand.Text()[:10])
	if err := c.Files.MkdirAll(dir); err != nil {
		return "", fmt.Errorf("cannot make a folder in %s: %s", parent, firstLine(err))
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.folders = append(c.folders, dir)
	return dir, nil
}

// Close ends the application. It may be called while tasks run.
func (c *Cluster) Close() {
	c.mutex.Lock()
	folders := slices.Clone(c.folders)
	c.mutex.Unlock()
	c.driver.stop(func() {
		for _, dir := range folders {
			_ = c.Files.RemoveAll(dir) // nothing more can be done
		}
	})
}

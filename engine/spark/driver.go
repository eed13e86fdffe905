package spark

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"goshell/engine/task/frame"
	"goshell/engine/worker"
)

// greeting is the line after which the bridge's output is frames; before it, launch scripts may print.
const greeting = "goshell bridge\n"

// driver is the JVM that spark-submit has started. It ends when its input closes.
type driver struct {
	group    *worker.Group
	requests io.WriteCloser
	calling  sync.Mutex
	replies  chan frame.Frame
	ended    chan frame.Frame // the outcome of each submission

	listening sync.Mutex
	listener  func(report frame.Frame)

	gone  chan struct{} // closed once the JVM has ended
	death frame.Frame   // then the reply to everything
}

func startDriver(config Config) (*driver, error) {
	submit, err := findSubmit()
	if err != nil {
		return nil, err
	}
	if err := reach(config.Master); err != nil {
		return nil, err
	}
	jar, err := bridgeJar(submit, config)
	if err != nil {
		return nil, err
	}
	args := []string{"--master", config.Master, "--deploy-mode", "client", "--class", "org.apache.spark.goshell.Driver"}
	settings := []string{"spark.app.name=goshell"}
	if config.Log == nil {
		settings = append(settings, "spark.log.level=WARN", "spark.executor.syncLogLevel.enabled=true")
	}
	for _, setting := range append(settings, config.Conf...) {
		args = append(args, "--conf", setting)
	}
	cmd, log := exec.Command(submit, append(args, jar)...), &complaint{forward: config.Log}
	cmd.Stderr, cmd.WaitDelay = log, time.Second
	cmd.Env = quickJVM()
	d := &driver{replies: make(chan frame.Frame, 1), ended: make(chan frame.Frame, 2), gone: make(chan struct{})}
	if d.requests, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if d.group, err = worker.StartGroup(cmd); err != nil {
		return nil, err
	}
	go func() {
		d.read(bufio.NewReaderSize(output, 64<<10), log)
		d.group.Kill()
		err := cmd.Wait()
		d.group.Release()
		d.death = frame.Of("error", "Spark's driver has stopped: "+log.or(err))
		close(d.gone)
		d.ended <- d.death
	}()
	return d, nil
}

// quickJVM gives an environment in which spark-submit's JVM does without its
// optimising compiler. It never sees a record, so that costs more than it saves.
func quickJVM() []string {
	return append(os.Environ(), "SPARK_SUBMIT_OPTS=-XX:TieredStopAtLevel=1 "+os.Getenv("SPARK_SUBMIT_OPTS"))
}

// reach fails if no standalone master answers, which Spark would take a minute to say.
func reach(master string) error {
	addresses, standalone := strings.CutPrefix(master, "spark://")
	if !standalone {
		return nil
	}
	var err error
	for address := range strings.SplitSeq(addresses, ",") {
		var connection net.Conn
		if connection, err = net.DialTimeout("tcp", address, 5*time.Second); err == nil {
			return connection.Close()
		}
	}
	if dialing, ok := errors.AsType[*net.OpError](err); ok {
		err = dialing.Err
	}
	return fmt.Errorf("cannot reach the Spark master %s: %w", master, err)
}

func (d *driver) read(output *bufio.Reader, log io.Writer) {
	for {
		line, err := output.ReadString('\n')
		if strings.Replace(line, "\r", "", 1) == greeting {
			break
		}
		if _, _ = io.WriteString(log, line); err != nil {
			return
		}
	}
	for {
		whole, err := frame.Read(output)
		if err != nil {
			return
		}
		switch rest := whole; rest.NextText() {
		case "report":
			d.listening.Lock()
			if d.listener != nil {
				d.listener(rest)
			}
			d.listening.Unlock()
		case "ended":
			d.ended <- rest
		default:
			d.replies <- whole
		}
	}
}

// listen passes tasks' reports to listener, until stop is called.
func (d *driver) listen(listener func(report frame.Frame)) (stop func()) {
	d.listening.Lock()
	defer d.listening.Unlock()
	d.listener = listener
	return func() { d.listen(nil) }
}

// call is a frame.Caller.
func (d *driver) call(request frame.Frame) frame.Frame {
	d.calling.Lock()
	defer d.calling.Unlock()
	if err := frame.Write(d.requests, request); len(request) > frame.MaxSize {
		return frame.Of("error", err.Error())
	}
	select { // any other failure to write means that the JVM is ending
	case reply := <-d.replies:
		return reply
	case <-d.gone:
		return d.death
	}
}

// stop runs last, and then lets Spark shut down. It kills a JVM that takes too long.
func (d *driver) stop(last func()) {
	defer time.AfterFunc(15*time.Second, d.group.Kill).Stop()
	last()
	_ = d.requests.Close() // it may have ended already
	select {
	case <-d.gone:
	case <-time.After(20 * time.Second): // its last report has no reader
	}
}

// complaint takes a JVM's output, and remembers the line that best says what went wrong.
type complaint struct {
	forward io.Writer // may be nil

	mutex sync.Mutex
	tail  []byte
}

func (c *complaint) Write(text []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.forward != nil {
		_, _ = c.forward.Write(text) // Spark must not stop for its log's sake
	}
	c.tail = append(c.tail, text...)
	c.tail = c.tail[max(len(c.tail)-32<<10, 0):]
	return len(text), nil
}

// or gives the last line that names a failure, or else the last line, or else the exit status.
func (c *complaint) or(status error) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	text := strings.TrimSpace(string(c.tail))
	if found := regexp.MustCompile(`(?:Exception|Error|error): (.+)`).FindAllStringSubmatch(text, -1); found != nil {
		return strings.TrimSpace(found[len(found)-1][1])
	}
	if text == "" {
		return fmt.Sprint(status)
	}
	return text[strings.LastIndexByte(text, '\n')+1:]
}

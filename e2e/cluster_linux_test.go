package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// sparkPatience is for whatever starts a JVM.
const sparkPatience = 10 * time.Minute

// unusedAddress gives a loopback address on which nothing listens.
func unusedAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		err = listener.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String()
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(sparkPatience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// cluster is a standalone master with two workers of one core each, on loopback.
type cluster struct {
	flags   []string // for goshell
	disk    string   // the folder that is viewfs://test/disk
	workers []int
}

func startCluster(t *testing.T) *cluster {
	home := os.Getenv("SPARK_HOME")
	if home == "" {
		t.Skip("needs Apache Spark, and SPARK_HOME is not set")
	}
	if !everything() {
		t.Skip("takes minutes; set GOSHELL_TEST_ALL=1")
	}
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	dir, address := t.TempDir(), unusedAddress(t)
	t.Setenv("SPARK_LOCAL_DIRS", dir)
	daemon := func(class string, args ...string) int {
		args = append([]string{"org.apache.spark.deploy." + class, "--host", "127.0.0.1", "--webui-port", "0"}, args...)
		cmd := exec.Command(filepath.Join(home, "bin", "spark-class"), args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // with its executors
			_ = cmd.Wait()
		})
		return cmd.Process.Pid
	}
	daemon("master.Master", "--port", strings.TrimPrefix(address, "127.0.0.1:"))
	eventually(t, "the master listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	c := &cluster{flags: []string{"--master", "spark://" + address}, disk: t.TempDir()}
	for _, name := range []string{"a", "b"} {
		c.workers = append(c.workers, daemon("worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", filepath.Join(dir, name), c.flags[1]))
	}
	for _, setting := range []string{
		// Every session starts with both executors.
		"spark.cores.max=2", "spark.scheduler.minRegisteredResourcesRatio=1", "spark.scheduler.maxRegisteredResourcesWaitingTime=10min",
		// A dead executor's files are gone, as they would be on another machine.
		"spark.shuffle.readHostLocalDisk=false", "spark.shuffle.io.maxRetries=0",
		"spark.hadoop.fs.viewfs.mounttable.test.link./disk=file://" + c.disk,
	} {
		c.flags = append(c.flags, "--conf", setting)
	}
	return c
}

// descendants gives all the processes under some others.
func descendants(t *testing.T, parents ...int) (pids []int) {
	for _, parent := range parents {
		if lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent)); len(lists) > 0 {
			below := children(t, parent)
			pids = slices.Concat(pids, below, descendants(t, below...))
		}
	}
	return pids
}

// runScripts runs scripts in one session, each in a folder of its own.
func (c *cluster) runScripts(t *testing.T, scripts []string, flags ...string) {
	var all strings.Builder
	const mark = "-- next script --\n"
	for _, script := range scripts {
		fmt.Fprintf(&all, "os.Chdir(%q)\nfmt.Print(%q)\n%s\n", caseDir(t), mark, readFile(t, script))
	}
	cmd := command(t, t.TempDir(), slices.Concat(c.flags, flags)...)
	cmd.Stdin = strings.NewReader(all.String())
	got := finish(t, cmd)
	outputs := strings.Split(got.stdout, mark)[1:]
	if got.code != 0 || len(outputs) != len(scripts) || strings.Contains(got.stderr, "tasks are interpreted") {
		t.Errorf("exit status %d after %d scripts\n%s", got.code, len(outputs), got.stderr)
	}
	for i, output := range outputs {
		want := readFile(t, strings.TrimSuffix(scripts[i], ".gosh")+".out")
		if caseName(scripts[i]) == "context" {
			want = strings.Replace(want, "true", "false", 1) // that the master is local
		}
		if output != want {
			t.Errorf("%s printed\n%s--- want\n%s", caseName(scripts[i]), output, want)
		}
	}
}

func TestCluster(t *testing.T) {
	c := startCluster(t)
	t.Run("cases", func(t *testing.T) { c.runScripts(t, glob(t, "testdata/cases/spark/*.gosh"), "--exec", "interpret") })
	t.Run("scripts", func(t *testing.T) {
		c.runScripts(t, append(glob(t, "testdata/cases/spark/seed-*.gosh"), glob(t, "e2e/testdata/cluster/*.gosh")...))
		if left, _ := filepath.Glob(filepath.Join(c.disk, "checkpoints", "*")); len(left) > 0 {
			t.Errorf("the session has left %v", left)
		}
	})
	t.Run("streaming", func(t *testing.T) { streamingWordCount(t, c.flags...) })
	t.Run("prompt", c.prompt)
}

func (c *cluster) prompt(t *testing.T) {
	s := startTerminalWith(t, t.TempDir(), append([]string{"--exec", "interpret"}, c.flags...))
	s.waitFor("Spark's UI: http://")
	s.enter(earlier)
	s.enter(`sc.Range(0, 4, 1, 4).Map(func(x int) int { f, _ := os.CreateTemp(".", fmt.Sprint("try", x, "-")); f.Close(); return 6 / (x - 1) }).Count()`,
		"error: ", "Map failed: integer divide by zero", "record    1")
	s.enter(`tries, _ := filepath.Glob("try1-*"); fmt.Println("tries", len(tries))`, "tries 1")
	s.enter(`sc.Range(0, 1, 1, 1).Foreach(func(int) { os.Exit(3) })`, "error: ", "Foreach failed: it called os.Exit(3)")
	s.enter(`sc.TextFile("viewfs://test/disk/none").Count()`, "error: ", "no such file or folder: viewfs://test/disk/none")
	s.enter(`sc.TextFile("unheard://of/x").Count()`, "error: ", `No FileSystem for scheme "unheard"`)
	s.enter(":storage", "MemoryOnly")
	s.enter(":lose kept 1")
	s.enter(earlierCheck, "still 9 30")
	s.enter(":trace kept.Distinct()", "Distinct", "12")
	s.enter(":jobs", "Sum")

	const stuck = `sc.Range(0, 1, 1, 1).Pipe("sh -c 'echo $$ > pid; echo stuck now; exec sleep 600'").Foreach(func(s string) { fmt.Println(s + "%d") })` + "\r"
	gone := func(pids ...int) func() bool {
		return func() bool { return !slices.ContainsFunc(pids, isRunning) }
	}
	s.send(fmt.Sprintf(stuck, 1))
	s.waitFor("stuck now1")
	s.press(ctrlC)
	sleeper, _ := strconv.Atoi(strings.TrimSpace(readFile(t, filepath.Join(s.cmd.Dir, "pid"))))
	eventually(t, "Ctrl-C has stopped the task", gone(sleeper))
	s.enter(earlierCheck, "still 9 30")
	if text, _ := s.seen(); strings.Contains(text, "org.apache") || strings.Contains(text, "WARN") {
		t.Errorf("the JVM has been heard:\n%s", text)
	}

	s.send(fmt.Sprintf(stuck, 2))
	s.waitFor("stuck now2")
	running := descendants(t, append(c.workers, s.cmd.Process.Pid)...)
	if len(running) < 6 {
		t.Errorf("want a driver, two executors, an agent, a worker and its command; got %v", running)
	}
	s.must(s.cmd.Process.Kill())
	eventually(t, "nothing outlives the shell", gone(running...))
}

func TestClusterThatIsNotThere(t *testing.T) {
	t.Parallel()
	home, master := t.TempDir(), "spark://"+unusedAddress(t)
	if err := os.Mkdir(filepath.Join(home, "bin"), 0o700); err != nil {
		t.Fatal(err)
	}
	writeScript(t, home, "bin/spark-submit", "#!/bin/sh\necho 'JAVA_HOME is not set' >&2; exit 1\n")
	for _, c := range []struct{ home, flags, want string }{
		{"", "--master yarn", "set SPARK_HOME, or put spark-submit on PATH"},
		{t.TempDir(), "--master yarn", "has no bin/spark-submit"},
		{home, "--master yarn", "JAVA_HOME is not set"},
		{home, "--master " + master, "cannot reach the Spark master " + master},
		{home, "--master yarn --conf x", "--conf is KEY=VALUE"},
		{home, "--conf a=b", "are for a Spark master"},
	} {
		cmd := command(t, home, append(strings.Fields(c.flags), "-e", "1")...)
		cmd.Env = append(os.Environ(), "SPARK_HOME="+c.home, "PATH="+home)
		if got := finish(t, cmd); got.code == 0 || !strings.Contains(got.stderr, c.want) {
			t.Errorf("%s: exit status %d, %q; want %q", c.flags, got.code, got.stderr, c.want)
		}
	}
}

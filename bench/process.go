package main

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// result is what one runner did with one input. The zero result was not measured.
type result struct {
	took, cpu time.Duration
	memory    int64
	answer    string
}

// better gives the quicker of two runs, with the higher of their peaks.
func better(a, b result) result {
	memory := max(a.memory, b.memory)
	if a.took == 0 || b.took != 0 && b.took < a.took {
		a = b
	}
	a.memory = memory
	return a
}

// command makes a command that may save its result at out.
type command func(out string) (*exec.Cmd, error)

// once times a whole process. Watching its memory slows it a little.
func (b *bench) once(create command, watch bool) (result, error) {
	out := b.newPath("")
	cmd, err := create(out)
	if err != nil {
		return result{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return result{}, err
	}
	var memory gauge
	if watch {
		defer memory.watch(cmd.Process.Pid, 4*time.Millisecond)()
	}
	if err := cmd.Wait(); err != nil {
		return result{}, fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, &stderr)
	}
	r := result{took: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), memory: memory.take()}
	r.answer, err = answer(stdout.String(), out)
	return r, err
}

// best gives the best of some runs, after one that warms the caches.
func (b *bench) best(create command, runs int) (r result, err error) {
	warmUp, err := b.once(create, false)
	for i := 0; i < runs && err == nil; i++ {
		var next result
		if next, err = b.once(create, false); err == nil && next.answer != warmUp.answer {
			err = fmt.Errorf("one run answers\n%s\nand another\n%s", warmUp.answer, next.answer)
		}
		r = better(r, next)
	}
	return r, err
}

// goshellOn runs source with a folder of inputs as os.Args[1], and the place for its output as os.Args[2].
func (b *bench) goshellOn(source, dir string, flags ...string) command {
	return func(out string) (*exec.Cmd, error) {
		args := append([]string{"--exec", b.exec}, flags...)
		return exec.Command(b.goshell, append(args, out+".gosh", dir, out)...), os.WriteFile(out+".gosh", []byte(source), 0o644)
	}
}

// edited is goshellOn for a script that has changed before every run.
func (b *bench) edited(source, dir string, flags ...string) command {
	return func(out string) (*exec.Cmd, error) { return b.goshellOn(edit(source), dir, flags...)(out) }
}

func duckdbOn(source, dir string) command {
	const setup = `SET threads = 2; CREATE MACRO lines(path) AS TABLE
		FROM read_csv(path, columns = {line: 'VARCHAR'}, delim = '\t', quote = '', escape = '', header = false, auto_detect = false);`
	return func(out string) (*exec.Cmd, error) {
		query := strings.NewReplacer("$data", dir, "$out", out).Replace(source)
		return exec.Command("duckdb", "-list", "-noheader", "-separator", " ", "-c", setup+query), nil
	}
}

// answer is what a run printed or else a checksum of what it saved at out, which it removes.
func answer(printed, out string) (string, error) {
	if _, err := os.Stat(out); err != nil {
		return strings.TrimSpace(printed), nil
	}
	parts, _ := filepath.Glob(filepath.Join(out, "part-*"))
	if parts == nil {
		parts = []string{out}
	}
	sum, size := crc32.NewIEEE(), int64(0)
	for _, part := range parts {
		f, err := os.Open(part)
		if err != nil {
			return "", err
		}
		n, err := io.Copy(sum, f)
		if err = cmp.Or(err, f.Close()); err != nil {
			return "", err
		}
		size += n
	}
	return fmt.Sprintf("%d bytes with CRC %08x", size, sum.Sum32()), os.RemoveAll(out)
}

// gauge keeps the peak resident memory of a process and its descendants together.
type gauge struct{ peak atomic.Int64 }

func (g *gauge) watch(pid int, interval time.Duration) (stop func()) {
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for {
			g.peak.Store(max(g.peak.Load(), resident(fmt.Sprint(pid), process{})))
			select {
			case <-done:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() { close(done); watching.Wait() }
}

// take gives the peak since it was last called.
func (g *gauge) take() int64 { return g.peak.Swap(0) }

// process is what /proc says of one. A child that has only just been forked says the same as its parent.
type process struct {
	commandLine string
	virtual     int64
}

// resident sums a tree of processes. One that has ended counts for nothing, and
// so does one that still shares all of its parent's memory.
func resident(pid string, parent process) int64 {
	commandLine, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	usage, _ := os.ReadFile("/proc/" + pid + "/statm")
	p, pages := process{commandLine: string(commandLine)}, int64(0)
	if _, err := fmt.Sscan(string(usage), &p.virtual, &pages); err != nil || p == parent {
		return 0
	}
	total := pages * int64(os.Getpagesize())
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += resident(child, p)
		}
	}
	return total
}

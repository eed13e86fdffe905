package e2e

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// earlier is what must still work after each fault.
const (
	earlier      = `k := 3; triple := func(x int) int { return k * x }; kept := sc.Range(5).Map(triple).Cache(); kept.Count()`
	earlierCheck = `fmt.Println("still", triple(k), kept.Sum())`
)

func TestSessionSurvivesTasks(t *testing.T) {
	t.Parallel()
	for _, tier := range []string{"interpret", "compile"} {
		t.Run(tier, func(t *testing.T) {
			t.Parallel()
			s := startTerminalWith(t, t.TempDir(), []string{"--exec", tier})
			s.enter(earlier)
			// One function has all the faults, so that there is one build.
			s.press(pasteStart + `func deeper(n int) int { return deeper(n+1) + 1 }
func faulty(how string) {
	switch how {
	case "panic": panic("oh no")
	case "recursion": deeper(0)
	case "exit": os.Exit(3)
	case "goroutine": go func() { panic("aside") }(); time.Sleep(time.Hour)
	case "maps": m := map[int]int{}; for range 4 { go func() { for i := 0; ; i++ { m[i%999] = i } }() }; time.Sleep(time.Hour)
	case "loop": fmt.Println("looping" + "!"); for {}
	}
}
func provoke(how string) { sc.Parallelize([]string{how}, 1).Foreach(faulty) }` + pasteEnd + "\r")
			for _, fault := range [][2]string{
				{`provoke("panic")`, "Foreach failed: oh no"},
				{`provoke("recursion")`, "Foreach failed: stack overflow"},
				{`provoke("exit")`, "Foreach failed: it called os.Exit(3)"},
				{`provoke("goroutine")`, "Foreach failed: panic: aside"},
				{`provoke("maps")`, "Foreach failed: concurrent map"},
				{`sc.Parallelize([]string{"x"}).Pipe("sh -c 'echo why >&2; exit 4'").Count()`, "exit status 4: why"},
				{`sc.Parallelize([]string{"x"}).Pipe("no-such-command").Count()`, "not found"},
			} {
				s.enter(fault[0], "error: ", fault[1])
				s.enter(earlierCheck, "still 9 30")
			}
			s.enter(`sc.Parallelize([]string{strings.Repeat("x", 1e6)}, 1).Pipe("echo unread").First()`, `"unread"`)
			s.send(`provoke("loop")` + "\r")
			s.waitFor("looping!")
			s.press(ctrlC)
			s.enter(earlierCheck, "still 9 30")
		})
	}
}

func TestSessionSurvivesItsOwnCode(t *testing.T) {
	t.Parallel()
	s := startTerminal(t, t.TempDir())
	s.enter(earlier)
	s.enter(`func deeper(n int) int { return deeper(n+1) + 1 }; deeper(0)`, "error: ", "stack overflow")
	s.enter(earlierCheck, "still 9 30")
	s.enter(`go func() { panic("aside") }(); time.Sleep(time.Hour)`, "error: ", "aside")
	s.enter(earlierCheck, "still 9 30")
	for i, stuck := range []string{`for {}`, `time.Sleep(time.Hour)`, `<-make(chan int)`, `var wg sync.WaitGroup; wg.Add(1); wg.Wait()`} {
		s.send(fmt.Sprintf(`fmt.Println("stuck", %d); %s`+"\r", i, stuck))
		s.waitFor(fmt.Sprint("stuck ", i))
		s.press(ctrlC)
		s.enter(earlierCheck, "still 9 30")
	}
}

// children gives the processes that a process has started.
func children(t *testing.T, pid int) (pids []int) {
	t.Helper()
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	if len(lists) == 0 {
		t.Skip("listing a process's children needs /proc/PID/task/TID/children")
	}
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

func isRunning(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// started runs a snippet, and gives its lines as they come.
func started(t *testing.T, dir string, args ...string) (pid int, lines *bufio.Scanner, stderr func() string) {
	t.Helper()
	cmd, errors := command(t, dir, args...), new(strings.Builder)
	cmd.Stderr = errors
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return cmd.Process.Pid, bufio.NewScanner(stdout), func() string { _ = cmd.Wait(); return errors.String() }
}

func TestWorkersKilledAtRandom(t *testing.T) {
	t.Parallel()
	for seed, tier := range []string{"interpret", "compile"} {
		t.Run(tier, func(t *testing.T) {
			t.Parallel()
			pid, lines, stderr := started(t, t.TempDir(), "--exec", tier, "--master", "local[2]", "-e", `
for {
	calls := sc.Accumulator(0)
	pairs := sc.Range(0, 3000, 1, 4).Map(func(x int) (int, int) { calls.Add(1); return x % 50, x }).Cache()
	sums := pairs.ReduceByKey(func(a, b int) int { return a + b })
	fmt.Println(pairs.Join(sums).SortByKey(false).Take(2), pairs.Count(), calls.Value())
}`)
			random, wanted := rand.New(rand.NewPCG(uint64(seed), 0)), 20
			if everything() {
				wanted = 200
			}
			// The last answers come after the last kill.
			for kills, answers := 0, 0; answers < 2; {
				if !lines.Scan() {
					t.Fatalf("after %d kills: %s", kills, stderr())
				}
				if want := "[{49 {49 91440}} {49 {99 91440}}] 3000 3000"; lines.Text() != want {
					t.Fatalf("after %d kills: got %s, want %s", kills, lines.Text(), want)
				}
				if kills >= wanted {
					answers++
					continue
				}
				for range 2 {
					time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
					if workers := children(t, pid); len(workers) > 0 && syscall.Kill(workers[random.IntN(len(workers))], syscall.SIGKILL) == nil {
						kills++
					}
				}
			}
		})
	}
}

func TestNothingOutlivesAKilledShell(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pid, lines, stderr := started(t, dir, "--local-dir", "scratch", "--exec", "interpret", "-e",
		`sc.Range(0, 9, 1, 1).Pipe("sh -c 'echo $$; exec sleep 600'").Map(func(s string) string { fmt.Println(s); return s }).SaveAsTextFile("out")`)
	if !lines.Scan() {
		t.Fatal(stderr())
	}
	piped, _ := strconv.Atoi(lines.Text())
	survivors := append(children(t, pid), piped)
	left, _ := filepath.Glob(filepath.Join(dir, "scratch", "*"))
	if info, err := os.Stat(left[0]); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("scratch space is not private: %v, %v", info.Mode(), err)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	stderr()
	for deadline := time.Now().Add(patience); len(survivors) > 0; time.Sleep(10 * time.Millisecond) {
		if !isRunning(survivors[0]) {
			survivors = survivors[1:]
		} else if time.Now().After(deadline) {
			t.Fatalf("still running: %v", survivors)
		}
	}
	run(t, dir, "--local-dir", "scratch", "-e", `fmt.Println(filepath.Glob("out"))`).want(t, "[] <nil>\n")
	if left, _ := os.ReadDir(filepath.Join(dir, "scratch")); len(left) > 0 {
		t.Errorf("the next start has not swept %v", left)
	}
}

// A limit on the size of files stands in for a full disk.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	s := startTerminalWith(t, t.TempDir(), []string{"--exec", "interpret", "--local-dir", "scratch"})
	s.enter(earlier)
	s.enter(`big := sc.Parallelize([]string{strings.Repeat("x", 1e6)}, 1); blocks := func() int { m, _ := filepath.Glob("scratch/*/block-*"); return len(m) }; before := blocks()`)
	for _, pid := range append(children(t, s.cmd.Process.Pid), s.cmd.Process.Pid) {
		s.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1e5, Max: 1e5}, nil))
	}
	s.enter(`big.Repartition(2).Count()`, "error: ", "cannot write scratch data")
	s.enter(`big.SaveAsTextFile("out")`, "error: ", "SaveAsTextFile failed")
	s.enter(`left, _ := filepath.Glob("*out*"); fmt.Println("left", left, blocks()-before)`, "left [] 0")
	s.enter(earlierCheck, "still 9 30")
}

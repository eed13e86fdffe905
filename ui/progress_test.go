package ui

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"goshell/engine/event"
	"goshell/internal/termtest"
	"goshell/ui/internal/fixture"
)

func TestProgress(t *testing.T) {
	golden(t, 75, func(u *UI) {
		fixture.Run(u.Listen, 0, fixture.WordCount())
		fixture.Run(u.Listen, 1, fixture.Join())

		long := chain(300)
		for i := range 100 {
			long[i].State = event.Skipped
		}
		fixture.Run(u.Listen, 2, long)
		u.Settle()

		for job := range 100 {
			fixture.Run(u.Listen, 3+job, chain(1))
		}
		u.Settle()

		stage := fixture.WordCount()[0]
		u.Listen(event.Job{Span: fixture.Span(event.Running, 0), ID: 200})
		u.Listen(event.Build{Span: fixture.Span(event.Done, 350), Job: 200})
		stage.Job, stage.Span, stage.Metrics.SpilledBytes = 200, fixture.Span(event.Failed, 2400), 3e8
		u.Listen(stage)
		u.Listen(event.Job{Span: fixture.Span(event.Failed, 185000), ID: 200, Action: "Count"})
	})
}

func TestLogLevelsOffATerminal(t *testing.T) {
	const (
		note   = "note: a file grew\n"
		tasks  = "  Task 0 of stage 0 on core 0, interpreted, 72 records in, 14 ms\n  Task 1 of stage 0 on core 1, interpreted, 72 records in, 9 ms\n"
		others = "Stage 0 (Collect at in[1]:4) 2/2 tasks, 144 records in, 14 ms\nJob 0 (Collect at in[1]:9) done in 31 ms\n"
	)
	for level, want := range map[string]string{"": note, "error": "", "WARN": note, "info": note + others, "debug": note + tasks + others} {
		stdout, stderr := offTerminal(func(u *UI) {
			if err := u.SetLogLevel(level); (err != nil) != (level == "") {
				t.Errorf("SetLogLevel(%q) = %v", level, err)
			}
			u.Listen(event.Note{Message: "a file grew"})
			fixture.Run(u.Listen, 0, chain(1))
		})
		equal(t, stdout, "")
		equal(t, stderr, want)
	}
}

// countingWriter is a terminal in its ordinary mode, where a newline also returns the cursor.
type countingWriter struct {
	*termtest.Screen
	writes atomic.Int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	w.writes.Add(1)
	_, err := w.Screen.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n")))
	return len(p), err
}

func TestLiveLinesStayBelowOtherOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		screen := &countingWriter{Screen: termtest.New(80, 24)}
		stream := Stream{Writer: screen, Color: true, Size: func() (int, int) { return 80, 24 }}
		u := New(stream, stream)
		shows := func(after time.Duration, want ...string) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			u.mu.Lock()
			defer u.mu.Unlock()
			equal(t, screen.Text(), strings.Join(want, "\n"))
		}
		running := event.Span{State: event.Running, Start: time.Now()}
		stage := event.Stage{Span: running, Op: "Count", Pos: fixture.Pos(1), Tasks: 16, TasksDone: 3, TasksRunning: 2, InputBytes: 480e6}
		_, _ = fmt.Fprint(u.Stdout(), "no newline")
		u.Listen(event.Job{Span: running, Action: "Count"})
		u.Listen(event.Build{Span: running})
		shows(redrawEvery, "no newline", "Compiling a worker… 100 ms")

		u.Listen(event.Build{Span: event.Span{State: event.Cancelled}})
		before := screen.writes.Load()
		for read := range int64(1001) {
			stage.Metrics.BytesIn = read * 240e3
			u.Listen(stage)
		}
		if screen.writes.Load() != before {
			t.Errorf("events caused %d writes before a redraw was due", screen.writes.Load()-before)
		}
		const bar = "Stage 0 (Count at in[1]:1) █████░░░░░░ 3/16 tasks, 2 running, 240 MB, "
		shows(19*redrawEvery, "no newline", bar+"120 MB/s")

		_, _ = fmt.Fprintln(u.Stdout(), "from a task")
		shows(20*redrawEvery, "no newline", "from a task", bar+"60 MB/s")

		u.Listen(event.Job{Span: fixture.Span(event.Cancelled, 4000), Action: "Count"})
		shows(time.Second, "no newline", "from a task", "Job 0 (Count) cancelled after 4.0 s")
	})
}

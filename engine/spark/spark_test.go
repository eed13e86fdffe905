package spark

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/frame"
	"goshell/engine/worker"
)

func TestLargeCapturesAreSentOnce(t *testing.T) {
	var sent []string
	call := func(request frame.Frame) frame.Frame {
		sent = append(sent, request.NextText())
		return frame.Of("ok")
	}
	c := &Cluster{call: call, shared: newSharing(call), environ: os.Environ()}
	large := bytes.Repeat([]byte("x"), 1<<20)
	var s scheduler.Submission
	for i := range 100 {
		s.Plans = append(s.Plans, task.Plan{Operator: task.Fused{Partition: i, Kernels: []task.Captured{{Variables: [][]byte{[]byte("small"), large}}}}})
	}
	for range 2 {
		request, err := c.submitRequest("1", s)
		if err != nil || len(request) > len(large)/10 || bytes.Count(request, []byte("small")) != 100 {
			t.Errorf("the request has %d bytes: %v", len(request), err)
		}
	}
	if len(sent) != 1 || sent[0] != "share" {
		t.Errorf("got the calls %q, want one share", sent)
	}
	if kept := s.Plans[0].Operator.(task.Fused).Kernels[0].Variables[1]; len(kept) != len(large) {
		t.Error("the plan has been changed")
	}
}

func TestExecutorBinary(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if got := platformOf("Mac OS X", "aarch64"); got != (worker.Target{OS: "darwin", Arch: "arm64"}) {
		t.Errorf("got %v", got)
	}
	other := platformOf("Linux", "s390x")
	for _, c := range []struct {
		named     string
		executors worker.Target
		complaint string
	}{
		{"", worker.ThisPlatform(), ""},
		{self, worker.ThisPlatform(), ""},
		{"", other, "--executor-binary (CGO_ENABLED=0 GOOS=linux GOARCH=s390x go build"},
		{self, other, "but the executors are linux/s390x"},
		{"bridge.scala", other, "--executor-binary: "},
	} {
		got, err := executorBinary(c.named, c.executors)
		if c.complaint == "" && got != self || c.complaint != "" && (err == nil || !strings.Contains(err.Error(), c.complaint)) {
			t.Errorf("%q for %v: got %q, %v; want %q", c.named, c.executors, got, err, c.complaint)
		}
	}
}

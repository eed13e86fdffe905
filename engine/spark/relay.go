package spark

import (
	"time"

	"goshell/engine/scheduler"
	"goshell/engine/task"
)

const (
	progressEvery = time.Second
	fullReport    = 512 << 10 // bytes of records
)

// relay passes a worker's messages to the shell in few reports, since each is a
// round trip to the one driver.
type relay struct {
	*agent
	progressed time.Time
	records    task.Message
}

func (r *relay) hear(m task.Message) {
	switch {
	case len(m.Records) > 0:
		if m.Lines != r.records.Lines || len(r.records.Records) >= fullReport {
			r.flush()
		}
		r.records.Records, r.records.Lines = append(r.records.Records, m.Records...), m.Lines
	case m.Progress == nil:
		r.report(scheduler.Report{Message: m}, false)
	case time.Since(r.progressed) >= progressEvery:
		r.progressed = time.Now()
		r.report(scheduler.Report{Message: m}, false)
	}
}

func (r *relay) flush() {
	if len(r.records.Records) > 0 {
		r.report(scheduler.Report{Message: r.records}, false)
		r.records.Records = r.records.Records[:0]
	}
}

package scheduler

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/engine/task/block"
	"goshell/engine/task/record"
	"goshell/engine/worker"
	"goshell/internal/diag"
)

const (
	// maxKills is how often a task's worker may be killed from outside.
	maxKills = 10
	// grace is how long a failure waits for earlier partitions, so that the
	// record reported is usually the first bad one.
	grace = 300 * time.Millisecond
)

// attempt is one try at a task.
type attempt struct {
	event.Task
	position int
	stores   []lineage.Part
	pure     bool
	cancel   context.CancelFunc
	stopping bool // it has been cancelled, and its task may be queued again
	records  []record.Batch
}

// news is a message from an attempt or, without one, its end.
type news struct {
	from    *attempt
	message *task.Message
	result  task.Result
	err     error
}

// wave runs some of a stage's tasks at once. All its state belongs to the job's goroutine.
type wave struct {
	*job
	st       *stage
	template task.Task
	limit    int // on each task's records, if not 0
	buckets  map[*lineage.Shuffle][][]block.Extent
	tier     tier

	queue    []int      // positions, rising
	running  []*attempt // by core; nil if free
	attempts map[int]int
	news     chan news

	failure   error
	failedAt  int
	graceOver <-chan time.Time
}

// runTasks runs the stage's unfinished tasks, or as many as the job needs.
func (j *job) runTasks(ctx context.Context, st *stage) error {
	enough := 0
	if st == j.result {
		enough = j.spec.Enough
	}
	if enough == 0 {
		return j.runWave(ctx, st, 0, len(st.partitions), 0)
	}
	for from, size := 0, 1; from < len(st.partitions) && enough > 0; from, size = from+size, 4*size {
		st.Tasks = min(from+size, len(st.partitions))
		if err := j.runWave(ctx, st, from, st.Tasks, enough); err != nil {
			return err
		}
		for _, b := range slices.Concat(st.records[from:st.Tasks]...) {
			enough -= b.Count()
		}
	}
	return nil
}

func (j *job) runWave(ctx context.Context, st *stage, from, to, limit int) error {
	s := j.scheduler
	dir, err := s.Space.Dir()
	if err != nil {
		return &diag.Error{Message: err.Error(), Pos: j.spec.Pos, Hint: "--local-dir names another place"}
	}
	workDir, _ := os.Getwd() // if it is gone, workers stay where they are
	w := &wave{
		job: j, st: st, limit: limit, buckets: map[*lineage.Shuffle][][]block.Extent{},
		template: task.Task{Limits: s.Limits, Dir: dir, Goshell: s.Goshell, WorkDir: workDir, Environ: os.Environ()},
		running:  make([]*attempt, s.Slots), attempts: map[int]int{}, news: make(chan news),
	}
	for position := from; position < to; position++ {
		if _, done := st.finished[position]; !done {
			w.queue = append(w.queue, position)
		}
	}
	w.chooseTier()
	defer w.endWait(context.Canceled)
	j.emitStage(st)
	if s.Cluster != nil {
		return w.runOnCluster(ctx)
	}
	return w.loop(ctx)
}

func (w *wave) loop(ctx context.Context) error {
	interrupted := ctx.Done()
	for {
		w.launch(ctx)
		if w.st.TasksRunning == 0 && (len(w.queue) == 0 || w.failure != nil) {
			if _, resumes := errors.AsType[*lostInput](w.failure); w.failure != nil && !resumes {
				w.st.printed.flushThrough(w.failedAt)
			}
			return w.failure
		}
		select {
		case n := <-w.news:
			if n.message != nil {
				w.hear(n.from, *n.message)
			} else {
				w.end(n)
			}
		case <-w.tier.built:
			w.switchToCompiled()
		case <-w.tier.timer:
			w.tierTimedOut()
		case <-w.graceOver:
			w.stop(func(*attempt) bool { return true })
		case <-interrupted:
			interrupted = nil
			w.fail(-1, ctx.Err())
		}
	}
}

// launch starts tasks on the free cores.
func (w *wave) launch(ctx context.Context) {
	for next := 0; next < len(w.queue) && w.failure == nil && !w.tier.waiting; {
		core := slices.Index(w.running, nil)
		if core < 0 {
			return
		}
		position := w.queue[next]
		partition := w.st.partitions[position]
		p := planner{stage: w.st, buckets: w.buckets}
		t := w.template
		t.Plan = w.planTask(&p, partition)
		if p.err != nil {
			w.fail(position, p.err)
			return
		}
		if w.beingStored(p.stores) {
			next++
			continue
		}
		copy(w.queue[1:], w.queue[:next])
		w.queue = w.queue[1:]
		a := &attempt{position: position, stores: p.stores, pure: !p.impure}
		a.Task = event.Task{Job: w.ID, Stage: w.st.ID, Partition: partition, Attempt: w.attempts[position], Core: core, Tier: w.tier.name()}
		w.start(ctx, a, t)
	}
}

func (w *wave) planTask(p *planner, partition int) task.Plan {
	plan := p.plan(w.st.root, partition, w.st.shuffle != nil && w.st.shuffle.Outputs.WasLost(partition))
	if w.limit > 0 && !w.spec.Whole {
		return task.Plan{Operator: task.Limit{N: w.limit}, Inputs: []task.Plan{plan}, Label: plan.Label}
	}
	return plan
}

// beingStored reports whether a running task is storing one of the partitions.
// Waiting for it computes each once, however many cores there are.
func (w *wave) beingStored(parts []lineage.Part) bool {
	return slices.ContainsFunc(w.running, func(a *attempt) bool {
		return a != nil && slices.ContainsFunc(a.stores, func(part lineage.Part) bool { return slices.Contains(parts, part) })
	})
}

func (w *wave) start(ctx context.Context, a *attempt, t task.Task) {
	ctx, a.cancel = context.WithCancel(context.WithoutCancel(ctx))
	a.State, a.Start = event.Running, time.Now()
	w.running[a.Core] = a
	w.attempts[a.position]++
	w.st.TasksRunning++
	w.st.printed.restart(a.position)
	w.emitTask(a)
	binary := w.tier.binary
	t.Owner = rand.Text()[:8]
	go func() {
		result, err := w.scheduler.Pool.Run(ctx, binary, t, func(m task.Message) { w.news <- news{from: a, message: &m} })
		if err != nil {
			block.Place{Dir: t.Dir, Owner: t.Owner}.Clear()
		}
		w.news <- news{from: a, result: result, err: err}
	}()
}

func (w *wave) hear(a *attempt, m task.Message) {
	switch {
	case len(m.Records) > 0:
		a.records = append(a.records, record.Batch{Data: m.Records, Lines: m.Lines})
		if w.resultBytes += int64(len(m.Records)); w.resultBytes > w.scheduler.Results {
			w.fail(-1, w.tooMuch())
		}
	case m.Progress != nil:
		w.measure(a, *m.Progress)
		w.emitStage(w.st)
	case m.Note != "":
		w.scheduler.noteOnce(m.Note)
	case !w.spec.Dry:
		w.st.printed.print(a.position, m.Stdout, m.Stderr)
	}
}

func (w *wave) end(n news) {
	a, err := n.from, n.err
	a.cancel()
	w.running[a.Core] = nil
	w.st.TasksRunning--
	if n.result.Failure != nil {
		err = w.explain(w.st, *n.result.Failure)
	}
	finish(&a.Span, err)
	w.measure(a, n.result.Metrics)
	w.spend(a)
	if err == nil {
		w.accept(a, n.result)
		w.emitTask(a)
		return
	}
	w.emitTask(a)
	w.dropRecords(a)
	crash, crashed := errors.AsType[*worker.Crash](err)
	switch {
	case a.stopping && errors.Is(err, context.Canceled), crashed && crash.Killed && w.attempts[a.position] <= maxKills:
		at, _ := slices.BinarySearch(w.queue, a.position)
		w.queue = slices.Insert(w.queue, at, a.position)
	case n.result.Failure == nil:
		w.fail(a.position, w.explainCrash(w.st, err))
	default:
		w.fail(a.position, err)
	}
}

func (w *wave) dropRecords(a *attempt) {
	for _, b := range a.records {
		w.resultBytes -= int64(len(b.Data))
	}
}

// accept records what a finished task has left.
func (w *wave) accept(a *attempt, result task.Result) {
	st := w.st
	st.TasksDone++
	st.finished[a.position], st.records[a.position] = result, a.records
	st.printed.finish(a.position, func(position int) bool { _, done := st.finished[position]; return done })
	w.keepStored(result)
	if st.shuffle != nil {
		output := &lineage.Block[[]task.Bucket]{Size: result.Metrics.ShuffleWriteBytes, Content: result.Shuffle}
		if len(result.Shuffle) > 0 {
			output.Path = result.Shuffle[0].Extent.Path
		}
		st.shuffle.Outputs.Put(a.Partition, output)
		w.scheduler.uncollected += output.Size
	}
}

// keepStored records the partitions that a task has stored. On a cluster, another may have first.
func (w *wave) keepStored(result task.Result) {
	for _, stored := range result.Stored {
		cache := w.st.labelled[stored.Store.Cache].Storage()
		if cache.Partitions[stored.Store.Partition] != nil {
			continue
		}
		block := &lineage.Block[task.Stored]{Path: stored.Extent.Path, Size: stored.Extent.Size, Content: stored}
		if cluster := w.scheduler.Cluster; cluster != nil {
			block.Remove = cluster.Release
		}
		cache.Put(stored.Store.Partition, block)
		w.st.stored = true
		w.scheduler.uncollected += stored.Extent.Size
	}
}

// fail ends the wave with the error of the lowest position. After a loss, the
// running tasks finish, since stopping them would repeat their side effects.
func (w *wave) fail(position int, err error) {
	_, lost := errors.AsType[*lostInput](err)
	_, wasLost := errors.AsType[*lostInput](w.failure)
	if w.failure != nil && (lost || !wasLost && position >= w.failedAt) {
		return
	}
	w.failure, w.failedAt = err, position
	if !lost {
		w.stop(func(a *attempt) bool { return a.position > position })
		w.graceOver = time.After(grace)
	}
}

func (w *wave) stop(which func(*attempt) bool) {
	for _, a := range w.running {
		if a != nil && which(a) {
			a.stopping = true
			a.cancel()
		}
	}
}

// measure replaces an attempt's share of its stage's metrics.
func (w *wave) measure(a *attempt, now task.Metrics) {
	total, before := &w.st.Metrics, a.Metrics
	a.Metrics = event.Metrics(now)
	total.RecordsIn += now.RecordsIn - before.RecordsIn
	total.BytesIn += now.BytesIn - before.BytesIn
	total.ShuffleReadBytes += now.ShuffleReadBytes - before.ShuffleReadBytes
	total.ShuffleWriteRecords += now.ShuffleWriteRecords - before.ShuffleWriteRecords
	total.ShuffleWriteBytes += now.ShuffleWriteBytes - before.ShuffleWriteBytes
	total.SpilledBytes += now.SpilledBytes - before.SpilledBytes
	total.CacheHits += now.CacheHits - before.CacheHits
}

func (w *wave) emitTask(a *attempt) {
	if !w.st.silent {
		w.emit(a.Task)
		w.emit(w.st.Stage)
	}
}

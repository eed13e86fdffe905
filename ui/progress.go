package ui

import (
	"maps"
	"slices"
	"time"

	"goshell/engine/event"
	"goshell/ui/words"
)

const (
	redrawEvery    = 100 * time.Millisecond // also the wait before a live line first shows
	mostLiveStages = 6
	mostStageLines = 8 // per job, on a terminal
	mostRepeats    = 3 // jobs shown from one action in a loop, on a terminal
)

// progress is what the log and the live lines need to know of running jobs.
type progress struct {
	jobs    map[int]*runningJob
	stages  map[int]event.Stage // the running ones
	builds  map[int]event.Build // by job
	loops   []*loop
	ticking bool // a redraw is due
}

type runningJob struct {
	loop    *loop
	quiet   bool         // it is a late turn of a loop
	told    map[int]bool // the stages that have been dealt with
	lines   int          // stage lines printed
	unshown int          // stage lines held back
}

// loop counts the jobs of one action, as typed at one place, since the last prompt.
type loop struct {
	action  string
	column  int
	started int
	unshown int
	took    time.Duration // by the unshown ones
}

// follow updates the progress with e, and logs what has finished.
func (u *UI) follow(e event.Event) {
	p := &u.progress
	if p.jobs == nil {
		p.jobs, p.stages, p.builds = map[int]*runningJob{}, map[int]event.Stage{}, map[int]event.Build{}
	}
	switch e := e.(type) {
	case event.Job:
		u.followJob(e)
	case event.Stage:
		delete(p.stages, e.ID)
		if e.State == event.Running && p.jobs[e.Job] != nil {
			p.stages[e.ID] = e
		} else if isOver(e.State) {
			u.logStage(e)
		}
	case event.Task:
		if isOver(e.State) && u.level >= levelDebug {
			u.log(taskClauses(e))
		}
	case event.Build:
		delete(p.builds, e.Job)
		if e.State == event.Running {
			p.builds[e.Job] = e
		} else if e.State == event.Done && u.level >= levelInfo && (p.jobs[e.Job] == nil || !p.jobs[e.Job].quiet) {
			u.log([]line{styled(Faint, "Compiled a worker in "+words.Elapsed(e.Span, e.End))})
		}
	}
	if len(p.jobs) == 0 {
		u.screen.eraseLive()
	}
	u.keepTicking()
}

func isOver(s event.State) bool { return s != event.Pending && s != event.Running }

// terse reports whether repetitive lines are held back. A log has them all.
func (u *UI) terse() bool { return u.screen.stderr.isTerminal() && u.level < levelDebug }

func (u *UI) followJob(e event.Job) {
	p := &u.progress
	job := p.jobs[e.ID]
	if job == nil {
		job = u.startJob(e)
	}
	if !isOver(e.State) {
		return
	}
	delete(p.jobs, e.ID)
	delete(p.builds, e.ID)
	maps.DeleteFunc(p.stages, func(_ int, s event.Stage) bool { return s.Job == e.ID })
	switch {
	case u.level < levelInfo:
	case job.quiet && e.State == event.Done:
		job.loop.unshown++
		job.loop.took += e.End.Sub(e.Start)
	default:
		u.log(jobClauses(e, job.unshown))
	}
}

func (u *UI) startJob(e event.Job) *runningJob {
	job := &runningJob{told: map[int]bool{}}
	u.progress.jobs[e.ID] = job
	if u.terse() {
		job.loop = u.progress.loopOf(e)
		job.loop.started++
		job.quiet = job.loop.started > mostRepeats
	}
	var skipped []int
	for _, s := range e.Stages {
		if s.State == event.Skipped {
			skipped = append(skipped, s.ID)
		}
	}
	if u.terse() && len(skipped) > 2 && u.level >= levelInfo && !job.quiet {
		slices.Sort(skipped)
		u.log([]line{styledf(Faint, "Stages %s skipped: their shuffle output is reused", words.Ranges(skipped))})
		for _, id := range skipped {
			job.told[id] = true
		}
	}
	for _, s := range e.Stages {
		if s.State == event.Skipped {
			s.Job = e.ID
			u.logStage(s)
		}
	}
	return job
}

func (p *progress) loopOf(e event.Job) *loop {
	action := words.At(e.Action, e.Pos)
	for _, l := range p.loops {
		if l.action == action && l.column == e.Pos.Column {
			return l
		}
	}
	l := &loop{action: action, column: e.Pos.Column}
	p.loops = append(p.loops, l)
	return l
}

// sumUpLoops accounts for the jobs that were held back.
func (u *UI) sumUpLoops() {
	for _, l := range u.progress.loops {
		if l.unshown > 0 {
			u.log([]line{join(rest(l.unshown, "job"), styledf(Faint, " (%s) done in %s", l.action, words.Duration(l.took)))})
		}
	}
	u.progress.loops = nil
}

func (u *UI) logStage(s event.Stage) {
	job := u.progress.jobs[s.Job]
	if job == nil || job.quiet || u.level < levelInfo || s.State == event.Skipped && job.told[s.ID] {
		return
	}
	job.told[s.ID] = true
	switch {
	case s.Start.IsZero() && s.State == event.Cancelled: // the job's line says enough
	case u.terse() && job.lines >= mostStageLines && s.State != event.Failed:
		job.unshown++
	default:
		job.lines++
		u.log(stageClauses(s))
	}
}

// log prints one entry. On a terminal it is broken between clauses to fit.
func (u *UI) log(clauses []line) {
	to := u.screen.stderr
	var lines []line
	for i, clause := range clauses {
		if i < len(clauses)-1 {
			clause = join(clause, styled(Faint, ","))
		}
		last := len(lines) - 1
		switch {
		case i == 0:
			lines = append(lines, clause)
		case to.isTerminal() && lines[last].width()+1+clause.width() > to.width():
			lines = append(lines, join(spaces(2), clause))
		default:
			lines[last] = join(lines[last], spaces(1), clause)
		}
	}
	u.screen.print(to, lines...)
}

// keepTicking arranges the next redraw of the live lines, while a job runs.
func (u *UI) keepTicking() {
	p, to := &u.progress, u.screen.stderr
	if p.ticking || len(p.jobs) == 0 || !to.isTerminal() || to.Dumb || u.level < levelWarn {
		return
	}
	p.ticking = true
	time.AfterFunc(redrawEvery, func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		p.ticking = false
		if len(p.jobs) > 0 {
			u.screen.drawLive(p.liveLines(time.Now(), to.width()-1))
		}
		u.keepTicking()
	})
}

func (p *progress) liveLines(now time.Time, width int) []line {
	var lines []line
	for i, id := range slices.Sorted(maps.Keys(p.stages)) {
		if i == mostLiveStages {
			lines = append(lines, rest(len(p.stages)-i, "running stage"))
			break
		}
		lines = append(lines, liveStage(p.stages[id], now, width))
	}
	for _, job := range slices.Sorted(maps.Keys(p.builds)) {
		lines = append(lines, join(styled(Bold, "Compiling a worker"+ellipsis+" "), plain(words.Elapsed(p.builds[job].Span, now))))
	}
	return lines
}

package streaming

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"io/fs"
	"slices"
	"strings"

	"goshell/engine"
	"goshell/engine/input"
	"goshell/engine/lineage"
	"goshell/engine/scheduler"
	"goshell/engine/task"
	"goshell/engine/task/fields"
	"goshell/engine/task/source"
)

// Run runs the job, and then writes its counters to the engine's standard error.
func (j *Job) Run(ctx context.Context, e *engine.Engine) error {
	program, err := j.readFiles(e.Files)
	if err != nil {
		return err
	}
	listing, err := e.Catalog.List(ctx, input.Request{Path: strings.Join(j.inputs, ","), Format: source.Text, Partitions: j.mappers})
	if err != nil {
		return err
	}
	listing.Splits = unpack(listing.Splits)
	output, err := e.Catalog.BeginOutput(j.output, false)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("the output %s already exists; remove it, or name another", j.output)
	}
	if err != nil {
		return err
	}
	defer output.Abort()

	p := &planner{Job: j, program: program}
	lines, err := p.plan(listing).Resolve(ctx)
	if err != nil {
		return err
	}
	counters := &counters{forward: e.Stderr, totals: map[string]int64{}}
	e.Stderr = counters
	defer func() { e.Stderr = counters.forward }()
	saved := lines.ApplyEach(func(i int) task.Operator { return task.Save{Part: output.Part(i, j.codec)} })
	if _, err := e.Run(ctx, scheduler.Job{Action: "streaming", Node: saved}); err != nil {
		return err
	}
	counters.print()
	return output.Commit()
}

// unpack gives each file its own mappers, since one may ask which file it reads.
func unpack(splits []source.Split) []source.Split {
	var unpacked []source.Split
	for _, split := range splits {
		for piece := range slices.Chunk(split.Pieces, 1) {
			unpacked = append(unpacked, source.Split{Options: split.Options, Pieces: piece})
		}
	}
	if unpacked == nil {
		return splits
	}
	return unpacked
}

// planner makes a job's lineage: an RDD of lines for each step, so that errors and logs name it.
type planner struct {
	*Job
	program task.Program // with the job's files
	last    *lineage.RDD
}

type node = lineage.Node

func (p *planner) step(name string, plan func(lines *node) *node) {
	r := &lineage.RDD{Op: name, Element: types.Typ[types.String], TypeName: "string"}
	if p.last != nil {
		r.ID, r.Parents = p.last.ID+1, []*lineage.RDD{p.last}
	}
	r.Plan = func(_ context.Context, parents []*node) (*node, error) { return plan(append(parents, nil)[0]), nil }
	p.last = r
}

// command adds a step that pipes each partition through words, if there are any.
// The splits are those of its partitions, on the map side.
func (p *planner) command(name string, words []string, splits []source.Split) {
	if words == nil {
		return
	}
	words = p.inWorkingFolder(words)
	operator := func(partition int) task.Operator {
		environ := []string{
			fmt.Sprint("mapreduce_job_reduces=", p.reducers), fmt.Sprint("mapreduce_task_ismap=", splits != nil),
			fmt.Sprint("mapreduce_task_partition=", partition), fmt.Sprint("mapred_task_partition=", partition),
		}
		if splits != nil && len(splits[partition].Pieces) > 0 {
			file := splits[partition].Pieces[0].File
			path := cmp.Or(file.Path, file.Name)
			environ = append(environ, "mapreduce_map_input_file="+path, "map_input_file="+path)
		}
		program := p.program
		program.Pipe = task.Pipe{Words: words, Environ: slices.Concat(p.environ, environ), AnyExitStatus: p.anyExitStatus}
		return program
	}
	p.step(name, func(lines *node) *node { return lines.ApplyEach(operator) })
}

func (p *planner) plan(listing *input.Listing) *lineage.RDD {
	p.step("reading the input", func(*node) *node { return lineage.Read(listing) })
	p.command("the mapper", p.mapper, listing.Splits)
	format := p.mapOutput
	if p.reducers == 0 {
		return p.finish(format)
	}
	if p.combiner != nil {
		keyed := task.KeyLines{Lines: format, Reducers: 1, Order: p.order}
		p.step("sorting", func(lines *node) *node { return lines.Apply(keyed).Apply(task.Sort{}) })
		p.command("the combiner", p.combiner, listing.Splits)
		format = p.combinerOutput
	}
	if p.reducer == nil {
		format.Joiner = p.reduceOutput.Joiner
	}
	keyed := task.KeyLines{Lines: format, Reducers: p.reducers, Route: p.route, Order: p.order}
	p.step("the shuffle", func(lines *node) *node {
		return lines.Apply(keyed).Scatter(p.last.Element, task.Scatter{Partitioner: keyed.Partitioner()}).Apply(task.Sort{})
	})
	if p.reducer == nil {
		return p.last
	}
	p.command("the reducer", p.reducer, nil)
	return p.finish(p.reduceOutput)
}

// finish puts the output's separator in lines of a format.
func (p *planner) finish(format fields.Format) *lineage.RDD {
	if format.Joiner = p.reduceOutput.Joiner; format.Joiner != format.Separator {
		p.step("formatting", func(lines *node) *node { return lines.Apply(task.Reformat{Lines: format}) })
	}
	return p.last
}

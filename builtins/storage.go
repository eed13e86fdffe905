package builtins

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"weak"

	"goshell/engine/event"
	"goshell/engine/lineage"
	"goshell/engine/scheduler"
	"goshell/engine/task"
)

func storageOps() []*Op {
	const same = "[T data](r RDD[T]) RDD[T]"
	return []*Op{{
		Name: "Cache", Group: Storage,
		Signatures: []string{same},
		Help:       "Keeps each partition once an action has computed it, so that later actions need not. It gives the RDD itself.",
		Example: `calls := sc.Accumulator(0)
squares := sc.Range(5).Map(func(x int) int { calls.Add(1); return x * x }).Cache()
fmt.Println(squares.Count(), squares.Sum(), calls.Value())`,
		Output: "5 30 5\n",
		run:    (*Call).persist,
	}, {
		Name: "Persist", Group: Storage,
		Signatures: []string{"[T data](r RDD[T], level? StorageLevel) RDD[T]"},
		Help: "Is Cache with a level: MemoryOnly, MemoryAndDisk or DiskOnly. " +
			"They act alike: partitions are files, which the operating system keeps in memory while it can.",
		Example: `sc.Range(5).Persist(DiskOnly).GetStorageLevel()`,
		Output:  "DiskOnly\n",
		run:     (*Call).persist,
	}, {
		Name: "Unpersist", Group: Storage,
		Signatures: []string{same},
		Help:       "Frees the cached partitions, and stops caching. It gives the RDD itself.",
		Example:    `sc.Range(5).Cache().Unpersist().IsCached()`,
		Output:     "false\n",
		run: func(c *Call) {
			c.change(func(r *lineage.RDD) { c.replaceCache(r, nil) })
			c.giveValue(c.Args["r"].Data)
		},
	}, {
		Name: "IsCached", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) bool"},
		Help:       "Reports whether the RDD is marked for caching.",
		Example:    `sc.Range(5).Cache().IsCached()`,
		Output:     "true\n",
		run:        func(c *Call) { c.give(c.rdd("r").Cache != nil) },
	}, {
		Name: "GetStorageLevel", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) StorageLevel"},
		Help:       `Gives the level that the RDD is cached at, or "None".`,
		Example:    `sc.Range(5).Cache().GetStorageLevel()`,
		Output:     "MemoryOnly\n",
		run: func(c *Call) {
			level := "None"
			if cache := c.rdd("r").Cache; cache != nil {
				level = cache.Level
			}
			c.give(level)
		},
	}, {
		Name: "Checkpoint", Group: Storage,
		Signatures: []string{"[T data](r RDD[T])"},
		Help:       "Makes the next action save the RDD under the checkpoint folder and cut its lineage, which frees all that only led to it.",
		Example: `sc.SetCheckpointDir("checkpoints")
xs := sc.Range(5)
xs.Checkpoint()
fmt.Println(xs.IsCheckpointed(), xs.Count(), xs.IsCheckpointed())`,
		Output: "false 5 true\n",
		run: func(c *Call) {
			if c.checkpointDir == "" {
				c.fail("needs a folder: call sc.SetCheckpointDir first, or use LocalCheckpoint")
			}
			c.checkpoint(c.checkpointDir)
		},
	}, {
		Name: "LocalCheckpoint", Group: Storage,
		Signatures: []string{same},
		Help:       "Is Checkpoint into the session's scratch space. It gives the RDD itself.",
		Example: `xs := sc.Range(5).LocalCheckpoint()
fmt.Println(xs.Count(), xs.IsCheckpointed())`,
		Output: "5 true\n",
		run: func(c *Call) {
			c.checkpoint("")
			c.giveValue(c.Args["r"].Data)
		},
	}, {
		Name: "IsCheckpointed", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) bool"},
		Help:       "Reports whether the RDD's checkpoint has been made.",
		Example:    `sc.Range(5).IsCheckpointed()`,
		Output:     "false\n",
		run:        func(c *Call) { c.give(c.rdd("r").IsCheckpointed()) },
	}, {
		Name: "SetName", Group: Storage,
		Signatures: []string{"[T data](r RDD[T], name string) RDD[T]"},
		Help:       "Names the RDD, for lineages and the web UI. It gives the RDD itself.",
		Example:    `sc.Range(5).SetName("digits").Name()`,
		Output:     "digits\n",
		run: func(c *Call) {
			c.change(func(r *lineage.RDD) { r.Name = argument(c, "name", "") })
			c.giveValue(c.Args["r"].Data)
		},
	}, {
		Name: "Name", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) string"},
		Help:       "Gives the RDD's name. A reader's is its path.",
		Example:    `sc.TextFile("sample:two_roads.txt").Name()`,
		Output:     "sample:two_roads.txt\n",
		run:        func(c *Call) { c.give(c.rdd("r").Name) },
	}, {
		Name: "ID", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) int"},
		Help:       "Gives the RDD's number in this session.",
		Example:    `fmt.Println(sc.Range(5).ID() == sc.Range(5).ID())`,
		Output:     "false\n",
		run:        func(c *Call) { c.give(c.rdd("r").ID) },
	}, {
		Name: "GetNumPartitions", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) int"},
		Help:       "Gives the number of partitions, which is the number of tasks that compute the RDD.",
		Example:    `sc.Range(0, 100, 1, 4).GetNumPartitions()`,
		Output:     "4\n",
		run:        func(c *Call) { c.give(c.source().Partitions) },
	}, {
		Name: "ToDebugString", Group: Storage,
		Signatures: []string{"[T data](r RDD[T]) string"},
		Help:       "Gives the lineage, last step first, with partition counts. It indents at each shuffle.",
		Example:    `strings.Count(sc.Range(0, 9, 1, 2).Distinct().ToDebugString(), "+-")`,
		Output:     "1\n",
		run: func(c *Call) {
			c.source()
			var text strings.Builder
			writeLineage(&text, c.rdd("r"), "", "", map[*lineage.RDD]bool{})
			c.give(strings.TrimSuffix(text.String(), "\n"))
		},
	}}
}

// change alters the receiver between jobs.
func (c *Call) change(alter func(r *lineage.RDD)) {
	r := c.rdd("r")
	c.running.Lock()
	defer c.running.Unlock()
	alter(r)
}

func (c *Call) persist() {
	level := argument(c, "level", "MemoryOnly")
	if !slices.Contains([]string{"MemoryOnly", "MemoryAndDisk", "DiskOnly"}, level) {
		c.fail("needs MemoryOnly, MemoryAndDisk or DiskOnly, not %q", level)
	}
	c.change(func(r *lineage.RDD) {
		if r.Cache != nil {
			r.Cache.Level = level
			return
		}
		r.Cache = &lineage.Cache{Level: level}
		c.persisted = slices.DeleteFunc(c.persisted, func(p weak.Pointer[lineage.RDD]) bool { return p.Value() == nil })
		c.persisted = append(c.persisted, weak.Make(r))
		runtime.AddCleanup(r, c.Engine.Emit, event.Event(event.Storage{RDD: event.RDD{ID: r.ID}}))
	})
	c.giveValue(c.Args["r"].Data)
}

// replaceCache frees an RDD's cached partitions. Computing them again is new work.
func (c *Context) replaceCache(r *lineage.RDD, cache *lineage.Cache) {
	if r.Cache != nil {
		r.Cache.DropAll()
		r.Cache = cache
		c.Engine.EmitStorage(r)
	}
}

func (c *Call) checkpoint(dir string) {
	c.change(func(r *lineage.RDD) {
		if r.Checkpoint == nil {
			r.Checkpoint, c.checkpointing = &lineage.Cache{Level: "Checkpoint", Dir: dir}, true
		}
	})
}

// makeCheckpoints completes the checkpoints that are wanted in a lineage, and cuts it at each.
func (c *Call) makeCheckpoints(last *lineage.RDD) {
	for _, r := range last.Ancestry() {
		if r.Checkpoint == nil || r.IsCheckpointed() {
			continue
		}
		n := r.Resolved()
		if n.Storage() != r.Checkpoint {
			n = n.Same()
			n.Hidden = r.Checkpoint
		}
		if len(r.Checkpoint.Partitions) < n.Partitions {
			must(c.Engine.Run(c.ctx, scheduler.Job{Action: "Checkpoint", Pos: r.Pos, Node: n.Apply(task.Count{}), Format: c.format}))
		}
		if r.CutLineage(); r.Cache != nil {
			c.replaceCache(r, &lineage.Cache{Level: r.Cache.Level})
		}
	}
}

func (c *Call) setCheckpointDir() {
	c.running.Lock()
	defer c.running.Unlock()
	c.checkpointDir = must(c.Engine.DirIn(argument(c, "dir", "")))
}

// writeLineage writes an RDD after first, and its ancestors after rest.
func writeLineage(text *strings.Builder, r *lineage.RDD, first, rest string, seen map[*lineage.RDD]bool) {
	described := r.Describe()
	fmt.Fprintf(text, "%s(%d) %s[%d] at %s: RDD[%s]", first, described.Partitions, r.Op, r.ID, r.Pos, r.TypeName)
	if r.Name != "" {
		fmt.Fprintf(text, " %q", r.Name)
	}
	switch {
	case seen[r] && len(r.Parents) > 0:
		text.WriteString(", as above\n")
		return
	case described.Checkpointed:
		text.WriteString(", checkpointed")
	case described.Persisted:
		fmt.Fprintf(text, ", %d of %d partitions cached", described.Cached, described.Partitions)
	}
	text.WriteString("\n")
	seen[r] = true
	for _, parent := range r.Parents {
		switch {
		case slices.ContainsFunc(r.Shuffles(), func(s *lineage.Shuffle) bool { return s.From() == parent }):
			writeLineage(text, parent, rest+" +-", rest+"   ", seen)
		case len(r.Parents) > 1:
			writeLineage(text, parent, rest+" | ", rest+" | ", seen)
		default:
			writeLineage(text, parent, rest, rest, seen)
		}
	}
}

package builtins

import (
	"goshell/engine/lineage"
	"goshell/engine/task/record"
)

func settingOps() []*Op {
	return []*Op{{
		Name: "DefaultParallelism", Group: Setting,
		Signatures: []string{"(sc SparkContext) int"},
		Help:       "Gives the number of cores, which is the default number of partitions for Parallelize and Range.",
		Example:    `sc.Range(9).GetNumPartitions() == sc.DefaultParallelism()`,
		Output:     "true\n",
		run:        func(c *Call) { c.give(c.Engine.Parallelism()) },
	}, {
		Name: "Master", Group: Setting,
		Signatures: []string{"(sc SparkContext) string"},
		Help:       "Gives where jobs run, as --master set it.",
		Example:    `sc.Master()`,
		Output:     "local[*]\n",
		run:        func(c *Call) { c.give(c.Engine.Master) },
	}, {
		Name: "AppName", Group: Setting,
		Signatures: []string{"(sc SparkContext) string"},
		Help:       "Gives the application's name.",
		Example:    `sc.AppName()`,
		Output:     "goshell\n",
		run:        func(c *Call) { c.give("goshell") },
	}, {
		Name: "Version", Group: Setting,
		Signatures: []string{"(sc SparkContext) string"},
		Help:       "Gives goshell's version.",
		Example:    `sc.Version() != ""`,
		Output:     "true\n",
		run:        func(c *Call) { c.give(c.Version) },
	}, {
		Name: "UIWebURL", Group: Setting,
		Signatures: []string{"(sc SparkContext) string"},
		Help:       `Gives the web UI's address, or "" if there is none.`,
		Example:    `sc.UIWebURL() == ""`,
		Output:     "true\n",
		run:        func(c *Call) { c.give(c.Display.UIWebURL()) },
	}, {
		Name: "SetLogLevel", Group: Setting,
		Signatures: []string{"(sc SparkContext, level string)"},
		Help:       `Sets what goes to standard error: "error", "warn", "info" for jobs and stages, or "debug" for tasks too.`,
		Example: `sc.SetLogLevel("info")
sc.Range(3).Count()`,
		Output: "3\n",
		run:    func(c *Call) { record.Check(c.Display.SetLogLevel(argument(c, "level", ""))) },
	}, {
		Name: "SetCheckpointDir", Group: Setting,
		Signatures: []string{"(sc SparkContext, dir string)"},
		Help:       "Sets the folder under which Checkpoint saves RDDs. They last as long as the session.",
		Example: `sc.SetCheckpointDir("checkpoints")
filepath.Glob("check*")`,
		Output: "checkpoints\n",
		run:    (*Call).setCheckpointDir,
	}, {
		Name: "Stop", Group: Setting,
		Signatures: []string{"(sc SparkContext)"},
		Help:       "Frees the workers and the cached partitions. Unlike Spark's, sc can still be used.",
		Example: `sc.Stop()
sc.Range(3).Count()`,
		Output: "3\n",
		run:    func(c *Call) { c.Stop() },
	}}
}

// Stop frees the workers and every cached partition.
func (c *Context) Stop() {
	c.running.Lock()
	defer c.running.Unlock()
	for _, p := range c.persisted {
		if r := p.Value(); r != nil && r.Cache != nil {
			c.replaceCache(r, &lineage.Cache{Level: r.Cache.Level})
		}
	}
	c.Engine.Pool.Stop()
}

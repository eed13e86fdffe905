package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"goshell/engine/event"
	"goshell/engine/input"
	"goshell/engine/spark"
	"goshell/engine/task/source"
	"goshell/engine/worker"
)

// clusterTaskMemory is each task's default budget on a cluster, whose machines the shell cannot see.
const clusterTaskMemory = 1 << 30

// cores checks what depends on the master, and gives this machine's share of the work.
func (c Config) cores() (int, error) {
	if !spark.IsMaster(c.Master) {
		if len(c.Conf) > 0 || c.ExecutorBinary != "" {
			return 0, &UsageError{"--conf and --executor-binary are for a Spark master, such as --master spark://HOST:7077"}
		}
		return localCores(c.Master)
	}
	for _, setting := range c.Conf {
		if !strings.Contains(setting, "=") {
			return 0, &UsageError{fmt.Sprintf("--conf is KEY=VALUE, not %q", setting)}
		}
	}
	return 1, nil
}

// connect moves the engine's tasks and files to a Spark cluster.
func (e *Engine) connect(config Config) (err error) {
	e.spark, err = spark.Connect(spark.Config{
		Master: config.Master, Conf: config.Conf, ExecutorBinary: config.ExecutorBinary, Log: config.SparkLog,
		Space: e.Space, Note: func(message string) { e.Emit(event.Note{Message: message}) },
	})
	if err != nil {
		return err
	}
	e.Cluster, e.Files = e.spark, e.spark.Files
	e.Builder = worker.NewBuilder(taskSource, e.Space, e.spark.Platform)
	e.Limits = taskLimits(cmp.Or(config.Memory, clusterTaskMemory))
	e.Results = max(e.Results, defaultMemory()/8)
	return nil
}

// Parallelism gives the default number of partitions.
func (e *Engine) Parallelism() int {
	if e.spark != nil {
		return e.spark.Parallelism()
	}
	return e.cores
}

// SparkURL gives the address of Spark's own UI, or "" if there is none.
func (e *Engine) SparkURL() string {
	if e.spark == nil {
		return ""
	}
	return e.spark.URL
}

// DirIn gives a folder for the session's files, inside one that the user has named.
func (e *Engine) DirIn(typed string) (string, error) {
	parent, err := input.Resolve(e.Files, typed)
	if err != nil {
		return "", err
	}
	if source.IsURL(parent) {
		return e.spark.DirIn(parent)
	}
	return e.Space.DirIn(filepath.FromSlash(parent))
}

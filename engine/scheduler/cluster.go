package scheduler

import (
	"context"
	"fmt"
	"runtime"

	"goshell/engine/lineage"
	"goshell/engine/task"
	"goshell/engine/worker"
)

// Cluster runs tasks on other machines, in place of the Pool. It places and
// retries them, and keeps their shuffles and caches under the names in their plans.
type Cluster interface {
	// Run passes what the tasks say to hear, one Report at a time, until all are
	// done or ctx is cancelled. A task that reports a failure waits for the latter.
	Run(ctx context.Context, s Submission, hear func(Report)) error
	// Missing lists the map partitions of a shuffle whose output is gone.
	Missing(shuffle string) ([]int, error)
	// Holds reports whether a stored block is still there.
	Holds(block string) bool
	// Release frees a shuffle or a stored block. Any goroutine may call it.
	Release(name string)
}

// Submission is the tasks of one wave.
type Submission struct {
	Title  string
	Binary string // a path on this machine, as worker.Pool takes it
	Plans  []task.Plan
	Limits task.Limits
	// Shuffle, if not empty, names the tasks' output, which has that many Reducers.
	// Plans then has every map partition, and the Cluster runs those that it lacks.
	Shuffle  string
	Reducers int
}

// Report is news of one attempt at a task. The first is empty.
type Report struct {
	// Plan indexes the Submission's. It is -1 for a task of an earlier
	// Submission, whose lost output the Cluster is computing again.
	Plan    int
	Attempt int64
	Message task.Message
	Crash   *worker.Crash
}

// shuffleName gives the name under which the Cluster keeps a shuffle while it can be reached.
func (s *Scheduler) shuffleName(shuffle *lineage.Shuffle) string {
	if shuffle.Name == "" {
		s.names++
		shuffle.Name = fmt.Sprint("shuffle_", s.names)
		runtime.AddCleanup(shuffle, s.Cluster.Release, shuffle.Name)
	}
	return shuffle.Name
}

// naming names the blocks that the tasks of one Submission store. All are
// planned before any runs, so several may want to store the same partition.
// The first is its owner, and counts the work.
type naming struct {
	*Scheduler
	caches map[*lineage.Cache]int
	owned  map[lineage.Part]bool
}

func (n *naming) store(store *task.Store, part lineage.Part) {
	cache := part.Node.Storage()
	if n.caches[cache] == 0 {
		n.names++
		n.caches[cache] = n.names
	}
	store.Name, store.Shared = task.BlockName(n.caches[cache], part.Partition, cache.Dir), n.owned[part]
}

// dropMissing forgets a damaged block, and those of the stage's inputs that the Cluster has lost.
func (st *stage) dropMissing(cluster Cluster, damaged string) {
	for _, n := range st.nodes {
		if cache := n.Storage(); cache != nil {
			for partition, block := range cache.Partitions {
				if block.Path == damaged || !cluster.Holds(block.Path) {
					cache.Drop(partition)
				}
			}
		}
		if n.Shuffle != nil && n.Shuffle.Name != "" {
			missing, _ := cluster.Missing(n.Shuffle.Name) // if it cannot say, the next wave fails and says why
			for _, partition := range missing {
				n.Shuffle.Outputs.Drop(partition)
			}
		}
	}
}

package event

import "goshell/internal/diag"

// Trace is a bounded view of the records at each step of a lineage, parents first.
type Trace struct {
	Steps []TraceStep
	// Partial says that the data is large, so only the start of it went through the steps.
	Partial bool
}

// TraceStep is one RDD's records, partition by partition.
type TraceStep struct {
	RDD        RDD
	Shuffles   []TraceShuffle // one for each parent that it reads through a shuffle
	Partitions []TracePartition
}

// TraceShuffle shows which records went where.
type TraceShuffle struct {
	Parent   int // RDD ID
	Pos      diag.Pos
	Combined bool // a map-side combine ran, so Sent differs from the parent's records
	// Sent[from][to] is what partition from of the parent sent to partition to.
	Sent [][]TracePartition
}

// TracePartition is the start of a run of records, each formatted as at the prompt.
type TracePartition struct {
	Records []string
	More    int // how many follow these
}

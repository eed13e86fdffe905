package input

import "goshell/engine/task/source"

// Splits depend on these, the files' names and sizes and the requested count,
// and on nothing else: results must not vary with the machine.
const (
	maxSplit = 32 << 20
	// A shuffle has a block for each pair of partitions, so past manySplits they grow instead, up to hugeSplit.
	manySplits, hugeSplit = 4096, 1 << 30
	fewFiles              = 32      // up to this many files, none shares a split
	openCost              = 4 << 10 // what opening a file is worth in bytes
	archiveCost           = 4       // what a compressed byte is worth
)

// divide makes at least one split, and at least the requested number if the files allow it.
func divide(files []source.File, options source.Options, requested int) []source.Split {
	packing := len(files) > max(fewFiles, requested)
	weigh := func(file source.File) int64 {
		weight := file.Size
		if source.Compression(file.Name) != "" {
			weight *= archiveCost
		}
		if packing {
			weight += openCost
		}
		return weight
	}
	var total int64
	for _, file := range files {
		total += weigh(file)
	}
	count := int64(requested)
	if size := min(max(ceilDiv(total, manySplits), maxSplit), hugeSplit); total > count*size {
		count = 4 * ceilDiv(total, 4*size) // a multiple of 4 keeps 2 or 4 cores busy to the end
	}
	share := max(total/count, 1)

	var splits []source.Split
	var done, open int64 // the weight of all earlier files, and of those in the last split if it takes more
	for _, file := range files {
		weight, pieces := weigh(file), int64(1)
		if options.Format != source.WholeFiles && options.Encoding == "" && source.Compression(file.Name) == "" {
			pieces = ceilDiv(file.Size, share+share/10)
			if len(files) == 1 {
				pieces = count
			}
			pieces = max(min(pieces, file.Size), 1)
		}
		// Shares are measured from the start, so rounding never adds up to one split more.
		joins := packing && pieces == 1 && open > 0 && weight < share && (done-open)*count/total == done*count/total
		for i := range pieces {
			piece := source.Piece{File: file, Start: boundary(file.Size, i, pieces), End: boundary(file.Size, i+1, pieces)}
			if !joins {
				splits, open = append(splits, source.Split{Options: options}), 0
			}
			last := &splits[len(splits)-1]
			last.Pieces = append(last.Pieces, piece)
		}
		if done += weight; pieces == 1 {
			open += weight
		}
	}
	if len(splits) == 0 {
		return []source.Split{{Options: options}}
	}
	return splits
}

// boundary gives the start of the ith of n pieces. Where Spark makes n pieces
// too, each line falls in the same one as there.
func boundary(size, i, n int64) int64 {
	switch {
	case i == 0:
		return 0
	case i == n:
		return size
	case size%n <= size/n/10:
		return i*(size/n) + 1
	}
	return i*(size/n) + i*(size%n)/n + 1
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

package task

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// adviseHugePages asks for huge pages in the heap's next size bytes. They save
// most page faults, and the TLB misses of a large hash table. Go has no setting
// for it, so this allocates that much without touching it, marks the addresses,
// and frees them for the heap to use.
func adviseHugePages(size int) {
	// Go clears all of an allocation if any of it has been used before, so each is small.
	const pieceSize = 4 << 20
	percent := debug.SetGCPercent(-1)
	pieces := make([][]byte, size/pieceSize)
	for i := range pieces {
		pieces[i] = make([]byte, pieceSize)
		_ = syscall.Madvise(pieces[i], syscall.MADV_HUGEPAGE) // only advice
	}
	clear(pieces)
	debug.SetGCPercent(percent)
	runtime.GC()
}

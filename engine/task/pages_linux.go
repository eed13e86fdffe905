package task

import (
	"runtime"
	"syscall"
)

// adviseHugePages asks for huge pages in the heap's next size bytes. They save
// most page faults, and the TLB misses of a large hash table. Go has no setting
// for it, so this allocates that much without touching it, marks the addresses,
// and frees them for the heap to use.
func adviseHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // only advice
	runtime.GC()
}

// Package heap has the system supply fresh memory before it is needed. A short
// process spends a quarter of its time waiting for one page after another.
package heap

import (
	"runtime"
	"syscall"
	"unsafe"
)

// marker shows where the heap goes on. As a local variable it would lie on the stack.
var marker []byte

// Prepare has another processor ask for the pages of the next size bytes of heap.
// It changes no content, and does nothing where it cannot. Call it once, at the start.
func Prepare(size uintptr) {
	const (
		ownPages      = 40 << 10  // An object of this size gets pages that were never used.
		step          = 128 << 10 // The collector can stop the goroutine only between steps.
		populateWrite = 23        // MADV_POPULATE_WRITE, since Linux 5.14.
	)
	if runtime.NumCPU() == 1 {
		return
	}
	marker = make([]byte, ownPages)
	start := uintptr(unsafe.Pointer(&marker[0])) + ownPages
	go func() {
		for at := start; at < start+size; at += step {
			_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, at, step, populateWrite) // It fails past the heap's end.
		}
	}()
}

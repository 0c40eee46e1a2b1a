// Package start makes the initialisers of all other packages cheaper, as every hook
// waits for them. Go runs its init ahead of theirs because it imports so little.
package start

import (
	"runtime"

	"github.com/gatepost/gatepost/internal/base/heap"
	"github.com/gatepost/gatepost/internal/base/stack"
)

func init() {
	runtime.MemProfileRate = 0 // OPA links the profiler, which would read the program's tables for each sample.
	heap.Prepare(2 << 20)
	stack.Reserve()
}

// Package stack prepares a goroutine for deep recursion, such as OPA's. It imports
// nothing, so that it can be used before other packages are initialised.
package stack

// Reserve grows the goroutine's stack in one step. A stack that doubles on the
// way down is copied each time, which is a twentieth of a hook's work. Call it
// while the stack is still shallow.
func Reserve() { reserve(0) }

// reserve has a large frame, which is reserved on entry whether or not it is used.
// Unused, it touches no page.
//
//go:noinline
func reserve(at int) byte {
	if at > 0 {
		var frame [120 << 10]byte // The compiler would put one over 128 KiB on the heap.
		frame[at/2] = 1
		return frame[at]
	}
	return 0
}

// Package stack prepares a goroutine for deep recursion, such as OPA's.
package stack

import "os"

// Reserve grows the goroutine's stack in one step. A stack that doubles on the
// way down is copied each time, which is a twentieth of a hook's work. Call it
// while the stack is still shallow.
func Reserve() { reserve(false) }

// reserve has a large frame, which is reserved on entry whether or not it is used.
// Unused, it touches no page.
//
//go:noinline
func reserve(use bool) byte {
	if use {
		var frame [200 << 10]byte
		return frame[os.Getpid()%len(frame)]
	}
	return 0
}

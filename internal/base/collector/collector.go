// Package collector trades a fixed amount of memory for fewer garbage collections.
// A memory limit would do that too, but a job that outgrows it collects without pause.
package collector

import (
	"runtime/debug"
	"sync/atomic"
	"time"
)

// shortLife is how long most commands take, and they need no collection at all.
const shortLife = 20 * time.Millisecond

// counted is memory that the collector takes to be in use. It is never touched, so it takes none.
var counted atomic.Pointer[[]byte]

// Allow lets the process gather size bytes of garbage beyond what Go allows by itself.
func Allow(size int) {
	untouched := make([]byte, size)
	counted.Store(&untouched)
}

// Postpone starts the collector only if the process outlives a short life, and then calls [Allow].
func Postpone(size int) {
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(shortLife, func() {
		Allow(size)
		debug.SetGCPercent(percent)
	})
}

//go:build !linux

package heap

// Prepare does nothing, as this system has no call for it.
func Prepare(uintptr) {}

package stack

import (
	"runtime/debug"
	"testing"
	"unsafe"
)

//go:noinline
func descend(kibibytes int) byte {
	var frame [1 << 10]byte
	if kibibytes > 0 {
		frame[kibibytes] = descend(kibibytes - 1)
	}
	return frame[kibibytes/2]
}

// moves reports whether a new goroutine's stack is copied when it uses 64 KiB after prepare.
func moves(prepare func()) bool {
	moved := make(chan bool)
	go func() {
		prepare()
		var local byte
		before := uintptr(unsafe.Pointer(&local))
		descend(64)
		moved <- uintptr(unsafe.Pointer(&local)) != before
	}()
	return <-moved
}

func TestReservedStackIsNotCopiedAgain(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A collection would shrink it.
	if !moves(func() {}) {
		t.Fatal("a stack without a reserve did not move, so this test shows nothing")
	}
	if moves(Reserve) {
		t.Error("the stack was copied after Reserve")
	}
}

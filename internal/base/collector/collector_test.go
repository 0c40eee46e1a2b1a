package collector

import (
	"runtime"
	"testing"
	"time"
)

func nextCollection() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.NextGC
}

func TestPostponedCollectorKeepsRoomAboveWhatIsLive(t *testing.T) {
	const allowance, live, never = 16 << 20, 300 << 20, 1 << 40
	Postpone(allowance)
	for nextCollection() > never {
		time.Sleep(time.Millisecond)
	}
	kept := make([]byte, live)
	runtime.GC()
	if next := nextCollection(); next < 2*(live+allowance) || next > 3*live {
		t.Errorf("with %d bytes live, the next collection comes at %d", live, next)
	}
	runtime.KeepAlive(kept)
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// memory runs a process once more and returns the sum of the peak resident sizes
// of it and its children, in MB. It reads /proc, so it gives 0 except on Linux.
func (b *bench) memory(p process, interval time.Duration) (megabytes int) {
	command := b.command(p)
	if b.fail(command.Start()); b.err != nil {
		return 0
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	peaks := map[string]int{}
	for len(done) == 0 {
		samplePeaks(fmt.Sprint(command.Process.Pid), peaks)
		time.Sleep(interval)
	}
	for _, kilobytes := range peaks {
		megabytes += kilobytes
	}
	return megabytes / 1000
}

func samplePeaks(pid string, peaks map[string]int) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
		var kilobytes int
		if _, err := fmt.Sscan(rest, &kilobytes); err == nil {
			peaks[pid] = kilobytes
		}
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			samplePeaks(child, peaks)
		}
	}
}

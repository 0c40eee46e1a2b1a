package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// memory runs a process once more and returns, in MB, the largest sum of the peak resident
// sizes of it and the children that it has at one time. It reads /proc, so it gives 0 except on Linux.
func (b *bench) memory(p process, interval time.Duration) int {
	command := b.command(p)
	if b.fail(command.Start()); b.err != nil {
		return 0
	}
	done := make(chan error, 1)
	go func() { done <- command.Wait() }()
	kilobytes := 0
	for len(done) == 0 {
		kilobytes = max(kilobytes, peakKilobytes(fmt.Sprint(command.Process.Pid), ""))
		time.Sleep(interval)
	}
	return kilobytes / 1000
}

// peakKilobytes leaves out a child that still has its parent's command line, as it shares the parent's memory.
func peakKilobytes(pid, parent string) (kilobytes int) {
	commandLine, _ := os.ReadFile("/proc/" + pid + "/cmdline")
	if len(commandLine) == 0 || string(commandLine) == parent {
		return 0
	}
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kilobytes) // A process that has ended has none.
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			kilobytes += peakKilobytes(child, string(commandLine))
		}
	}
	return kilobytes
}

package external

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/gatepost/gatepost/internal/base/proc"
)

// errDeadlock says that Hugo waits for workers that left at the tenth failing page.
var errDeadlock = errors.New("ten or more pages fail to render, and Hugo hangs before it says why")

// A program counts as idle if it uses less than idleSeconds of processor time in idleInterval.
const (
	idleInterval = 1500 * time.Millisecond
	idleSeconds  = 0.015
)

// deadlockStack matches, in Go's list of goroutines, the one that waits to hand over the errors.
var deadlockStack = regexp.MustCompile(`\[chan send[^\]]*\]:\n(?:.+\n)*?.*\.errorCollator`)

// runWatched is like [proc.Run], but ends a Hugo that has deadlocked. One that
// is idle is made to quit and list its goroutines. If it was only waiting, as
// for the network, it is run again and left alone.
func runWatched(ctx context.Context, spec proc.Spec) (proc.Result, error) {
	if runtime.GOOS == "windows" {
		return proc.Run(ctx, spec) // Windows has no signal that asks for the list.
	}
	var stdout, stderr bytes.Buffer
	cmd := proc.Command(ctx, spec.Argv[0], spec.Argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = spec.Dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), spec.Env...)
	if err := cmd.Start(); err != nil {
		return proc.Result{}, err
	}
	var quit atomic.Bool
	watching, stop := context.WithCancel(ctx)
	go quitWhenIdle(watching, &process.Process{Pid: int32(cmd.Process.Pid)}, &quit)
	err := cmd.Wait()
	stop()
	switch {
	case quit.Load() && deadlockStack.Match(stderr.Bytes()):
		return proc.Result{}, errDeadlock
	case quit.Load():
		return proc.Run(ctx, spec)
	case cmd.ProcessState.ExitCode() < 0:
		return proc.Result{}, err
	}
	return proc.Result{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), ExitCode: cmd.ProcessState.ExitCode()}, nil
}

func quitWhenIdle(ctx context.Context, hugo *process.Process, quit *atomic.Bool) {
	for before := -1.0; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(idleInterval):
		}
		tree, used := withDescendants(hugo), 0.0
		for _, member := range tree {
			if times, err := member.Times(); err == nil {
				used += times.User + times.System
			}
		}
		if used >= before && used-before < idleSeconds {
			quit.Store(true)
			for _, member := range tree {
				_ = member.SendSignal(syscall.SIGQUIT) // It may have ended.
			}
			return
		}
		before = used
	}
}

func withDescendants(parent *process.Process) []*process.Process {
	tree := []*process.Process{parent}
	children, _ := parent.Children() // One that has ended has none.
	for _, child := range children {
		tree = append(tree, withDescendants(child)...)
	}
	return tree
}

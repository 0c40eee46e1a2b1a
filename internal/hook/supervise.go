package hook

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/stack"
)

// Limits on a hook. Several clients run the tool when a hook times out, so a
// hook ends itself first.
const (
	// GateDeadline bounds reading a payload and deciding it.
	GateDeadline = 10 * time.Second
	// checkDeadline bounds the checks of one hook, within the 600 seconds that
	// installed hooks are given.
	checkDeadline = 570 * time.Second
	// maxGateHeap stops a policy that takes memory faster than it takes time.
	maxGateHeap = 1 << 30
	// grace is how long cancelled work has to give a more exact cause.
	grace = time.Second
	tick  = 50 * time.Millisecond
)

// deadline is the time that a hook has. It starts as [GateDeadline].
type deadline struct{ extra atomic.Int64 }

// extend gives the hook more time, and lifts the limit on its memory.
func (d *deadline) extend(by time.Duration) { d.extra.Add(int64(by)) }

// exceeded says which limit a hook that has run for elapsed is past, if any.
func (d *deadline) exceeded(elapsed time.Duration) error {
	extra := time.Duration(d.extra.Load())
	if elapsed > GateDeadline+extra {
		return fmt.Errorf("no answer within the deadline of %s", GateDeadline+extra)
	}
	if extra > 0 {
		return nil
	}
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc > maxGateHeap {
		return fmt.Errorf("deciding took more than the limit of %d MiB of memory", maxGateHeap>>20)
	}
	return nil
}

// supervise runs work and returns even if it panics or never ends.
func supervise(ctx context.Context, work func(context.Context, *deadline) (agent.Answer, error)) (agent.Answer, error) {
	type outcome struct {
		answer agent.Answer
		err    error
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	started, limit, done := time.Now(), new(deadline), make(chan outcome, 1)
	go func() {
		stack.Reserve()
		var result outcome
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- result
		}()
		result.answer, result.err = work(ctx, limit)
	}()

	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for ctx.Err() == nil {
		select {
		case result := <-done:
			return result.answer, result.err
		case <-ticks.C:
			if err := limit.exceeded(time.Since(started)); err != nil {
				cancel(err)
			}
		}
	}
	select {
	case result := <-done:
		return result.answer, result.err
	case <-time.After(grace):
		return agent.Answer{}, context.Cause(ctx)
	}
}

package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
	"github.com/gatepost/gatepost/internal/base/store"
)

// pace is what senders remember about one receiver.
type pace struct {
	// Sent holds the times of the latest messages.
	Sent []time.Time `json:"sent"`
	// Quiet is the time until which the receiver asked for no calls.
	Quiet time.Time `json:"quiet"`
}

// next returns when the receiver takes another message.
func (p pace) next(perMinute int) time.Time {
	times := []time.Time{p.Quiet}
	if n := len(p.Sent); perMinute > 0 && n > 0 {
		times = append(times, p.Sent[n-1].Add(time.Second))
		if n >= perMinute {
			times = append(times, p.Sent[n-perMinute].Add(time.Minute))
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// paced calls send within the receiver's limits, and again after a short 429.
func paced(ctx context.Context, receiver string, perMinute int, send func() error) error {
	file, err := store.Path("outbox", "pace", receiver+".json")
	if err != nil {
		return err
	}
	state, _ := store.Read[pace](file) // Without it the receiver's 429 sets the pace.
	for range 3 {
		next := state.next(perMinute)
		if wait := time.Until(next); wait > longestPause || !sleep.For(ctx, wait) {
			return fmt.Errorf("the receiver takes no message before %s", next.Format(time.RFC3339))
		}
		err = send()
		answer, _ := errors.AsType[refusal](err)
		switch {
		case err == nil:
			state.Sent = append(state.Sent, time.Now())
			state.Sent = state.Sent[max(0, len(state.Sent)-perMinute):]
		case answer.retryAfter > 0:
			state.Quiet = time.Now().Add(answer.retryAfter)
		default:
			return err
		}
		_ = store.Write(file, state)
		if err == nil {
			break
		}
	}
	return err
}

package externallinks

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
)

const (
	// maxPause is the longest that a host is waited for.
	maxPause = time.Minute
	// maxStrikes is how often in a row a host may throttle, or let a connection
	// time out, before its other links are given up without a request.
	maxStrikes = 8
)

var errThrottled = errors.New("the host is limiting requests")

// host paces the requests to one host.
type host struct {
	slots chan struct{}

	mu      sync.Mutex
	resume  time.Time
	strikes int
	// trouble is the cause of the last strike.
	trouble error
}

// enter waits for a turn at the host. After a nil error, call leave.
func (h *host) enter(ctx context.Context) error {
	select {
	case h.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		pause, err := h.pause()
		if err == nil && pause <= 0 {
			return nil
		}
		if err == nil && (pause > maxPause || !waitInTime(ctx, pause)) {
			err = errThrottled
		}
		if err != nil {
			h.leave()
			return err
		}
	}
}

func (h *host) leave() { <-h.slots }

// pause returns how long the host wants to be left alone, or why it was given up.
func (h *host) pause() (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.strikes >= maxStrikes {
		return 0, h.trouble
	}
	return time.Until(h.resume), nil
}

// answered takes note of a response. One that throttles pauses the whole host.
func (h *host) answered(response *http.Response, backoff time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !throttles(response) {
		h.strikes = 0
		return
	}
	pause, given := retryAfter(response.Header, time.Now())
	if !given {
		pause = backoff << min(h.strikes/2+1, 4)
	}
	h.strikes, h.trouble = h.strikes+1, errThrottled
	if resume := time.Now().Add(pause); resume.After(h.resume) {
		h.resume = resume
	}
}

func (h *host) strike(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.strikes, h.trouble = h.strikes+1, cause
}

func throttles(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests ||
		response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != ""
}

// retryAfter reads a pause given in seconds or as a date.
func retryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(value)
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent // The host's clock may differ from ours.
	}
	return date.Sub(now), err == nil
}

// waitInTime waits, and reports false at once if ctx would end first.
func waitInTime(ctx context.Context, pause time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
		return false
	}
	return sleep.For(ctx, pause)
}

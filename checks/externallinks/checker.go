package externallinks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gatepost/gatepost/internal/base/version"
)

const (
	// maxRequests bounds the requests in flight to all hosts together.
	maxRequests  = 128
	maxRedirects = 10
	maxAttempts  = 3
	// A body that is this small and this quick is cheaper to read than a new connection.
	drainBytes, drainTime = 32 << 10, 20 * time.Millisecond
)

var (
	errRedirects = errors.New("it redirects in a loop, or more than 10 times")
	errOutOfTime = errors.New("the check ran out of time")
)

// timeoutError is a request that got no answer in time.
type timeoutError struct{ limit time.Duration }

func (e timeoutError) Error() string { return fmt.Sprintf("no answer within %v", e.limit) }

// answer is how the requests for one address ended: in a response or an error.
type answer struct {
	address  string
	response *http.Response
	err      error
}

// checker requests addresses within the limits of each host.
type checker struct {
	options *Options
	guard   *guard
	slots   chan struct{}
	hosts   sync.Map
	// reached says that some host accepted a connection.
	reached atomic.Bool
}

func newChecker(options *Options, network network) *checker {
	return &checker{options: options, guard: newGuard(network, options), slots: make(chan struct{}, maxRequests)}
}

func (c *checker) close() { c.guard.close() }

func (c *checker) requestAll(ctx context.Context, addresses []string) []answer {
	answers := make([]answer, len(addresses))
	var group sync.WaitGroup
	for i, address := range addresses {
		group.Go(func() { answers[i] = c.request(ctx, address) })
	}
	group.Wait()
	return answers
}

// request tries an address until it has an answer that a retry would not change.
func (c *checker) request(ctx context.Context, address string) answer {
	last := answer{address: address, err: errOutOfTime}
	for attempt := range maxAttempts {
		if attempt > 0 && !waitInTime(ctx, c.guard.backoff<<(attempt-1)) {
			break
		}
		response, err := c.follow(ctx, address) //nolint:bodyclose // RoundTrip has closed it.
		if err != nil && ctx.Err() != nil {
			break
		}
		if last.response, last.err = response, err; !mayPass(last) {
			break
		}
	}
	return last
}

// follow gets an address and its redirects. Only GET is used: hosts answer HEAD
// wrongly too often, and the body is not downloaded either way.
func (c *checker) follow(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; gatepost/"+version.Version+"; link check)")
	request.Header.Set("Accept", "text/html,application/xhtml+xml,*/*;q=0.8")
	jar, err := cookiejar.New(nil) // Some hosts redirect until they get their cookie back.
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: c, Jar: jar,
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			next.Header.Del("Referer") // It could carry the first address's secrets to another host.
			switch {
			case len(earlier) > maxRedirects:
				return errRedirects
			case next.URL.Scheme != "http" && next.URL.Scheme != "https":
				return http.ErrUseLastResponse
			}
			return nil
		}}
	return client.Do(request)
}

// RoundTrip makes one request in its host's turn. The response has no body.
func (c *checker) RoundTrip(request *http.Request) (*http.Response, error) {
	h := c.host(request.URL.Host)
	if err := h.enter(request.Context()); err != nil {
		return nil, err
	}
	defer h.leave()
	c.slots <- struct{}{}
	defer func() { <-c.slots }()

	// The clock starts only now, as time in the queue is not the host's fault.
	timeout := timeoutError{time.Duration(c.options.RequestTimeout)}
	ctx, cancel := context.WithTimeoutCause(request.Context(), timeout.limit, timeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:           func(httptrace.GotConnInfo) { connected.Store(true) },
		TLSHandshakeStart: func() { connected.Store(true) },
	})
	response, err := c.guard.RoundTrip(request.WithContext(ctx))
	if connected.Load() {
		c.reached.Store(true)
	}
	if err != nil {
		if errors.Is(context.Cause(ctx), timeout) {
			if err = timeout; !connected.Load() {
				h.strike(timeout)
			}
		}
		return nil, err
	}
	h.answered(response, c.guard.backoff)
	if response.ContentLength <= drainBytes {
		defer time.AfterFunc(drainTime, cancel).Stop()
		_, _ = io.CopyN(io.Discard, response.Body, drainBytes+1) // Only the connection is at stake.
	}
	_ = response.Body.Close()
	response.Body = http.NoBody
	return response, nil
}

func (c *checker) host(name string) *host {
	entry, _ := c.hosts.LoadOrStore(strings.ToLower(name), &host{slots: make(chan struct{}, c.options.PerHost)})
	return entry.(*host) //nolint:forcetypeassert // Nothing else is stored.
}

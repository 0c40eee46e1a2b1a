package approval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/redact"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// ErrUnknown is the cause of the error for an id that names no open request.
var ErrUnknown = errors.New("there is no open request")

// Find returns the request with the id, or the one pending request of the run
// with that id. The request may have been answered, but has not expired.
func Find(id string) (Request, error) {
	all, err := runs.List(runs.All, 0)
	if err != nil {
		return Request{}, err
	}
	var unread error
	for _, run := range all {
		requests, err := requestsOf(run)
		unread = errors.Join(unread, err)
		if i := slices.IndexFunc(requests, func(r Request) bool { return strings.EqualFold(r.ID, id) }); i >= 0 {
			return requests[i], requests[i].checkExpiry()
		}
	}
	run, err := runs.Find(id)
	if errors.Is(err, runs.ErrUnknown) {
		const advice = "it may have been used, and gatepost status lists the open ones"
		return Request{}, errors.Join(fmt.Errorf("%w %q; %s", ErrUnknown, id, advice), unread)
	} else if err != nil {
		return Request{}, err
	}
	requests, err := requestsOf(run)
	requests = slices.DeleteFunc(requests, func(r Request) bool {
		return r.Status != Pending || r.checkExpiry() != nil
	})
	switch {
	case err != nil:
		return Request{}, err
	case len(requests) == 0:
		return Request{}, fmt.Errorf("%w in run %s", ErrUnknown, run.ID())
	case len(requests) == 1:
		return requests[0], nil
	}
	var ids []string
	for _, request := range requests {
		ids = append(ids, request.ID)
	}
	return Request{}, fmt.Errorf("run %s has %d open requests; name one of %s", run.ID(), len(ids),
		strings.Join(ids, ", "))
}

// requestsOf returns the run's stored requests.
func requestsOf(run *runs.Run) (requests []Request, err error) {
	err = store.ReadAll(run.RequestDir(), func(_ string, request Request) { requests = append(requests, request) })
	return requests, err
}

func (r Request) checkExpiry() error {
	if time.Now().After(r.Expires) {
		return fmt.Errorf("request %s has expired; the agent's next attempt opens a new one", r.ID)
	}
	return nil
}

// AwaitsChecks reports whether the request is for an external write while its
// run has files that are not verified, so that no exception covers it yet.
func (r Request) AwaitsChecks() bool {
	run, err := runs.Open(r.RunID)
	if err != nil || !r.External {
		return r.External
	}
	summary, err := run.Summary()
	return err != nil || summary.Status == runs.Failed || summary.Status == runs.Unverified
}

// Accepts says why the request cannot take the answer, if it cannot. A rejection
// is final, and an approval can be taken back until it is used.
func (r Request) Accepts(answer Status) error {
	if r.Status == Rejected || r.Status == answer {
		return fmt.Errorf("request %s is already %s", r.ID, r.Status)
	}
	return r.checkExpiry()
}

// Answer makes the request Approved or Rejected, unless it has been used or
// replaced since it was shown. By says who answered.
func (r Request) Answer(ctx context.Context, answer Status, by string) error {
	run, err := runs.Open(r.RunID)
	if err != nil {
		return err
	}
	unlock, err := lock(ctx, run)
	if err != nil {
		return err
	}
	defer unlock()
	stored, err := store.Read[Request](requestFile(run, r.Key))
	if errors.Is(err, fs.ErrNotExist) || err == nil && stored.ID != r.ID {
		return fmt.Errorf("%w %s any more", ErrUnknown, r.ID)
	} else if err != nil {
		return err
	}
	if err := stored.Accepts(answer); err != nil {
		return err
	}
	// The ledger comes first, so that no approval is unaccounted for.
	if err := run.Append(ctx, stored.step(answer, by)); err != nil {
		return err
	}
	if answer == Approved && len(stored.Changes) > 0 { // No later call has to use this approval.
		return errors.Join(Accept(stored.Project, stored.Changes), os.Remove(requestFile(run, r.Key)))
	}
	if answer == Rejected {
		stored.Events = withoutContent(stored.Events)
	}
	stored.Status, stored.Expires = answer, time.Now().UTC().Add(stored.TTL)
	return store.Write(requestFile(run, r.Key), stored)
}

// withoutContent returns the events with no more than the ledger has of them.
func withoutContent(events []event.Event) []event.Event {
	events = slices.Clone(events)
	for i := range events {
		events[i].Args = redact.Args(events[i].Args, redact.Ledger)
	}
	return events
}

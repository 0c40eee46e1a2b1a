// Package approval keeps the requests of stopped actions, outside any project.
// An approval lets one exact action, in one run and folder, through once before
// it expires, however many processes try to use it.
package approval

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// Status is where a request stands.
type Status string

// The statuses of a request, and Done for an action that needs none.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Rejected Status = "rejected"
	// Done is an external write that an earlier session of the run completed.
	Done Status = "done"
)

// possibleRepeat is the rule that has a rerun ask again.
const possibleRepeat = "possible-repeat"

// Resolution is what becomes of an action.
type Resolution struct {
	// Verdict replaces the gate's. It is Allow if an approval was used (the
	// objections are then Excused), and Deny if the action is Rejected or Done
	// (the first objection then says so).
	Verdict event.Verdict
	// Status is empty if approvals had no say.
	Status Status
	// ID is the request's short id, for gatepost approve, reject and allow.
	ID string
}

// Resolve applies approvals and the rerun rule to the gate's verdict on a whole
// tool call. Call it for every enforced verdict: it touches no file unless the
// gate objected to the action, be the objection excused or not. A new
// request is notified once. The resolution is safe to act on also with an error,
// which is then to be reported.
func Resolve(
	ctx context.Context, run *runs.Run, cfg *config.Config, action Action, verdict event.Verdict,
) (Resolution, error) {
	if verdict.Decision == event.Deny {
		return Resolution{Verdict: verdict}, nil
	}
	var unread error
	if run.Origin.Fixed && runs.WritesExternally(verdict) {
		var earlier runs.Write
		var attempted bool
		earlier, attempted, unread = run.EarlierWrite(action.Key())
		switch {
		case attempted && earlier.Outcome == event.CallSucceeded && earlier.Outdated:
			verdict = object(verdict, event.NeedsApproval, possibleRepeat,
				"an earlier session of this run completed this external write, and the run's files have changed since",
				"find out whether it should be made again")
		case attempted && earlier.Outcome == event.CallSucceeded:
			return Resolution{Status: Done, Verdict: object(verdict, event.Deny, runs.AlreadyDone,
				"already done: an earlier session of this run completed this external write",
				"do not repeat it; go on with what is left")}, nil
		case attempted && earlier.Outcome != event.CallFailed, unread != nil:
			verdict = object(verdict, event.NeedsApproval, possibleRepeat,
				"an earlier session of this run may have made this external write, and its outcome is unknown",
				"find out whether it took effect")
		}
	}
	if verdict.Decision != event.NeedsApproval {
		if len(verdict.Excused) > 0 { // An approval left over would cover a later call.
			unread = closeRequest(ctx, run, action.Key(), "an exception")
		}
		return Resolution{Verdict: verdict}, unread
	}
	// It takes time, so it is made only for a new request, and before the lock is taken.
	if action.Preview != nil && !isKnown(run, action, verdict) {
		action.previewed = action.Preview(ctx)
	}
	resolution, err := settle(ctx, run, cfg, action, verdict)
	return resolution, errors.Join(unread, err)
}

// isKnown reports whether a request already stands for the action.
func isKnown(run *runs.Run, action Action, verdict event.Verdict) bool {
	request, err := store.Read[Request](requestFile(run, action.Key()))
	isOver := request.Lapsed && request.Status == Pending || time.Now().After(request.Expires)
	return err == nil && !isOver && request.covers(action, verdict)
}

// settle uses, reports or opens the action's request.
func settle(
	ctx context.Context, run *runs.Run, cfg *config.Config, action Action, verdict event.Verdict,
) (Resolution, error) {
	stopped := Resolution{Verdict: verdict}
	unlock, err := lock(ctx, run)
	if err != nil {
		return stopped, err
	}
	defer unlock()
	key := action.Key()
	request, err := store.Read[Request](requestFile(run, key))
	if errors.Is(err, store.ErrNewer) {
		return stopped, err
	}
	live := err == nil && request.Key == key && time.Now().Before(request.Expires)
	switch {
	case live && request.Status == Rejected:
		return Resolution{Status: Rejected, ID: request.ID, Verdict: object(verdict, event.Deny, "rejected",
			"a person rejected this action", "do not retry it or work around it")}, nil
	case live && request.Status == Pending && !request.Lapsed && request.covers(action, verdict):
		return Resolution{Status: Pending, ID: request.ID, Verdict: verdict}, nil
	case live && request.Status == Approved && request.covers(action, verdict):
		if err := os.Remove(requestFile(run, key)); err != nil {
			return stopped, err
		}
		allowed := event.Verdict{Decision: event.Allow, Excused: slices.Concat(verdict.Objections, verdict.Excused)}
		return Resolution{Status: Approved, ID: request.ID, Verdict: allowed}, run.Append(ctx, request.step("used", ""))
	}

	request = newRequest(run, action, verdict, cfg.Approvals.TTL.Or(DefaultTTL))
	if err := store.Write(requestFile(run, key), request); err != nil {
		return stopped, err
	}
	err = errors.Join(run.Append(ctx, request.step(Pending, "")), notify.Queue(cfg.Notify, request.message()))
	return Resolution{Status: Pending, ID: request.ID, Verdict: verdict}, err
}

// object puts an objection of this package at the head of the verdict.
func object(verdict event.Verdict, decision event.Decision, rule, message, fix string) event.Verdict {
	if verdict.Reason == "" {
		verdict.Reason = event.ExternalWrite
	}
	leading := event.Objection{Rule: rule, Class: verdict.Reason, Decision: decision, Message: message, Fix: fix}
	verdict.Decision, verdict.Objections = decision, slices.Concat([]event.Objection{leading}, verdict.Objections)
	return verdict
}

// Await waits up to approvals.wait, and no longer than ctx, for the answer to a
// Pending resolution. It returns any other resolution as it is. Use it only
// where the client does not prompt the person itself.
func Await(
	ctx context.Context, run *runs.Run, cfg *config.Config, action Action, pending Resolution,
) (Resolution, error) {
	if pending.Status != Pending || cfg.Approvals.Wait == 0 {
		return pending, nil
	}
	waiting, cancel := context.WithTimeout(ctx, time.Duration(cfg.Approvals.Wait))
	defer cancel()
	file := requestFile(run, action.Key())
	for notify.Sleep(waiting, 100*time.Millisecond) {
		request, err := store.Read[Request](file)
		if err != nil || request.ID != pending.ID || time.Now().After(request.Expires) {
			break // A parallel call used the answer, or there will be none.
		}
		if request.Status != Pending {
			return settle(ctx, run, cfg, action, pending.Verdict)
		}
	}
	return pending, nil
}

// Close ends the request for the action with the key, because the call ran
// after the client's own prompt. With no such request it costs one failed open.
func Close(ctx context.Context, run *runs.Run, key string) error {
	return closeRequest(ctx, run, key, "the client's prompt")
}

func closeRequest(ctx context.Context, run *runs.Run, key, by string) error {
	if _, err := store.Read[Request](requestFile(run, key)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := lock(ctx, run)
	if err != nil {
		return err
	}
	defer unlock()
	request, err := store.Read[Request](requestFile(run, key))
	if errors.Is(err, fs.ErrNotExist) || request.Status == Rejected {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(os.Remove(requestFile(run, key)), run.Append(ctx, request.step("closed", by)))
}

// Lapse takes the requests that the client's own prompt has had its say on out of the
// list of open ones. They can still be approved by their id.
func Lapse(ctx context.Context, run *runs.Run) error {
	requests, err := of(run)
	requests = slices.DeleteFunc(requests, func(r Request) bool {
		return r.Status != Pending || !r.Prompted || r.Lapsed
	})
	if err != nil || len(requests) == 0 {
		return err
	}
	unlock, err := lock(ctx, run)
	if err != nil {
		return err
	}
	defer unlock()
	for _, request := range requests {
		if stored, unread := store.Read[Request](requestFile(run, request.Key)); unread == nil &&
			stored.Status == Pending {
			stored.Lapsed = true
			err = errors.Join(err, store.Write(requestFile(run, stored.Key), stored),
				run.Append(ctx, stored.step("lapsed", "")))
		}
	}
	return err
}

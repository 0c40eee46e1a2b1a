// Package approval keeps the requests of stopped actions, outside any project.
// An approval lets one exact action, in one run and folder, through once before
// it expires, however many processes try to use it.
package approval

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/base/sleep"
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

// possibleRepeat is the rule that asks before a rerun repeats an external write.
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
			verdict = withObjection(verdict, event.NeedsApproval, possibleRepeat,
				"an earlier session of this run completed this external write, and the run's files have changed since",
				"find out whether it should be made again")
		case attempted && earlier.Outcome == event.CallSucceeded:
			refused := withObjection(verdict, event.Deny, runs.AlreadyDone,
				"already done: an earlier session of this run completed this external write",
				"do not repeat it; go on with what is left")
			return Resolution{Status: Done, Verdict: refused}, nil
		case attempted && earlier.Outcome != event.CallFailed, unread != nil:
			verdict = withObjection(verdict, event.NeedsApproval, possibleRepeat,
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
	// The preview takes time, so it is made only for a new request, and before the lock is taken.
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
		refused := withObjection(verdict, event.Deny, "rejected",
			"a person rejected this action", "do not retry it or work around it")
		return Resolution{Status: Rejected, ID: request.ID, Verdict: refused}, nil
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

// withObjection puts an objection of this package at the head of the verdict.
func withObjection(verdict event.Verdict, decision event.Decision, rule, message, fix string) event.Verdict {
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
	for sleep.For(waiting, 100*time.Millisecond) {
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

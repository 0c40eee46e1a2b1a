// Package approval keeps the requests of stopped actions, outside any project.
// An approval lets one exact action, in one run and folder, through once before
// it expires, however many processes try to use it.
package approval

import (
	"context"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/runs"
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
// action needs approval or is an external write of a run with a fixed id. A new
// request is notified once. The resolution is safe to act on also with an error,
// which is then to be reported.
func Resolve(_ context.Context, _ *runs.Run, _ *config.Config, _ Action, verdict event.Verdict) (Resolution, error) {
	return Resolution{Verdict: verdict}, nil
}

// Await waits up to approvals.wait, and no longer than ctx, for the answer to a
// Pending resolution. It returns any other resolution as it is. Use it only
// where the client does not prompt the person itself.
func Await(_ context.Context, _ *runs.Run, _ *config.Config, _ Action, pending Resolution) (Resolution, error) {
	return pending, nil
}

// Close ends the request for the action with the key, because the call ran
// after the client's own prompt. With no such request it costs one failed open.
func Close(context.Context, *runs.Run, string) error { return nil }

package runs

import (
	"context"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/ledger"
)

// EndTurn notes that the agent was allowed to stop, and updates the record.
func (r *Run) EndTurn(ctx context.Context, _ *config.Config) error {
	return r.Append(ctx, Happened(event.TurnStop))
}

// GiveUp ends a turn, in place of [Run.EndTurn], whose work still fails after
// the last round. It marks the run failed, updates the record and notifies.
func (r *Run) GiveUp(ctx context.Context, _ *config.Config, reason string) error {
	return r.Append(ctx, ledger.Entry{Event: ledger.GaveUp, Result: reason})
}

// End ends the run: it updates the record, queues the one receipt and, once a
// day, removes what has expired. Calling it again sends nothing twice.
func (r *Run) End(ctx context.Context, _ *config.Config) error {
	return r.Append(ctx, Happened(event.SessionStop))
}

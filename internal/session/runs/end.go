package runs

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/gatepost/gatepost/internal/base/store"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
)

// EndTurn notes that the agent was allowed to stop, and updates the record.
// Its error, like those of GiveUp and End, is for the person and stops nothing.
func (r *Run) EndTurn(ctx context.Context, cfg *config.Config) error {
	return r.stop(ctx, cfg, Happened(event.TurnStop))
}

// GiveUp ends a turn, in place of [Run.EndTurn], whose work still fails after
// the last round. It marks the run failed, updates the record and notifies.
func (r *Run) GiveUp(ctx context.Context, cfg *config.Config, reason string) error {
	return r.stop(ctx, cfg, ledger.Entry{Event: ledger.GaveUp, Result: reason})
}

// End ends the run: it writes the receipt and updates the record. Calling it
// again sends nothing twice.
func (r *Run) End(ctx context.Context, cfg *config.Config) error {
	return r.stop(ctx, cfg, Happened(event.SessionStop))
}

// UpdateRecord brings the record up to date with the ledger.
func (r *Run) UpdateRecord(ctx context.Context, cfg *config.Config) error {
	return r.publish(ctx, cfg, false)
}

func (r *Run) stop(ctx context.Context, cfg *config.Config, entry ledger.Entry) error {
	if err := r.Append(ctx, entry); err != nil {
		return err
	}
	state, err := r.State()
	if err != nil {
		return err
	}
	return errors.Join(
		r.publish(ctx, cfg, entry.Event != event.TurnStop),
		sweep(ctx, state.Project, cfg.Vault.TTL.Or(DefaultTTL), r),
	)
}

// publish writes the receipt, if asked to, and the record, one process at a time.
func (r *Run) publish(ctx context.Context, cfg *config.Config, withReceipt bool) error {
	unlock, err := store.Lock(ctx, filepath.Join(r.dir, "record.lock"), r.dir)
	if err != nil {
		return err
	}
	defer unlock()
	var unsent error
	if withReceipt {
		unsent = r.receipt(ctx, cfg.Notify)
	}
	summary, err := r.Summary()
	if err != nil {
		return err
	}
	return errors.Join(unsent, r.writeRecord(cfg.Vault, summary))
}

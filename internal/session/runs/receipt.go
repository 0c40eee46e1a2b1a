package runs

import (
	"cmp"
	"context"
	"slices"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
)

// receipt records and announces how the run ended, unless its last receipt says the same.
func (r *Run) receipt(ctx context.Context, settings config.Notify) error {
	s, err := r.Summary()
	if err != nil || !r.state.Value.Acted && r.Job == nil && !r.Origin.Fixed {
		return err
	}
	ending, err := r.Ending(s)
	if err != nil {
		return err
	}
	if s.checksFailed() {
		s.Status = Failed
	}
	s.Decisions = nil
	message := notify.Message{
		Kind: ending.Kind, RunID: r.id, Project: s.Project, Published: len(s.Published) > 0,
		Details: slices.Concat(ending.Causes, s.Lines(10)),
	}
	s.Story = Story{Checks: s.Checks}
	entry := ledger.Entry{
		Event: ledger.Receipt, Status: string(s.Status), Reason: cmp.Or(message.Heading(), "not announced"),
		Result: join("; ", s.Lines(3)...),
	}
	if repeated, err := r.repeatsLastReceipt(entry); err != nil || repeated {
		return err
	}
	if message.Kind != "" {
		if err := notify.Queue(settings, message); err != nil {
			return err
		}
	}
	return r.Append(ctx, entry)
}

func (r *Run) repeatsLastReceipt(receipt ledger.Entry) (bool, error) {
	timeline, err := r.Timeline()
	for _, e := range slices.Backward(timeline) {
		if e.Event == ledger.Receipt { // An earlier release gave its receipts no reason.
			return e.Status == receipt.Status && cmp.Or(e.Reason, receipt.Reason) == receipt.Reason, err
		}
	}
	return false, err
}

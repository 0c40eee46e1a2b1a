package hook

import (
	"context"
	"errors"
	"slices"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// splitAdvice is what an agent is told about a line that changes files and publishes.
const splitAdvice = "This line may change files and also publishes, so what it would send cannot be checked first. " +
	"Split it: make the changes in one call, and publish in a separate call."

// decidePublishing has the last word on an external write. It finds what the write
// would let out, and lets an exception through only if that passes its checks.
func (s *session) decidePublishing(ctx context.Context, cfg *config.Config, d *decision) {
	ctx, cancel := s.allowTime(ctx, checkDeadline-cfg.Approvals.Wait.Or(0))
	defer cancel()
	line := readLine(d.inputs, d.verdict)
	work, err := s.work()
	var outgoing []verdict.Outgoing
	if err == nil {
		outgoing, err = s.outgoing(ctx, work, line)
	}
	if errors.Is(err, verdict.ErrUnforeseeable) {
		line.unforeseeable, line.pushes = true, nil
		outgoing, err = s.outgoing(ctx, work, line)
	}
	for _, content := range outgoing {
		d.content += content.Hash
	}
	if err == nil && cfg.Notify != (config.Notify{}) {
		d.preview = func(ctx context.Context) []string {
			ctx, cancel := s.allowTime(ctx, checkDeadline-cfg.Approvals.Wait.Or(0))
			defer cancel()
			return preview(ctx, work, line, outgoing)
		}
	}
	excepted := slices.ContainsFunc(d.verdict.Excused, isExceptedWrite)
	if !excepted || d.verdict.Decision != event.Allow || s.call.Kind != event.BeforeTool && !d.verdict.Grant {
		return
	}
	switch {
	case err != nil:
		d.withdrawExceptions("gatepost could not tell what this would send: " + safe(err.Error()) + ".")
	case !s.ledgerIsSound(ctx, work):
		d.withdrawExceptions("The run's ledger is lost, damaged or cannot be written, " +
			"so no exception lets an external write through.")
	case line.unforeseeable && work.HasRules():
		d.withdrawExceptions(splitAdvice)
		d.split = line.splittable
	default:
		s.checkOutgoing(ctx, d, outgoing)
	}
	if cfg.Mode == config.Observe && d.verdict.Decision != event.Allow {
		v := d.verdict
		d.verdict = event.Verdict{
			Decision: event.Allow, Observed: v.Decision, Unenforced: v.Objections, Excused: v.Excused,
		}
		d.split = false
	}
}

func isExceptedWrite(o event.Objection) bool { return o.Class == event.ExternalWrite && o.ByException }

// withdrawExceptions takes back the exceptions for external writes.
func (d *decision) withdrawExceptions(why string) {
	v := &d.verdict
	for _, objection := range v.Excused {
		if isExceptedWrite(objection) {
			objection.Allow = ""
			v.Objections = append(v.Objections, objection)
		}
	}
	v.Excused = slices.DeleteFunc(slices.Clone(v.Excused), isExceptedWrite)
	v.Decision, v.Reason, v.Grant = event.NeedsApproval, event.ExternalWrite, false
	d.why = why
}

func (s *session) outgoing(ctx context.Context, work *verdict.Run, line line) (all []verdict.Outgoing, err error) {
	for _, push := range line.pushes {
		pushed, err := work.Pushed(ctx, push)
		if err != nil {
			return nil, err
		}
		all = append(all, pushed)
	}
	if len(line.pushes) == 0 || line.otherWrites {
		present, err := work.Present(ctx, line.dir)
		return append(all, present), err
	}
	return all, nil
}

func (s *session) checkOutgoing(ctx context.Context, d *decision, outgoing []verdict.Outgoing) {
	for _, content := range outgoing {
		report, err := content.Check(ctx)
		if err != nil {
			d.withdrawExceptions("gatepost could not check " + content.What + ": " + safe(err.Error()) + ".")
			return
		}
		if report.Passed() {
			continue
		}
		reports := []verdict.Report{report}
		d.withdrawExceptions(lines(
			"An exception allows this once "+safe(content.What)+" are verified, and they are not:",
			feedback(reports, maxFeedbackBytes/2, false), s.askToAccept(ctx, reports)))
		return
	}
}

// ledgerIsSound reports whether the run's past is whole and the write can be put on record.
func (s *session) ledgerIsSound(ctx context.Context, work *verdict.Run) bool {
	return !s.stateLost && s.run.Append(ctx, runs.Happened(runs.PublishingEvent)) == nil &&
		!work.LedgerLost() && !s.run.Damaged(ctx)
}

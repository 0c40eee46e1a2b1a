package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Job is what gatepost finish knows of a run. Nobody watches a job, so its end is
// always announced.
type Job struct {
	// Expect holds patterns, each of which a verified file of the run must match.
	Expect []string
}

// Missing returns the patterns that no verified file of the run matches.
func (s Summary) Missing(patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return slices.ContainsFunc(s.Artifacts, func(f File) bool {
			return f.State == event.Verified && f.Hash != "" && doublestar.MatchUnvalidated(pattern, f.Path)
		})
	})
}

// receipt records and announces how the run ended. Each ending is announced once,
// so a job that waits and is rerun with success sends one message of each kind.
func (r *Run) receipt(ctx context.Context, settings config.Notify) error {
	s, err := r.Summary()
	if err != nil {
		return err
	}
	job := r.Job
	if job == nil && r.Origin.Fixed {
		job = new(Job)
	}
	if !r.state.Value.Acted && job == nil {
		return nil
	}
	timeline, err := r.Timeline()
	if err != nil {
		return err
	}
	if s.Status == Unverified && slices.ContainsFunc(s.Checks, func(e ledger.Entry) bool { return e.Status == string(runner.CheckErrored) }) {
		s.Status = Failed
	}
	message := r.ending(s, job, timeline)
	if slices.ContainsFunc(timeline, func(e ledger.Entry) bool {
		// An earlier release gave its receipts no reason.
		return e.Event == ledger.Receipt && e.Status == string(s.Status) && cmp.Or(e.Reason, message.Heading()) == message.Heading()
	}) {
		return nil
	}
	if message.Kind != "" {
		s.Decisions = nil
		message.RunID, message.Project, message.Details = r.id, s.Project, append(message.Details, s.Lines(10)...)
		if err := notify.Queue(settings, message); err != nil {
			return err
		}
	}
	s.Story = Story{Checks: s.Checks}
	return r.Append(ctx, ledger.Entry{
		Event: ledger.Receipt, Status: string(s.Status), Reason: cmp.Or(message.Heading(), "not announced"),
		Result: join("; ", s.Lines(3)...),
	})
}

// ending returns the message for the run's end, which has no kind if none is due.
func (r *Run) ending(s Summary, job *Job, timeline []ledger.Entry) (m notify.Message) {
	var missing []string
	if job != nil {
		missing = s.Missing(job.Expect)
	}
	m.Details = each(missing, func(pattern string) string { return "Missing: no verified file matches " + pattern })
	failedWrite := false
	for _, key := range slices.Sorted(maps.Keys(r.work.Value.Writes)) {
		if write := r.work.Value.Writes[key]; write.Outcome != event.CallSucceeded && len(s.Published) == 0 {
			failedWrite = failedWrite || write.Outcome == event.CallFailed
			m.Details = append(m.Details, "Tried outside ("+cmp.Or(string(write.Outcome), "outcome unknown")+"): "+write.Subject)
		}
	}
	switch m.Published = len(s.Published) > 0; {
	case s.Status == Failed:
		m.Kind = notify.Failed
	case len(s.Waiting) > 0:
		m.Kind = notify.AwaitsAnswer
	case !m.Published && (len(s.Blockers) > 0 || job != nil && wasRefused(timeline)):
		m.Kind = notify.Blocked
	case s.Status == NoArtifacts && !m.Published && !failedWrite && job != nil:
		m.Kind = notify.NothingProduced
	case job != nil && (s.Status == Unverified || len(missing) > 0 || failedWrite):
		m.Kind = notify.Failed
	case s.Status == Verified && !m.Published && r.Job != nil && wasCutShort(timeline):
		m.Kind = notify.Interrupted
	case s.Status == Verified, m.Published && job != nil:
		m.Kind = notify.Completed
	}
	return m
}

// wasRefused reports whether the run's last external write was denied or rejected, or
// got no answer in time.
func wasRefused(timeline []ledger.Entry) bool {
	for _, e := range slices.Backward(timeline) {
		if e.Event == event.BeforeTool && (e.External || e.Reason == event.ExternalWrite) {
			return !e.External
		}
	}
	return false
}

// wasCutShort reports whether a client that says when its turns end fell silent within one.
func wasCutShort(timeline []ledger.Entry) (working bool) {
	reports := false
	for _, e := range timeline {
		switch reports = reports || e.Agent != "" && e.Agent != "generic"; e.Event {
		case event.BeforeTool:
			working = true
		case event.TurnStop, ledger.GaveUp:
			working = false
		}
	}
	return reports && working
}

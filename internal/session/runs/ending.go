package runs

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// AlreadyDone is the rule that refuses an external write which an earlier session of the run completed.
const AlreadyDone = "already-done"

// Job is what gatepost finish asks of a run.
type Job struct {
	// Expect holds patterns, each of which a verified file of the run must match.
	Expect []string
}

// Ending says how a run ended.
type Ending struct {
	// Kind is empty if there is nothing to announce.
	Kind notify.Kind
	// Causes say what went wrong, where the summary does not.
	Causes []string
}

// Ending returns how the run ended, given its present summary.
func (r *Run) Ending(s Summary) (Ending, error) {
	if r.Job == nil && !r.Origin.Fixed {
		return Ending{Kind: sessionEnding(s)}, nil
	}
	timeline, err := r.Timeline()
	if err != nil {
		return Ending{}, err
	}
	work, err := r.Work()
	if err != nil {
		return Ending{}, err
	}
	job := jobEnd{Summary: s, cutShort: wasCutShort(timeline)}
	job.write, job.writeEnd = lastExternalWrite(timeline, work)
	if r.Job != nil {
		job.missing = s.Missing(r.Job.Expect)
	}
	return Ending{job.kind(), job.causes()}, nil
}

// sessionEnding is for a run that a person attends, which may end unannounced.
func sessionEnding(s Summary) notify.Kind {
	switch {
	case s.checksFailed():
		return notify.Failed
	case len(s.Waiting) > 0:
		return notify.AwaitsAnswer
	case s.stoppedByBlocker():
		return notify.Blocked
	case s.Status == Verified:
		return notify.Completed
	}
	return ""
}

// jobEnd is what is known at the end of a run that nobody watches.
type jobEnd struct {
	Summary
	// missing holds the expected patterns that no verified file matches.
	missing []string
	// cutShort says that the agent's last turn never ended.
	cutShort bool
	// write is the last external write that the agent tried, and writeEnd what became of it.
	write    string
	writeEnd writeEnd
}

// kind is never empty, so that silence cannot stand for a failure.
func (j jobEnd) kind() notify.Kind {
	switch {
	case j.checksFailed():
		return notify.Failed
	case len(j.Waiting) > 0:
		return notify.AwaitsAnswer
	case j.stoppedByBlocker(), j.writeEnd == writeStopped:
		return notify.Blocked
	case j.Status == Unverified, j.writeEnd == writeFailed, j.cutShort && j.writeEnd != writeSucceeded:
		return notify.Failed
	case j.Status == NoArtifacts && j.writeEnd == noWrite && len(j.Published) == 0:
		return notify.NothingProduced
	case len(j.missing) > 0:
		return notify.Failed
	}
	return notify.Completed
}

func (j jobEnd) causes() (causes []string) {
	if j.cutShort {
		causes = append(causes, "The agent stopped in the middle of its turn: its client was killed or broke down.")
	}
	for _, pattern := range j.missing {
		causes = append(causes, "Missing: no verified file matches "+pattern)
	}
	switch {
	case j.writeEnd == writeStopped && len(j.Waiting) == 0:
		causes = append(causes, "Stopped, and not tried again: "+j.write)
	case j.writeEnd == writeFailed:
		causes = append(causes, "Failed outside: "+j.write)
	case j.writeEnd == writeUnreported:
		causes = append(causes, "Let through, but the client did not say how it ended: "+j.write)
	case len(j.Published) == 0:
		causes = append(causes, "Nothing has gone out.")
	}
	return causes
}

// checksFailed reports whether a check found an error, or broke and left the run unverified.
func (s Summary) checksFailed() bool {
	broke := func(e ledger.Entry) bool { return e.Status == string(runner.CheckErrored) }
	return s.Status == Failed || s.Status == Unverified && slices.ContainsFunc(s.Checks, broke)
}

func (s Summary) stoppedByBlocker() bool { return len(s.Blockers) > 0 && len(s.Published) == 0 }

// Missing returns the patterns that no verified file of the run matches. A deleted file matches none.
func (s Summary) Missing(patterns []string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return slices.ContainsFunc(s.Artifacts, func(f File) bool {
			return f.State == event.Verified && f.Hash != "" && doublestar.MatchUnvalidated(pattern, f.Path)
		})
	})
}

// writeEnd is what became of an external write.
type writeEnd int

const (
	noWrite writeEnd = iota
	// writeStopped was denied or rejected, or got no answer in time.
	writeStopped
	writeUnreported
	writeFailed
	writeSucceeded
)

func lastExternalWrite(timeline []ledger.Entry, work Work) (subject string, end writeEnd) {
	ends := map[event.Outcome]writeEnd{event.CallFailed: writeFailed, event.CallSucceeded: writeSucceeded}
	for _, e := range slices.Backward(timeline) {
		switch {
		case e.Event != event.BeforeTool:
		case e.External:
			return e.Subject, cmp.Or(ends[work.Writes[e.Action].Outcome], writeUnreported)
		case slices.Contains(e.Rules, AlreadyDone):
			return e.Subject, writeSucceeded
		case e.Reason == event.ExternalWrite:
			return e.Subject, writeStopped
		}
	}
	return "", noWrite
}

// wasCutShort reports whether the last turn began with a prompt and never ended.
func wasCutShort(timeline []ledger.Entry) bool {
	for _, e := range slices.Backward(timeline) {
		switch e.Event {
		case event.PromptSubmit:
			return true
		case event.TurnStop, ledger.GaveUp:
			return false
		}
	}
	return false
}

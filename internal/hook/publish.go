package hook

import (
	"context"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/verify/report"
)

// decidePublishing has the last word on an external write, which no exception
// lets through before the run's files are verified. Agents publish before they
// stop, so the rules that wait for the stop run now, if nothing else is in the way.
func (s *session) decidePublishing(ctx context.Context, cfg *config.Config, g *gate.Gate, events []event.Event, verdict event.Verdict) event.Verdict {
	s.catchUp(ctx)
	states := s.artifactStates()
	hoped := assuming(states, slices.Collect(maps.Keys(states)), event.Verified)
	excusable := verdict.Decision == event.Allow
	if !maps.Equal(states, hoped) {
		excusable = excusable || s.decideAll(ctx, g, events, hoped).Decision == event.Allow
		verdict = s.decideAll(ctx, g, events, states)
	}
	if !excusable {
		return verdict
	}
	var feedback string
	if upcoming := s.aboutToChange(events); len(upcoming) > 0 {
		verdict = s.decideAll(ctx, g, events, assuming(states, upcoming, event.Unverified))
	} else if verdict.Decision != event.Allow && s.call.Kind == event.BeforeTool && cfg.Mode != config.Observe && s.onlyWaiting(states) {
		result, err := s.verifyRun(ctx, checkDeadline-cfg.Approvals.Wait.Or(0))
		s.note("check the run's files", err)
		if result != nil {
			feedback = report.Feedback(*result, maxFeedbackBytes/2)
		}
		verdict = s.decideAll(ctx, g, events, s.artifactStates())
	}
	if len(verdict.Objections) > 0 {
		s.heldUp = lines(oneLine(verdict.Objections[0].Allow), feedback)
	}
	return verdict
}

// onlyWaiting reports whether no file has failed or changed since its checks,
// and all rules have yet to run on them.
func (s *session) onlyWaiting(states map[string]event.ArtifactState) bool {
	if s.stateLost || slices.Contains(slices.Collect(maps.Values(states)), event.Failed) {
		return false
	}
	work, err := s.run.Work()
	return err == nil && !lastStop(s.run.Dir()).saw(work.Artifacts) && s.run.Unchanged()
}

// assuming returns a copy of states in which the named files have another.
func assuming(states map[string]event.ArtifactState, names []string, state event.ArtifactState) map[string]event.ArtifactState {
	assumed := map[string]event.ArtifactState{}
	maps.Copy(assumed, states)
	for _, name := range names {
		assumed[name] = state
	}
	return assumed
}

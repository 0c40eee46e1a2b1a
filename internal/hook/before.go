package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// beforeTool decides a tool call, or the client's request for permission to make one.
func (s *session) beforeTool(ctx context.Context) agent.Answer {
	events := s.events()
	cfg, verdict := s.decide(ctx, events)
	resolution := approval.Resolution{Verdict: verdict}
	switch {
	case os.Getenv(canaryVariable) != "":
	case s.call.Kind == event.PermissionRequest || s.run == nil:
		s.record(ctx, decided(events, verdict, runs.Handling{Observed: cfg.Mode == config.Observe})...)
	default:
		resolution = s.settle(ctx, cfg, events, verdict)
	}
	return s.answer(cfg, resolution)
}

// decide asks the gate about every event of a call. It returns the configuration
// in force, or the defaults if that cannot be read.
func (s *session) decide(ctx context.Context, events []event.Event) (*config.Config, event.Verdict) {
	cfg, g, err := s.gate()
	if err != nil {
		return cfg, s.decideRepair(ctx, events, err)
	}
	// The files' state costs time to find, and the built-in gates need it only for
	// an external write.
	var states map[string]event.ArtifactState
	if (s.state.HasArtifacts || s.stateLost) && s.hasPolicies(cfg) {
		states = s.artifactStates()
	}
	verdict := s.decideAll(ctx, g, events, states)
	if verdict.Decision != event.Deny && runs.WritesExternally(verdict) {
		verdict = s.decidePublishing(ctx, cfg, g, events, verdict)
	}
	return cfg, verdict
}

func (s *session) hasPolicies(cfg *config.Config) bool {
	files, err := gate.PolicyFiles(s.root, cfg)
	return err != nil || len(files) > 0
}

func (s *session) gate() (*config.Config, *gate.Gate, error) {
	settings, err := s.settings()
	if err != nil {
		return new(config.Config), nil, err
	}
	g, err := gate.New(gate.Options{Root: s.root, Config: settings.Config, Dirs: s.call.Dirs})
	return settings.Config, g, err
}

func (s *session) decideAll(ctx context.Context, g *gate.Gate, events []event.Event, artifacts map[string]event.ArtifactState) event.Verdict {
	if len(events) == 0 {
		return event.Undecided(errors.New("the payload describes no action"))
	}
	run := gate.Run{Scope: s.scope, Artifacts: artifacts}
	verdicts := make([]event.Verdict, len(events))
	for i, e := range events {
		verdicts[i] = g.Decide(ctx, e, run)
	}
	return event.Strictest(verdicts)
}

// artifactStates returns what policies see of the run's files. A run whose past
// cannot be read has an unverified one, so that it publishes nothing unasked.
func (s *session) artifactStates() map[string]event.ArtifactState {
	if s.stateLost {
		return map[string]event.ArtifactState{"(the run's unreadable state)": event.Unverified}
	}
	if !s.state.HasArtifacts {
		return nil
	}
	states, err := s.run.Artifacts()
	if err != nil {
		s.note("read the run's state", err)
		s.stateLost = true
		return s.artifactStates()
	}
	return states
}

// decideRepair decides a call while the configuration or a policy is broken.
// Only reading and editing those files goes on, under the built-in gates, which
// put every such edit to the person.
func (s *session) decideRepair(ctx context.Context, events []event.Event, broken error) event.Verdict {
	g, err := gate.New(gate.Options{Root: s.root, Config: new(config.Config)})
	if err != nil || slices.ContainsFunc(events, func(e event.Event) bool { return !s.repairs(e) }) {
		return event.Undecided(broken)
	}
	verdict := s.decideAll(ctx, g, events, nil)
	if verdict.Decision == event.Allow && slices.ContainsFunc(events, func(e event.Event) bool { return e.Tool != event.Read }) {
		return event.Undecided(broken)
	}
	return verdict
}

func (s *session) repairs(e event.Event) bool {
	name, inside := project.Name(s.root, e.Cwd, e.Arg("path"))
	return inside && (e.Tool == event.Read || edits(e)) &&
		(name == project.ConfigFile || strings.HasPrefix(name, config.DefaultPolicies+"/") && filepath.Ext(name) == ".rego")
}

// settle applies approvals to the verdict and records the call.
func (s *session) settle(ctx context.Context, cfg *config.Config, events []event.Event, verdict event.Verdict) approval.Resolution {
	wait := markPatience
	if verdict.Decision == event.NeedsApproval && !s.call.CanAsk {
		wait += cfg.Approvals.Wait.Or(0)
		s.deadline.extend(cfg.Approvals.Wait.Or(0))
	}
	m := s.claim(ctx, wait, s.call.Actions)
	defer m.release()
	repeated := s.repeats(m, m.Before) && len(m.After) == 0
	if !repeated {
		*m = mark{release: m.release}
	}
	m.Before = append(m.Before, s.source)
	if m.Approval != "" && verdict.Decision == event.NeedsApproval {
		return approval.Resolution{Verdict: event.Verdict{Decision: event.Allow}}
	}

	action := approval.Action{Dir: s.cwd, Events: events}
	resolution, observed := approval.Resolution{Verdict: verdict}, cfg.Mode == config.Observe
	if !observed {
		resolution = s.resolve(ctx, cfg, action, verdict, !repeated)
	}
	if resolution.Status == approval.Approved {
		m.Approval = resolution.ID
	}
	asked := resolution.Verdict.Decision == event.NeedsApproval && s.call.CanAsk
	refused := resolution.Verdict.Decision != event.Allow && !asked && !observed
	m.Key = action.Key()
	if !repeated || refused != m.Refused || m.Approval != "" {
		handling := runs.Handling{Key: m.Key, Approval: resolution.ID, Observed: observed, Asked: asked}
		s.record(ctx, decided(events, resolution.Verdict, handling)...)
	}
	if m.Refused = refused; !refused {
		s.rememberEdited(events)
		s.surveyLate(ctx, events)
	}
	return resolution
}

func (s *session) resolve(ctx context.Context, cfg *config.Config, action approval.Action, verdict event.Verdict, mayWait bool) approval.Resolution {
	resolution, err := approval.Resolve(ctx, s.run, cfg, action, verdict)
	s.note("handle the approval", err)
	if resolution.Status == approval.Pending && cfg.Notify != (config.Notify{}) {
		s.dispatch()
	}
	if mayWait && !s.call.CanAsk {
		resolution, err = approval.Await(ctx, s.run, cfg, action, resolution)
		s.note("wait for the approval", err)
	}
	return resolution
}

func decided(events []event.Event, verdict event.Verdict, handling runs.Handling) []ledger.Entry {
	entries := make([]ledger.Entry, len(events))
	for i, e := range events {
		entries[i] = runs.Decided(e, verdict, handling)
	}
	return entries
}

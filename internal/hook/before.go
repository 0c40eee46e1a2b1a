package hook

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// decision is the answer to a tool call, before approvals have their say.
type decision struct {
	verdict event.Verdict
	// inputs are the facts of the call's events.
	inputs []*facts.Input
	// content identifies what an external write would let out.
	content string
	// why says why an exception does not let an external write through, or why a commit
	// is stopped. split says that the agent can mend that itself, as by making two calls.
	why   string
	split bool
	// preview, if set, says what an external write would let out.
	preview func(context.Context) []string
}

// consent returns what the person agrees to if the call is let through.
func (d *decision) consent() (consent verdict.Consent) {
	if len(d.verdict.Objections) == 0 {
		return consent
	}
	for _, input := range d.inputs {
		for _, path := range input.Paths {
			if path.Access.Changes() && !path.Unknown {
				consent.Paths = append(consent.Paths, filepath.FromSlash(path.Path))
			}
		}
	}
	consent.Checks = slices.ContainsFunc(d.verdict.Objections, func(o event.Objection) bool {
		return o.Class == event.Tamper
	})
	return consent
}

// beforeTool decides a tool call, or the client's request for permission to make one.
func (s *session) beforeTool(ctx context.Context) agent.Answer {
	events := s.events()
	cfg, g, err := s.gate()
	var d decision
	if err != nil {
		d.verdict = gate.DecideRepair(ctx, s.root, s.catalog, events, err)
	} else {
		s.prepareAudit(ctx, cfg, g)
		d = s.decideAll(ctx, g, events)
	}
	if s.isCanary() {
		return s.answer(d, approval.Resolution{Verdict: d.verdict})
	}
	// A line can commit and push, and the checks of both share the hook's time.
	checking, cancel := context.WithTimeout(ctx, checkDeadline-cfg.Approvals.Wait.Or(0))
	defer cancel()
	s.decideCommit(checking, cfg, events, &d)
	if would := d.verdict.WouldBe(); would.Decision != event.Deny && runs.WritesExternally(would) {
		s.begin(ctx)
		s.decidePublishing(checking, cfg, &d)
	}
	if s.call.Kind == event.PermissionRequest || s.run == nil || d.split {
		s.record(ctx, decided(events, d.verdict, runs.Handling{})...)
		return s.answer(d, approval.Resolution{Verdict: d.verdict})
	}
	d.verdict = s.keepForUndo(ctx, cfg, events, d)
	return s.answer(d, s.settle(ctx, cfg, events, d))
}

func (s *session) gate() (*config.Config, *gate.Gate, error) {
	settings, err := s.settings()
	if err != nil {
		return new(config.Config), nil, err
	}
	g, err := gate.New(gate.Options{Root: s.root, Config: settings.Config, Dirs: s.call.Dirs})
	return settings.Config, g, err
}

// decideAll asks the gate about every event of a call.
func (s *session) decideAll(ctx context.Context, g *gate.Gate, events []event.Event) (d decision) {
	if len(events) == 0 {
		return decision{verdict: event.Undecided(errors.New("the payload describes no action"))}
	}
	run := gate.Run{Scope: s.scope, Memory: s.memory()}
	if s.state.HasArtifacts && g.HasPolicies() { // The built-in gates do not ask for the files' states.
		var err error
		run.Artifacts, err = s.run.Artifacts()
		s.note("read the run's state", err)
	}
	verdicts := make([]event.Verdict, len(events))
	for i, e := range events {
		explained := g.Explain(ctx, e, run)
		if verdicts[i] = explained.Verdict; explained.Input != nil {
			d.inputs = append(d.inputs, explained.Input)
		}
	}
	d.verdict = event.Strictest(verdicts)
	return d
}

// settle applies approvals to the decision and records the call.
func (s *session) settle(
	ctx context.Context, cfg *config.Config, events []event.Event, d decision,
) approval.Resolution {
	wait := callPatience
	if d.verdict.Decision == event.NeedsApproval && !s.call.CanAsk {
		wait += cfg.Approvals.Wait.Or(0)
		s.deadline.extend(cfg.Approvals.Wait.Or(0))
	}
	state := s.lockCall(ctx, wait, s.call.Actions)
	defer state.release()
	repeated := s.repeats(state, state.Before) && len(state.After) == 0
	if !repeated {
		*state = callState{release: state.release}
	}
	state.Before = append(state.Before, s.source)
	if state.Approval != "" && d.verdict.Decision == event.NeedsApproval {
		return approval.Resolution{Verdict: event.Verdict{Decision: event.Allow}}
	}

	action := approval.Action{
		Dir: s.cwd, Events: events, Content: d.content, Prompted: s.call.CanAsk, Preview: d.preview,
	}
	resolution := approval.Resolution{Verdict: d.verdict}
	if cfg.Mode != config.Observe || d.verdict.Decision != event.Allow {
		resolution = s.resolve(ctx, cfg, action, d.verdict, !repeated)
	}
	if resolution.Status == approval.Approved {
		state.Approval = resolution.ID
	}
	asked := resolution.Verdict.Decision == event.NeedsApproval && s.call.CanAsk
	refused := resolution.Verdict.Decision != event.Allow && !asked
	state.Key = action.Key()
	if !repeated || refused != state.Refused || state.Approval != "" {
		handling := runs.Handling{Key: state.Key, Approval: resolution.ID, Asked: asked}
		s.record(ctx, decided(events, resolution.Verdict, handling)...)
	}
	state.Refused = refused
	if refused {
		return resolution
	}
	state.Notes = s.expectNotes(d)
	state.Consent = d.consent()
	if state.Open = s.effects(events, d.inputs); state.Open != nil {
		s.begin(ctx, places(state.Open, d.inputs)...)
	}
	return resolution
}

func (s *session) resolve(
	ctx context.Context, cfg *config.Config, action approval.Action, verdict event.Verdict, mayWait bool,
) approval.Resolution {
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
	if would := verdict.WouldBe(); would.Decision != verdict.Decision && verdict.Decision == event.Allow {
		verdict, handling.Observed = would, true
	}
	entries := make([]ledger.Entry, len(events))
	for i, e := range events {
		entries[i] = runs.Decided(e, verdict, handling)
	}
	return entries
}

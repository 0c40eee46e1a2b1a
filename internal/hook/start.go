package hook

import (
	"context"
	"strings"

	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/runs"
)

// start briefs an agent that begins, resumes or has lost its context to compaction.
func (s *session) start(ctx context.Context) (agent.Answer, error) {
	s.recordMoment(ctx)
	if work, err := s.work(); err == nil && s.call.Kind == event.SessionStart {
		if s.state.Started.IsZero() && !s.run.Damaged(ctx) {
			work.Forget()
		}
		site.Prewarm(work.Env())
		s.begin(ctx)
	}
	settings, err := s.settings()
	if err != nil || !s.call.TakesContext {
		return agent.Answer{}, err
	}
	var brief string
	if s.call.Kind != event.SubagentStart && s.run != nil {
		brief, err = s.run.Brief()
		s.note("read the run's state", err)
	}
	answer := s.inject(settings.Config, lines(brief, s.trustNotice()))
	if s.call.Kind == event.SessionStart {
		answer.Notice = lines(answer.Notice, s.trustNotice())
	}
	return answer, nil
}

// prompt puts the person's prompt to the project's gates.
func (s *session) prompt(ctx context.Context) (agent.Answer, error) {
	if s.state.Rounds > 0 && strings.Contains(s.call.Prompt, sentBack) {
		return agent.Answer{}, nil // Only the reason that the agent was sent back with.
	}
	cfg, g, err := s.gate()
	if err != nil {
		s.recordMoment(ctx)
		return agent.Answer{}, err // No tool will run, and the person may be asking for the repair.
	}
	s.prepareAudit(ctx, cfg, g)
	e := s.event(event.Event{Prompt: s.call.Prompt})
	verdict := s.decideAll(ctx, g, []event.Event{e}).verdict
	s.record(ctx, decided([]event.Event{e}, verdict, runs.Handling{})...)
	var answer agent.Answer
	if verdict.Decision == event.Allow {
		answer = s.inject(cfg, "")
		s.begin(ctx)
	} else {
		answer.Deny = lines("gatepost refused this prompt:", safe(verdict.Error), listObjections(verdict))
	}
	answer.Verdict = &verdict
	return answer, nil
}

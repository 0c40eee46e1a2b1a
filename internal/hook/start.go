package hook

import (
	"context"
	"strings"

	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/worktree"
)

// start briefs an agent that begins, resumes or has lost its context to compaction.
func (s *session) start(ctx context.Context) (agent.Answer, error) {
	s.recordMoment(ctx)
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
		if v, err := s.verifier(); err == nil {
			site.Prewarm(v.env())
		}
		s.survey(ctx)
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
	e := s.event(event.Event{Prompt: s.call.Prompt})
	verdict, observed := s.decideAll(ctx, g, []event.Event{e}, s.artifactStates()), cfg.Mode == config.Observe
	s.record(ctx, runs.Decided(e, verdict, runs.Handling{Observed: observed}))
	var answer agent.Answer
	if verdict.Decision == event.Allow || observed {
		answer = s.inject(cfg, "")
		s.survey(ctx)
	} else {
		answer.Deny = lines("gatepost refused this prompt:", safe(verdict.Error), listObjections(verdict))
	}
	answer.Verdict = &verdict
	return answer, nil
}

// survey notes the person's uncommitted work before the agent starts on its own.
func (s *session) survey(ctx context.Context) {
	if v, err := s.verifier(); err == nil && !v.rules.Empty() {
		ctx, cancel := context.WithTimeout(ctx, GateDeadline/2)
		defer cancel()
		s.note("survey the project", v.tracker.Survey(ctx))
	}
}

// surveyLate makes up for a start that the client never reported, where nothing
// else could tell what a command is about to change.
func (s *session) surveyLate(ctx context.Context, events []event.Event) {
	if s.state.Opened || len(events) != 1 || events[0].Tool != event.Shell {
		return
	}
	if tracker := (worktree.Tracker{Root: s.root, Dir: s.run.Dir()}); tracker.Blind() && len(s.aboutToChange(events)) > 0 {
		s.survey(ctx)
	}
}

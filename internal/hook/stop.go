package hook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/verify/report"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	defaultStopRounds = 3
	// sentBack opens the text that some clients hand back as a new prompt.
	sentBack = "gatepost: the work is not finished, because its checks fail"
)

// turnStop lets the agent finish its answer unless its files fail their checks.
func (s *session) turnStop(ctx context.Context) (agent.Answer, error) {
	if s.call.Subagent || s.run == nil {
		s.record(ctx, runs.Happened(event.SubagentStop))
		return agent.Answer{}, nil
	}
	defer s.sweepMarks()
	defer s.dispatch()
	cfg := s.config()
	result, err := s.verifyRun(ctx, checkDeadline)
	if err != nil || result == nil {
		s.note("report on the turn", s.run.EndTurn(ctx, cfg))
		return agent.Answer{}, err
	}
	answer, feedback := agent.Answer{Result: result}, report.Feedback(*result, maxFeedbackBytes)
	_, findings, _ := strings.Cut(feedback, "\n") // Without their own headline.
	rounds := defaultStopRounds
	if cfg.StopRounds != nil {
		rounds = *cfg.StopRounds
	}
	switch {
	case result.Status != runner.Failed:
		if result.Status != runner.Verified {
			answer.Notice = feedback
		}
		s.note("report on the turn", s.run.EndTurn(ctx, cfg))
	case cfg.Mode != config.Observe && s.state.Rounds < rounds && s.countRound(ctx):
		answer.Continue = fmt.Sprintf("%s (round %d of %d). Fix this, then finish.\n%s", sentBack, s.state.Rounds+1, rounds, findings)
	default:
		answer.Notice = "gatepost: the run ends as failed, because its checks still fail.\n" + findings
		s.note("report on the turn", s.run.GiveUp(ctx, cfg, fmt.Sprintf("checks still fail after %d rounds", s.state.Rounds)))
	}
	return answer, nil
}

// countRound records that the agent is sent back. An agent whose rounds cannot
// be counted is let go, as some clients would loop without end.
func (s *session) countRound(ctx context.Context) bool {
	err := s.run.Append(ctx, runs.SentBack("checks fail"))
	s.note("write the ledger", err)
	return err == nil
}

// config returns the configuration in force, or the defaults if it is broken.
func (s *session) config() *config.Config {
	if settings, err := s.settings(); err == nil {
		return settings.Config
	}
	return new(config.Config)
}

// verifyRun runs every rule on all the run's files, unless all are verified and
// unchanged since that was last done. The result is nil if nothing was run.
func (s *session) verifyRun(ctx context.Context, limit time.Duration) (*runner.Result, error) {
	if s.catchUp(ctx); !s.state.HasArtifacts {
		return nil, nil
	}
	v, err := s.verifier()
	if err != nil {
		return nil, err
	}
	states, err := s.run.Artifacts()
	if err != nil || len(states) == 0 {
		return nil, err
	}
	last := lastStop(s.run.Dir())
	if last.covers(v.artifacts(), states) {
		return nil, nil
	}
	ctx, cancel := s.checkTime(ctx, limit)
	defer cancel()
	result, err := v.verify(ctx, runner.Stop, slices.Collect(maps.Keys(states)))
	if err != nil {
		return nil, err
	}
	s.note("note the checked files", last.replace(v.artifacts()))
	return &result, nil
}

// sessionStop ends the run. Clients give this hook little time, so files are
// verified only if no turn has ended since they changed.
func (s *session) sessionStop(ctx context.Context) error {
	if s.run == nil {
		return nil
	}
	defer s.dispatch()
	var err error
	if work, workErr := s.run.Work(); workErr == nil && !lastStop(s.run.Dir()).saw(work.Artifacts) {
		_, err = s.verifyRun(ctx, checkDeadline)
	}
	return errors.Join(err, s.run.End(ctx, s.config()))
}

// dispatch has the project's waiting notifications sent.
func (s *session) dispatch() { s.note("notify", notify.Dispatch(s.root)) }

// Finish verifies what a run left unverified and ends it, for clients that never
// say that a run is over.
func Finish(ctx context.Context, runID string, catalog []*checks.Check) error {
	s := &session{id: runID, catalog: catalog, deadline: new(deadline), call: agent.Call{Kind: event.SessionStop}}
	s.open()
	if s.state.Started.IsZero() {
		return errors.New(lines(fmt.Sprintf("there is no run %q", runID), s.problemReport()))
	}
	_, err := s.verifyRun(ctx, checkDeadline)
	if len(s.problems) > 0 {
		err = errors.Join(err, errors.New(s.problemReport()))
	}
	return errors.Join(err, s.run.End(ctx, s.config()))
}

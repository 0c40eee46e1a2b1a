package hook

import (
	"context"
	"errors"
	"fmt"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/notify"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/verdict"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

const (
	defaultStopRounds = 3
	// sentBack opens the text that some clients hand back as a new prompt.
	sentBack = "gatepost: the work is not finished, because its checks fail"
)

// turnStop judges the tree, and lets the agent finish its answer unless its own changes fail.
func (s *session) turnStop(ctx context.Context) (agent.Answer, error) {
	if s.call.Subagent || s.run == nil {
		return s.subagentStop(ctx)
	}
	defer s.dispatch()
	cfg := s.config()
	if !s.run.Origin.Fixed {
		s.note("close the approval requests", approval.Lapse(ctx, s.run))
	}
	judged, err := s.judgeRun(ctx)
	if err != nil {
		s.note("report on the turn", s.run.EndTurn(ctx, cfg))
		return agent.Answer{}, err
	}
	answer := agent.Answer{Result: gravest(judged.Reports)}
	switch rounds := stopRounds(cfg); {
	case judged.Status != runner.Failed:
		if judged.Status != runner.Verified {
			answer.Notice = feedback(judged.Reports, maxFeedbackBytes, true)
		}
	case len(judged.Agents) == 0:
		answer.Notice = "gatepost: the run is not verified. Changes that the agent did not make fail their checks.\n" +
			feedback(judged.Reports, maxFeedbackBytes, false)
	case s.state.Rounds < rounds && s.countRound(ctx, ""):
		answer.Continue = sendBack(s.state.Rounds+1, rounds, judged.Agents)
		return answer, nil
	default:
		answer.Notice = lines("gatepost: the run ends as failed, because its checks still fail.",
			feedback(judged.Reports, maxFeedbackBytes, false), s.askToAccept(ctx, judged.Reports))
		why := fmt.Sprintf("checks still fail after %d rounds", s.state.Rounds)
		s.note("report on the turn", s.run.GiveUp(ctx, cfg, why))
		return answer, nil
	}
	answer.Notice = lines(answer.Notice, s.askToAccept(ctx, judged.Reports))
	s.note("report on the turn", s.run.EndTurn(ctx, cfg))
	return answer, nil
}

// subagentStop sends a subagent back while the files that it changed fail.
func (s *session) subagentStop(ctx context.Context) (agent.Answer, error) {
	work, err := s.work()
	if err != nil {
		s.record(ctx, runs.Happened(event.SubagentStop))
		return agent.Answer{}, nil //nolint:nilerr // The main agent's stop reports it.
	}
	ctx, cancel := s.allowTime(ctx, checkDeadline)
	defer cancel()
	name, rounds := s.subagent(), stopRounds(s.config())
	failures, err := work.JudgeSubagent(ctx, name)
	if done := s.state.SubagentRounds[name]; len(failures) > 0 && done < rounds && s.countRound(ctx, name) {
		return agent.Answer{Result: gravest(failures), Continue: sendBack(done+1, rounds, failures)}, nil
	}
	s.record(ctx, runs.Happened(event.SubagentStop))
	return agent.Answer{}, err
}

func stopRounds(cfg *config.Config) int {
	switch {
	case cfg.Mode == config.Observe:
		return 0
	case cfg.StopRounds != nil:
		return *cfg.StopRounds
	}
	return defaultStopRounds
}

func sendBack(round, rounds int, failures []verdict.Report) string {
	return fmt.Sprintf("%s (round %d of %d). Fix this, then finish.\n%s",
		sentBack, round, rounds, feedback(failures, maxFeedbackBytes, false))
}

// countRound records that the agent or a subagent is sent back. One whose rounds
// cannot be counted is let go, as some clients would loop without end.
func (s *session) countRound(ctx context.Context, subagent string) bool {
	err := s.run.Append(ctx, runs.SentBack(subagent, "checks fail"))
	s.note("write the ledger", err)
	return err == nil
}

// askToAccept opens a request for the changes to the checks that nobody has approved, and says how to answer it.
func (s *session) askToAccept(ctx context.Context, reports []verdict.Report) (advice string) {
	for _, r := range reports {
		if len(r.Unapproved) == 0 {
			continue
		}
		dir := s.root
		if r.Worktree != "" {
			dir = r.Worktree
		}
		resolution, err := approval.AskToAccept(ctx, s.run, s.config(), dir, r.Unapproved)
		s.note("handle the approval", err)
		if resolution.Status == approval.Pending {
			advice = lines(advice, "gatepost: a change to what the checks obey counts once the person accepts it, "+
				"with `gatepost approve "+resolution.ID+"`.")
		}
	}
	return advice
}

// judgeRun runs every rule on the trees as they are, and records the verdict.
func (s *session) judgeRun(ctx context.Context) (*verdict.Verdict, error) {
	work, err := s.work()
	if err != nil {
		if s.state.Acted {
			errored := runs.Judgement{Status: runner.Errored, Reason: err.Error()}
			s.note("record the verdict", s.run.RecordVerdict(ctx, errored))
		}
		return nil, err
	}
	ctx, cancel := s.allowTime(ctx, checkDeadline)
	defer cancel()
	if s.cwd != "" {
		work.Enter(ctx, []string{s.cwd}, false)
	}
	unfinished, handled := s.unfinishedCalls()
	judged, err := work.Judge(ctx, unfinished)
	if err == nil {
		handled()
	}
	return judged, err
}

// sessionStop ends the run. Clients give this hook little time, so a verdict that still stands is not made again.
func (s *session) sessionStop(ctx context.Context) error {
	if s.run == nil {
		return nil
	}
	defer s.dispatch()
	if !s.run.Origin.Fixed {
		s.note("close the approval requests", approval.Lapse(ctx, s.run))
	}
	var err error
	if s.state.Acted && !s.run.VerdictStands() {
		_, err = s.judgeRun(ctx)
	}
	return errors.Join(err, s.run.End(ctx, s.config()))
}

// dispatch has the project's waiting notifications sent.
func (s *session) dispatch() { s.note("notify", notify.Dispatch(s.root)) }

// Finish judges a run's work and ends the run, for clients that never say that it is over.
func Finish(ctx context.Context, runID string, job runs.Job, catalog []*checks.Check) error {
	s := &session{id: runID, catalog: catalog, deadline: new(deadline), call: agent.Call{Kind: event.SessionStop}}
	s.open()
	defer s.close()
	if s.state.Started.IsZero() {
		return errors.New(lines(fmt.Sprintf("there is no run %q", runID), s.problemReport()))
	}
	s.run.Job = &job
	judged, err := s.judgeRun(ctx)
	if err == nil {
		s.askToAccept(ctx, judged.Reports) // The summary names the request.
	}
	if len(s.problems) > 0 {
		err = errors.Join(err, errors.New(s.problemReport()))
	}
	return errors.Join(err, s.run.End(ctx, s.config()))
}

package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/session/verdict"
)

// unseenCall is how long a call is taken to have run if no hook saw it or its run begin.
const unseenCall = time.Minute

// afterTool records that a tool ran, and gives the quick answer on the files that it changed.
func (s *session) afterTool(ctx context.Context) (agent.Answer, error) {
	events := s.events()
	var inputs []*facts.Input
	if len(events) > 0 && events[0].Tool == event.Shell {
		inputs = s.factsOf(events)
	}
	call := s.effects(events, inputs)
	if call != nil && !call.Anywhere && s.call.Outcome == event.CallFailed && len(events) == 1 {
		call = nil // A failed edit changed nothing. A failed patch may have.
	}
	state, repeated := s.conclude(ctx, events, call)
	if !repeated {
		s.rememberCall(events, inputs, state.Notes)
	}
	if call == nil || repeated {
		return agent.Answer{}, nil
	}
	work, err := s.work()
	if err != nil {
		return agent.Answer{}, err
	}
	ctx, cancel := s.allowTime(ctx, checkDeadline)
	defer cancel()
	call.Started = cmp.Or(state.Started, s.state.Started, time.Now().Add(-unseenCall))
	work.Enter(ctx, append(places(call, inputs), s.cwd), false)
	reports, err := work.AfterCall(ctx, *call, state.Consent, func() {
		state := s.lockCall(ctx, callPatience, s.call.Actions)
		state.Open = nil
		state.release()
	})
	return agent.Answer{Result: gravest(reports), Context: feedback(reports, maxFeedbackBytes, true)}, err
}

// conclude records the end of a call. It returns what is known of the call, and
// whether another configuration has already handled its end.
func (s *session) conclude(
	ctx context.Context, events []event.Event, call *verdict.Call,
) (known callState, repeated bool) {
	state := s.lockCall(ctx, callPatience, s.call.Actions)
	defer state.release()
	var files string
	if call == nil {
		state.Open = nil
	} else {
		files = describeFiles(call.Paths)
	}
	repeated = s.repeats(state, state.After) && state.Files == files
	if len(state.After) == 0 {
		state.Started = state.saved
	} else if !repeated {
		state.After, state.Consent = nil, verdict.Consent{}
	}
	state.After, state.Files = append(state.After, s.source), files
	if !repeated && s.run != nil {
		key := cmp.Or(state.Key, approval.Action{Dir: s.cwd, Events: events}.Key())
		var entries []ledger.Entry
		for _, e := range events {
			entries = append(append(entries, runs.Ran(e, key, s.call.Outcome)), s.state.MissedNotes(e)...)
		}
		s.record(ctx, entries...)
		s.note("close the approval request", approval.Close(ctx, s.run, key))
	}
	return *state, repeated
}

func describeFiles(paths []string) (description string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			description += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return description
}

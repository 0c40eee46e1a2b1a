package hook

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gatepost/gatepost/internal/agent"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/session/approval"
	"github.com/gatepost/gatepost/internal/session/ledger"
	"github.com/gatepost/gatepost/internal/session/runs"
	"github.com/gatepost/gatepost/internal/verify/report"
)

// maxFeedbackBytes keeps findings from crowding the model's context.
const maxFeedbackBytes = 4000

// afterTool records that a tool ran and verifies the files that it changed.
func (s *session) afterTool(ctx context.Context) (agent.Answer, error) {
	events := s.events()
	edited := s.editedNames(events)
	if s.call.Outcome == event.CallFailed && len(events) == 1 {
		edited = nil // A failed edit changed nothing. A failed patch may have.
	}
	started, repeated := s.conclude(ctx, events, edited)
	scan := slices.ContainsFunc(events, s.mayChangeUnnamedFiles)
	if !scan && (repeated || len(edited) == 0) {
		return agent.Answer{}, nil
	}

	v, err := s.verifier()
	if err != nil {
		return agent.Answer{}, err
	}
	ctx, cancel := s.checkTime(ctx, checkDeadline)
	defer cancel()
	names := slices.DeleteFunc(edited, func(name string) bool { return !v.covers(name) })
	if scan && !v.rules.Empty() {
		found, err := v.tracker.Since(ctx, started, v.watched())
		if err != nil {
			return agent.Answer{}, fmt.Errorf("find the files that the command changed: %w", err)
		}
		names = append(names, found...)
	}
	if len(names) == 0 {
		return agent.Answer{}, nil
	}
	result, err := v.verifyEdit(ctx, names)
	if err != nil {
		return agent.Answer{}, err
	}
	return agent.Answer{Result: &result, Context: report.Feedback(result, maxFeedbackBytes)}, nil
}

// conclude records the end of a call. It returns when the call began, and whether
// another configuration has already handled its end.
func (s *session) conclude(ctx context.Context, events []event.Event, edited []string) (started time.Time, repeated bool) {
	m := s.claim(ctx, markPatience, s.call.Actions)
	defer m.release()
	files := s.describeFiles(edited)
	repeated = s.repeats(m, m.After) && m.Files == files
	if len(m.After) == 0 {
		m.Started = m.saved
	} else if !repeated {
		m.After = nil
	}
	m.After, m.Files = append(m.After, s.source), files
	if !repeated && s.run != nil {
		key := m.Key
		if key == "" {
			key = approval.Action{Dir: s.cwd, Events: events}.Key()
		}
		var entries []ledger.Entry
		for _, e := range events {
			entries = append(append(entries, runs.Ran(e, key, s.call.Outcome)), s.state.MissedNotes(e)...)
		}
		s.record(ctx, entries...)
		s.note("close the approval request", approval.Close(ctx, s.run, key))
	}
	// If no hook saw the call begin, all that changed in the run may be its work.
	return cmp.Or(m.Started, s.state.Started), repeated
}

func (s *session) describeFiles(names []string) (description string) {
	for _, name := range names {
		if info, err := os.Stat(config.Path(s.root, name)); err == nil {
			description += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return description
}

func edits(e event.Event) bool {
	return e.Tool == event.Write || e.Tool == event.Edit || e.Tool == event.Delete
}

// editedNames returns the project's files that the events write or delete by name.
func (s *session) editedNames(events []event.Event) (names []string) {
	for _, e := range events {
		if !edits(e) {
			continue
		}
		if name, inside := project.Name(s.root, e.Cwd, e.Arg("path")); inside {
			names = append(names, name)
		}
	}
	return names
}

// rememberEdited keeps what the files hold before the events change them.
func (s *session) rememberEdited(events []event.Event) {
	names := s.editedNames(events)
	if len(names) == 0 {
		return
	}
	if v, err := s.verifier(); err == nil {
		for _, name := range names {
			s.note("keep a file's earlier content", v.tracker.Remember(name))
		}
	}
}

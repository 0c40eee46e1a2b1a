package hook

import (
	"context"
	"strings"
	"time"

	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/gate/facts"
	"github.com/gatepost/gatepost/internal/session/redact"
	"github.com/gatepost/gatepost/internal/session/undo"
)

// maxKeepTime bounds the copying before one call.
const maxKeepTime = 3 * time.Second

// noCopyRule objects to a call that could not be undone.
const noCopyRule = "undo"

// keepForUndo keeps the files that a call may change. If a needed copy cannot be
// kept, the verdict that it returns needs approval.
func (s *session) keepForUndo(ctx context.Context, cfg *config.Config, events []event.Event, d decision) event.Verdict {
	verdict := d.verdict
	var targets []undo.Target
	for _, input := range d.inputs {
		targets = append(targets, undoTargets(input)...)
	}
	if len(targets) == 0 || verdict.Decision == event.Deny {
		return verdict
	}
	s.deadline.extend(maxKeepTime)
	ctx, cancel := context.WithTimeout(ctx, maxKeepTime)
	defer cancel()
	call := undo.Call{RunID: s.id}
	for _, e := range events {
		call.Subject = strings.TrimPrefix(call.Subject+", "+redact.Subject(e), ", ")
	}
	if err := undo.Keep(ctx, s.root, call, targets); cfg.Mode == config.Observe {
		s.note("keep files for undo", err)
	} else if err != nil {
		return event.Strictest([]event.Verdict{verdict, {
			Decision: event.NeedsApproval, Reason: event.Destructive,
			Objections: []event.Objection{{
				Rule: noCopyRule, Class: event.Destructive, Decision: event.NeedsApproval,
				Message: safe(err.Error()) + ", so this could not be undone",
				Fix:     "commit the work first, or change fewer files at a time",
			}},
		}})
	}
	return verdict
}

func undoTargets(input *facts.Input) (targets []undo.Target) {
	for _, path := range input.Paths {
		state, many := path.State, path.Recursive || path.Wildcard
		inProject := path.Zone == facts.InProject || path.Zone == facts.InWorktree || path.Zone == facts.InAdded
		switch {
		case !path.Access.Changes() || path.Unknown, many && (state.Rebuildable || path.KeepsContent):
		case !inProject && path.Zone != facts.InHome && path.Zone != facts.InOther && path.Zone != facts.InSystem:
		default:
			isSaved := state.InGit || state.MadeByRun || state.Rebuildable || path.KeepsContent
			targets = append(targets, undo.Target{
				Path: path.Path, Wildcard: path.Wildcard, Recursive: path.Recursive,
				Removes: path.Access != facts.Write, Outside: !inProject,
				NotInGit: state.Known && !state.InGit && !many,
				Needed:   inProject && !isSaved && path.Access != facts.Move,
			})
		}
	}
	return targets
}

package ci

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// approval is the standing of the objections that a person can lift.
type approval struct {
	needed bool
	// granted says why they are lifted, and how says what would lift them.
	granted, how string
	// err says why it is unknown whether anyone approved.
	err error
}

func seekApproval(
	ctx context.Context, req Request, checkedOut string, cfg *config.Config, answers []event.Answered,
) approval {
	a := approval{needed: slices.ContainsFunc(answers, func(answer event.Answered) bool {
		asks := func(o event.Objection) bool { return o.Decision == event.NeedsApproval }
		return slices.ContainsFunc(answer.Objections, asks)
	})}
	if !a.needed {
		return a
	}
	head := cmp.Or(req.Trigger.Head, checkedOut)
	a.how = cmp.Or(req.Trigger.HowToApprove, "once a person has reviewed the change, pass --approved "+head)
	switch {
	case req.Trigger.Kind == Push:
		a.granted = "it has already been pushed"
	case slices.Contains(strings.Fields(strings.ToLower(strings.ReplaceAll(req.Approved, ",", " "))), head):
		a.granted = "approved with --approved"
	case req.Trigger.Approver != nil:
		if login, err := req.Trigger.Approver(ctx, head, cfg.ApprovalOwner.GitHub); err != nil {
			const advice = "the token needs pull-requests: read"
			a.err = fmt.Errorf("cannot tell whether the change is approved: %w; %s", err, advice)
		} else if login != "" {
			a.granted = "approved by " + login
		}
	}
	return a
}

// report turns the gate's objections into findings. Nothing lifts a denial.
func (a approval) report(answers []event.Answered, credentialLines map[string]int) step {
	r := step{check: runner.GateCheck, err: a.err}
	for _, answer := range answers {
		for _, o := range answer.Objections {
			finding := checks.Finding{Severity: checks.Error, File: answer.Arg("path"), Rule: o.Rule}
			if o.Class == event.SecretAccess {
				finding.Line = credentialLines[finding.File]
			}
			switch {
			case o.Decision != event.NeedsApproval:
				finding.Message = fmt.Sprintf("denied (%s): %s", o.Class, o.Message)
				finding.Help = cmp.Or(o.Fix, "no approval lifts this")
			case a.granted != "":
				finding.Message = fmt.Sprintf("%s: %s", o.Class, o.Message)
				finding.Severity, finding.Help = checks.Warning, a.granted
			default:
				finding.Message, finding.Help = fmt.Sprintf("needs approval (%s): %s", o.Class, o.Message), a.how
			}
			r.findings = append(r.findings, finding)
		}
	}
	return r
}

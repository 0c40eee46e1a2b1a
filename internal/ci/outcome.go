package ci

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/secret"
	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// Outcome is the verdict on a change.
type Outcome struct {
	// Result also holds the gate's objections and the faults of changed
	// settings, as findings.
	runner.Result
	// Checked is what was asked of the runner.
	Checked runner.Request
	// Notes say what was compared, and under which rules.
	Notes []string
	// NeedsApproval says that an approval would lift some of the errors.
	NeedsApproval bool
	// Observe says that the project asks for reports only.
	Observe bool
}

// Undecided is the outcome of a run that failed before it could judge anything.
func Undecided(err error) *Outcome {
	return &Outcome{Result: runner.Result{
		Status: runner.Errored,
		Checks: []runner.CheckResult{
			{Check: "gatepost", Status: runner.CheckErrored, Reason: secret.Redact(err.Error())},
		},
		Findings:  []checks.Finding{},
		Decisions: []event.Answered{},
	}}
}

// check runs the checks and takes over their result.
func (o *Outcome) check(ctx context.Context, asked runner.Request) (err error) {
	o.Checked = asked
	o.Result, err = runner.Run(ctx, asked)
	o.Decisions = []event.Answered{}
	for i, finding := range o.Findings {
		// A check gives the whole path of a file outside the project, which no annotation could point to.
		if name, err := filepath.Rel(asked.Env.Root, finding.File); err == nil {
			o.Findings[i].File = filepath.ToSlash(name)
		}
	}
	return err
}

func (o *Outcome) observe(on bool) {
	o.Observe = on
	if on {
		o.Notes = append(o.Notes, "The mode is observe, so nothing fails the job.")
	}
}

// step is how one of ci's own steps ended, in the terms of a check.
type step struct {
	check    string
	findings []checks.Finding
	err      error
	// passed says that it did something worth listing, even if it found nothing.
	passed bool
}

// add puts steps in front of the checks' results. One with nothing to say is left out.
func (o *Outcome) add(steps ...step) {
	for _, r := range steps {
		if r.err == nil && len(r.findings) == 0 && !r.passed {
			continue
		}
		result := runner.CheckResult{Check: r.check, Status: runner.CheckPassed}
		if r.err != nil {
			result.Status, result.Reason = runner.CheckErrored, secret.Redact(r.err.Error())
			if o.Status != runner.Failed {
				o.Status = runner.Errored
			}
		}
		for i, finding := range r.findings {
			finding.Check = r.check
			finding.Message, finding.Help = secret.Redact(finding.Message), secret.Redact(finding.Help)
			r.findings[i] = finding
			if finding.Severity == checks.Error && r.err == nil {
				result.Status, o.Status = runner.CheckFailed, runner.Failed
			}
		}
		o.Checks, o.Findings = slices.Insert(o.Checks, 0, result), slices.Concat(r.findings, o.Findings)
	}
}

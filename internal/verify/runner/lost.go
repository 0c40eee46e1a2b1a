package runner

import (
	"slices"

	"github.com/gatepost/gatepost/checks"
)

// losses returns what the change takes out of the checks' sight. Default rules go
// away with what they are for, so every check that could be in force is asked.
func (r *run) losses() (changes []CheckChange) {
	// The run's own baseline must not be made yet, as it would keep the settings that are not approved.
	tree := &checks.Tree{Env: checks.Env{Root: r.Env.Root}, Change: r.Change}
	for _, use := range r.rules.possibleUses() {
		if use.Check.Lost == nil {
			continue
		}
		for _, loss := range use.Check.Lost(tree) {
			changes = append(changes, CheckChange{
				File: loss.File, Key: digest("lost", loss.What), IsLoss: true,
				Text: safe(loss.What) + " is no longer found, so its checks do not run",
			})
		}
	}
	return changes
}

// failForLosses fails a result for each loss that no person has approved.
func (result *Result) failForLosses() {
	for _, change := range result.Unapproved {
		if change.IsLoss {
			result.Status = Failed
			result.Findings = append(result.Findings, checks.Finding{
				Check: ConfigCheck, Severity: checks.Error, File: change.File,
				Message: change.Text, Help: "bring the file back, or have a person approve this",
			})
		}
	}
	if slices.ContainsFunc(result.Unapproved, func(change CheckChange) bool { return change.IsLoss }) {
		result.Checks = append(result.Checks, CheckResult{Check: ConfigCheck, Status: CheckFailed})
	}
}

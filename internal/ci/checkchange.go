package ci

import (
	"slices"

	"github.com/gatepost/gatepost/internal/event"
	"github.com/gatepost/gatepost/internal/verify/runner"
)

// objectToCheckChanges adds an objection for each change to the checks to the
// answer for its file, and reports whether any was not there yet.
func objectToCheckChanges(answers []event.Answered, changes []runner.CheckChange) (added bool) {
	byFile := map[string]*event.Verdict{}
	for i := range answers {
		byFile[answers[i].Arg("path")] = &answers[i].Verdict
	}
	for _, change := range changes {
		verdict, proposed := byFile[change.File]
		if !proposed {
			continue // An earlier step of the job left the file behind. It has no effect.
		}
		// The gate may have objected for the same reason.
		if slices.ContainsFunc(verdict.Objections, func(o event.Objection) bool {
			return o.Class == event.Tamper && (o.Rule != runner.CheckChangeRule || o.Message == change.Text)
		}) {
			continue
		}
		verdict.Objections = append(verdict.Objections, change.Objection())
		if verdict.Decision == event.Allow {
			verdict.Decision, verdict.Reason = event.NeedsApproval, event.Tamper
		}
		added = true
	}
	return added
}

package inspect

import (
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// failure returns what among the problems is not the site's fault. Something
// that is missing counts for more than something that was held back.
func (v *view) failure(problems []build.Problem) *wire.Failure {
	live := v.live().Site()
	var refused *wire.Failure
	for _, problem := range problems {
		if strings.HasPrefix(problem.Text, build.Crash) {
			return &wire.Failure{Kind: wire.Lacking, Reason: problem.Text}
		}
		switch need, found := live.NeedOf(problem, v.spec); {
		case found && !need.Refused:
			return &wire.Failure{Kind: wire.Lacking, Reason: fmt.Sprintf("this site cannot be built here: it needs %s; %s (Hugo %s: %s)",
				need.What, need.Remedy, live.Version, text.Clip(problem.Cause(v.spec), maxCauseBytes))}
		case found && refused == nil:
			refused = &wire.Failure{Reason: fmt.Sprintf(
				"the site was not built in full: it needs %s, which was held back; %s", need.What, need.Remedy)}
		}
	}
	if refused != nil && live.Stopped {
		last := live.Problems[len(live.Problems)-1]
		if _, found := last.Need(v.spec); !found {
			refused.Reason += " (Hugo then stopped at " + v.summary([]build.Problem{last}) + ")"
		}
	}
	return refused
}

// whyNotBuilt returns why a site that Hugo gave up on cannot be checked.
func (v *view) whyNotBuilt() *wire.Failure {
	problems := v.live().Site().Problems
	if failure := v.failure(problems); failure != nil {
		return failure
	}
	return &wire.Failure{Kind: wire.Broken, Reason: "the site does not build: " + v.summary(problems)}
}

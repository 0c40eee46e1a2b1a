package inspect

import (
	"fmt"
	"strings"

	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// obstacle returns what among the problems is not the site's fault. Something
// that is missing counts for more than something that was held back.
func (v *view) obstacle(problems []build.Problem) *wire.Obstacle {
	live := v.live().Site()
	var heldBack *wire.Obstacle
	for _, problem := range problems {
		if strings.HasPrefix(problem.Text, build.Crash) {
			return &wire.Obstacle{Unbuildable: true, Reason: problem.Text}
		}
		switch need, found := live.NeedOf(problem, v.spec); {
		case found && !need.HeldBack:
			return &wire.Obstacle{Unbuildable: true, Reason: fmt.Sprintf("this site cannot be built here: it needs %s; %s (Hugo %s: %s)",
				need.What, need.Remedy, live.Version, text.Clip(problem.Cause(v.spec), maxCauseBytes))}
		case found && heldBack == nil:
			heldBack = &wire.Obstacle{Reason: fmt.Sprintf("the site was not built in full: it needs %s, which was held back; %s", need.What, need.Remedy)}
		}
	}
	if heldBack != nil && live.Stopped {
		last := live.Problems[len(live.Problems)-1]
		if _, found := last.Need(v.spec); !found {
			heldBack.Reason += " (Hugo then stopped at " + v.summary([]build.Problem{last}) + ")"
		}
	}
	return heldBack
}

// obstacleToOthers returns why a site that Hugo gave up on cannot be checked.
func (v *view) obstacleToOthers() *wire.Obstacle {
	problems := v.live().Site().Problems
	if obstacle := v.obstacle(problems); obstacle != nil {
		return obstacle
	}
	return &wire.Obstacle{Reason: "the site does not build: " + v.summary(problems)}
}

package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// failure returns what among the problems is not the site's fault. Something
// that is missing counts for more than something that was refused.
func (v *view) failure(problems []build.Problem) *wire.Failure {
	live := v.live().Site()
	var refused *wire.Failure
	for _, problem := range problems {
		if strings.HasPrefix(problem.Text, build.Crash) {
			return &wire.Failure{Kind: wire.Lacking, Reason: problem.Text}
		}
		switch need, found := v.needOf(problem); {
		case found && !need.Refused:
			return v.lack(problem, need)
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

// lack words what this machine lacks, and where the site asks for it.
func (v *view) lack(problem build.Problem, need build.Need) *wire.Failure {
	if pin := v.pin(); pin.Version != "" && need.OtherHugo {
		made := fmt.Sprintf("the extended edition of Hugo %s, which %s pins,", pin.Version, pin.File)
		need.Remedy = strings.Replace(need.Remedy, "the Hugo that the site is made for,", made, 1)
	}
	place := ""
	if _, template := v.blame(problem); template.Line > 0 {
		place = fmt.Sprintf(" at %s:%d", template.File, template.Line)
	}
	return &wire.Failure{Kind: wire.Lacking,
		Reason: fmt.Sprintf("this site cannot be built here: it needs %s; %s (Hugo %s%s: %s)",
			need.What, need.Remedy, v.live().Site().Version, place, text.Clip(problem.Cause(v.spec), maxCauseBytes))}
}

// culprits returns the needs that a change can be blamed for, if the site built
// without them before: a call that Hugo has removed, or a theme that is not there.
func (v *view) culprits(problems []build.Problem) []checks.Finding {
	mayBeDeployable := v.pinsOtherRelease()
	return v.findingsOf(slices.DeleteFunc(slices.Clone(problems), func(problem build.Problem) bool {
		need, _ := v.needOf(problem)
		return !need.MayBeMistake || need.OtherHugo && mayBeDeployable
	}))
}

// pinsOtherRelease reports whether the site is deployed with another Hugo than the view's.
func (v *view) pinsOtherRelease() bool {
	return v.pin().Version != "" && !v.pin().SameRelease(v.live().Site().Version)
}

// pin returns the version of Hugo that the site pins. It is empty if there is none.
func (v *view) pin() layout.Pin {
	if v.pinned == nil {
		pin, _ := layout.PinnedVersion(v.spec.Project(), v.spec.Dir)
		v.pinned = &pin
	}
	return *v.pinned
}

// wantsStandIns reports whether the site failed for want of something that has a stand-in.
func (v *view) wantsStandIns() bool {
	live := v.live().Site()
	return slices.ContainsFunc(live.Problems, func(problem build.Problem) bool {
		need, _ := v.needOf(problem)
		return need.HasStandIn || need.IsRemote && live.Stopped
	})
}

// whyNotBuilt returns why a site that Hugo gave up on cannot be checked.
func (v *view) whyNotBuilt() *wire.Failure {
	problems := v.essential(v.live().Site().Problems)
	if failure := v.failure(problems); failure != nil {
		return failure
	}
	return &wire.Failure{Kind: wire.Broken, Reason: "the site does not build: " + v.summary(problems)}
}

// essential leaves out, in a build with stand-ins, the errors that Hugo logs
// about settings of other versions and then passes over.
func (v *view) essential(problems []build.Problem) []build.Problem {
	live := v.live().Site()
	return slices.DeleteFunc(slices.Clone(problems), func(problem build.Problem) bool {
		return v.spec.StandIns && (problem.IsRemovedSetting() || problem.RemovedKey() != "" && v.pinsOtherRelease()) &&
			(!live.Stopped || problem != live.Problems[len(live.Problems)-1])
	})
}

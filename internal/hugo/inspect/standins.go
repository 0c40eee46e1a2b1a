package inspect

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// maxLeftOut is how many failing actions are left out. Each costs another build.
const maxLeftOut = 8

// unknownLinks match the URL paths that have the value of an action that was left out.
var unknownLinks = []string{`**/*map\[\]*`, `**/*map\[\]*/**`}

// useStandIns makes the run answer from a build with stand-ins.
func (r *run) useStandIns(lacks *wire.Response, leftOut []build.Action) {
	spec := r.spec
	spec.StandIns, spec.LeftOut = true, leftOut
	r.lacks, r.standIn = lacks, r.embeddedView(spec)
}

// answerWithStandIns judges all but the build itself. No list of stand-ins has
// every call of every Hugo, so an action that still fails is left out.
func (r *run) answerWithStandIns(request wire.Request) wire.Response {
	response := r.standIn.answer(request)
	for len(r.standIn.spec.LeftOut) < maxLeftOut {
		action, found := r.standIn.failingAction()
		if !found {
			break
		}
		r.useStandIns(r.lacks, append(slices.Clip(r.standIn.spec.LeftOut), action))
		response = r.standIn.answer(request)
	}
	if !r.resumed && r.spec.AfterEdit && r.spec.Overlay == nil {
		r.session.lack = &lack{r.lacks, r.standIn.spec.LeftOut, installed(r.spec)}
	}
	if request.Question != wire.AskBuild {
		return response
	}
	// An error in a template may be the stand-ins' doing, but not one in a page's text.
	response.Findings = slices.DeleteFunc(response.Findings, func(f checks.Finding) bool {
		return f.Severity != checks.Warning && (f.Line == 0 || !r.standIn.live().Site().IsContent(f.File))
	})
	response.Findings = sorted(slices.Concat(response.Findings, r.lacks.Findings, r.standIn.leftOutWarnings()))
	response.Failure, response.Culprits = r.lacks.Failure, r.lacks.Culprits
	return response
}

var undefinedFunction = regexp.MustCompile(`function "(\w+)" not defined`)

// failingAction returns the action at which Hugo gave up, unless a page's text is to blame.
func (v *view) failingAction() (build.Action, bool) {
	live := v.live().Site()
	if !live.Stopped {
		return build.Action{}, false
	}
	for _, problem := range slices.Backward(live.Problems) {
		content, template := v.blame(problem)
		if problem.Warning || template.Line == 0 || content.Line > 0 && !problem.DependsOnVersion() {
			continue
		}
		word := ""
		if match := undefinedFunction.FindStringSubmatch(problem.Text); match != nil {
			word = match[1]
		}
		action, found := embedded.ActionAt(v.spec, template, word)
		isSame := func(a build.Action) bool { return a.File == action.File && a.Index == action.Index }
		if found && !slices.ContainsFunc(v.spec.LeftOut, isSame) {
			action.Cause = text.Clip(problem.Cause(v.spec), maxCauseBytes)
			return action, true
		}
	}
	return build.Action{}, false
}

func (v *view) leftOutWarnings() (findings []checks.Finding) {
	for _, action := range v.spec.LeftOut {
		finding := checks.Finding{
			Severity: checks.Warning, File: action.File, Line: action.Line, Key: action.Cause,
			Message: "links were judged without this part of the template, which fails here: " + action.Cause,
		}
		if filepath.IsAbs(action.File) {
			finding.Message += fmt.Sprintf(" (in %s:%d)", action.File, action.Line)
			finding.File, finding.Line = v.configFile(), 0
		}
		findings = append(findings, finding)
	}
	return findings
}

// lack is what a warm session remembers of a site that needs stand-ins, so
// that an edit of a page does not have to find that out again.
type lack struct {
	response *wire.Response
	leftOut  []build.Action
	// installed is what [installed] returned at the time.
	installed string
}

// resumeStandIns lets the run go straight to the stand-ins, unless a change or
// an installation may have met the need.
func (s *Session) resumeStandIns(request wire.Request) {
	isNoPage := func(changed wire.Changed) bool { return !page.IsContent(changed.Path) }
	if s.lack != nil && s.lack.installed == installed(s.run.spec) && !slices.ContainsFunc(request.Change, isNoPage) {
		s.run.useStandIns(s.lack.response, s.lack.leftOut)
		s.run.resumed = true
	}
}

// installed returns text that changes when a program or an npm package is installed.
func installed(spec build.Spec) (state string) {
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), spec.PackageDirs()...) {
		if info, err := os.Stat(dir); err == nil {
			state += fmt.Sprintln(dir, info.ModTime())
		}
	}
	return state
}

package inspect

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/text"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// maxRetries is how often a site is built again without the actions that failed.
const maxRetries = 8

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
	for ; r.retries < maxRetries; r.retries++ {
		leftOut := r.standIn.withFailingActions()
		if len(leftOut) == len(r.standIn.spec.LeftOut) {
			break
		}
		r.useStandIns(r.lacks, leftOut)
		response = r.standIn.answer(request)
	}
	r.rememberLack()
	if leftOut := r.standIn.spec.LeftOut; request.Question != wire.AskBuild {
		if len(leftOut) > 0 {
			response.Incomplete = append(response.Incomplete, fmt.Sprintf("the pages were rendered without the "+
				"parts of templates that fail here, the first at %s:%d", leftOut[0].File, leftOut[0].Line))
		}
		return response
	}
	// An error in a template may be the stand-ins' doing, but not one in a page's
	// text. Where an action was left out, a shortcode may complain of that too.
	response.Findings = slices.DeleteFunc(response.Findings, func(f checks.Finding) bool {
		return f.Severity != checks.Warning && (f.Line == 0 || !r.standIn.live().Site().IsContent(f.File) ||
			len(r.standIn.spec.LeftOut) > 0 && !strings.Contains(f.Message, "REF_NOT_FOUND"))
	})
	response.Findings = sorted(slices.Concat(response.Findings, r.lacks.Findings, r.standIn.leftOutWarnings()))
	response.Failure, response.Culprits = r.lacks.Failure, r.lacks.Culprits
	return response
}

var undefinedFunction = regexp.MustCompile(`function "(\w+)" not defined`)

// withFailingActions returns the actions that are left out, and those at which Hugo has now given up.
func (v *view) withFailingActions() []build.Action {
	live, actions := v.live().Site(), slices.Clone(v.spec.LeftOut)
	for _, problem := range live.Problems {
		content, template := v.blame(problem)
		_, isNeed := v.needOf(problem)
		isPagesFault := content.Line > 0 && !isNeed && !problem.DependsOnVersion()
		// Without a page's content there would be nothing to judge.
		if !live.Stopped || problem.Warning || template.Line == 0 || isPagesFault ||
			strings.HasSuffix(failedExpression(problem), ".Content") {
			continue
		}
		word := ""
		if match := undefinedFunction.FindStringSubmatch(problem.Text); match != nil {
			word = match[1]
		}
		action, found := embedded.ActionAt(v.spec, template, word)
		isSame := func(a build.Action) bool { return a.File == action.File && a.Index == action.Index }
		if found && !slices.ContainsFunc(actions, isSame) {
			action.Cause = text.Clip(problem.Cause(v.spec), maxCauseBytes)
			actions = append(actions, action)
		}
	}
	return actions
}

// failedExpression returns the innermost expression of a template that a problem quotes.
func failedExpression(problem build.Problem) string {
	_, rest, _ := strings.Cut(problem.Text[max(0, strings.LastIndex(problem.Text, "at <")):], "at <")
	expression, _, _ := strings.Cut(rest, ">")
	return expression
}

func (v *view) leftOutWarnings() (findings []checks.Finding) {
	for _, action := range v.spec.LeftOut {
		if need, _ := (build.Problem{Text: action.Cause}).Need(v.spec); need.IsRemote {
			continue // The check's reason says that the network is needed.
		}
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
	// response is nil if the hugo on PATH has what the embedded one lacks.
	response *wire.Response
	leftOut  []build.Action
	// installed is what [installed] returned at the time.
	installed string
}

func (r *run) rememberLack() {
	if !r.resumed && r.spec.AfterEdit && r.spec.Overlay == nil {
		r.session.lack = &lack{r.lacks, r.standIn.spec.LeftOut, installed(r.spec)}
	}
}

// resumeStandIns lets the run go straight to the stand-ins, unless a change or
// an installation may have met the need.
func (s *Session) resumeStandIns(request wire.Request) {
	live := s.kept[build.Live]
	if s.lack != nil && live != nil && s.lack.installed == installed(s.run.spec) &&
		changesOnlyPages(live.Site(), request) {
		s.run.useStandIns(s.lack.response, s.lack.leftOut)
		s.run.resumed = true
	}
}

func changesOnlyPages(site *build.Site, request wire.Request) bool {
	return !slices.ContainsFunc(request.Change, func(changed wire.Changed) bool {
		isLayout := isIn(site.Mounts, changed.Path) && !site.IsContent(changed.Path)
		return isLayout || !page.IsContent(changed.Path)
	})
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

package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugowire"
)

func (v *view) linkFindings(s *scope) hugowire.Response {
	var findings []hugowire.Finding
	if v.outputObstacle() == nil {
		findings = append(v.liveFindings(s), v.previewFindings(s)...)
	}
	if obstacle := v.outputObstacle(); obstacle != nil { // Judging renders more.
		return hugowire.Response{Obstacle: obstacle}
	}
	findings = append(findings, v.refFindings(s)...)
	findings = append(findings, v.sharedAddresses(s)...)
	return hugowire.Response{Findings: sorted(findings), Incomplete: v.gaps(s)}
}

// outputObstacle returns why there is no rendered site to look at, if so.
func (v *view) outputObstacle() *hugowire.Obstacle {
	live := v.live().Site()
	if !live.Stopped && !live.HasStubs() {
		return nil
	}
	return v.obstacleToOthers()
}

// gaps returns why the rendered pages may lack links.
func (v *view) gaps(s *scope) []string {
	problems := v.problems(s)
	if obstacle := v.obstacle(problems); obstacle != nil {
		return []string{obstacle.Reason}
	}
	if summary := v.summary(problems); summary != "" {
		return []string{"the site does not build: " + summary}
	}
	return nil
}

func (v *view) liveFindings(s *scope) []hugowire.Finding {
	live := v.live()
	var addresses []string
	if s.judgeAll {
		addresses = slices.DeleteFunc(live.Site().Index.Pages(), func(address string) bool {
			return live.Site().Index.Document(address).Refresh != "" && !hasPage(live.Site().OutputsAt(address))
		})
	} else {
		addresses = renderedPages(live.Site(), v.liveOutputs(s))
	}
	j := &judge{builder: live, site: live.Site(), ignore: v.ignored(s)}
	t := v.newTracer(s, j, addresses)
	return t.findings(t.trace(j.faults(addresses)))
}

// ignored returns the globs of URL paths that are not judged: the person's,
// and those where a content adapter would have added pages.
func (v *view) ignored(s *scope) []string {
	live, globs := v.live().Site(), slices.Clone(s.Ignore)
	for _, adapter := range live.IdleAdapters {
		globs = append(globs, path.Join("**", path.Dir(live.InContent(adapter)), "*", "**"))
	}
	return globs
}

func hasPage(outputs []*build.Output) bool {
	return slices.ContainsFunc(outputs, func(out *build.Output) bool { return !out.Alias })
}

// renderedPages returns the addresses of the outputs' HTML pages and pagers.
func renderedPages(site *build.Site, outputs []*build.Output) []string {
	wanted := map[*build.Output]bool{}
	for _, out := range outputs {
		wanted[out] = true
	}
	return slices.DeleteFunc(site.Index.Pages(), func(address string) bool {
		return !slices.ContainsFunc(site.Makers(address), func(out *build.Output) bool { return wanted[out] })
	})
}

// previewFindings judges drafts and scheduled pages as of the day they go out.
func (v *view) previewFindings(s *scope) []hugowire.Finding {
	outputs := v.previewOutputs(s)
	if len(outputs) == 0 || v.preview().Site().Stopped {
		return nil
	}
	preview := v.preview()
	addresses := renderedPages(preview.Site(), outputs)
	j := &judge{builder: preview, site: preview.Site(), ignore: v.ignored(s), available: v.isAvailable}
	t := v.newTracer(s, j, addresses)
	return t.findings(t.trace(j.faults(addresses)))
}

// isAvailable reports whether a file of the preview is published when the
// page at from goes out.
func (v *view) isAvailable(from, address string) bool {
	live, preview := v.live().Site(), v.preview().Site()
	source := preview.Makers(from)[0].Page
	at := v.goesOut(source)
	isOut := func(p *build.Page) bool {
		return p == source || p.File == source.File || live.StateAt(&p.Page, at) == hugowire.Published
	}
	targets := preview.Makers(address)
	return targets == nil || slices.ContainsFunc(targets, func(target *build.Output) bool {
		if target.Page.File != "" {
			return isOut(target.Page)
		}
		return live.Index.Has(target.Address) || slices.ContainsFunc(v.omittedIn(target.Page), isOut)
	})
}

// goesOut returns when a page of the preview is published at the earliest.
func (v *view) goesOut(p *build.Page) time.Time {
	if p.PublishDate.After(v.spec.Now) {
		return p.PublishDate
	}
	return v.spec.Now
}

// omittedIn returns the unpublished pages in a list of the preview.
func (v *view) omittedIn(list *build.Page) []*build.Page {
	var members []*build.Page
	for _, name := range v.live().Site().Omitted {
		for _, p := range v.preview().Site().PagesOf(name) {
			if slices.Contains(p.Lists, list) {
				members = append(members, p)
			}
		}
	}
	return members
}

// refFindings reports the refs that Hugo only warned of. They render as empty links.
func (v *view) refFindings(s *scope) []hugowire.Finding {
	var findings []hugowire.Finding
	for _, problem := range v.problems(s) {
		if !problem.Warning {
			continue
		}
		if finding := v.finding(problem); s.files[finding.File] || s.everywhere {
			findings = append(findings, finding)
		}
	}
	return findings
}

// sharedAddresses warns of pages that overwrite each other.
func (v *view) sharedAddresses(s *scope) []hugowire.Finding {
	live := v.live().Site()
	var findings []hugowire.Finding
	for name := range s.files {
		for _, p := range live.PagesOf(name) {
			for _, out := range p.Outputs {
				var others []string
				for _, other := range live.OutputsAt(out.Address) {
					if other.Page.File != name && other.Page.File != "" && output.IsHTML(out.Address) {
						others = append(others, other.Page.File)
					}
				}
				if others == nil {
					continue
				}
				url := live.Index.At(out.Address).Path
				finding := hugowire.Finding{Key: "address " + url, Finding: checks.Finding{
					Severity: checks.Warning, File: name, Line: addressLine(v.spec, out),
					Message: fmt.Sprintf("%s is also the address of %s, so one overwrites the other", url, strings.Join(slices.Compact(others[:min(3, len(others))]), ", ")),
					Help:    "change the url, slug or alias of one of them",
				}}
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// addressLine returns the line of the front matter that sets an output's address.
func addressLine(spec build.Spec, out *build.Output) int {
	keys := []string{"url", "slug"}
	if out.Alias {
		keys = []string{"aliases"}
	}
	front := page.New(out.Page.File, spec.Read(out.Page.File)).Front()
	for _, key := range keys {
		if field, found := front.Field(key); found {
			return field.Pos.Line
		}
	}
	return 1
}

package inspect

import (
	"path"
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

func (v *view) linkFindings(s *scope) wire.Response {
	if failure := v.outputFailure(); failure != nil && (s.AfterEdit || len(v.live().Site().Index.Pages()) == 0) {
		return wire.Response{Failure: failure}
	}
	findings := append(v.liveFindings(s), v.previewFindings(s)...)
	findings = append(findings, v.refFindings(s)...)
	findings = append(findings, v.clashes(s)...)
	response := wire.Response{Findings: sorted(findings)}
	response.Failure = v.outputFailure() // Judging may have rendered more.
	if gaps := v.gaps(s); gaps != nil && response.Failure == nil {
		response.Failure = &wire.Failure{Reason: gaps[0]}
	}
	if response.Failure == nil {
		response.Suspects = v.suspects(s, response.Findings)
	}
	return response
}

// outputFailure returns why there is no rendered site to look at, if so.
func (v *view) outputFailure() *wire.Failure {
	live := v.live().Site()
	if !live.Stopped && !live.HasStubs() {
		return nil
	}
	return v.whyNotBuilt()
}

// gaps returns why the rendered pages may lack links.
func (v *view) gaps(s *scope) []string {
	problems := v.essential(v.problems(s))
	if failure := v.failure(problems); failure != nil {
		return []string{failure.Reason}
	}
	if summary := v.summary(problems); summary != "" {
		return []string{"the site does not build: " + summary}
	}
	return nil
}

func (v *view) liveFindings(s *scope) []checks.Finding {
	live := v.live()
	var addresses []string
	if s.judgeAll {
		addresses = slices.DeleteFunc(live.Site().Index.Pages(), func(address string) bool {
			return live.Site().Index.Document(address).Refresh != "" && !hasPage(live.Site().OutputsAt(address))
		})
	} else {
		addresses = renderedPages(live.Site(), v.liveOutputs(s))
	}
	j := &judge{builder: live, site: live.Site(), ignore: v.ignored(s), exact: s.isExact()}
	t := v.newTracer(s, j, addresses)
	return append(t.judgePages(addresses), t.styleFindings()...)
}

func (t *tracer) judgePages(addresses []string) []checks.Finding {
	return slices.Concat(t.findings(t.trace(t.judge.faults(addresses))), t.emptied(addresses),
		t.previewLinks(addresses))
}

// servedByHosts holds the paths that a host, or a search index made after the build, adds to a site.
var servedByHosts = []string{"/.netlify/**", "/_vercel/**", "/cdn-cgi/**", "**/{pagefind,_pagefind}/pagefind*"}

// ignored returns the globs of URL paths that are not judged: the person's,
// the host's, what was left unbuilt, and those where a content adapter would have added pages.
func (v *view) ignored(s *scope) []string {
	live, globs := v.live().Site(), slices.Concat(s.Ignore, servedByHosts)
	if v.spec.StandIns {
		globs = append(append(globs, "**/*.{css,js}"), unknownLinks...)
	}
	if v.spec.NoTheme {
		globs = append(globs, "**/*"+embedded.UnknownText+"*", "**/*"+embedded.UnknownText+"*/**")
	}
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
func (v *view) previewFindings(s *scope) []checks.Finding {
	outputs := v.previewOutputs(s)
	if len(outputs) == 0 || v.preview().Site().Stopped {
		return nil
	}
	preview := v.preview()
	addresses := renderedPages(preview.Site(), outputs)
	j := &judge{builder: preview, site: preview.Site(), ignore: v.ignored(s), exact: s.isExact(),
		available: v.isAvailable}
	return v.newTracer(s, j, addresses).judgePages(addresses)
}

// isAvailable reports whether a file of the preview is published when the
// page at from goes out.
func (v *view) isAvailable(from, address string) bool {
	live, preview := v.live().Site(), v.preview().Site()
	source := preview.Makers(from)[0].Page
	at := v.goesOut(source)
	isOut := func(p *build.Page) bool {
		return p == source || p.File == source.File || live.StateAt(&p.Page, at) == wire.Published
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
func (v *view) refFindings(s *scope) []checks.Finding {
	var findings []checks.Finding
	for _, problem := range v.problems(s) {
		if !problem.Warning || !problem.IsBrokenRef() {
			continue
		}
		if finding := v.finding(problem); s.files[finding.File] || s.everywhere {
			v.clarify(s, &finding)
			if v.spec.NoTheme && !v.certaintyOf(v.live().Site()).isCertainRef(finding) {
				leaveToTheme(&finding)
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

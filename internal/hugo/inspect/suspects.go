package inspect

import (
	"bytes"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// faultID is what tells a fault from others across a change.
type faultID struct{ file, key string }

// noteShown records a few pages that show the faults of one place.
func (t *tracer) noteShown(finding checks.Finding, group []traced) {
	if t.shownOn == nil {
		t.shownOn = map[faultID][]string{}
	}
	id, wanted := faultID{finding.File, finding.Key}, 1
	if group[0].origin == untraced {
		wanted = manyPages
	}
	for _, one := range group {
		t.leadsIntoChange = t.leadsIntoChange || one.flaw == noAnchor &&
			slices.ContainsFunc(t.filesOf(one.address), t.scope.isChanged)
		if wanted > 0 && !t.site.IsPager(one.on) && !slices.Contains(t.shownOn[id], one.on) {
			t.shownOn[id] = append(t.shownOn[id], one.on)
			wanted--
		}
	}
}

// suspects returns the errors of a change that may be older than it.
func (v *view) suspects(s *scope, findings []checks.Finding) (suspects []wire.Suspect) {
	if s.AfterEdit || s.Change == nil || v.spec.NoTheme || v.spec.LeftOut != nil {
		return nil
	}
	// The embedded Hugo confirms them, and may spell an address or an anchor in its own way.
	if !v.isEmbedded && (v.leadsIntoChange || slices.ContainsFunc(s.Change, v.mayMoveAddresses)) {
		return nil
	}
	added := map[string]bool{}
	for _, changed := range s.Change {
		added[changed.Path] = changed.Kind == checks.Added && changed.From == ""
	}
	for _, f := range findings {
		if f.Severity != checks.Warning && !f.New && !added[f.File] {
			suspects = append(suspects, wire.Suspect{File: f.File, Key: f.Key, On: v.shownOn[faultID{f.File, f.Key}]})
		}
	}
	return suspects
}

// mayMoveAddresses reports whether a change to the site is more than a new page or an edit of a page's text.
func (v *view) mayMoveAddresses(changed wire.Changed) bool {
	live := v.live().Site()
	switch name := changed.Path; {
	case !isIn(live.Mounts, name) && !slices.Contains(live.ConfigFiles, name):
		return slices.Contains(v.spec.HostFiles(), name)
	case changed.Kind == checks.Added:
		return !v.hasOwnOutput(name) || build.IsIndex(name)
	default:
		return !isEditedPage(changed) || !v.hasOwnOutput(name) ||
			!bytes.Equal(frontMatter(changed.Before), frontMatter(v.spec.Read(name)))
	}
}

// confirmSuspects answers a baseline from the pages that show the suspects, and
// those that the change touched. It does so only if they have every suspect, so
// that a fault is never called new for want of rendering. It returns the view
// that answered, or nil.
func (r *run) confirmSuspects(request wire.Request) (wire.Response, *view) {
	if built := r.judging().builds[build.Live]; len(request.Suspects) == 0 || built != nil && built.IsComplete() {
		return wire.Response{}, nil
	}
	// The links that pages show need no style sheet or script built.
	spec := r.spec
	spec.StandIns = !slices.ContainsFunc(request.Suspects, func(s wire.Suspect) bool { return s.On == nil })
	v := r.embeddedView(spec)
	if !v.replacesOnlyPages() {
		return wire.Response{}, nil
	}
	live := v.live()
	s := &scope{Request: request, files: map[string]bool{}, suspectsOnly: true}
	var outputs []*build.Output
	for name := range request.Overlay {
		s.files[name] = true
	}
	for _, suspect := range request.Suspects {
		s.files[suspect.File] = true
		for _, address := range suspect.On {
			outputs = append(outputs, live.Site().Makers(address)...)
		}
	}
	outputs = append(outputs, v.liveOutputs(s)...)
	live.Render(outputs)
	if drafts := v.previewOutputs(s); len(drafts) > 0 {
		v.preview().Render(drafts)
	}
	findings := v.previewFindings(s)
	s.everywhere = true
	addresses := renderedPages(live.Site(), outputs)
	t := v.newTracer(s, &judge{builder: live, site: live.Site(), ignore: v.ignored(s)}, addresses)
	findings = sorted(slices.Concat(findings, t.judgePages(addresses), t.styleFindings(), v.refFindings(s)))
	if v.outputFailure() != nil || v.gaps(s) != nil || !hasAll(findings, request.Suspects) {
		return wire.Response{}, nil
	}
	return wire.Response{Findings: findings}, v
}

// replacesOnlyPages reports whether the overlay leaves alone all that decides
// which files the other pages publish.
func (v *view) replacesOnlyPages() bool {
	live := v.live().Site()
	return !live.Stopped && !slices.ContainsFunc(slices.Collect(maps.Keys(v.spec.Overlay)), func(name string) bool {
		isPage := live.IsContent(name) && page.IsContent(name)
		isHarmless := isPage || isIn(live.StaticDirs, name) || live.IsContent(name) && v.spec.Overlay[name] == nil
		return !isHarmless && (isIn(live.Mounts, name) || slices.Contains(live.ConfigFiles, name))
	})
}

// hasAll reports whether findings have an error for each suspect.
func hasAll(findings []checks.Finding, suspects []wire.Suspect) bool {
	left := map[faultID]int{}
	for _, f := range findings {
		if f.Severity != checks.Warning {
			left[faultID{f.File, f.Key}]++
		}
	}
	for _, suspect := range suspects {
		id := faultID{suspect.File, suspect.Key}
		if left[id]--; left[id] < 0 {
			return false
		}
	}
	return true
}

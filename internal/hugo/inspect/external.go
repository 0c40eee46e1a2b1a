package inspect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/locate"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// externalLinks lists the links to other sites that the asked files make.
func (v *view) externalLinks(s *scope) wire.Response {
	if failure := v.outputFailure(); failure != nil {
		return wire.Response{Failure: failure}
	}
	tracers := map[build.Kind]*tracer{}
	var links []wire.Link
	for _, name := range s.Files {
		kind := build.Live
		if v.isOmitted(name) {
			kind = build.Preview
		}
		if tracers[kind] == nil {
			tracers[kind] = v.newTracer(s, &judge{site: v.build(kind).Site()}, nil)
		}
		links = append(links, tracers[kind].externalLinksOf(name)...)
	}
	// A layout's links are the same on every page, so a change to a page does not bear on them.
	if live := tracers[build.Live]; live != nil && s.Change == nil && s.Overlay == nil {
		for _, name := range live.site.TemplateFiles(v.spec) {
			links = append(links, live.externalLinksOfTemplate(name)...)
		}
	}
	slices.SortFunc(links, func(a, b wire.Link) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.URL, b.URL))
	})
	return wire.Response{Links: slices.Compact(links), Incomplete: v.gaps(s)}
}

func linkAt(url string, place locate.Place) wire.Link {
	if url = strings.TrimSpace(url); strings.HasPrefix(url, "//") {
		url = "https:" + url
	}
	return wire.Link{URL: url, File: place.File, Line: place.Line, Column: place.Column}
}

// isExternal reports whether a URL leads to another site, or to a part of this
// one's host in which it publishes nothing.
func (t *tracer) isExternal(url string) bool {
	index := t.site.Index
	if !strings.Contains(url, "//") {
		return false
	}
	target := index.Resolve(index.At("/"), url)
	if target.Reach != output.Internal {
		return target.Reach == output.External
	}
	_, found := index.File(target)
	return !found && !output.IsRelative(url) && index.Follow(target) == target && t.advisor.isForeign(target)
}

// externalLinksOfTemplate returns the URLs that a layout, a menu or a data
// file has whole, and that some page shows. Those that it computes are left out.
func (t *tracer) externalLinksOfTemplate(name string) (links []wire.Link) {
	for _, place := range t.locator.URLsIn(name) {
		if _, isShown := t.site.Index.Number(place.Text); isShown && t.isExternal(place.Text) {
			if filepath.IsAbs(name) {
				place = locate.Place{File: t.configFile(), Text: place.Text}
			}
			links = append(links, linkAt(place.Text, place))
		}
	}
	return links
}

func (t *tracer) externalLinksOf(name string) []wire.Link {
	if !t.site.IsContent(name) && (isIn(t.site.TemplateDirs, name) || slices.Contains(t.site.ConfigFiles, name)) {
		return t.externalLinksOfTemplate(name)
	}
	var links []wire.Link
	if !t.hasOwnOutput(name) {
		// Other pages include it, or Hugo does not know it.
		for _, link := range t.locator.Page(name).Links() {
			if !link.Unused && !strings.Contains(link.URL, "{{") && t.isExternal(link.URL) {
				links = append(links,
					linkAt(link.URL, locate.Place{File: name, Line: link.Pos.Line, Column: link.Pos.Column}))
			}
		}
		return links
	}
	for _, out := range build.OutputsOf(t.site.PagesOf(name)) {
		document := t.site.Index.Document(out.Address)
		if document == nil {
			continue
		}
		for _, link := range document.Links {
			if url := t.site.Index.URL(link); t.isExternal(url) {
				for _, place := range t.externalSource(name, out.Address, url) {
					links = append(links, linkAt(url, place))
				}
			}
		}
	}
	return links
}

// externalSource returns where a file makes a link, or nil if its layout does.
func (t *tracer) externalSource(name, address, url string) []locate.Place {
	places, likeness := t.inOwnText(address, url)
	if len(places) > 0 && places[0].File == name &&
		(likeness == locate.Exact || t.locator.MakesExternal(places[0], url)) {
		return places
	}
	if place, found := t.locator.InText(name, url); found {
		return []locate.Place{place}
	}
	return nil
}

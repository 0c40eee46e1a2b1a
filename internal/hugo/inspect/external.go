package inspect

import (
	"cmp"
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
	tracers := map[bool]*tracer{}
	var links []wire.Link
	for _, name := range s.Files {
		omitted := v.isOmitted(name)
		if tracers[omitted] == nil {
			tracers[omitted] = v.newTracer(s, &judge{site: v.build(omitted).Site()}, nil)
		}
		links = append(links, tracers[omitted].externalLinksOf(name)...)
	}
	slices.SortFunc(links, func(a, b wire.Link) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.URL, b.URL))
	})
	return wire.Response{Links: slices.Compact(links), Incomplete: v.gaps(s)}
}

func (t *tracer) externalLinksOf(name string) []wire.Link {
	index := t.site.Index
	var links []wire.Link
	add := func(url string, line, column int) {
		if url = strings.TrimSpace(url); strings.HasPrefix(url, "//") {
			url = "https:" + url
		}
		links = append(links, wire.Link{URL: url, File: name, Line: line, Column: column})
	}
	isExternal := func(url string) bool { return index.Resolve(index.At("/"), url).Reach == output.External }
	if !t.hasOwnOutput(name) {
		// Other pages include it, or Hugo does not know it.
		for _, link := range t.locator.Page(name).Links() {
			if !link.Unused && !strings.Contains(link.URL, "{{") && isExternal(link.URL) {
				add(link.URL, link.Pos.Line, link.Pos.Column)
			}
		}
		return links
	}
	for _, out := range build.OutputsOf(t.site.PagesOf(name)) {
		document := index.Document(out.Address)
		if document == nil {
			continue
		}
		for _, link := range document.Links {
			if url := index.URL(link); isExternal(url) {
				for _, place := range t.externalSource(name, out.Address, url) {
					add(url, place.Line, place.Column)
				}
			}
		}
	}
	return links
}

// externalSource returns where a file makes a link, or nil if its layout does.
func (t *tracer) externalSource(name, address, url string) []locate.Place {
	places, likeness := t.inOwnText(address, url)
	if len(places) > 0 && places[0].File == name && (likeness == locate.Exact || t.locator.MakesExternal(places[0], url)) {
		return places
	}
	if place, found := t.locator.InText(name, url); found {
		return []locate.Place{place}
	}
	return nil
}

package inspect

import (
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// rendered answers with the HTML pages of the asked files or, with none, of the whole site.
func (v *view) rendered(request wire.Request) wire.Response {
	spec := v.spec
	spec.KeepHTML, spec.AfterEdit = true, false // The shared build keeps only links and anchors.
	own := &view{spec: spec, session: v.session, open: v.open, isEmbedded: v.isEmbedded, builds: builds{}}
	own.live().RenderAll()
	if failure := own.outputFailure(); failure != nil {
		return wire.Response{Failure: failure}
	}
	site := own.live().Site()
	var response wire.Response
	for _, address := range site.Index.Pages() {
		document := site.Index.Document(address)
		rendered := wire.Rendered{URL: site.Index.At(address).Path, HTML: document.HTML, IDs: document.IDs}
		for _, out := range site.Makers(address) {
			rendered.File, rendered.IsAlias = out.Page.File, out.Alias
		}
		if _, asked := slices.BinarySearch(request.Files, rendered.File); !asked && len(request.Files) > 0 {
			continue
		}
		for _, number := range document.Links {
			link := wire.RenderedLink{URL: site.Index.URL(number)}
			target := site.Index.Resolve(site.Index.BaseOf(address), link.URL)
			if link.External = target.Reach == output.External; target.Reach == output.Internal {
				link.Path, link.Fragment = target.Path, target.Fragment
			}
			rendered.Links = append(rendered.Links, link)
		}
		slices.SortFunc(rendered.Links, func(a, b wire.RenderedLink) int { return strings.Compare(a.URL, b.URL) })
		response.Rendered = append(response.Rendered, rendered)
	}
	return response
}

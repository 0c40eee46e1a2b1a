package inspect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// clashes warns of pages that overwrite each other, once for each address.
func (v *view) clashes(s *scope) []checks.Finding {
	live := v.live().Site()
	var findings []checks.Finding
	seen := map[string]bool{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.files))) {
		for _, p := range live.PagesOf(name) {
			for _, out := range p.Outputs {
				if rival := rivalOf(live, out); rival != "" && !seen[out.Address] {
					seen[out.Address] = true
					url := live.Index.At(out.Address).Path
					findings = append(findings, checks.Finding{
						Key:      "address " + url,
						Severity: checks.Warning, File: name, Line: addressLine(v.spec, out),
						Message: fmt.Sprintf("%s is also the address of %s, so one overwrites the other", url, rival),
						Help:    "change the url, slug or alias of one of them",
					})
				}
			}
		}
	}
	return findings
}

// rivalOf returns another file whose page has an output's address, or "".
func rivalOf(site *build.Site, out *build.Output) string {
	for _, other := range site.OutputsAt(out.Address) {
		if file := other.Page.File; file != out.Page.File && file != "" && output.IsHTML(out.Address) {
			return file
		}
	}
	return ""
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

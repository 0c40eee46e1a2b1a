package inspect

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// addCoverage says in a response which files it is about and what it depends on.
func (r *run) addCoverage(response *wire.Response, request wire.Request) {
	v := r.judging()
	if v.builds[build.Live] == nil {
		v = r.reader()
	}
	live := v.builds[build.Live]
	if live == nil {
		return
	}
	if !request.AfterEdit && request.Overlay == nil {
		r.addInputs(response)
	}
	names := slices.Clone(request.Files)
	for _, changed := range request.Change {
		names = append(names, changed.Path)
	}
	response.Examined = slices.DeleteFunc(names, func(name string) bool { return !r.examines(v, name) })
}

// examines reports whether a view's builds depend on a file, or would if it existed.
func (r *run) examines(v *view, name string) bool {
	site := v.live().Site()
	switch {
	case site.PagesOf(name) != nil || v.isOmitted(name):
		return true
	case site.IsContent(name) && page.IsContent(name):
		return site.Stopped || !v.spec.Has(name) // Hugo is set to ignore one that exists.
	}
	return isIn(site.Mounts, name) || slices.Contains(site.ConfigFiles, name) ||
		slices.Contains(v.spec.HostFiles(), name) || v.isEmbedded && r.told[name]
}

// addInputs adds what the run's builds have read, less what earlier responses have named.
func (r *run) addInputs(response *wire.Response) {
	for _, v := range []*view{r.embedded, r.own, r.standIn, r.themeless} {
		if v == nil {
			continue
		}
		for _, builder := range v.builds {
			response.Expires = nextChange(builder.Site(), r.spec.Now, response.Expires)
			if r.listed[builder] {
				continue
			}
			r.listed[builder] = builder.IsComplete()
			for _, input := range builder.Inputs() {
				if name := r.spec.Rel(filepath.Clean(input)); !r.told[name] {
					r.told[name], response.Used = true, append(response.Used, name)
				}
			}
		}
	}
}

// nextChange returns the first time after now at which a page is published or
// expires, or next if that is sooner. Zero means never.
func nextChange(site *build.Site, now, next time.Time) time.Time {
	for _, p := range site.Pages {
		for _, at := range []time.Time{p.PublishDate, p.ExpiryDate} {
			if at.After(now) && at.Year() < 10000 && (next.IsZero() || at.Before(next)) {
				next = at
			}
		}
	}
	return next
}

package inspect

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/locate"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// origin says what kind of text made a link.
type origin int

const (
	// ownText is the source of the page that has the link.
	ownText origin = iota
	// borrowed is a page whose summary or content another shows.
	borrowed
	template
	// untraced is a link whose source was not found.
	untraced
)

// traced is a fault and a place that made it.
type traced struct {
	fault
	locate.Place
	origin origin
}

// tracer turns the faults of one build into findings.
type tracer struct {
	*view
	scope   *scope
	judge   *judge
	site    *build.Site
	locator *locate.Locator
	advisor *advisor
	// snippets are the content files that only other pages can show, and
	// pagesWith gives the first few judged pages that have each link.
	snippets  func() []string
	pagesWith func() map[output.URLNumber][]string
	// params gives the file whose front matter has each value that looks like a path.
	params       func() map[string]string
	formers      func() map[string]former
	styleSources func() []string
	// These remember what the methods of like name found.
	inclusions, lenders map[output.URLNumber][]locate.Place
}

// maxLenders is how many of the pages that have a link are searched for its source.
const maxLenders = 64

func (v *view) newTracer(s *scope, j *judge, judged []string) *tracer {
	t := &tracer{
		view: v, scope: s, judge: j, site: j.site, locator: locate.New(v.spec, j.site),
		advisor:    &advisor{view: v, site: j.site, anchorHelps: map[[2]string]string{}},
		inclusions: map[output.URLNumber][]locate.Place{}, lenders: map[output.URLNumber][]locate.Place{},
	}
	t.snippets = sync.OnceValue(func() (files []string) {
		for _, p := range t.site.Pages {
			if len(p.Outputs) == 0 && p.File != "" {
				files = append(files, p.File)
			}
		}
		return files
	})
	t.styleSources = sync.OnceValue(t.findStyleSources)
	t.formers = sync.OnceValue(func() map[string]former {
		formers, _ := v.formerAddresses(s) // Without them, the advice is only less exact.
		return formers
	})
	t.params = sync.OnceValue(func() map[string]string {
		files := map[string]string{}
		for _, p := range t.site.Pages {
			if p.File != "" {
				addPaths(files, p.Params, p.File)
			}
		}
		return files
	})
	t.pagesWith = sync.OnceValue(func() map[output.URLNumber][]string {
		pages := map[output.URLNumber][]string{}
		for _, address := range judged {
			if t.filesOf(address) == nil || t.site.Index.Document(address) == nil {
				continue
			}
			for _, link := range t.site.Index.Document(address).Links {
				if len(pages[link]) < maxLenders {
					pages[link] = append(pages[link], address)
				}
			}
		}
		return pages
	})
	return t
}

func (t *tracer) trace(faults []fault) []traced {
	var all []traced
	for _, f := range faults {
		if strings.HasPrefix(t.site.Index.URL(f.link), "#fn:") && !t.isRegular(f.on) {
			continue // A list shows a summary without its footnotes.
		}
		places, origin := t.sourceOf(f)
		for _, place := range places {
			all = append(all, traced{f, place, origin})
		}
	}
	return all
}

// filesOf returns the content files of the page at an address.
func (t *tracer) filesOf(address string) []string {
	var files []string
	for _, out := range t.site.Makers(address) {
		if out.Page.File != "" && !out.Alias {
			files = append(files, out.Page.File)
		}
	}
	return files
}

// inOwnText returns the places most like a link in the source of the page at an address.
func (t *tracer) inOwnText(address, url string) (places []locate.Place, best locate.Likeness) {
	rendered := func(written string) bool {
		return t.isRendered(address, written) || strings.HasPrefix(written, "/") && t.isPrefixed(address, written, url)
	}
	for _, file := range t.filesOf(address) {
		if found, likeness := t.locator.InPage(file, url, rendered); likeness > best {
			places, best = found, likeness
		}
	}
	return places, best
}

// isRendered reports whether the page at an address has a URL as it is written.
func (t *tracer) isRendered(address, written string) bool {
	number, known := t.site.Index.Number(written)
	return known && t.site.Index.Document(address).HasLink(number)
}

// isPrefixed reports whether a path was rendered, as another link than url,
// with the base URL or a way up to it in front.
func (t *tracer) isPrefixed(address, written, url string) bool {
	index := t.site.Index
	return t.pathOf(address, url) != written &&
		slices.ContainsFunc(index.Document(address).Links, func(link output.URLNumber) bool {
			other := index.URL(link)
			return other != url && strings.HasSuffix(other, written) && t.pathOf(address, other) == written
		})
}

// sourceOf finds what made a link, trying the surest evidence first.
func (t *tracer) sourceOf(f fault) ([]locate.Place, origin) {
	url := t.site.Index.URL(f.link)
	own, likeness := t.inOwnText(f.on, url)
	if likeness >= locate.Prefixed {
		return own, ownText
	}
	if places := t.locator.InTemplates(url, t.pathOf(f.on, url)); places != nil {
		return t.likeliest(f.on, places), template
	}
	if likeness == locate.Named {
		return own, ownText
	}
	if places := t.inFrontMatter(f.on, url); places != nil {
		return places, ownText
	}
	if places := t.included(f.link); places != nil {
		return places, borrowed
	}
	if places := t.guessInOwnText(f.on, url); places != nil {
		return places, ownText
	}
	if places := t.lender(f.link); places != nil {
		return places, borrowed
	}
	if places := t.locator.NearTemplates(url, t.pathOf(f.on, url)); places != nil {
		return t.likeliest(f.on, places), template
	}
	place := locate.Place{File: t.configFile()}
	if makers := t.site.Makers(f.on); makers != nil {
		place.File = cmp.Or(makers[0].Layout, place.File)
	}
	return []locate.Place{place}, untraced
}

// inFrontMatter returns where a page's front matter has a link that another
// page shows, as a list shows its entries' cover images.
func (t *tracer) inFrontMatter(address, url string) []locate.Place {
	file := cmp.Or(t.params()[strings.Trim(url, "/")], t.params()[strings.Trim(t.pathOf(address, url), "/")])
	if file == "" {
		return nil
	}
	places, _ := t.locator.InPage(file, url, func(string) bool { return false })
	return places
}

func addPaths(files map[string]string, value any, file string) {
	switch value := reflect.ValueOf(value); value.Kind() {
	case reflect.String:
		if key := strings.Trim(value.String(), "/"); strings.ContainsAny(value.String(), "/.") && files[key] == "" {
			files[key] = file
		}
	case reflect.Map, reflect.Slice:
		for _, item := range value.Seq2() {
			addPaths(files, item.Interface(), file)
		}
	}
}

// pathOf returns the path under the base URL of a link on the page at an address.
func (t *tracer) pathOf(address, url string) string {
	target := t.site.Index.Resolve(t.site.Index.BaseOf(address), url)
	return strings.TrimPrefix(target.Location(), target.Host.Folder)
}

// guessInOwnText is like inOwnText, but settles for the link as a word, for a
// part of it, or for the call of a shortcode whose template has a part of it.
func (t *tracer) guessInOwnText(address, url string) []locate.Place {
	places, likeness := t.inOwnText(address, url)
	if likeness >= locate.Named {
		return places
	}
	for _, file := range t.filesOf(address) {
		if place, found := t.locator.InText(file, url); found {
			return []locate.Place{place}
		}
	}
	for _, near := range t.locator.NearTemplates(url, t.pathOf(address, url)) {
		if places == nil {
			places = t.call(address, near)
		}
	}
	return places
}

// likeliest picks the template that the page at an address most likely uses.
func (t *tracer) likeliest(address string, places []locate.Place) []locate.Place {
	rank := func(place locate.Place) int {
		switch {
		case t.call(address, place) != nil:
			return 0
		case slices.ContainsFunc(t.site.Makers(address),
			func(out *build.Output) bool { return out.Layout == place.File }):
			return 1
		case strings.Contains(place.File, "shortcodes/"):
			return 3
		}
		return 2
	}
	return []locate.Place{slices.MinFunc(places, func(a, b locate.Place) int { return rank(a) - rank(b) })}
}

// call returns where the page at an address calls the shortcode that place is in.
func (t *tracer) call(address string, place locate.Place) []locate.Place {
	for _, file := range t.filesOf(address) {
		if call, found := t.locator.Call(file, place.File); found {
			return []locate.Place{call}
		}
	}
	return nil
}

// included returns where a file that is no page of its own has a link.
func (t *tracer) included(link output.URLNumber) []locate.Place {
	places, known := t.inclusions[link]
	if known {
		return places
	}
	for _, file := range t.snippets() {
		found, likeness := t.locator.InPage(file, t.site.Index.URL(link), func(string) bool { return false })
		if likeness >= locate.Prefixed {
			places = found
			break
		}
	}
	t.inclusions[link] = places
	return places
}

// lender returns where the own text of another judged page has a link.
func (t *tracer) lender(link output.URLNumber) []locate.Place {
	places, known := t.lenders[link]
	if known {
		return places
	}
	for _, address := range t.pagesWith()[link] {
		if places = t.guessInOwnText(address, t.site.Index.URL(link)); places != nil {
			break
		}
	}
	t.lenders[link] = places
	return places
}

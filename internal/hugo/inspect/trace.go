package inspect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/locate"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugowire"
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
	// judged are the addresses of the pages that were judged.
	judged []string
	// lenders remembers which page's own text has a link.
	lenders map[output.URLNumber][]locate.Place
	advisor *advisor
}

func (v *view) newTracer(s *scope, j *judge, judged []string) *tracer {
	return &tracer{
		view: v, scope: s, judge: j, site: j.site, judged: judged, locator: locate.New(v.spec, j.site),
		lenders: map[output.URLNumber][]locate.Place{}, advisor: &advisor{view: v, site: j.site},
	}
}

func (t *tracer) trace(faults []fault) []traced {
	var all []traced
	for _, f := range faults {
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
	document := t.site.Index.Document(address)
	rendered := func(written string) bool {
		number, known := t.site.Index.Number(written)
		return known && document.HasLink(number)
	}
	for _, file := range t.filesOf(address) {
		if found, likeness := t.locator.InPage(file, url, rendered); likeness > best {
			places, best = found, likeness
		}
	}
	return places, best
}

// sourceOf finds what made a link, trying the surest evidence first.
func (t *tracer) sourceOf(f fault) ([]locate.Place, origin) {
	index := t.site.Index
	url := index.URL(f.link)
	own, likeness := t.inOwnText(f.on, url)
	if likeness >= locate.Prefixed {
		return own, ownText
	}
	path := index.Resolve(index.BaseOf(f.on), url).Location()
	if places := t.usedOn(f.on, t.locator.InTemplates(url, strings.TrimPrefix(path, f.target.Host.Folder))); places != nil {
		return places[:1], template
	}
	if likeness == locate.Named {
		return own, ownText
	}
	for _, file := range t.filesOf(f.on) {
		if place, found := t.locator.InText(file, url); found {
			return []locate.Place{place}, ownText
		}
	}
	if places := t.lender(f.link); places != nil {
		return places, borrowed
	}
	if own != nil {
		return own, ownText
	}
	return t.computedBy(f, t.usedOn(f.on, t.locator.NearTemplates(url, path)))
}

// usedOn drops the shortcodes that the page at an address does not call,
// unless nothing else is left, and puts the page's own layout first.
func (t *tracer) usedOn(address string, places []locate.Place) []locate.Place {
	rank := func(place locate.Place) int {
		switch {
		case t.call(address, place) != nil:
			return 0
		case slices.ContainsFunc(t.site.Makers(address), func(out *build.Output) bool { return out.Layout == place.File }):
			return 1
		case strings.Contains(place.File, "shortcodes/"):
			return 3
		}
		return 2
	}
	if len(places) < 2 {
		return places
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

// computedBy places a link of which at most a part is written anywhere.
func (t *tracer) computedBy(f fault, near []locate.Place) ([]locate.Place, origin) {
	if len(near) > 0 {
		if call := t.call(f.on, near[0]); call != nil {
			return call, ownText
		}
		return near[:1], template
	}
	place := locate.Place{File: t.configFile()}
	if makers := t.site.Makers(f.on); makers != nil {
		place.File = cmp.Or(makers[0].Layout, place.File)
	}
	return []locate.Place{place}, untraced
}

// lender returns where another page, or a file that pages include, has a link.
func (t *tracer) lender(link output.URLNumber) []locate.Place {
	if places, known := t.lenders[link]; known {
		return places
	}
	t.lenders[link] = t.findLender(link)
	return t.lenders[link]
}

func (t *tracer) findLender(link output.URLNumber) []locate.Place {
	url := t.site.Index.URL(link)
	for _, p := range t.site.Pages {
		if len(p.Outputs) == 0 && p.File != "" {
			if places, likeness := t.locator.InPage(p.File, url, func(string) bool { return false }); likeness >= locate.Prefixed {
				return places
			}
		}
	}
	for _, address := range t.judged {
		if t.site.Index.Document(address).HasLink(link) {
			if places, likeness := t.inOwnText(address, url); likeness >= locate.Named {
				return places
			}
		}
	}
	return nil
}

// manyPages is how many pages must share an untraced fault for their layout to be blamed.
const manyPages = 3

// findings words each place's fault once, and leaves out what is not in scope.
func (t *tracer) findings(all []traced) []hugowire.Finding {
	all = append(all, t.witnesses(all)...)
	groups := map[locate.Place][]traced{}
	for _, one := range all {
		groups[one.Place] = append(groups[one.Place], one)
	}
	var findings []hugowire.Finding
	for _, group := range groups {
		if group[0].origin == untraced && countPages(group) < manyPages {
			for _, one := range group {
				findings = append(findings, t.onPage(one)...)
			}
		} else if slices.SortStableFunc(group, func(a, b traced) int { return int(a.origin - b.origin) }); t.reports(group) {
			findings = append(findings, t.word(group))
		}
	}
	return findings
}

func countPages(group []traced) int {
	return len(slices.CompactFunc(slices.Clone(group), func(a, b traced) bool { return a.on == b.on }))
}

// onPage reports an untraced fault of few pages against the page that has it.
func (t *tracer) onPage(one traced) []hugowire.Finding {
	if files := t.filesOf(one.on); files != nil {
		one.Place, one.origin = locate.Place{File: files[0], Line: 1}, ownText
	}
	one.Text = t.site.Index.URL(one.link)
	if !t.reports([]traced{one}) {
		return nil
	}
	return []hugowire.Finding{t.word([]traced{one})}
}

// witnesses renders a few unchanged pages with the layouts of changed ones,
// and returns their template faults. A fault that they share is an old one,
// and knowing so spares building the baseline.
func (t *tracer) witnesses(all []traced) []traced {
	layouts := map[string]int{}
	for _, one := range all {
		for _, out := range t.site.Makers(one.on) {
			if one.origin >= template && t.scope.files[out.Page.File] {
				layouts[out.Layout] = manyPages
			}
		}
	}
	if t.scope.judgeAll || t.judge.available != nil || len(layouts) == 0 {
		return nil
	}
	var outputs []*build.Output
	for _, out := range build.OutputsOf(t.site.Pages) {
		if layouts[out.Layout] > 0 && !t.scope.files[out.Page.File] && output.IsHTML(out.Address) && out.Page.Kind == "page" {
			layouts[out.Layout]--
			outputs = append(outputs, out)
		}
	}
	t.judge.builder.Render(outputs)
	witnessed := t.trace(t.judge.faults(renderedPages(t.site, outputs)))
	return slices.DeleteFunc(witnessed, func(one traced) bool { return one.origin < template })
}

// reports says whether the faults that one place made are in scope.
func (t *tracer) reports(group []traced) bool {
	first, s := group[0], t.scope
	onAsked := func(one traced) bool {
		return slices.ContainsFunc(t.filesOf(one.on), func(file string) bool { return s.files[file] })
	}
	switch {
	case t.judge.available != nil && (first.origin > borrowed || !t.isOmitted(first.File) && first.origin == ownText || first.origin == borrowed && t.hasOwnOutput(first.File)):
		return false // In the preview, layouts link to pages that will not be there together.
	case first.origin == borrowed && strings.HasPrefix(t.site.Index.URL(first.link), "#") && t.hasOwnOutput(first.File):
		return false // A summary's link within its page does no harm.
	case s.everywhere || slices.ContainsFunc(group, func(one traced) bool { return s.lostIDs[one.target.Fragment] }):
		return true
	case first.origin <= borrowed:
		return s.files[first.File] || first.origin == borrowed && !t.hasOwnOutput(first.File) && slices.ContainsFunc(group, onAsked)
	case s.isNarrow():
		return !slices.ContainsFunc(group, func(one traced) bool { return !onAsked(one) && t.isRegular(one.on) }) && slices.ContainsFunc(group, onAsked)
	}
	return s.judgeAll || slices.ContainsFunc(group, onAsked)
}

func (t *tracer) isRegular(address string) bool {
	makers := t.site.Makers(address)
	return makers != nil && makers[0].Page.Kind == "page"
}

// word makes the finding for the faults that one place made.
func (t *tracer) word(group []traced) hugowire.Finding {
	first := group[0]
	url, on := output.Decode(t.site.Index.URL(first.link)), t.site.Index.At(first.on).Path
	cause, help := t.advisor.explain(first.fault, url)
	finding := hugowire.Finding{Key: cmp.Or(first.Text, url), Finding: checks.Finding{
		File: first.File, Line: first.Line, Column: first.Column, Message: url + ": " + cause, Help: help,
	}}
	switch {
	case first.origin == ownText:
		if first.flaw == notYet && t.site.Makers(first.on)[0].Page.Draft {
			finding.Severity = checks.Warning // The two may well go out together.
		}
	case first.origin == borrowed && t.hasOwnOutput(first.File):
		finding.Severity = checks.Warning
		finding.Message = fmt.Sprintf("%s works on this page, but not where %s repeats it", url, on)
		finding.Help = "start the link with /, or move it out of the summary"
	default:
		finding.Message += fmt.Sprintf(" (rendered on %s)", on)
	}
	if first.origin == untraced && first.Text == "" {
		finding.Key = "computed link"
	}
	if filepath.IsAbs(finding.File) {
		finding.Message += fmt.Sprintf("; the link is made by a theme or module, in %s", filepath.Base(finding.File))
		finding.File, finding.Line, finding.Column = t.configFile(), 0, 0
	}
	return finding
}

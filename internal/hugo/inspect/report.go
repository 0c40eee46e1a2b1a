package inspect

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/locate"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// manyPages is how many pages must share an untraced fault for their layout to be blamed.
const manyPages = 3

// findings words each place's fault once, and leaves out what is not in scope.
func (t *tracer) findings(all []traced) []checks.Finding {
	all = append(all, t.witnesses(all)...)
	pagesWith := map[output.URLNumber]int{}
	for _, one := range all {
		if one.origin == untraced {
			pagesWith[one.link]++
		}
	}
	groups := map[locate.Place][]traced{}
	for _, one := range all {
		if one.origin == untraced && pagesWith[one.link] >= manyPages {
			one.Text = t.site.Index.URL(one.link) // It is a fault of its own, and must not hide the layout's others.
		}
		groups[one.Place] = append(groups[one.Place], one)
	}
	var findings []checks.Finding
	for _, group := range groups {
		if group[0].origin == untraced && countPages(group) < manyPages && !t.isPreview() {
			for _, one := range group {
				findings = append(findings, t.onPage(one)...)
			}
		} else if slices.SortStableFunc(group,
			func(a, b traced) int { return int(a.origin - b.origin) }); t.reports(group) {
			findings = append(findings, t.word(group))
		}
	}
	return findings
}

func countPages(group []traced) int {
	return len(slices.CompactFunc(slices.Clone(group), func(a, b traced) bool { return a.on == b.on }))
}

// onPage reports an untraced fault of few pages against the page that has it.
func (t *tracer) onPage(one traced) []checks.Finding {
	if files := t.filesOf(one.on); files != nil {
		one.Place, one.origin = locate.Place{File: files[0], Line: 1}, ownText
	}
	one.Text = t.site.Index.URL(one.link)
	if !t.reports([]traced{one}) {
		return nil
	}
	return []checks.Finding{t.word([]traced{one})}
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
	if !t.scope.AfterEdit || t.scope.judgeAll || t.isPreview() || len(layouts) == 0 {
		return nil
	}
	var outputs []*build.Output
	for _, out := range build.OutputsOf(t.site.Pages) {
		if layouts[out.Layout] > 0 && !t.scope.files[out.Page.File] && output.IsHTML(out.Address) &&
			out.Page.Kind == "page" {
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
	case t.isPreview() && (first.origin > borrowed || first.origin == borrowed && t.hasOwnOutput(first.File)):
		return false // In the preview, layouts link to pages that will not be there together.
	case first.origin == borrowed && strings.HasPrefix(t.site.Index.URL(first.link), "#") && t.hasOwnOutput(first.File):
		return false // A summary's link within its page does no harm.
	case s.everywhere || slices.ContainsFunc(group, func(one traced) bool { return s.lostIDs[one.target.Fragment] }):
		return true
	case first.origin <= borrowed:
		return s.files[first.File] ||
			first.origin == borrowed && !t.hasOwnOutput(first.File) && slices.ContainsFunc(group, onAsked)
	case s.isNarrow():
		return !slices.ContainsFunc(group, func(one traced) bool { return !onAsked(one) && t.isRegular(one.on) }) &&
			slices.ContainsFunc(group, onAsked)
	}
	return s.judgeAll || slices.ContainsFunc(group, onAsked)
}

func (t *tracer) isPreview() bool { return t.judge.available != nil }

func (t *tracer) isRegular(address string) bool {
	makers := t.site.Makers(address)
	return makers != nil && makers[0].Page.Kind == "page"
}

// word makes the finding for the faults that one place made.
func (t *tracer) word(group []traced) checks.Finding {
	first := group[0]
	url, on := output.Decode(t.site.Index.URL(first.link)), t.site.Index.At(first.on).Path
	var cause, help string
	if !t.scope.suspectsOnly { // Nobody reads the words of those.
		cause, help = t.advisor.explain(first.fault, url)
	}
	finding := checks.Finding{
		Key:  cmp.Or(first.Text, url),
		File: first.File, Line: first.Line, Column: first.Column, Message: url + ": " + cause, Help: help,
	}
	t.movedLink(first, &finding)
	if !slices.ContainsFunc(group, t.isForReaders) {
		finding.Severity, finding.Message = checks.Warning, finding.Message+" (it is the page's canonical URL)"
	}
	if source := t.generatedSource(first.fault); source != "" {
		finding.Severity = checks.Warning
		finding.Message = url + ": this would come from " + source + ", which is not on this machine"
		finding.Help = "to have the link judged, run the step of the site's build that supplies it"
	} else if t.isOtherPartOfHost(first) {
		finding.Severity = checks.Warning
		finding.Message = url + ": this site publishes nothing in that part of the host, so the link counts as external"
		finding.Help = "if something else serves it, list the path under this check's option ignore"
	} else if t.spec.NoTheme && !t.certaintyOf(t.site).isCertain(first.fault, url, t) {
		leaveToTheme(&finding)
	}
	switch {
	case first.origin == ownText:
		finding.New = t.isNewText(first.Place) || t.leadsToEarlierChange(first.fault)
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
	if filepath.IsAbs(finding.File) && !t.isMountedPage(finding.File) {
		finding.Message += fmt.Sprintf("; the link is made by a theme or module, in %s", filepath.Base(finding.File))
		finding.File, finding.Line, finding.Column = t.configFile(), 0, 0
	}
	t.noteShown(finding, group)
	return finding
}

// isForReaders reports whether a link is more than a hint to search engines.
func (t *tracer) isForReaders(one traced) bool {
	return t.site.Index.Document(one.on).Canonical != t.site.Index.URL(one.link)
}

// isOtherPartOfHost reports whether a link is written with the site's own host,
// and leads into a top folder that the site neither has, had nor nearly has.
func (t *tracer) isOtherPartOfHost(one traced) bool {
	if one.flaw != noFile || !strings.Contains(one.Text, "://") || output.IsRelative(one.Text) ||
		!t.advisor.isForeign(one.target) {
		return false
	}
	_, wasPage := t.formers()[one.target.Address()]
	_, help := t.advisor.explain(one.fault, one.Text)
	return !wasPage && !t.leadsToEarlierChange(one.fault) && strings.HasPrefix(help, helpMissing)
}

// isNewText reports whether the change wrote the text at a place, so that its
// fault cannot be an old one.
func (t *tracer) isNewText(place locate.Place) bool {
	written := []byte(place.Text)
	return slices.ContainsFunc(t.scope.Change, func(changed wire.Changed) bool {
		return changed.Path == place.File && isEditedPage(changed) &&
			!bytes.Contains(changed.Before, written) && bytes.Contains(t.locator.Page(place.File).Source, written)
	})
}

// leadsToEarlierChange reports whether a link seems to lead to a file whose change the
// baseline does not undo. The baseline then has the fault, even if it is new.
func (t *tracer) leadsToEarlierChange(f fault) bool {
	return slices.ContainsFunc(t.scope.Earlier, func(name string) bool {
		return locate.Compare(name, f.target.Path) >= locate.Named
	})
}

// emptied reports the links that have a URL in the source and none on the
// page, as when a hook asks for the address of a page that has none.
func (t *tracer) emptied(addresses []string) []checks.Finding {
	var findings []checks.Finding
	for _, address := range addresses {
		document := t.site.Index.Document(address)
		if document == nil {
			continue
		}
		for _, label := range document.EmptyLinks {
			for _, file := range t.filesOf(address) {
				for _, place := range t.locator.Labelled(file, label) {
					if (t.scope.files[file] || t.scope.everywhere) && !t.hasLinkLike(address, place.Text) &&
						!t.hasBrokenRef(place) {
						findings = append(findings, checks.Finding{
							Key:  place.Text,
							File: file, Line: place.Line, Column: place.Column,
							Message: place.Text +
								": the link is rendered with an empty URL, so the link hook found no published " +
								"page for it",
							Help: "name a page that exists and is rendered",
						})
					}
				}
			}
		}
	}
	return findings
}

func (t *tracer) hasLinkLike(address, written string) bool {
	return slices.ContainsFunc(t.site.Index.Document(address).Links, func(link output.URLNumber) bool {
		return locate.Compare(written, t.site.Index.URL(link)) >= locate.Named
	})
}

// hasBrokenRef reports whether Hugo has already complained of a ref on the line of a place.
func (t *tracer) hasBrokenRef(place locate.Place) bool {
	return slices.ContainsFunc(t.site.Problems, func(p build.Problem) bool {
		return p.IsBrokenRef() && strings.Contains(p.Text, fmt.Sprintf("%s:%d:", t.spec.Abs(place.File), place.Line))
	})
}

package inspect

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// flaw is what is wrong with a link.
type flaw int

const (
	sound flaw = iota
	noFile
	noAnchor
	aboveBase
	// notYet is a target that the preview has, but that is not published when
	// the linking page is.
	notYet
)

// verdict is the judgement of one link.
type verdict struct {
	flaw flaw
	// target is where the link ends after redirects, and address its file.
	target  output.Target
	address string
}

// fault is a flawed link on a rendered page.
type fault struct {
	verdict
	// on is the address of the page that has the link.
	on   string
	link output.URLNumber
}

// judge judges the links of one build. What it finds unrendered but needs, it
// has rendered.
type judge struct {
	builder build.Builder
	site    *build.Site
	ignore  []string
	// exact says that the build is new and, unless it has failed, rendered in full.
	exact bool
	// available says whether a file is published when the page at from is. It
	// is nil in the live build, where all are.
	available func(from, address string) bool

	// styles holds the style sheets that the judged links lead to.
	styles map[string]bool

	asked     map[string]bool
	wanted    []*build.Output
	wantedAll bool
}

// faults returns the flawed links on the pages at the given addresses.
func (j *judge) faults(addresses []string) (faults []fault) {
	j.settle(func() { faults = j.pass(addresses) })
	return faults
}

// isDead reports whether a URL path leads nowhere.
func (j *judge) isDead(url string) (dead bool) {
	index := j.site.Index
	j.settle(func() { dead = j.verdict(index.Resolve(index.At("/"), escapePath(url))).flaw != sound })
	return dead
}

// settle repeats a judgement until it wants nothing more rendered.
func (j *judge) settle(judgement func()) {
	j.asked = map[string]bool{}
	defer func() { j.site.Index.Final = false }()
	for {
		j.site.Index.Final = j.exact && j.builder.IsComplete()
		judgement()
		switch {
		case j.wantedAll:
			j.builder.RenderAll()
		case len(j.wanted) > 0:
			j.builder.Render(j.wanted)
		default:
			return
		}
		j.wanted, j.wantedAll = nil, false
	}
}

func (j *judge) pass(addresses []string) []fault {
	index := j.site.Index
	var faults []fault
	addresses = slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return index.Read(address) == nil || !j.exact && j.site.IsPager(address)
	})
	// A link that is not relative means the same on every page of a host.
	known := map[output.Host]map[output.URLNumber]verdict{}
	// Relative links differ from page to page, but lead to the same few places.
	byTarget := map[output.Target]verdict{}
	for _, address := range addresses {
		base := index.BaseOf(address)
		if known[base.Host] == nil {
			known[base.Host] = map[output.URLNumber]verdict{}
		}
		verdicts := known[base.Host]
		for _, link := range index.Read(address).Links {
			v, found := verdicts[link]
			if !found {
				text := index.URL(link)
				target := index.Resolve(base, text)
				if v, found = byTarget[target]; !found {
					v = j.verdict(target)
					byTarget[target] = v
				}
				if !output.IsRelative(text) && base.Reach == output.Internal {
					verdicts[link] = v
				}
			}
			if j.available != nil && v.address != "" && v.flaw != noFile && !j.available(address, v.address) {
				v.flaw = notYet
			}
			if v.flaw != sound {
				faults = append(faults, fault{v, address, link})
			}
		}
	}
	return faults
}

func (j *judge) verdict(target output.Target) verdict {
	index := j.site.Index
	if target.Reach != output.Internal && target.Reach != output.AboveBase || j.ignores(target) {
		return verdict{}
	}
	target = index.Follow(target)
	address, found := index.File(target)
	switch {
	case target.Reach != output.Internal && target.Reach != output.AboveBase || j.ignores(target):
		return verdict{}
	case target.Reach == output.AboveBase:
		j.want(output.RedirectsFile, j.site.OutputsAt(output.RedirectsFile))
		return verdict{flaw: aboveBase, target: target}
	case !j.exact && j.isPager(target, address):
		return verdict{}
	case !found && j.wantPublishers(target, address) && j.site.Stopped:
		return verdict{} // Hugo gave up before it could publish the file.
	case !found:
		return verdict{noFile, target, address}
	case !j.hasAnchor(target):
		return verdict{noAnchor, target, address}
	}
	if output.IsStyle(address) {
		if j.styles == nil {
			j.styles = map[string]bool{}
		}
		j.styles[address] = true
	}
	return verdict{sound, target, address}
}

func (j *judge) isPager(target output.Target, address string) bool {
	return j.site.IsPager(address) || j.site.IsPager(target.Address())
}

func (j *judge) ignores(target output.Target) bool {
	return slices.ContainsFunc(j.ignore, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, target.Path) ||
			doublestar.MatchUnvalidated(glob, strings.TrimSuffix(target.Path, "/"))
	})
}

// maxForwards is how many pages that only forward to another are passed through.
const maxForwards = 5

func (j *judge) hasAnchor(target output.Target) bool {
	fragment, _, _ := strings.Cut(target.Fragment, ":~:") // A text directive needs no id.
	if fragment == "" || strings.EqualFold(fragment, "top") || fragment[0] == '/' || fragment[0] == '!' {
		return true // The last two are routes for a script.
	}
	return j.showsID(target, []string{fragment, target.RawFragment}, maxForwards)
}

// showsID reports whether a page that a host may serve for a target has one of the ids, or forwards to one that has.
func (j *judge) showsID(target output.Target, ids []string, forwards int) bool {
	index := j.site.Index
	return forwards > 0 && slices.ContainsFunc(index.Files(target), func(address string) bool {
		if !output.IsHTML(address) {
			return true
		}
		j.want(address, j.site.Makers(address))
		document := index.Read(address)
		if document == nil || j.isEmptied(address) {
			return j.site.Stopped || document != nil
		}
		if slices.ContainsFunc(ids, document.HasID) {
			return true
		}
		next := index.Resolve(index.BaseOf(address), document.Refresh)
		return next.Reach == output.External || next.Reach == output.Internal && j.showsID(next, ids, forwards-1)
	})
}

// want has outputs rendered before the next pass, once for each reason.
func (j *judge) want(reason string, outputs []*build.Output) {
	if !j.asked[reason] && !j.builder.IsComplete() {
		j.asked[reason] = true
		j.wanted = append(j.wanted, outputs...)
	}
}

// isEmptied reports whether the page at an address was rendered without its broken content.
func (j *judge) isEmptied(address string) bool {
	return slices.ContainsFunc(j.site.OutputsAt(address), func(out *build.Output) bool {
		_, emptied := j.site.Emptied[out.Page.File]
		return emptied
	})
}

// wantPublishers has whatever rendered that may yet publish or redirect a
// missing file, and reports whether anything may publish it.
func (j *judge) wantPublishers(target output.Target, address string) bool {
	outputs, all := j.site.Makers(address), false
	if outputs == nil && !j.isPager(target, address) {
		outputs, all = j.builder.Publishers(address)
	}
	j.want(output.RedirectsFile, j.site.OutputsAt(output.RedirectsFile))
	j.wantedAll = j.wantedAll || all && !j.asked[address]
	j.want(address, outputs)
	return all || outputs != nil
}

package inspect

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/embedded"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// former is an address that a page had before the change, and has no more.
type former struct {
	*build.Output
	// url is the address as readers knew it.
	url string
	// heir is where the page is published now. It is nil if the page was taken away.
	heir *build.Output
}

// formerAddresses returns the addresses that the change took from pages, by
// address. Whether something else is published there now is left open.
func (v *view) formerAddresses(s *scope) (map[string]former, *wire.Failure) {
	if s.Past == nil || s.AfterEdit && !s.everywhere {
		return nil, nil
	}
	if v.past == nil {
		spec := v.spec
		spec.Overlay = s.Past
		v.past = readPast(spec)
	}
	if v.past.Stopped {
		return nil, &wire.Failure{Reason: "the addresses that were published are not known, as Hugo cannot read " +
			"the earlier files"}
	}
	formers := map[string]former{}
	for _, old := range v.past.Pages {
		for _, out := range old.Outputs {
			if old.File != "" && output.IsHTML(out.Address) && !v.keepsAddress(out) {
				formers[out.Address] = former{out, v.past.Index.At(out.Address).Path, v.heirOf(s, out)}
			}
		}
	}
	return formers, nil
}

// readPast reads an earlier state of the site with the embedded Hugo.
func readPast(spec build.Spec) *build.Site {
	builder := embedded.Open(spec)
	defer builder.Close()
	return builder.Site()
}

func (v *view) keepsAddress(old *build.Output) bool {
	return slices.ContainsFunc(v.live().Site().OutputsAt(old.Address), func(now *build.Output) bool {
		return now.Alias == old.Alias
	})
}

// heirOf returns the output that takes the place of a former one.
func (v *view) heirOf(s *scope, old *build.Output) *build.Output {
	for _, p := range v.live().Site().PagesOf(v.newName(s, old.Page.File)) {
		for _, out := range p.Outputs {
			// A hugo program does not tell a page's language.
			if (p.Language == old.Page.Language || p.Language == "") && out.Format == old.Format && !out.Alias {
				return out
			}
		}
	}
	return nil
}

// newName returns what a file of the earlier site is called now. A page that
// was deleted lives on in the one added page that has its text, or else its title.
func (v *view) newName(s *scope, name string) string {
	if i := slices.IndexFunc(s.Change, func(c wire.Changed) bool { return c.From == name }); i >= 0 {
		return s.Change[i].Path
	}
	if v.spec.Has(name) || s.Past[name] == nil {
		return name
	}
	if v.added == nil {
		v.added = map[string][]string{}
		for _, changed := range s.Change {
			if changed.Kind == checks.Added && changed.From == "" && page.IsContent(changed.Path) {
				for _, trait := range traits(page.New(changed.Path, v.spec.Read(changed.Path))) {
					v.added[trait] = append(v.added[trait], changed.Path)
				}
			}
		}
	}
	for _, trait := range traits(page.New(name, s.Past[name])) {
		if same := v.added[trait]; len(same) == 1 {
			return same[0]
		}
	}
	return name
}

// traits returns what tells a page from others, the surest first.
func traits(p *page.Page) []string {
	all := []string{"file " + checks.Hash(p.Source)}
	if body := bytes.TrimSpace(p.Source[p.BodyStart():]); len(body) > 0 {
		all = append(all, "body "+checks.Hash(body))
	}
	if title, found := p.Front().Field("title"); found {
		all = append(all, fmt.Sprint("title ", title.Value))
	}
	return all
}

// stableFindings reports the addresses that the change leaves dead.
func (v *view) stableFindings(s *scope) wire.Response {
	if failure := v.outputFailure(); failure != nil {
		return wire.Response{Failure: failure}
	}
	formers, failure := v.formerAddresses(s)
	live := v.live()
	j := &judge{builder: live, site: live.Site(), ignore: v.ignored(s), exact: s.isExact()}
	var dead []former
	perFile := map[string]int{}
	for _, old := range formers {
		if j.isDead(old.url) {
			if dead = append(dead, old); old.heir != nil {
				perFile[old.heir.Page.File]++
			}
		}
	}
	var findings []checks.Finding
	for _, old := range dead {
		if old.heir == nil || old.Alias {
			findings = append(findings, v.goneFinding(s, old))
		} else {
			findings = append(findings, v.movedFinding(old, perFile[old.heir.Page.File] == 1))
		}
	}
	return wire.Response{Findings: sorted(findings), Failure: failure}
}

func (v *view) goneFinding(s *scope, old former) checks.Finding {
	finding := checks.Finding{
		Severity: checks.Warning, File: v.newName(s, old.Page.File), Key: old.url, New: true,
		Message: old.url + " was published, and now answers 404",
		Help:    "if another page takes its place, add " + old.url + " to that page's aliases",
	}
	if old.Alias {
		finding.Message = old.url + " was an alias of this page, and now answers 404"
	}
	if !slices.ContainsFunc(s.Change, func(c wire.Changed) bool { return c.Path == finding.File }) {
		finding.File, finding.Message = "", finding.Message+" (it was made by "+finding.File+")"
	}
	return finding
}

func (v *view) movedFinding(old former, isOnlyOne bool) checks.Finding {
	live, file := v.live().Site(), old.heir.Page.File
	finding := checks.Finding{
		File: file, Line: addressLine(v.spec, old.heir), Key: old.url, New: true,
		Message: fmt.Sprintf("%s was published, and now answers 404: the page moved to %s", old.url,
			live.Index.At(old.heir.Address).Path),
		Help: "keep the old address, or redirect it on the host",
	}
	alias, works, isCertain := v.aliasFor(old)
	if !works {
		return finding
	}
	finding.Help = "add " + alias + " to the page's aliases, or keep the old address"
	if edit, ok := addAlias(page.New(file, v.spec.Read(file)), alias); ok && isCertain && isOnlyOne {
		finding.Fix = &checks.Fix{Text: "add the alias " + alias, Edits: []checks.Edit{edit}}
	}
	return finding
}

// aliasFor returns the alias that brings a former address back. Hugo puts an
// alias below the language's home page, which older versions did not.
func (v *view) aliasFor(old former) (alias string, works, isCertain bool) {
	live, home := v.live().Site(), "/"
	for _, p := range live.Pages {
		if p.Kind == "home" && p.Language == old.heir.Page.Language && len(p.Outputs) > 0 {
			home = strings.TrimSuffix(path.Dir(p.Outputs[0].Address), "/") + "/"
		}
	}
	rest, isBelow := strings.CutPrefix(old.Address, home)
	if alias = "/" + rest; path.Base(alias) == "index.html" {
		alias = strings.TrimSuffix(alias, "index.html")
	}
	becameUgly := path.Base(old.Address) == "index.html" && path.Base(old.heir.Address) != "index.html"
	return alias, isBelow && !live.DisableAliases, !becameUgly && (home == "/" || !v.pinsOtherRelease())
}

// movedLink words a link to a page or a file that the change moved.
func (t *tracer) movedLink(first traced, finding *checks.Finding) {
	if first.flaw != noFile {
		return
	}
	url, index := t.site.Index.URL(first.link), t.site.Index
	old, wasPage := t.formers()[first.target.Address()]
	if !wasPage {
		old, wasPage = t.formers()[first.target.Address()+"/index.html"]
	}
	var now string
	switch {
	case wasPage && old.heir != nil:
		now = escapePath(index.At(old.heir.Address).Path)
		finding.Help = "write " + now + ", or add " + old.url + " to the aliases of " + old.heir.Page.File
	case wasPage:
		finding.Help = "remove the link, or publish " + old.Page.File + " again"
		return
	default:
		address, moved := t.movedStatic(first.target.Address())
		if !moved {
			return
		}
		now = escapePath(index.At(address).Path)
		finding.Help = "write " + now
	}
	finding.Message = output.Decode(url) + ": this has moved to " + now
	if first.origin > borrowed || first.Text != url {
		return // A template or a hook had a hand in the link.
	}
	written := url[:strings.IndexAny(url+"#", "?#")]
	if scheme, rest, isAbsolute := strings.Cut(written, "://"); isAbsolute {
		now = scheme + "://" + strings.SplitN(rest, "/", 2)[0] + now
	}
	finding.Fix = replaceAt(t.locator.Page(first.File), first.Offset, written, now)
}

// movedStatic returns the new address of a static file that the change renamed.
func (t *tracer) movedStatic(address string) (string, bool) {
	for _, changed := range t.scope.Change {
		for _, dir := range t.site.StaticDirs {
			now, isStatic := strings.CutPrefix(changed.Path, dir)
			if changed.From == dir+address && isStatic && t.site.Index.Has(now) {
				return now, true
			}
		}
	}
	return "", false
}

// escapePath returns a path as it is written in a link.
func escapePath(path string) string {
	return strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F", " ", "%20", "(", "%28", ")", "%29").Replace(path)
}

package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/suggest"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

// advisor says why a link fails and what to do about it. It goes only by what
// is known without rendering, so that its words do not depend on how much of
// the site was rendered.
type advisor struct {
	*view
	site *build.Site

	// byLower finds a URL path by its lower-case spelling, byName by its last
	// segment, and byFolder lists the paths in a folder.
	byLower          map[string]string
	byName, byFolder map[string][]string
	// bySource finds a page by its file's path in the content folder, without extension.
	bySource map[string]*build.Page
	tops     map[string]bool
	// anchorHelps holds the help for each address and dead anchor.
	anchorHelps map[[2]string]string
}

// isForeign reports whether a target lies in a top folder in which the site publishes nothing.
func (a *advisor) isForeign(target output.Target) bool {
	if a.tops == nil {
		a.tops = a.site.Index.TopFolders()
	}
	isTopFile := path.Dir(target.Location()) == path.Join("/", target.Host.Folder) && path.Ext(target.Location()) != ""
	return !isTopFile && !a.tops[target.Top()]
}

// explain returns the cause of a fault and the remedy.
func (a *advisor) explain(f fault, url string) (cause, help string) {
	switch {
	case url == "#ZgotmplZ":
		return "Go's templates replaced a URL that they take to be unsafe",
			"pass the URL through safeURL in the template"
	case f.flaw == aboveBase:
		base := f.target.Host.BasePath
		return "the site is served under " + base + ", and this path lies outside it",
			"write " + base + f.target.Path[1:] + ", or use a relref"
	case f.flaw == noAnchor:
		anchor := [2]string{f.address, f.target.Fragment}
		if a.anchorHelps[anchor] == "" {
			a.anchorHelps[anchor] = a.anchorHelp(f)
		}
		return "the page has no such anchor", a.anchorHelps[anchor]
	}
	if cause, help := a.unpublished(f); cause != "" {
		return cause, help
	}
	a.index()
	return a.missing(f, url)
}

func (a *advisor) anchorHelp(f fault) string {
	if document := a.site.Index.Read(f.address); document != nil {
		if id, likely := suggest.Likely(f.target.Fragment,
			document.IDs[:min(len(document.IDs), maxCandidates)]); likely {
			return "did you mean #" + id + "?"
		}
	}
	return "link to the id of one of its headings, or remove the anchor"
}

const maxCandidates = 500

// unpublished explains a target that only the preview has.
func (a *advisor) unpublished(f fault) (cause, help string) {
	live := a.live().Site()
	if len(live.Omitted) == 0 {
		return "", ""
	}
	preview := a.preview().Site()
	address, _ := preview.Index.File(f.target)
	makers := preview.Makers(address)
	if makers == nil && !output.IsHTML(address) {
		makers = preview.OutputsAt(path.Dir(address) + "/index.html") // A file in a bundle.
	}
	if makers == nil {
		return "", ""
	}
	target, at := makers[0].Page, a.spec.Now
	if f.flaw == notYet {
		at = a.goesOut(preview.Makers(f.on)[0].Page)
	}
	if target.File == "" && target.Kind != "home" && makers[0].Address == address && !live.Index.Has(address) {
		return "only pages that are not published (drafts, scheduled or expired) are listed there, so Hugo does " +
			"not make this page", "publish one of them, or remove the link"
	}
	switch live.StateAt(&target.Page, at) {
	case wire.Draft:
		return target.File + " is a draft", "publish it, or remove the link"
	case wire.Expired:
		return target.File + " expires on " + target.ExpiryDate.Format(time.DateOnly),
			"remove the link, or that page's expiryDate"
	case wire.Future:
		return target.File + " is not published until " + target.PublishDate.Format(time.DateOnly),
			"add the link once it is out, or publish it sooner"
	}
	return "", ""
}

func (a *advisor) missing(f fault, url string) (cause, help string) {
	wanted := f.target.Path
	cause = "nothing is published at this address"
	if output.IsRelative(url) || a.site.Index.Resolve(a.site.Index.At(f.on), url).Path != wanted {
		cause = "this leads to " + wanted + ", where nothing is published"
	}
	written, _, _ := strings.Cut(strings.SplitN(url, "#", 2)[0], "?")
	if a.site.OutputsAt(f.address) != nil {
		return "the page's layout prints nothing, so Hugo publishes no file for it",
			"give the page content, or remove the link"
	}
	if right, found := a.byLower[strings.ToLower(path.Clean(wanted))]; found &&
		path.Clean(right) != path.Clean(wanted) {
		return "the letter case differs from that of " + right, "write " + escapePath(right)
	}
	if scheme := missingScheme(written); scheme != "" {
		return "without a scheme this is a path in the site, " + wanted, "start it with " + scheme
	}
	if source := a.sourceNamed(f, written); source != nil {
		return a.bySourcePath(source, written)
	}
	if right := a.translation(f.target); right != "" {
		return "the page is not translated into this language", "translate it, or link to " + right
	}
	if same := a.byName[strings.ToLower(path.Base(wanted))]; len(same) == 1 {
		return cause, "did you mean " + escapePath(same[0]) + "?"
	}
	siblings := a.byFolder[path.Dir(path.Clean(wanted))]
	if name, likely := suggest.Likely(path.Base(wanted), alike(siblings, path.Base(wanted))); likely {
		return cause, "did you mean " +
			escapePath(a.byLower[strings.ToLower(path.Join(path.Dir(path.Clean(wanted)), name))]) + "?"
	}
	if a.isForeign(f.target) && strings.Contains(strings.Trim(f.target.Location(), "/"), "/") {
		return cause, helpMissing + "; if something other than Hugo serves it, list it under this check's option ignore"
	}
	return cause, helpMissing
}

const helpMissing = "correct the link, or add the page or file"

// missingScheme returns the scheme that a link lacks if it starts like a host or a mail address.
func missingScheme(link string) string {
	switch first, _, _ := strings.Cut(link, "/"); {
	case strings.Contains(first, "@"):
		return "mailto:"
	case strings.HasPrefix(first, "www."), slices.Contains([]string{".com", ".org", ".net", ".io"}, path.Ext(first)):
		return "https://"
	}
	return ""
}

// alike returns the names of about the same length as name that start or end like it.
func alike(names []string, name string) []string {
	var near []string
	for _, other := range names {
		if len(near) < maxCandidates && max(len(other)-len(name), len(name)-len(other)) <= 2 &&
			(other[0] == name[0] || other[len(other)-1] == name[len(name)-1]) {
			near = append(near, other)
		}
	}
	return near
}

// sourceNamed returns the page whose file, not whose URL, a link names.
func (a *advisor) sourceNamed(f fault, written string) *build.Page {
	if makers := a.site.Makers(f.on); makers != nil && output.IsRelative(written) {
		if source := a.bySource[sourceKey(path.Join(path.Dir(a.site.InContent(makers[0].Page.File)),
			written))]; source != nil {
			return source
		}
	}
	return a.bySource[sourceKey(f.target.Location())]
}

func (a *advisor) bySourcePath(source *build.Page, written string) (cause, help string) {
	switch {
	case source.State == wire.Resource:
		return source.File + " is a resource in a leaf bundle, so it has no address",
			"move it out of the bundle, or rename the bundle's index file to _index"
	case source.State == wire.Unrendered:
		return source.File + " is headless or has build.render set, so it is not rendered",
			"remove the link, or have the page rendered"
	case len(source.Outputs) == 0:
		return "no layout renders " + source.File, "add a layout for it"
	case page.IsMarkdown(written):
		return "Hugo leaves a link to a source file as it is, and publishes no such file",
			fmt.Sprintf(`write %s, or {{< relref %q >}}`, source.URL, a.site.InContent(source.File))
	}
	return source.File + " is published at " + source.URL + ", not here", "write " + source.URL
}

// translation returns the path of a missing page in another language.
func (a *advisor) translation(target output.Target) string {
	base := target.Host.BasePath
	rest := strings.TrimPrefix(target.Path, base)
	if first, below, _ := strings.Cut(rest, "/"); slices.Contains(a.site.Languages, first) {
		rest = below
	}
	if len(a.site.Languages) < 2 || rest == "" {
		return ""
	}
	for _, language := range append([]string{""}, a.site.Languages...) {
		if right, found := a.byLower[strings.ToLower(path.Join(base, language, rest))]; found {
			return right
		}
	}
	return ""
}

func sourceKey(name string) string {
	name = strings.ToLower(path.Clean(name))
	if page.IsContent(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(strings.TrimSuffix(name, "/index"), "/_index")
}

func (a *advisor) index() {
	if a.byLower != nil {
		return
	}
	a.byLower, a.bySource = map[string]string{}, map[string]*build.Page{}
	a.byName, a.byFolder = map[string][]string{}, map[string][]string{}
	addresses := a.site.Index.Static()
	if !a.isEmbedded { // A hugo program does not list the pages that have no file.
		addresses = append(addresses, slices.DeleteFunc(a.site.Index.Pages(), func(address string) bool {
			return a.site.Makers(address) != nil
		})...)
	}
	for _, p := range a.site.Pages {
		if key := sourceKey(a.site.InContent(p.File)); page.IsContent(p.File) && a.bySource[key] == nil {
			a.bySource[key] = p
		}
		for _, out := range build.OutputsOf([]*build.Page{p}) {
			addresses = append(addresses, out.Address)
		}
	}
	for _, address := range addresses {
		served := a.site.Index.At(address).Path
		name, folder := path.Base(served), path.Dir(path.Clean(served))
		a.byLower[strings.ToLower(path.Clean(served))] = served
		a.byName[strings.ToLower(name)] = append(a.byName[strings.ToLower(name)], served)
		a.byFolder[folder] = append(a.byFolder[folder], name)
	}
}

// Package locate traces a rendered link back to the text that made it. Hugo
// keeps no such record, and hooks and shortcodes rewrite URLs, so it compares
// the link with what pages and templates say.
package locate

import (
	"path"
	"strings"

	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/hugo/build"
	"github.com/gatepost/gatepost/internal/hugo/output"
)

// Place is text in a source file.
type Place struct {
	File string
	// Line and Column count from 1, columns in characters.
	Line, Column int
	Offset       int
	// Text is the URL, or the part of it, as it is written there.
	Text string
}

// Locator reads each file of one site at most once.
type Locator struct {
	spec      build.Spec
	site      *build.Site
	sources   map[string]*source
	templates map[string][]Place
}

// New returns a locator for a site.
func New(spec build.Spec, site *build.Site) *Locator {
	return &Locator{spec: spec, site: site, sources: map[string]*source{}}
}

// Page returns a parsed content file.
func (l *Locator) Page(file string) *page.Page { return l.source(file).Page }

func placeAt(p *page.Page, pos page.Pos, text string) Place {
	return Place{p.Name, pos.Line, pos.Column, pos.Offset, text}
}

// parts is a URL taken apart for comparison.
type parts struct {
	// whole and fragment are decoded. path also has no query or outer slashes.
	whole, path, fragment string
	// stem names the page or file however its URL is spelled.
	stem     string
	absolute bool
}

func split(url string) parts {
	url = strings.TrimSpace(url)
	p := parts{whole: output.Decode(url), absolute: strings.Contains(url, "://")}
	url, p.fragment, _ = strings.Cut(url, "#")
	url, _, _ = strings.Cut(url, "?")
	p.fragment = output.Decode(p.fragment)
	p.path = strings.Trim(path.Clean("/"+output.Decode(url)), "/")
	name := p.path
	if page.IsContent(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(strings.TrimSuffix("/"+name, "/index"), "/_index")
	p.stem = strings.ReplaceAll(strings.ToLower(name[strings.LastIndex(name, "/")+1:]), " ", "-")
	return p
}

// Likeness says how surely written text is the source of a link.
type Likeness int

// The degrees of likeness, from none to certain.
const (
	Unlike Likeness = iota
	// Related text is a part of the link, or has its name or its anchor.
	Related
	// Named text has both the link's name and its anchor.
	Named
	// Prefixed text is the link without its start, such as a base path.
	Prefixed
	Exact
)

// Compare returns how like a rendered link a written URL is.
func Compare(written, link string) Likeness { return compare(split(written), split(link)) }

func compare(written, link parts) Likeness {
	sameAnchor := written.fragment == link.fragment
	switch {
	case written.whole == link.whole:
		return Exact
	case written.absolute && (!link.absolute || written.path != link.path):
		return Unlike
	case sameAnchor && written.path == "" && written.fragment != "",
		sameAnchor && written.path != "" && strings.HasSuffix("/"+link.path, "/"+written.path):
		return Prefixed
	case sameAnchor && written.stem != "" && written.stem == link.stem:
		return Named
	case sameAnchor && written.fragment != "":
		return Related
	}
	return Unlike
}

package markdownlint

import (
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

// publisher is what turns a page into HTML, and may add to it.
type publisher struct {
	tree   *checks.Tree
	site   *generator.Site
	inHugo bool
}

func publisherOf(tree *checks.Tree, p *page.Page) publisher {
	if site.IsContent(tree, p.Name) {
		return publisher{tree, &generator.Site{Kind: generator.Other}, true}
	}
	return publisher{tree, generator.Of(tree, p), false}
}

// printsTitle reports whether the front matter's title is likely to stand above the text. MkDocs
// and Docusaurus let a first heading take its place, and Jekyll leaves that to the layout.
func (p publisher) printsTitle() bool {
	return p.site.Kind == generator.Other || p.site.Kind == generator.GitHub
}

// mayGetAnchors reports whether a generator may give the page anchors that its text does not show.
func (d *document) mayGetAnchors() bool {
	return d.inHugo || len(d.Shortcodes()) > 0 || d.site.Includes(d.tree, d.Page)
}

func (d *document) mayIncludeByShortcode() bool {
	return slices.ContainsFunc(d.Shortcodes(), func(call page.Shortcode) bool {
		return call.Markdown && !call.Paired()
	})
}

// mayGetLabels reports whether a generator other than Hugo may define labels for the page.
func (d *document) mayGetLabels() bool {
	return !d.inHugo && (d.site.DefinesLabels(d.tree) || d.site.Includes(d.tree, d.Page) || d.site.IsPart(d.Name))
}

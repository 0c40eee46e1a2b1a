package site

import (
	"context"
	"io/fs"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/internal/hugo/layout"
	"github.com/gatepost/gatepost/internal/hugo/wire"
)

type (
	// Rendered is an HTML page as Hugo publishes it.
	Rendered = wire.Rendered
	// RenderedLink is a URL on a rendered page.
	RenderedLink = wire.RenderedLink
	// Pin is the version of Hugo that a site says it is built with.
	Pin = layout.Pin
)

// Render returns the published HTML pages that the files of the pass make, with
// their links, sorted by site and address. For a pass with no files it returns
// every page, also those that have no file. It costs a build of the whole site.
// Checks return Explain(pass, err).
func Render(ctx context.Context, pass *checks.Pass) (pages []Rendered, err error) {
	responses, err := ask(ctx, pass, wire.Request{Question: wire.AskRendered})
	for _, response := range responses {
		pages = append(pages, response.Rendered...)
	}
	return pages, err
}

// PinnedVersion returns the version of Hugo that the site in dir pins, if it does.
func PinnedVersion(project fs.FS, dir string) (Pin, bool) { return layout.PinnedVersion(project, dir) }

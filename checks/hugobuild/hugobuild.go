// Package hugobuild provides the hugo.build check, which fails when Hugo
// cannot build the site.
package hugobuild

import (
	"context"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
)

// Check is the hugo.build check.
var Check = &checks.Check{
	Name:       "hugo.build",
	Doc:        doc,
	Defaults:   site.BuildRules,
	AffectedBy: site.AffectedBy,
	Folders:    site.Sources,
	Lost:       site.Lost,
	Publishes:  site.Publishes,
	Run:        run,
}

const doc = `Fails when Hugo cannot build the site.

Each error is reported at its file and line. Drafts and scheduled pages are built
too, as they will be when they go out. Every page is rendered, except in the quick answer
after an edit. A site that publishes no pages fails. Nothing is written to the project.

A site that needs something this machine lacks (PostCSS, Tailwind, Sass, a module, a
submodule or another version of Hugo) makes the check errored, with what to install.
See [Hugo sites](hugo.md).`

func run(ctx context.Context, pass *checks.Pass) error {
	return site.Explain(pass, site.ReportBuild(ctx, pass))
}

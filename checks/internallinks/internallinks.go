// Package internallinks provides the links.internal check, which judges the
// links within a Hugo site on its rendered pages.
package internallinks

import (
	"context"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/site"
)

// Check is the links.internal check.
var Check = &checks.Check{
	Name:       "links.internal",
	Doc:        doc,
	Options:    func() any { return &Options{} },
	Validate:   checks.Method((*Options).validate),
	Defaults:   site.ContentRules,
	AffectedBy: site.AffectedBy,
	Folders:    site.Sources,
	WholeSite:  true,
	Run:        run,
}

const doc = `Fails when a link, image or anchor within the site leads nowhere once rendered.

Links are judged on what Hugo publishes and reported at the source line that made
them. A fault in a template is reported once. When a change removes a page, a file or
a heading, the links to it in other pages are reported too. Drafts and scheduled pages
are judged as of the day they go out. See [Hugo sites](hugo.md).

| Option | Meaning |
|---|---|
| ` + "`ignore`" + ` | Globs of URL paths that something other than Hugo serves, such as ` + "`/pagefind/**`" + `. |`

// Options are the check's settings.
type Options struct {
	// Ignore holds globs of URL paths that count as published.
	Ignore []string `yaml:"ignore"`
}

func (o *Options) validate() error {
	for _, glob := range o.Ignore {
		if !doublestar.ValidatePattern(glob) || !strings.HasPrefix(glob, "/") && !strings.HasPrefix(glob, "**") {
			return fmt.Errorf("ignore: %q is not a glob of URL paths; write one such as /api/**", glob)
		}
	}
	return nil
}

func run(ctx context.Context, pass *checks.Pass) error {
	return site.Explain(pass, site.ReportLinks(ctx, pass, checks.OptionsOf[Options](pass).Ignore))
}

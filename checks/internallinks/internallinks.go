// Package internallinks provides the links.internal check, which judges the
// links within a Hugo site on its rendered pages, and those of other Markdown
// by the files that they name.
package internallinks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/markdownlinks"
	"github.com/gatepost/gatepost/checks/site"
)

// Check is the links.internal check.
var Check = &checks.Check{
	Name:       "links.internal",
	Doc:        doc,
	Options:    func() any { return &Options{} },
	Validate:   checks.Method((*Options).validate),
	Defaults:   defaults,
	AffectedBy: affectedBy,
	Folders:    site.Sources,
	Lost:       site.Lost,
	Run:        run,
}

const doc = `Fails when a link, image or anchor within the project leads nowhere.

In a Hugo site, links are judged on what Hugo publishes and reported at the source line that made
them. A fault in a template is reported once. When a change removes a page, a file or
a heading, the links to it in other pages are reported too. Drafts and scheduled pages
are judged as of the day they go out. See [Hugo sites](hugo.md).

In other Markdown they are resolved as GitHub, MkDocs, Docusaurus or Jekyll resolves them. See
[Links in Markdown](links.md).

| Option | Meaning |
|---|---|
| ` + "`ignore`" + ` | Globs of URL paths that something else serves or builds, such as ` + "`/pagefind/**`" + `. |`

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

// defaults covers all Markdown, but for the templates of new pages and for what
// lies in a site's folders without being a page, such as a theme's README.
func defaults(project *checks.Tree) []checks.Rule {
	globs := []string{"**/*.{md,MD,markdown,mdx}", "!**/archetypes/**"}
	for _, dir := range site.Sources(nil, project) {
		globs = append(globs, "!./"+checks.EscapeGlob(dir)+"/**")
	}
	return append(site.ContentRules(project), checks.Rule{Match: globs})
}

// affectedBy adds the files that are gone, since any Markdown may link to any file.
func affectedBy(_ any, project *checks.Tree) func(name string) bool {
	return func(name string) bool {
		_, err := fs.Stat(project.FS(), name)
		return err != nil || site.Holds(project, name)
	}
}

func run(ctx context.Context, pass *checks.Pass) error {
	ignore := checks.OptionsOf[Options](pass).Ignore
	inSite := func(name string) bool { return site.Holds(pass.Tree, name) }
	err := markdownlinks.Report(ctx, pass, ignore, func(name string) bool {
		// Only a page that a site mounts from outside the project has an absolute name.
		return inSite(name) || filepath.IsAbs(name) || strings.Contains("/"+name, "/archetypes/")
	})
	if err != nil || pass.Quick && !slices.ContainsFunc(slices.Concat(pass.Touched, pass.Files), inSite) {
		return err
	}
	if err = site.ReportLinks(ctx, pass, ignore); errors.Is(err, site.ErrNoSite) {
		return nil
	}
	return site.Explain(pass, err)
}

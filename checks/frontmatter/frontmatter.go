// Package frontmatter provides the frontmatter.valid check.
package frontmatter

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/pagemeta"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

//go:embed doc.md
var doc string

// Check is the frontmatter.valid check.
var Check = &checks.Check{
	Name:      "frontmatter.valid",
	Doc:       doc,
	Options:   func() any { return new(Options) },
	Defaults:  site.ContentRules,
	RecheckOn: func(_ any, name string) bool { return pagemeta.IsSiteConfig(name) },
	Explains:  page.FaultKey,
	Run:       run,
}

// Options are the settings of [Check].
type Options struct {
	// Required lists the fields that every page must set. A dot reaches into a map.
	Required []string `yaml:"required"`
}

func run(ctx context.Context, pass *checks.Pass) error {
	reader, err := pagemeta.Open(ctx, pass)
	if err != nil {
		pass.Incomplete(fmt.Sprintf("judged by Hugo's default settings, as the site did not load: %v", err))
	}
	return page.Each(ctx, pass, reader.Reads, func(p *page.Page) error {
		meta, err := reader.Read(p)
		if err != nil {
			return err
		}
		if r := (review{meta, pass}); r.readable() {
			r.keys()
			r.values()
			r.dates()
			r.required(checks.OptionsOf[Options](pass).Required)
		}
		return nil
	})
}

// review is the examination of one page.
type review struct {
	*pagemeta.Meta
	pass *checks.Pass
}

func (r review) report(at page.Pos, finding checks.Finding) {
	finding.File, finding.Line, finding.Column = r.Name, at.Line, at.Column
	r.pass.Report(finding)
}

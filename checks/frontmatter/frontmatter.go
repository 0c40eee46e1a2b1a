// Package frontmatter provides the frontmatter.valid check.
package frontmatter

import (
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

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
	Validate:  checks.Method((*Options).validate),
	RecheckOn: checks.MethodWith((*Options).recheckOn),
	Settings:  checks.MethodWith((*Options).settings),
	Explains:  page.FaultKey,
	Run:       run,
}

// Options are the settings of [Check].
type Options struct {
	// Required lists the fields that every page must set. A dot reaches into a map.
	Required []string `yaml:"required"`
	// Schema is a JSON Schema that every page's front matter must follow.
	Schema string `yaml:"schema"`
}

func (o *Options) validate() error {
	if o.Schema != "" && (strings.Contains(o.Schema, "://") || !fs.ValidPath(checks.CleanName(o.Schema))) {
		return fmt.Errorf("schema %q is outside the project; give a path relative to gatepost.yaml", o.Schema)
	}
	return nil
}

func (o *Options) recheckOn(name string) bool {
	return pagemeta.IsSiteConfig(name) || name == checks.CleanName(o.Schema)
}

func (o *Options) settings(*checks.Tree) []string {
	if o.Schema == "" {
		return nil
	}
	return []string{checks.EscapeGlob(checks.CleanName(o.Schema))}
}

func run(ctx context.Context, pass *checks.Pass) error {
	reader, err := pagemeta.Open(ctx, pass)
	if err != nil {
		pass.Incomplete(fmt.Sprintf("judged by Hugo's default settings, as the site did not load: %v", err))
	}
	options := checks.OptionsOf[Options](pass)
	var mu sync.Mutex
	var pages []review
	err = page.Each(ctx, pass, reader.Reads, func(p *page.Page) error {
		meta, err := reader.Read(p)
		if err != nil {
			return err
		}
		if r := (review{meta, pass}); r.readable() {
			r.keys()
			r.values()
			r.dates()
			r.required(options.Required)
			if r.State != site.Resource {
				mu.Lock()
				defer mu.Unlock()
				pages = append(pages, r)
			}
		}
		return nil
	})
	if err != nil || options.Schema == "" {
		return err
	}
	return applySchema(ctx, pass, checks.CleanName(options.Schema), pages)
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

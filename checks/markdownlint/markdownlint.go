// Package markdownlint provides the lint.markdown check: markdownlint's rules
// and configuration, applied to Markdown as its publisher reads it.
//
// A rule is a value in one of the rules_*.go files, listed by its family's
// function. It reads a document and reports offsets.
package markdownlint

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/site"
)

//go:embed doc.md
var doc string

// Check is the lint.markdown check.
var Check = &checks.Check{
	Name:     "lint.markdown",
	Doc:      doc,
	Options:  func() any { return new(Options) },
	Validate: checks.Method((*Options).validate),
	Defaults: site.ContentRules,
	Settings: checks.MethodWith((*Options).settings),
	Comments: comments,
	Run:      run,
}

// Options are the settings of [Check].
type Options struct {
	// Config is a markdownlint configuration to use in place of the project
	// folder's own.
	Config string `yaml:"config"`
}

func (o *Options) validate() error {
	if o.Config != "" && !fs.ValidPath(o.configName()) {
		return fmt.Errorf("config %q is outside the project; give a path relative to gatepost.yaml", o.Config)
	}
	return nil
}

func (o *Options) settings(*checks.Tree) []string {
	globs := []string{"**/.markdownlint{rc,ignore}", "**/.markdownlint{,-cli2}.{jsonc,json,yaml,yml,cjs,mjs}"}
	if o.Config != "" {
		globs = append(globs, checks.EscapeGlob(o.configName()))
	}
	return globs
}

func (o *Options) configName() string { return checks.CleanName(o.Config) }

func run(ctx context.Context, pass *checks.Pass) error {
	var mu sync.Mutex
	faulty := map[string]checks.Outcome{}
	wanted := func(name string) bool {
		if !page.IsMarkdown(name) {
			return false
		}
		folder, err := loadFolder(pass, path.Dir(name))
		return err != nil || !folder.ignored.match(name)
	}
	err := page.Each(ctx, pass, wanted, func(p *page.Page) error {
		folder, err := loadFolder(pass, path.Dir(p.Name))
		if err != nil {
			return err
		}
		trial := &checks.Pass{Tree: pass.Tree, Check: pass.Check}
		err = lint(trial, p, folder.overridden(p.Name))
		if found := trial.Outcome(); len(found.Findings) == 0 || pass.Overlay != nil {
			report(pass, found)
		} else {
			mu.Lock()
			defer mu.Unlock()
			faulty[p.Name] = found
		}
		return err
	})
	// Hugo may be busy, so it is asked last, only about pages with faults, and never in a baseline.
	hugo := sync.OnceValues(func() (*site.Site, error) { return site.Load(ctx, pass) })
	for name, found := range faulty {
		if !isIgnored(hugo, name) {
			report(pass, found)
		}
	}
	return err
}

func report(pass *checks.Pass, found checks.Outcome) {
	for _, finding := range found.Findings {
		pass.Report(finding)
	}
	for _, finding := range found.Silenced {
		pass.Silence(finding)
	}
	for _, reason := range found.Incomplete {
		pass.Incomplete(reason)
	}
}

// isIgnored reports whether the file lies in a site that is set not to read it.
func isIgnored(hugo func() (*site.Site, error), name string) bool {
	loaded, err := hugo()
	return err == nil && loaded.Page(name) != nil && loaded.Page(name).State == site.Ignored
}

func lint(pass *checks.Pass, p *page.Page, folder *folder) error {
	if finding, garbled := p.Garbled(); garbled {
		pass.Report(finding)
		return nil
	}
	by := publisherOf(pass.Tree, p)
	dialect := by.site.Dialect()
	// A project that configures markdownlint expects its view, in which a box holds code.
	dialect.Admonitions = dialect.Admonitions && folder.config == nil
	parse := p.MarkdownIn
	if by.inHugo {
		parse = p.Parse // Its links are read from what Hugo renders.
	}
	parsed, err := parse(dialect)
	if limit, past := errors.AsType[*page.LimitError](err); past {
		pass.Report(checks.Finding{
			File: p.Name, Line: p.LineAt(limit.Offset),
			Message: "the page was not linted: " + limit.Reason,
			Help:    "split the text with empty lines, or put generated data in a code fence",
		})
		return nil
	} else if err != nil {
		return err
	}
	d := newDocument(p, parsed, by)
	switches := readSwitches(pass, d, folder)
	for index, rule := range rules() {
		if switches.ever.has(index) {
			rule.run(&linter{document: d, setting: switches.settings[index], rule: rule, pass: pass,
				switches: switches})
		}
	}
	return nil
}

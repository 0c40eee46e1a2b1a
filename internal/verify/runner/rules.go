package runner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/externallinks"
	"github.com/gatepost/gatepost/checks/frontmatter"
	"github.com/gatepost/gatepost/checks/hugobuild"
	"github.com/gatepost/gatepost/checks/internallinks"
	"github.com/gatepost/gatepost/checks/markdownlint"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/checks/schedule"
	"github.com/gatepost/gatepost/checks/site"
	"github.com/gatepost/gatepost/internal/base/project"
	"github.com/gatepost/gatepost/internal/config"
)

// ConfigCheck is the check name of findings about the rules themselves.
const ConfigCheck = "config"

// Rules are the rules in force in a project, the default ones included.
type Rules struct {
	list []config.Rule
	site func() (site.Folders, bool)
}

// RulesOf returns the rules in force. It is cheap enough for every hook.
func RulesOf(env checks.Env, cfg *config.Config) Rules {
	rules := Rules{list: cfg.AfterTool}
	rules.site = sync.OnceValues(func() (site.Folders, bool) {
		dir, ok := site.Detect(env.Root, cmp.Or(env.Hugo, cfg.Hugo))
		if !ok {
			return site.Folders{}, false
		}
		return site.ReadFolders(env.Root, dir), true
	})
	if cfg.OwnRules {
		return rules
	}
	if folders, ok := rules.site(); ok {
		rules.list = append(DefaultRules(folders), rules.list...)
	}
	return rules
}

// Empty reports whether no change could start a check.
func (r Rules) Empty() bool { return len(r.list) == 0 }

// Covers reports whether a change to the project-relative file would start any
// check, now or at the agent's stop.
func (r Rules) Covers(name string) bool {
	affected := func(use config.CheckUse) bool { return use.Check.WholeSite && r.inSite(name) || dependsOn(use, name) }
	return slices.ContainsFunc(r.list, func(rule config.Rule) bool {
		return rule.Match.Matches(name) || slices.ContainsFunc(rule.Checks, affected)
	})
}

// Below a content folder, pages matches the files that Hugo makes pages of, and
// hidden the files and folders that it never reads.
const (
	pages  = "**/*.{md,MD,markdown,mdown,html,htm,adoc,asciidoc,ad,org,pandoc,pdc,rst,gotmpl}"
	hidden = "**/[.#]*/**"
)

// DefaultRules gives a site's content every content check.
func DefaultRules(folders site.Folders) []config.Rule {
	var content config.Match
	for _, name := range folders.Content {
		content.Artifact = append(content.Artifact, path.Join(EscapeGlob(name), pages), "!"+path.Join(EscapeGlob(name), hidden))
		if page.IsContent(name) { // A single file can be mounted too.
			content.Artifact = append(content.Artifact, "./"+EscapeGlob(name))
		}
	}
	return []config.Rule{
		{Match: content, Checks: []config.CheckUse{
			config.Use(frontmatter.Check),
			config.Use(schedule.Check),
			config.Use(internallinks.Check),
			config.Use(hugobuild.Check),
			config.Use(markdownlint.Check),
		}},
		{Match: content, Checks: []config.CheckUse{config.Use(externallinks.Check)}, When: config.Stop},
	}
}

// EscapeGlob returns a glob that matches only the name.
func EscapeGlob(name string) string {
	var escaped strings.Builder
	for _, c := range name {
		if strings.ContainsRune(`\*?[]{}!`, c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}

// inSite reports whether a change to the file could change the site.
func (r Rules) inSite(name string) bool {
	folders, ok := r.site()
	return ok && folders.Holds(name)
}

// noteIdleGlobs warns of each of the project's globs that matches no file at
// all, since a mistyped one would switch its checks off in silence.
func (r *run) noteIdleGlobs(ctx context.Context, subjects []string) error {
	for _, rule := range r.Config.AfterTool {
		if rule.Personal || !slices.ContainsFunc(rule.Checks, r.selected) {
			continue
		}
		for _, glob := range rule.Match.Includes() {
			match := config.Match{Artifact: []string{glob}}
			if slices.ContainsFunc(subjects, match.Matches) {
				continue
			}
			files, err := r.projectFiles(ctx)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(files, match.Matches) {
				r.remarks = append(r.remarks, checks.Finding{
					Check: ConfigCheck, Severity: checks.Warning, File: project.ConfigFile, Line: rule.Line,
					Message: fmt.Sprintf("%q matches no file in the project", glob),
					Help:    idleHelp(glob, files),
				})
			}
		}
	}
	return nil
}

// idleHelp tries the usual slips: a folder's name alone, and * for any depth.
func idleHelp(glob string, files []string) string {
	dir, base := path.Split(glob)
	for _, guess := range []string{glob + "/**", dir + "**/" + base, "**/" + glob} {
		if match := (config.Match{Artifact: []string{guess}}); slices.ContainsFunc(files, match.Matches) {
			return fmt.Sprintf("did you mean %q?", guess)
		}
	}
	return "globs start at the project's root, tell capitals from small letters, and skip what git ignores"
}

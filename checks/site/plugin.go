package site

import (
	"path"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/config"
	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// Config is the hugo section of gatepost.yaml.
type Config = config.Hugo

// ConfigOf returns the hugo section of a run's configuration.
func ConfigOf(env checks.Env) Config {
	section, _ := env.Sections[config.HugoSection].(Config)
	return section
}

type foldersKey struct{}

// foldersOf returns the folders of each of the project's sites.
func foldersOf(project *checks.Tree) []Folders {
	sites, _ := checks.Shared(project, foldersKey{}, func() (sites []Folders, _ error) {
		for _, dir := range DetectAll(project.Root, ConfigOf(project.Env)) {
			sites = append(sites, ReadFolders(project.Root, dir))
		}
		return sites, nil
	})
	return sites
}

// Holds reports whether a change to a file could change what one of the project's sites publishes.
func Holds(project *checks.Tree, name string) bool {
	return slices.ContainsFunc(foldersOf(project), func(site Folders) bool { return site.Holds(name) })
}

// IsContent reports whether a file lies in a content folder of one of the project's sites.
func IsContent(project *checks.Tree, name string) bool {
	return slices.ContainsFunc(foldersOf(project), func(site Folders) bool {
		return slices.ContainsFunc(site.Content, func(dir string) bool { return within(dir, name) })
	})
}

// Below a content folder, pageGlob matches the files that Hugo makes pages of,
// and hiddenGlob the files and folders that it never reads.
const (
	pageGlob   = "**/*.{md,MD,markdown,mdown,html,htm,adoc,asciidoc,ad,org,pandoc,pdc,rst,gotmpl}"
	hiddenGlob = "**/[.#]*/**"
)

// ContentRules is [checks.Check.Defaults] for a check of a site's pages.
func ContentRules(project *checks.Tree) []checks.Rule {
	var globs []string
	for _, site := range foldersOf(project) {
		for _, name := range site.Content {
			dir := checks.EscapeGlob(name)
			globs = append(globs, path.Join(dir, pageGlob), "!"+path.Join(dir, hiddenGlob))
			if page.IsContent(name) { // A single file can be mounted too.
				globs = append(globs, "./"+dir)
			}
		}
	}
	if globs == nil {
		return nil
	}
	return []checks.Rule{{Match: globs}}
}

// BuildRules is [ContentRules] and, for a site whose content cannot be found,
// its configuration, so that the site is still built.
func BuildRules(project *checks.Tree) []checks.Rule {
	rules := ContentRules(project)
	for _, site := range foldersOf(project) {
		if site.unreadable || !slices.ContainsFunc(site.Content,
			func(dir string) bool { return exists(project.Abs(dir)) }) {
			for _, name := range site.configs {
				rules[0].Match = append(rules[0].Match, "./"+checks.EscapeGlob(name))
			}
		}
	}
	return rules
}

// ContentRulesAtStop is [ContentRules] for a check too slow to follow each edit.
func ContentRulesAtStop(project *checks.Tree) []checks.Rule {
	rules := ContentRules(project)
	for i := range rules {
		rules[i].AtStop = true
	}
	return rules
}

// AffectedBy is [checks.Check.AffectedBy] for a check of the rendered site.
func AffectedBy(_ any, project *checks.Tree) func(name string) bool {
	if foldersOf(project) == nil {
		return nil
	}
	return func(name string) bool { return Holds(project, name) }
}

// Sources is [checks.Check.Folders] for a check of the rendered site.
func Sources(_ any, project *checks.Tree) (sources []string) {
	for _, site := range foldersOf(project) {
		sources = slices.Concat(sources, site.Content, site.others)
		for _, name := range layout.SourceFolders() {
			sources = append(sources, path.Join(site.Dir, name))
		}
	}
	return sources
}

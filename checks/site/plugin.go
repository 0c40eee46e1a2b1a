package site

import (
	"path"
	"slices"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/config"
)

// Config is the hugo section of gatepost.yaml.
type Config = config.Hugo

// ConfigOf returns the hugo section of a run's configuration.
func ConfigOf(env checks.Env) Config {
	section, _ := env.Sections[config.HugoSection].(Config)
	return section
}

type foldersKey struct{}

func foldersOf(project *checks.Tree) (Folders, error) {
	return checks.Shared(project, foldersKey{}, func() (Folders, error) {
		dir, found := Detect(project.Root, ConfigOf(project.Env))
		if !found {
			return Folders{}, ErrNoSite
		}
		return ReadFolders(project.Root, dir), nil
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
	folders, err := foldersOf(project)
	if err != nil {
		return nil
	}
	var globs []string
	for _, name := range folders.Content {
		dir := checks.EscapeGlob(name)
		globs = append(globs, path.Join(dir, pageGlob), "!"+path.Join(dir, hiddenGlob))
		if page.IsContent(name) { // A single file can be mounted too.
			globs = append(globs, "./"+dir)
		}
	}
	return []checks.Rule{{Match: globs}}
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
	folders, err := foldersOf(project)
	if err != nil {
		return nil
	}
	return folders.Holds
}

// Sources is [checks.Check.Folders] for a check of the rendered site.
func Sources(_ any, project *checks.Tree) []string {
	folders, err := foldersOf(project)
	if err != nil {
		return nil
	}
	sources := slices.Concat(folders.Content, folders.others)
	for _, name := range []string{"layouts", "static", "assets", "data", "i18n", "themes", "config", "_vendor"} {
		sources = append(sources, path.Join(folders.Dir, name))
	}
	return sources
}

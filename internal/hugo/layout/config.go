// Package layout knows the names of the files that make up a Hugo site. Both
// of gatepost's programs use it, so it does not link Hugo.
package layout

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// SourceFolders returns Hugo's usual folders other than that of the content.
func SourceFolders() []string {
	return []string{"layouts", "static", "assets", "data", "i18n", "themes", "config", "_vendor"}
}

// IsSource reports whether a change to a file could change what a site with
// the usual folders publishes. The name is relative to the site's folder.
func IsSource(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	if slices.Contains(SourceFolders(), first) || first == "content" || nested && strings.HasPrefix(first, "content") {
		return true
	}
	return IsConfig(name) || name == "go.mod" || name == "netlify.toml" || name == "vercel.json"
}

// ConfigNames returns the names of a configuration file in each format that Hugo reads.
func ConfigNames(stem string) []string {
	return []string{stem + ".toml", stem + ".yaml", stem + ".yml", stem + ".json"}
}

// IsConfig reports whether Hugo may read a file as configuration, in any
// environment. The name is relative to the site's folder.
func IsConfig(name string) bool {
	if !slices.Contains(ConfigNames(""), path.Ext(name)) {
		return false
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	return stem == "hugo" || stem == "config" || strings.HasPrefix(name, "config/") && strings.Count(name, "/") > 1
}

// ConfigFiles returns the configuration files in a site's folder, the main one
// first. They are those of one environment or, for "*", of all.
func ConfigFiles(site fs.FS, environment string) []string {
	var names []string
	for _, pattern := range []string{
		"hugo.*", "config.*", "config/_default/hugo.*", "config/_default/*", "config/_default/*/*",
		"config/" + environment + "/*", "config/" + environment + "/*/*",
	} {
		matches, _ := fs.Glob(site, pattern) // A bad pattern matches nothing.
		for _, name := range matches {
			if IsConfig(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

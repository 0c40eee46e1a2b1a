package site

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/internal/hugo/layout"
)

// Detect returns the first of [DetectAll].
func Detect(root string, settings Config) (dir string, ok bool) {
	if dirs := DetectAll(root, settings); len(dirs) > 0 {
		return dirs[0], true
	}
	return "", false
}

// DetectAll returns the folders of the project's Hugo sites, relative to root
// with forward slashes, and "." for root itself. Unless settings name one, they
// are those in the root and up to three levels below, nearest first. It mostly
// lists folders, so it is cheap enough for every hook.
func DetectAll(root string, settings Config) []string {
	if settings.Dir != "" {
		return []string{path.Clean(filepath.ToSlash(settings.Dir))}
	}
	return DetectAllFS(os.DirFS(root))
}

// DetectAllFS searches as [DetectAll] does, in any tree of files, such as a commit's.
func DetectAllFS(files fs.FS) (sites []string) {
	level := []string{"."}
	for range searchDepth + 1 {
		var below []string
		for _, dir := range level[:min(len(level), searchWidth)] {
			entries, _ := fs.ReadDir(files, dir) // An unreadable folder holds no site.
			if sites != nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
				continue // Another checkout, such as a worktree.
			}
			found := isSite(files, dir, entries)
			if found {
				sites = append(sites, dir)
			}
			for _, entry := range entries {
				if entry.IsDir() && mayHoldSite(entry.Name()) && (!found || !isPartOfSite(entry.Name())) {
					below = append(below, path.Join(dir, entry.Name()))
				}
			}
		}
		level = below
	}
	return sites
}

func isPartOfSite(folder string) bool {
	return layout.IsSource(folder+"/") || slices.Contains([]string{"public", "resources", "archetypes"}, folder)
}

// Bounds on the search for a site: levels below the root, and folders a level.
const (
	searchDepth = 3
	searchWidth = 48
)

func mayHoldSite(name string) bool {
	switch name {
	case "node_modules", "vendor", "themes", "testdata", "fixtures", "test", "tests", "examples":
		return false
	}
	return name[0] != '.' && name[0] != '_'
}

// isSite tells a Hugo site by its configuration file. Many tools read a file
// called config, so that name counts only beside folders of Hugo's and with
// some further sign.
func isSite(files fs.FS, dir string, entries []fs.DirEntry) bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(names, e.Name()) })
	}
	switch {
	case has("theme.toml") && !has("content"):
		return false
	case has(layout.ConfigNames("hugo")...):
		// A hugo.yaml on its own may be a task or a manifest that deploys a site.
		return !has("hugo.yaml", "hugo.yml") || dir == "." || has(layout.SourceFolders()...) || has("content") ||
			hasHugoKey(files, path.Join(dir, "hugo.yaml")) || hasHugoKey(files, path.Join(dir, "hugo.yml"))
	case has("config") && isDir(files, path.Join(dir, "config", "_default")):
		return true
	case !has("content", "layouts", "themes", "archetypes"):
		return false
	}
	for _, name := range layout.ConfigNames("config") {
		if !has(name) {
			continue
		}
		config, _ := fs.ReadFile(files, path.Join(dir, name))
		if bytes.Contains(bytes.ToLower(config), []byte("baseurl")) {
			return true
		}
		isZola := bytes.Contains(config, []byte("base_url"))
		if has("content") && has("layouts", "archetypes", "themes") && !isZola {
			return true
		}
	}
	return false
}

// hasHugoKey reports whether a YAML file has, at its top level, one of the keys that a site can hardly do without.
func hasHugoKey(files fs.FS, name string) bool {
	content, _ := fs.ReadFile(files, name) // One that cannot be read has none.
	lines := "\n" + strings.ToLower(strings.TrimPrefix(string(content), "\ufeff"))
	return slices.ContainsFunc([]string{"baseurl", "contentdir", "theme", "module", "languages"},
		func(key string) bool { return strings.Contains(lines, "\n"+key+":") })
}

func isDir(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

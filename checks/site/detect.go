package site

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Detect returns the folder of the project's Hugo site, relative to root with
// forward slashes, and "." for root itself. Unless settings name the folder,
// it is the root or else the first site one or two levels below. Detect mostly
// lists folders, so it is cheap enough for every hook.
func Detect(root string, settings Config) (dir string, ok bool) {
	if settings.Dir != "" {
		return path.Clean(filepath.ToSlash(settings.Dir)), true
	}
	return DetectFS(os.DirFS(root))
}

// DetectFS searches for a site as [Detect] does, in any tree of files, such as a commit's.
func DetectFS(files fs.FS) (dir string, ok bool) {
	level := []string{"."}
	for range searchDepth + 1 {
		var below []string
		for _, dir := range level[:min(len(level), searchWidth)] {
			entries, _ := fs.ReadDir(files, dir) // An unreadable folder holds no site.
			if isSite(files, dir, entries) {
				return dir, true
			}
			for _, entry := range entries {
				if entry.IsDir() && mayHoldSite(entry.Name()) {
					below = append(below, path.Join(dir, entry.Name()))
				}
			}
		}
		level = below
	}
	return "", false
}

// Bounds on the search for a site: levels below the root, and folders a level.
const (
	searchDepth = 2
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
	case has("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json"):
		return true
	case has("config") && isDir(files, path.Join(dir, "config", "_default")):
		return true
	case !has("content", "layouts", "themes", "archetypes"):
		return false
	}
	for _, name := range []string{"config.toml", "config.yaml", "config.yml", "config.json"} {
		if !has(name) {
			continue
		}
		config, _ := fs.ReadFile(files, path.Join(dir, name))
		if bytes.Contains(bytes.ToLower(config), []byte("baseurl")) {
			return true
		}
		if has("content") && has("layouts", "archetypes", "themes") && !bytes.Contains(config, []byte("base_url")) { // As Zola spells it.
			return true
		}
	}
	return false
}

func isDir(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Holds reports whether a change to the project-relative file could change
// what the site in dir publishes. It goes by the name alone, and so knows only
// Hugo's usual folders; [Folders] also knows those that the site configures.
func Holds(dir, name string) bool {
	if dir != "." {
		var inside bool
		if name, inside = strings.CutPrefix(name, dir+"/"); !inside {
			return false
		}
	}
	first, _, nested := strings.Cut(name, "/")
	if !nested {
		stem := strings.TrimSuffix(name, path.Ext(name))
		return stem == "hugo" || stem == "config" || name == "go.mod" || name == "netlify.toml" || name == "vercel.json"
	}
	switch first {
	case "layouts", "static", "assets", "data", "i18n", "themes", "config", "_vendor":
		return true
	}
	return strings.HasPrefix(first, "content")
}

package site

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// Folders says where a site keeps its files, as far as its own configuration
// tells without Hugo. Names are relative to the project.
type Folders struct {
	// Dir is the site's folder.
	Dir string
	// Content lists the content folders. It is never empty.
	Content []string
	// others lists the configured folders and files of any other kind.
	others []string
}

// ReadFolders reads the configuration of the site in dir. A file that does not
// parse adds nothing; hugo.build reports it.
func ReadFolders(root, dir string) Folders {
	folders := Folders{Dir: dir}
	for _, sub := range []string{".", "config/_default"} {
		entries, _ := os.ReadDir(filepath.Join(root, dir, sub))
		for _, entry := range entries {
			switch stem, _, _ := strings.Cut(entry.Name(), "."); stem {
			case "hugo", "config", "module", "languages":
				folders.collect(readConfig(filepath.Join(root, dir, sub, entry.Name())))
			}
		}
	}
	if usual := path.Join(dir, "content"); len(folders.Content) == 0 || exists(filepath.Join(root, usual)) && !folders.mountsBelow(usual) {
		folders.Content = append(folders.Content, usual)
	}
	slices.Sort(folders.Content)
	folders.Content = slices.Compact(folders.Content)
	return folders
}

func readConfig(name string) map[string]any {
	var config map[string]any
	switch path.Ext(name) {
	case ".toml":
		content, _ := os.ReadFile(name)
		_ = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &config)
	case ".yaml", ".yml", ".json":
		content, _ := os.ReadFile(name)
		_ = yaml.Unmarshal(content, &config)
	}
	return config
}

// collect finds folders at any depth, since languages have their own.
func (f *Folders) collect(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			f.collect(item)
		}
	case map[string]any:
		if source, ok := value["source"].(string); ok {
			target, _ := value["target"].(string)
			f.add(source, target == "content" || strings.HasPrefix(target, "content/"))
		}
		for key, item := range value {
			switch key = strings.ToLower(key); key {
			case "contentdir", "staticdir", "layoutdir", "datadir", "assetdir", "i18ndir", "themesdir":
				f.add(item, key == "contentdir")
			case "params", "menu", "menus", "imports":
			default:
				f.collect(item)
			}
		}
	}
}

func (f *Folders) add(value any, isContent bool) {
	if list, ok := value.([]any); ok {
		for _, item := range list {
			f.add(item, isContent)
		}
	}
	source, ok := value.(string)
	name := path.Join(f.Dir, filepath.ToSlash(source))
	switch {
	case !ok || filepath.IsAbs(source) || !filepath.IsLocal(name):
	case isContent:
		f.Content = append(f.Content, name)
	case name != ".":
		f.others = append(f.others, name)
	}
}

func (f Folders) mountsBelow(dir string) bool {
	return slices.ContainsFunc(f.Content, func(content string) bool { return within(dir, content) })
}

func within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// Holds reports whether a change to a file could change what the site publishes.
func (f Folders) Holds(name string) bool {
	holds := func(dir string) bool { return within(dir, name) }
	return Holds(f.Dir, name) || slices.ContainsFunc(f.Content, holds) || slices.ContainsFunc(f.others, holds)
}

// firstInOtherSite returns the first of some files that belongs to another
// site of the project, and so is not checked.
func (f Folders) firstInOtherSite(root string, names []string) (name string, found bool) {
	files, tried := os.DirFS(root), map[string]bool{}
	for _, name := range names {
		for dir := name; dir != "." && !f.Holds(name); {
			if dir = path.Dir(dir); tried[dir] || !Holds(dir, name) {
				continue
			}
			tried[dir] = true
			if entries, _ := fs.ReadDir(files, dir); isSite(files, dir, entries) {
				return name, true
			}
		}
	}
	return "", false
}

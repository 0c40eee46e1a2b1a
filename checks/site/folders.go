package site

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/internal/hugo/layout"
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
	// configs lists the files that say so, and unreadable says that one does not parse.
	configs    []string
	unreadable bool
}

// ReadFolders reads the configuration of the site in dir. A file that does not
// parse adds nothing; hugo.build reports it.
func ReadFolders(root, dir string) Folders {
	folders := Folders{Dir: dir}
	for _, name := range layout.ConfigFiles(os.DirFS(filepath.Join(root, dir)), "*") {
		switch stem, _, _ := strings.Cut(path.Base(name), "."); stem {
		case "hugo", "config", "module", "languages":
			config, err := readConfig(filepath.Join(root, dir, name))
			folders.collect(config)
			folders.configs = append(folders.configs, path.Join(dir, name))
			folders.unreadable = folders.unreadable || err != nil
		}
	}
	usual := path.Join(dir, "content")
	if len(folders.Content) == 0 || exists(filepath.Join(root, usual)) && !folders.mountsBelow(usual) {
		folders.Content = append(folders.Content, usual)
	}
	slices.Sort(folders.Content)
	folders.Content = slices.Compact(folders.Content)
	return folders
}

func readConfig(name string) (config map[string]any, err error) {
	content, err := os.ReadFile(name)
	switch {
	case err != nil:
	case path.Ext(name) == ".toml":
		err = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &config)
	default:
		err = yaml.Unmarshal(content, &config)
	}
	return config, err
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
	inSite, inside := strings.CutPrefix(name, f.Dir+"/")
	return (inside || f.Dir == ".") && layout.IsSource(inSite) ||
		slices.ContainsFunc(f.Content, holds) || slices.ContainsFunc(f.others, holds)
}

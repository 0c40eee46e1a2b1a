// Package generator tells which program other than Hugo publishes a Markdown
// file, from the files around it. It never runs a configuration.
package generator

import (
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/spf13/cast"
	"go.yaml.in/yaml/v3"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
	"github.com/gatepost/gatepost/internal/base/text"
)

// Kind is a way of publishing Markdown.
type Kind int

// The kinds of site.
const (
	// GitHub is no site: the files are read where they lie.
	GitHub Kind = iota
	MkDocs
	Docusaurus
	Jekyll
	// Other is a generator whose addresses gatepost does not know.
	Other
)

// Site is a generator's project.
type Site struct {
	Kind Kind
	// Dir holds the configuration, and Pages the pages that this Site stands for.
	Dir, Pages string
	// Config is the configuration's text, with that of the files that it inherits from.
	Config string
	// Values is the configuration, if it is YAML.
	Values map[string]any
	// Shared is the pages folder of the MkDocs configuration that this one inherits from.
	Shared string
}

// Text returns a value of the configuration as text.
func (s *Site) Text(key string) string { return cast.ToString(s.Values[key]) }

// Dialect returns what the site adds to Markdown.
func (s *Site) Dialect() page.Dialect {
	return page.Dialect{
		Templates:   s.Kind == Jekyll || s.Kind == MkDocs && strings.Contains(s.Config, "macros"),
		MDX:         s.Kind == Docusaurus,
		Admonitions: s.Kind == MkDocs,
	}
}

// Within returns a name relative to a folder, and whether it lies in it.
func Within(dir, name string) (string, bool) {
	switch dir {
	case name:
		return ".", true
	case ".":
		return name, name != ".." && !strings.HasPrefix(name, "../")
	}
	return strings.CutPrefix(name, dir+"/")
}

type (
	siteKey    string
	configsKey string
	entriesKey string
)

// Entries returns what a folder holds, by name. It is empty if there is no such folder.
func Entries(tree *checks.Tree, dir string) map[string]fs.DirEntry {
	entries, _ := checks.Shared(tree, entriesKey(dir), func() (map[string]fs.DirEntry, error) {
		listed, err := fs.ReadDir(tree.FS(), dir)
		byName := make(map[string]fs.DirEntry, len(listed))
		for _, entry := range listed {
			byName[entry.Name()] = entry
		}
		return byName, err
	})
	return entries
}

// Read returns a file's text, or "" if it cannot be read.
func Read(tree *checks.Tree, name string) string {
	if Entries(tree, path.Dir(name))[path.Base(name)] == nil {
		return ""
	}
	content, _ := tree.ReadFile(name)
	return string(text.UTF8(content))
}

// Of returns the site that publishes a page. The nearest configuration decides.
func Of(tree *checks.Tree, p *page.Page) *Site {
	site := ofFolder(tree, path.Dir(p.Name))
	beside := path.Dir(p.Name) == site.Dir && p.Front().Format == ""
	switch {
	case site.Kind == GitHub && isForAGenerator(p):
		return &Site{Kind: Other, Dir: ".", Pages: "."}
	case beside && (site.Kind == Docusaurus || site.Kind == Other && strings.EqualFold(path.Base(p.Name), "README.md")):
		return &Site{Dir: ".", Pages: "."}
	}
	return site
}

// isForAGenerator tells a page that a site elsewhere publishes.
func isForAGenerator(p *page.Page) bool {
	for _, field := range p.Front().Fields {
		switch strings.ToLower(field.Key) {
		case "title", "slug", "layout", "permalink", "weight", "sidebar_position", "sidebar_label", "page_title":
			return true
		}
	}
	return strings.EqualFold(path.Ext(p.Name), ".mdx")
}

func ofFolder(tree *checks.Tree, dir string) *Site {
	site, _ := checks.Shared(tree, siteKey(dir), func() (*Site, error) {
		for above := dir; path.Base(above) != ".github"; above = path.Dir(above) {
			if base := path.Base(above); base == "node_modules" || base == "vendor" { // Another project's pages.
				return &Site{Kind: Other, Dir: above, Pages: above}, nil
			}
			for _, site := range sitesAt(tree, above) {
				if _, holds := Within(site.Pages, dir); holds {
					return site, nil
				}
			}
			if above == path.Dir(above) {
				break
			}
		}
		return &Site{Dir: ".", Pages: "."}, nil
	})
	return site
}

var (
	otherConfig = lazy.Regexp(`^(book\.(toml|json)|\.vitepress|\.vuepress|conf\.py|myst\.yml|docfx\.json|` +
		`_quarto\.yml|` +
		`_sidebar\.md|\.gitbook(\.yaml)?|mint\.json|docs\.json|zensical\.toml|_pkgdown\.yml|make\.jl|` +
		`Doxyfile|siteConfig\.js|` +
		`hugo\.(toml|ya?ml)|(\.eleventy|(astro|eleventy|rspress|source)\.config|gatsby-config)\.[cm]?[jt]s)$`)
	outsideDocs = lazy.Regexp(`\bpath:\s*['"]\.\./([\w./-]+)['"]`)
)

// sitesAt returns the sites that are configured in a folder, or in its website folder.
func sitesAt(tree *checks.Tree, dir string) []*Site {
	sites, _ := checks.Shared(tree, configsKey(dir), func() ([]*Site, error) {
		var sites []*Site
		for _, name := range []string{"mkdocs.yml", "mkdocs.yaml", "mkdocs.base.yml", ".config/mkdocs.yml"} {
			if config := Read(tree, path.Join(dir, name)); config != "" {
				sites = append(sites, newMkDocs(tree, path.Join(dir, name), config))
			}
		}
		for _, child := range []string{"website", "site", "www", "docusaurus", "docs-site"} {
			if Entries(tree, dir)[child] == nil {
				continue
			}
			config := docusaurusConfig(tree, path.Join(dir, child))
			for _, match := range outsideDocs.Get().FindAllStringSubmatch(config, -1) {
				sites = append(sites, &Site{Kind: Docusaurus, Dir: path.Join(dir, child),
					Pages: path.Join(dir, match[1]), Config: config})
			}
		}
		if config := docusaurusConfig(tree, dir); config != "" {
			return append(sites, &Site{Kind: Docusaurus, Dir: dir, Pages: dir, Config: config}), nil
		}
		return append(sites, wholeFolderSite(tree, dir)...), nil
	})
	return sites
}

func wholeFolderSite(tree *checks.Tree, dir string) []*Site {
	entries := Entries(tree, dir)
	for name := range entries {
		if !page.IsMarkdown(name) || name[0] == '_' {
			if otherConfig.Get().MatchString(name) {
				return []*Site{{Kind: Other, Dir: dir, Pages: dir}}
			}
		}
	}
	for _, name := range []string{"_config.yml", "_config.yaml"} {
		if entries[name] == nil {
			continue
		}
		site := &Site{Kind: Jekyll, Dir: dir, Config: Read(tree, path.Join(dir, name))}
		site.Values = decode(site.Config)
		site.Pages = path.Join(dir, site.Text("source"))
		if entries["_toc.yml"] != nil || site.Text("source_dir") != "" { // Jupyter Book and Hexo use the same name.
			site.Kind = Other
		}
		return []*Site{site}
	}
	return nil
}

func docusaurusConfig(tree *checks.Tree, dir string) string {
	for _, extension := range []string{"js", "ts", "mjs", "cjs", "mts"} {
		if name := "docusaurus.config." + extension; Entries(tree, dir)[name] != nil {
			return Read(tree, path.Join(dir, name)) + "\n"
		}
	}
	return ""
}

func newMkDocs(tree *checks.Tree, name, config string) *Site {
	site := &Site{Kind: MkDocs, Dir: path.Dir(name), Config: config, Values: decode(config)}
	if inherited := site.Text("INHERIT"); inherited != "" {
		parent := path.Join(site.Dir, inherited)
		text := Read(tree, parent)
		values := decode(text)
		maps.Copy(values, site.Values)
		site.Config, site.Values, site.Shared = config+"\n"+text, values, path.Join(path.Dir(parent), "docs")
	}
	if site.Pages = path.Join(site.Dir, site.Text("docs_dir")); site.Text("docs_dir") == "" {
		site.Pages = path.Join(site.Dir, "docs")
	}
	return site
}

// decode reads each key on its own, so that a repeated key or one of Python's
// tags loses no other.
func decode(config string) map[string]any {
	values := map[string]any{}
	var document yaml.Node
	if yaml.Unmarshal([]byte(config), &document) != nil || len(document.Content) == 0 {
		return values
	}
	for pairs := document.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		var value any
		_ = pairs[1].Decode(&value)
		values[pairs[0].Value] = value
	}
	return values
}

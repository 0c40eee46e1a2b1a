package markdownlinks

import (
	"net/url"
	"path"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
)

// inMkDocs takes a link for the path of a file, as MkDocs does, and else for an
// address, as the browser does with what MkDocs leaves alone.
func (c *checker) inMkDocs(doc *document, a address) target {
	site := doc.site
	if base, err := url.Parse(site.Text("site_url")); err == nil && a.isRooted() && len(base.Path) > 1 {
		if rest, ours := generator.Within(path.Clean(base.Path), path.Clean(a.path)); ours {
			a.path = "/" + rest
		} else if !a.namesFile() {
			return target{} // Another site on the same host.
		}
	}
	name := a.from(path.Dir(doc.Name), site.Pages)
	names := []string{name}
	if stem := strings.TrimSuffix(doc.Name, path.Ext(doc.Name)); !page.IsMarkdown(name) && !isIndex(stem) {
		names = append(names, a.from(stem, site.Pages))
	}
	for _, name := range names {
		if rest, inside := generator.Within(site.Pages, name); inside {
			if t := c.mkdocsFile(doc, rest); t.state != missing {
				return t
			}
		}
	}
	rest, inside := generator.Within(site.Pages, name)
	switch {
	case c.wasRemoved(name):
	case !inside && c.exists(name) && a.namesFile():
		return c.doubt(site, target{state: missing, reason: "MkDocs publishes only what is in " + site.Pages})
	case !inside && !a.namesFile(), mkdocsMakes(site, rest):
		return target{}
	}
	return c.doubt(site, target{state: missing, file: name})
}

func isIndex(stem string) bool {
	return strings.EqualFold(path.Base(stem), "index") || strings.EqualFold(path.Base(stem), "README")
}

// mkdocsFile finds what is published under a name within the site.
func (c *checker) mkdocsFile(doc *document, name string) target {
	site := doc.site
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	var names []string
	if !page.IsMarkdown(name) {
		bare := strings.TrimSuffix(strings.TrimSuffix(name, "/index.html"), ".html")
		names = []string{bare + ".md", bare + "/index.md", bare + "/README.md", bare + ".ipynb"}
	}
	names = append(names, name)
	if strings.Contains(site.Config, "i18n") { // Translations are page.fr.md, or in a folder with a fallback.
		own, _, _ := strings.Cut(strings.TrimPrefix(doc.Name, site.Pages+"/"), "/")
		language := path.Ext(strings.TrimSuffix(doc.Name, path.Ext(doc.Name)))
		names = append(names, stem+language+extension, stem+".en"+extension,
			path.Join("en", strings.TrimPrefix(name, own)))
	}
	roots := []string{site.Pages}
	if theme := cast.ToString(cast.ToStringMap(site.Values["theme"])["custom_dir"]); theme != "" {
		roots = append(roots, path.Join(site.Dir, theme))
	}
	if site.Shared != "" {
		roots = append(roots, site.Shared)
	}
	var candidates []string
	for _, root := range roots {
		for _, name := range names {
			candidates = append(candidates, path.Join(root, name))
		}
	}
	return c.first(candidates...)
}

// mkdocsMakes reports whether MkDocs or a common plugin publishes a name that no file has.
func mkdocsMakes(site *generator.Site, name string) bool {
	switch bare := strings.TrimSuffix(name, ".md"); {
	case strings.HasSuffix(name, ".xml"), name == "objects.inv", strings.Contains(site.Config, bare+".md:"),
		strings.Contains(site.Config, bare+".md':"), strings.Contains(site.Config, bare+`.md":`): // A redirect.
		return true
	case strings.Contains(site.Config, "- blog") && !page.IsMarkdown(name) && path.Ext(name) == "":
		return strings.Contains("/"+name+"/", "/blog/")
	}
	return false
}

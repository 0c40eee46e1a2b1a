package markdownlinks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/internal/regocheck"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

// inDocusaurus takes a link with an extension for the path of a file, and any
// other for an address.
func (c *checker) inDocusaurus(doc *document, a address) target {
	site, root := doc.site, contentRoot(doc.site, doc.Name)
	if rest, fromSite := strings.CutPrefix(a.path, "@site/"); fromSite {
		return c.first(path.Join(site.Dir, rest))
	}
	names := []string{a.from(path.Dir(doc.Name), root)}
	if !strings.HasPrefix(a.path, ".") {
		names = append(names, path.Join(root, a.path), path.Join(site.Dir, a.path),
			path.Join(site.Dir, "static", a.path))
	}
	if strings.Contains(root, "i18n/") { // What is not translated comes from the original.
		rest, _ := generator.Within(root, names[0])
		for _, original := range []string{"docs", "blog", "versioned_docs/" + path.Base(root)} {
			names = append(names, path.Join(site.Dir, original, rest))
		}
	}
	t := c.first(names...)
	switch {
	case a.namesFile() && t.state == missing && a.isRooted() && !page.IsMarkdown(a.path):
		return c.staticFile(site, a.path)
	case a.namesFile():
		return c.doubt(site, t)
	case t.state == found && !c.isFolder(t.file):
		return t
	}
	return c.docusaurusAddress(doc, a)
}

// staticFile finds a file that is served as it is, perhaps below the site's base address.
func (c *checker) staticFile(site *generator.Site, address string) target {
	_, belowBase, _ := strings.Cut(address[1:], "/")
	t := c.first(path.Join(site.Dir, "static", address), path.Join(site.Dir, "static", cmp.Or(belowBase, address)))
	if t.state == missing && strings.Contains(site.Config, "staticDirectories") {
		t.state = doubtful
	}
	return t
}

var contentFolder = lazy.Regexp(`^(\w*versioned_docs\w*/[^/]+|i18n/[^/]+/[^/]*-docs[^/]*/[^/]+|` +
	`i18n/[^/]+/[^/]+|src/pages|[^/]+)/`)

// contentRoot returns the folder of the docs, the version or the blog that holds a file.
func contentRoot(site *generator.Site, name string) string {
	rest, _ := generator.Within(site.Dir, name)
	if site.Pages != site.Dir {
		if _, inPages := generator.Within(site.Pages, name); inPages {
			return site.Pages
		}
	}
	return path.Join(site.Dir, contentFolder.Get().FindString(rest))
}

// docusaurusAddress judges an address. The configuration is a program, so the
// base of each content folder is not known; any words of it may stand there.
func (c *checker) docusaurusAddress(doc *document, a address) target {
	site, root := doc.site, contentRoot(doc.site, doc.Name)
	all := c.docusaurusRoutes(site)
	address := path.Clean(a.path)
	if !a.isRooted() {
		if all[root] == nil || all[root].of[doc.Name] == "" {
			return target{}
		}
		own := all[root].of[doc.Name]
		address = beside("base"+own, a)
		rest, inside := generator.Within("base", address)
		// With trailingSlash, every address ends in a slash.
		if t := all[root].find(path.Join(own, a.path)); t.state == found &&
			strings.Contains(site.Config, "trailingSlash: true") {
			return t
		}
		if t := all[root].find(rest); t.state == found && inside {
			return t
		}
		if address = path.Clean("/" + rest); inside && !strings.Contains(root, "i18n/") {
			return c.absentAddress(site, address)
		}
	}
	parts := strings.Split(strings.Trim(address, "/"), "/")
	for skipped := range len(parts) + 1 {
		if skipped > 0 && !c.mayBeBase(site, all, parts[skipped-1]) {
			break
		}
		var matches []target
		for _, routes := range all {
			if t := routes.find(path.Join(parts[skipped:]...)); t.state == found {
				matches = append(matches, t)
			}
		}
		if len(matches) == 1 {
			return matches[0]
		} else if len(matches) > 1 {
			return target{}
		}
	}
	return c.absentAddress(site, address)
}

var (
	versionOrLocale = lazy.Regexp(`^(docs|blog|next|v?\d[\w.]*)$`)
	generatedPage   = lazy.Regexp(`/(category|tags|authors|page)/.|/(tags|authors|archive|search)$|\.(xml|` +
		`txt|json)$|^/(docs|blog)?$`)
)

func (c *checker) mayBeBase(site *generator.Site, all map[string]*routes, part string) bool {
	if versionOrLocale.Get().MatchString(part) || all[path.Join(site.Dir, part)] != nil {
		return true
	}
	for line := range strings.Lines(site.Config) {
		isSetting := slices.ContainsFunc([]string{"baseUrl", "BasePath", "path:", "ocales"}, func(key string) bool {
			return strings.Contains(line, key)
		})
		if isSetting && regocheck.Mention(line, part) >= 0 {
			return true
		}
	}
	return false
}

func (c *checker) absentAddress(site *generator.Site, address string) target {
	if generatedPage.Get().MatchString(address) || c.isRedirected(site, address) ||
		c.first(path.Join(site.Dir, "static", address), path.Join(site.Dir, "static", address+".html")).state == found {
		return target{}
	}
	t := target{state: missing, reason: "Docusaurus publishes no page at " + cmp.Or(address, "/")}
	if strings.Contains(site.Config, "createRedirects") { // It derives old addresses from those of pages.
		for _, routes := range c.docusaurusRoutes(site) {
			if routes.byEnd[strings.ToLower(path.Base(address))] != nil {
				t.state = doubtful
			}
		}
	}
	return c.doubt(site, t)
}

type docusaurusKey struct{ *generator.Site }

var (
	numberPrefix = lazy.Regexp(`(^|/)\d+\s*[-_.]+\s*([^-_.\s\d/])`)
	datePrefix   = lazy.Regexp(`^(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?`)
)

// docusaurusRoutes returns, for each content folder, its pages' addresses below its base.
func (c *checker) docusaurusRoutes(site *generator.Site) map[string]*routes {
	all, _ := checks.Shared(c.tree, docusaurusKey{site}, func() (map[string]*routes, error) {
		all := map[string]*routes{}
		visit := func(name string) {
			root := contentRoot(site, name)
			rest, _ := generator.Within(root, name)
			isCategory := strings.HasPrefix(path.Base(name), "_category_.")
			if !page.IsMarkdown(name) && !isCategory && !strings.HasSuffix(root, "src/pages") {
				return
			}
			if all[root] == nil {
				all[root] = newRoutes()
			}
			if isCategory {
				for _, match := range categorySlug.Get().FindAllStringSubmatch(generator.Read(c.tree, name), -1) {
					all[root].add(match[1], "")
				}
				return
			}
			c.addDocusaurusPage(all[root], name, "/"+strings.TrimSuffix(rest, path.Ext(rest)))
		}
		built := func(base string) bool { return base == "build" || base == "static" }
		c.walk(site.Dir, built, visit)
		if site.Pages != site.Dir {
			c.walk(site.Pages, func(string) bool { return false }, visit)
		}
		return all, nil
	})
	return all
}

var categorySlug = lazy.Regexp(`slug"?:\s*["']?([^\s"',]+)`)

func (c *checker) addDocusaurusPage(r *routes, name, stem string) {
	var slug, id string
	if page.IsMarkdown(name) {
		slug, id = c.fieldText(name, "slug"), c.fieldText(name, "id")
	}
	plain := numberPrefix.Get().ReplaceAllString(stem, "$1$2")
	dir := strings.TrimSuffix(path.Dir(plain), "/") + "/"
	own := dir + cmp.Or(id, path.Base(plain))
	switch {
	case strings.HasPrefix(slug, "/"):
		own = slug
	case slug != "":
		own = path.Join(dir, slug)
		r.add(slug, name) // A blog has no folders in its addresses.
	case isIndex(stem), strings.EqualFold(path.Base(stem), path.Base(path.Dir(stem))):
		own = dir
	default:
		r.add(stem, name) // Numbers may be kept.
	}
	if dated := datePrefix.Get().ReplaceAllString(stem, "/$2/$3/$4/$1/"); dated != stem && slug == "" {
		r.add(dated, name)
	} else {
		r.of[name] = own
	}
	r.add(own, name)
}

package markdownlinks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

var (
	baseTag    = lazy.Regexp(`^(\{\{-?\s*site\.(url|baseurl|github\.url)\s*-?\}\})+`)
	addressTag = lazy.Regexp(`^/?(?:\{\{-?\s*["']([^"']*)["']\s*\|\s*(?:relative_url|absolute_url|` +
		`prepend:\s*site\.baseurl)\s*-?\}\}` +
		`|\{%-?\s*(link|post_url)\s+([^\s{}]+)\s*-?%\})`)
	postName = lazy.Regexp(`^(\d{4})-(\d\d?)-(\d\d?)-(.*)`)
)

// expandLiquid turns the usual tags of a link into a path from the site's top.
func (c *checker) expandLiquid(site *generator.Site, written string) string {
	if !strings.Contains(written, "{") {
		return written
	}
	rest := baseTag.Get().ReplaceAllString(written, "")
	match := addressTag.Get().FindStringSubmatch(rest)
	switch {
	case match == nil && rest != written:
		return "/" + strings.TrimPrefix(rest, "/")
	case match == nil, strings.Contains(match[1], "://"):
		return written
	case match[2] == "post_url":
		post := cmp.Or(c.jekyllRoutes(site).of[path.Base(match[3])], path.Join(site.Pages, "_posts", match[3]+".md"))
		match[3], _ = generator.Within(site.Pages, post)
	}
	return "/" + strings.TrimPrefix(match[1]+match[3], "/") + rest[len(match[0]):]
}

// inJekyll takes a link for the path of a file, as GitHub Pages does, and else for an address.
func (c *checker) inJekyll(doc *document, a address) target {
	site := doc.site
	base := path.Clean("/" + site.Text("baseurl"))
	if rest, below := generator.Within(base, path.Clean(a.path)); below && base != "/" {
		a.path = "/" + rest
	}
	name := a.from(path.Dir(doc.Name), site.Pages)
	if _, inside := generator.Within(".", name); !inside && doc.Front().Format == "" {
		return c.outsideProject(name)
	}
	t := c.first(name, a.from(path.Dir(doc.Name), "."),
		a.from(path.Dir(doc.Name), path.Join(site.Pages, site.Text("collections_dir"))))
	if page.IsMarkdown(name) || t.state == found && (!c.isFolder(t.file) || doc.Front().Format == "") {
		return t
	}
	routes := c.jekyllRoutes(site)
	own, known := routes.of[doc.Name]
	if !known && !a.isRooted() {
		return target{}
	}
	address := beside(own, a)
	_, belowBase, _ := strings.Cut(address[1:], "/")
	if at := routes.find(address); at.state == found {
		return at
	}
	switch {
	case t.state == found, c.exists(path.Join(site.Pages, address)), c.isRedirected(site, address):
		return target{}
	case base == "/" && belowBase != "" && routes.find(belowBase).state == found &&
		!c.exists(path.Join(site.Pages, "CNAME")) && site.Text("url") == "":
		return target{} // GitHub Pages sets the base to the repository's name.
	case c.wasRemoved(name):
		return t
	case themeFile.Get().MatchString(address) &&
		(!a.namesFile() || !c.isFolder(path.Join(site.Pages, path.Dir(address))) &&
			site.Text("theme")+site.Text("remote_theme") != ""):
		return target{}
	case a.namesFile(), doc.Front().Format == "" && !a.isRooted():
		return c.doubt(site, t)
	}
	t = target{state: missing, file: name, reason: "Jekyll publishes no page at " + address}
	if c.maySupply(site, name) {
		return target{}
	}
	if site.MakesPages(c.tree) && !routes.hasSibling(address) {
		t.state = doubtful
	}
	return t
}

var themeFile = lazy.Regexp(`^/assets/|\.(xml|txt|css|js|json|atom|rss)$|/page/?\d+$|^/$`)

// hasSibling reports whether a page lies in the same folder as an address, other than the top one.
func (r *routes) hasSibling(address string) bool {
	dir := path.Dir(plainAddress(address))
	for _, own := range r.of {
		if dir != "/" && path.Dir(plainAddress(own)) == dir {
			return true
		}
	}
	return false
}

type jekyllKey struct{ *generator.Site }

// jekyllRoutes also holds, in of, the file of each post by its name.
func (c *checker) jekyllRoutes(site *generator.Site) *routes {
	all, _ := checks.Shared(c.tree, jekyllKey{site}, func() (*routes, error) {
		r := newRoutes()
		unpublished := func(base string) bool {
			return slices.Contains([]string{"_site", "_includes", "_layouts", "_sass", "_data", "_plugins", "vendor"},
				base)
		}
		c.walk(site.Pages, unpublished, func(name string) {
			if page.IsContent(name) || slices.Contains([]string{".liquid", ".php", ".xml"}, path.Ext(name)) {
				c.addJekyllPage(site, r, name)
			} else if rest, _ := generator.Within(site.Pages, name); rest[0] == '_' && strings.Contains(rest, "/") {
				_, below, _ := strings.Cut(rest, "/")
				r.add("/**/"+checks.EscapeGlob(below), name) // A collection's other files go with its pages.
			}
		})
		return r, nil
	})
	return all
}

var placeholder = lazy.Regexp(`:[a-z_]+`)

func (c *checker) addJekyllPage(site *generator.Site, r *routes, name string) {
	rest, _ := generator.Within(site.Pages, name)
	stem := strings.TrimSuffix(strings.TrimPrefix(rest, site.Text("collections_dir")+"/"), path.Ext(rest))
	values := map[string]string{":output_ext": ".html", ":categories": "**", ":slugified_categories": "**"}
	values[":basename"], values[":path"], values[":title"] = path.Base(stem), path.Dir(stem), path.Base(stem)
	collection, template := "pages", "/:path/:basename:output_ext"
	if style := jekyllStyle(site.Text("permalink")); strings.HasSuffix(style, "/") && !isIndex(stem) {
		template = "/:path/:basename/"
	}
	top, below, _ := strings.Cut(stem, "/")
	if date := postName.Get().FindStringSubmatch(path.Base(stem)); date != nil {
		r.of[path.Base(stem)], values[":title"] = name, date[4]
		if c.field(name, "date") == nil && len(date[2]+date[3]) == len("1231") {
			values[":year"], values[":month"], values[":day"] = date[1], date[2], date[3]
		}
	}
	if strings.Contains("/"+stem, "/_posts/") || top == "_drafts" {
		collection, template = "posts", jekyllStyle(site.Text("permalink"))
	} else if below != "" && top[0] == '_' {
		collection, template = top[1:], strings.Replace(strings.Replace(template, ":path/:basename",
			":collection/:path", 1), "//", "/", 1)
		values[":path"] = below
	}
	values[":collection"], values[":name"] = collection, values[":title"]
	values[":title"] = cmp.Or(c.fieldText(name, "slug"), values[":title"])
	values[":slug"] = values[":title"]
	template = cmp.Or(c.fieldText(name, "permalink"), defaultPermalink(site, rest, collection), template)
	// Jekyll makes slugs of some values, so both forms count.
	for _, form := range []func(string) string{func(text string) string { return text }, jekyllSlug} {
		own := "/" + strings.TrimPrefix(placeholder.Get().ReplaceAllStringFunc(template, func(key string) string {
			return cmp.Or(form(values[key]), "*")
		}), "/")
		if r.add(own, name); !strings.Contains(own, "*") && r.of[name] == "" {
			r.of[name] = own
		}
	}
	if strings.EqualFold(path.Base(stem), "README") {
		r.add(path.Dir(stem), name)
	}
	for _, old := range cast.ToStringSlice(c.field(name, "redirect_from")) {
		r.add(old, "")
	}
}

var notSlug = lazy.Regexp(`[^\pL\pN*/]+`)

func jekyllSlug(text string) string {
	if text == ".html" {
		return text
	}
	return cmp.Or(strings.Trim(notSlug.Get().ReplaceAllString(text, "-"), "-"), text)
}

func jekyllStyle(permalink string) string {
	switch permalink {
	case "", "date":
		return "/:categories/:year/:month/:day/:title:output_ext"
	case "pretty":
		return "/:categories/:year/:month/:day/:title/"
	case "ordinal", "weekdate":
		return "/**/:title:output_ext"
	case "none":
		return "/:categories/:title:output_ext"
	}
	return permalink
}

// defaultPermalink returns the permalink that the configuration gives a file, if any.
func defaultPermalink(site *generator.Site, name, collection string) string {
	permalink := cast.ToString(cast.ToStringMap(cast.ToStringMap(site.Values["collections"])[collection])["permalink"])
	for _, item := range cast.ToSlice(site.Values["defaults"]) {
		scope := cast.ToStringMapString(cast.ToStringMap(item)["scope"])
		own := cast.ToString(cast.ToStringMap(cast.ToStringMap(item)["values"])["permalink"])
		folder, _, _ := strings.Cut(scope["path"], "*")
		if own != "" && strings.HasPrefix(name, folder) && cmp.Or(scope["type"], collection) == collection {
			permalink = own
		}
	}
	return permalink
}

package markdownlinks

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
)

// routes are the addresses of a site's pages.
type routes struct {
	// byEnd holds the routes by their last part, or under * if that is a pattern.
	byEnd map[string][]route
	// of holds a file's own address, where that is certain.
	of map[string]string
}

// route is an address, or a glob where a part of it cannot be known.
type route struct{ glob, file string }

func newRoutes() *routes { return &routes{byEnd: map[string][]route{}, of: map[string]string{}} }

// plainAddress drops the differences that servers forgive: /a/, /a.html and /a/index.html are /a.
func plainAddress(address string) string {
	address = strings.TrimSuffix(path.Clean("/"+address), ".html")
	if path.Base(address) == "index" {
		return path.Dir(address)
	}
	return address
}

func (r *routes) add(glob, file string) {
	glob = plainAddress(glob)
	end := path.Base(glob)
	if strings.Contains(end, "*") {
		end = "*"
	}
	r.byEnd[strings.ToLower(end)] = append(r.byEnd[strings.ToLower(end)], route{glob, file})
}

// find returns the page at an address. Its file is empty if several may be.
func (r *routes) find(address string) (t target) {
	address = strings.ToLower(plainAddress(address))
	for _, end := range []string{path.Base(address), "*"} {
		for _, route := range r.byEnd[end] {
			if glob := strings.ToLower(route.glob); glob != address && !doublestar.MatchUnvalidated(glob, address) {
				continue
			}
			if t.state == found && t.file != route.file || end == "*" {
				return target{state: found}
			}
			t = target{state: found, file: route.file}
		}
	}
	return t
}

// beside returns the address that a link has from a page's address.
func beside(own string, a address) string {
	if !strings.HasSuffix(own, "/") {
		own = path.Dir(own)
	}
	return a.from(own, "/")
}

// field returns a field of a file's front matter, or nil.
func (c *checker) field(name, key string) any {
	p, err := page.Load(c.tree, name)
	if err != nil {
		return nil
	}
	if p.Front().Fault != nil { // The generator's own parser may accept the block.
		for line := range strings.Lines(p.Text(page.Span{End: p.BodyStart()})) {
			if value, found := strings.CutPrefix(line, key+":"); found {
				return strings.Trim(value, "\"' \t\r\n")
			}
		}
	}
	field, _ := p.Front().Field(key)
	return field.Value
}

func (c *checker) fieldText(name, key string) string { return cast.ToString(c.field(name, key)) }

// isRedirected reports whether a site's settings, or its host's, name an address.
func (c *checker) isRedirected(site *generator.Site, address string) bool {
	var texts string
	if site.Kind == generator.Docusaurus {
		texts = site.Config
	}
	for name := range strings.FieldsSeq("_redirects static/_redirects netlify.toml vercel.json .htaccess " +
		"redirects.js sidebars.js sidebars.ts sidebars.json") {
		texts += "\n" + generator.Read(c.tree, path.Join(site.Dir, name))
	}
	address = strings.TrimSuffix(address, "/")
	for word := range strings.FieldsFuncSeq(texts,
		func(r rune) bool { return r <= ' ' || strings.ContainsRune("'\"`,", r) }) {
		prefix, _, isPattern := strings.Cut(strings.Replace(word, "/:", "/*", 1), "/*")
		switch word = strings.TrimSuffix(word, "/"); {
		case isPattern && len(prefix) > 1 && prefix != "/docs" && strings.HasPrefix(address+"/", prefix+"/"):
			return true
		case len(word) > 1 && word[0] == '/' && strings.HasSuffix(address, word):
			return true
		}
	}
	return false
}

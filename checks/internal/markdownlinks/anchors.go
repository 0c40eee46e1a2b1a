package markdownlinks

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

var (
	// givenAnchor matches what browsers, GitHub and footnotes provide, and the routes of scripts.
	givenAnchor = lazy.Regexp(`^(?i:top|readme(-ov-file)?)$|^L\d+(C\d+)?(-L\d+(C\d+)?)?$|` +
		`^(user-content-)?fn(ref)?\d*[:-]|^[/!]|^__|=`)
	attributeList = lazy.Regexp(`\s*(\{(:| ?[#.]|/\*| ?[\w-]+=)[^{}]*\})\s*$`)
	emojiCode     = lazy.Regexp(`:[a-z0-9_+-]+:`)
)

// findAnchor checks the anchor of a link whose file was found.
func (c *checker) findAnchor(from *document, t target, anchor string) target {
	name := t.file
	if anchor != "" && !page.IsMarkdown(name) && from.site.Kind == generator.GitHub {
		name = path.Join(name, "README.md")
	}
	if anchor == "" || !page.IsMarkdown(name) {
		return t
	}
	to, err := c.load(name)
	if err != nil || c.anchorsOf(to, from.site).has(anchor) || givenAnchor.Get().MatchString(anchor) {
		return t
	}
	if to.site.Kind != generator.GitHub && (to.site.Includes(c.tree, to.Page) || hasNestedHeading(to, anchor)) ||
		c.inLayout(to.site, anchor) {
		return t
	}
	t.state, t.file, t.anchor = missing, name, anchor
	if to.site.HasOwnPlugins(c.tree) && !c.hadAnchor(name, anchor) {
		t.state = doubtful
	}
	if to.site.Kind == generator.Other && generator.Entries(c.tree, to.site.Dir)["conf.py"] != nil {
		return target{} // Sphinx looks for a label in every page.
	}
	return t
}

// hasNestedHeading finds a heading that is indented within a component or HTML,
// where a generator reads Markdown and GitHub does not.
func hasNestedHeading(doc *document, anchor string) bool {
	for line := range bytes.Lines(doc.Source) {
		text := bytes.TrimLeft(line, " \t")
		if len(text) < len(line) && bytes.HasPrefix(text, []byte("##")) &&
			page.LettersOf(string(text)) == page.LettersOf(anchor) {
			return true
		}
	}
	return false
}

// anchors are those of one page.
type anchors struct {
	// headings has one for each heading, to suggest.
	headings []string
	all      map[string]bool
	// fold is applied to both sides of a comparison.
	fold func(string) string
}

func (a anchors) has(anchor string) bool { return a.all[a.fold(anchor)] }

type anchorsKey struct {
	name string
	kind generator.Kind
}

// anchorsOf returns a page's anchors as a reader meets them who comes from a site.
func (c *checker) anchorsOf(doc *document, from *generator.Site) anchors {
	result, _ := checks.Shared(c.tree, anchorsKey{doc.Name, from.Kind}, func() (anchors, error) {
		a := anchors{all: map[string]bool{}, fold: func(anchor string) string { return anchor }}
		plain := func(text string) string { return strings.TrimSpace(attributeList.Get().ReplaceAllString(text, "")) }
		withoutEmoji := func(text string) string {
			return mkdocsSlug(emojiCode.Get().ReplaceAllString(plain(text), ""))
		}
		var more []string
		switch {
		case from.Kind == generator.GitHub:
			a.headings = doc.outline.Anchors(page.GitHubSlug, "-")
			more = doc.outline.Anchors(func(text string) string { return page.GitHubSlug(strings.TrimSpace(text)) },
				"-")
			a.fold = func(anchor string) string {
				return strings.ReplaceAll(strings.TrimPrefix(strings.ToLower(anchor), "user-content-"), "\uFE0F", "")
			}
		case from.Kind == generator.MkDocs && !strings.Contains(from.Config, "slugify") &&
			!strings.Contains(from.Config, "separator: _"):
			a.headings = doc.outline.Anchors(func(text string) string { return mkdocsSlug(plain(text)) }, "_")
			more = doc.outline.Anchors(withoutEmoji, "_")
		case from.Kind == generator.Docusaurus:
			a.headings = doc.outline.Anchors(func(text string) string { return page.GitHubSlug(plain(text)) }, "-")
			more = doc.outline.Anchors(page.GitHubSlug, "-")
		default:
			a.headings = doc.outline.Anchors(func(text string) string { return page.GitHubSlug(plain(text)) }, "-")
			more = doc.outline.Anchors(withoutEmoji, "-")
			a.fold = page.LettersOf
		}
		for _, anchor := range slices.Concat(a.headings, more, doc.outline.IDs, doc.outline.Extra) {
			a.all[a.fold(anchor)] = true
		}
		return a, nil
	})
	return result
}

// mkdocsSlug is Python-Markdown's: ASCII words, joined by single hyphens.
func mkdocsSlug(text string) string {
	kept := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII &&
			(r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsSpace(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
	slug := strings.Join(strings.Fields(kept), "-")
	for strings.Contains(slug, "--") {
		slug = strings.ReplaceAll(slug, "--", "-")
	}
	return slug
}

type layoutsKey struct{ *generator.Site }

// inLayout reports whether a Jekyll site's templates have an element with this id.
func (c *checker) inLayout(site *generator.Site, anchor string) bool {
	if site.Kind != generator.Jekyll {
		return false
	}
	templates, _ := checks.Shared(c.tree, layoutsKey{site}, func() (string, error) {
		var all strings.Builder
		for _, dir := range []string{"_layouts", "_includes"} {
			c.walk(path.Join(site.Pages, dir), func(string) bool { return false }, func(name string) {
				all.WriteString(generator.Read(c.tree, name))
			})
		}
		return strings.ReplaceAll(all.String(), "'", `"`), nil
	})
	return strings.Contains(templates, `id="`+anchor+`"`)
}

package generator

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cast"

	"github.com/gatepost/gatepost/checks"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

var (
	inclusion = lazy.Regexp(`^[ \t>]*(-+8<-+|::: ?[\w.]+\.\w|\{\{ ?#\w*include|\{!|<!-- ?@include|\[!INCLUDE|` +
		"[`:]{3,}\\{(include|eval-rst|auto)|import .*\\.mdx?['\"])" + `|(^|[^{])\{%-? *(include|remote_include|for)`)
	mkdocsInclusion = lazy.Regexp(`^[ \t]*(::: ?\w|\{\{|<!-- ?md:)`)
	component       = lazy.Regexp(`^[ \t]*<(?:Tabs?|TabItem|Admonition|Details|CodeBlock|Link|Image|([A-Z]\w*))\b`)
)

// Includes reports whether the generator puts text into a page that the file
// does not hold, and so perhaps headings and definitions of links.
func (s *Site) Includes(tree *checks.Tree, p *page.Page) bool {
	mdx := s.Kind == Docusaurus || strings.EqualFold(path.Ext(p.Name), ".mdx")
	body := p.Source[p.BodyStart():]
	if s.Kind == Jekyll && bytes.Contains(body, []byte("{%")) {
		body = withoutIdleLiquid(body)
	}
	var fence []byte
	for line := range bytes.Lines(body) {
		text := bytes.TrimLeft(line, " \t>")
		marks := text[:len(text)-len(bytes.TrimLeft(text, "`~"))]
		switch {
		case fence != nil:
			if bytes.HasPrefix(marks, fence) && len(bytes.TrimSpace(text)) == len(marks) {
				fence = nil
			}
		case len(text) == 0 || !bytes.ContainsAny(text[:1], "-:{<[`~i") && !bytes.Contains(text, []byte("{%")):
		case inclusion.Get().Match(line):
			if s.Kind != Jekyll || !s.includesPlainText(tree, line) {
				return true
			}
		case len(marks) >= len("```") && !bytes.Contains(text[len(marks):], marks) &&
			!bytes.Contains(text, []byte("mdx-code-block")):
			fence = marks
		case s.Kind == MkDocs && mkdocsInclusion.Get().Match(line), s.Kind == Jekyll &&
			bytes.HasPrefix(text, []byte("{{")):
			return true
		case mdx:
			if match := component.Get().FindSubmatch(line); match != nil && len(match[1]) > 0 {
				return true
			}
		}
	}
	return false
}

var (
	includeTag = lazy.Regexp(`\{%-? *include +([\w./-]+)`)
	structure  = lazy.Regexp(`(?m)^#|<h\d|\b(id|name)=|\{:? ?#|\]:|\{%-? *include|markdownify`)
)

var (
	rawBlock = lazy.Regexp(`(?s)\{%-?\s*raw\s*-?%\}.*?\{%-?\s*endraw\s*-?%\}`)
	loops    = lazy.Regexp(`(?s)\{%-?\s*for\b.*\{%-?\s*endfor\s*-?%\}`)
	loopTag  = lazy.Regexp(`\{%-?\s*(end)?for\b.*?%\}`)
)

// withoutIdleLiquid drops the examples of Liquid, and the loops that make no heading, id or definition.
func withoutIdleLiquid(body []byte) []byte {
	return loops.Get().ReplaceAllFunc(rawBlock.Get().ReplaceAll(body, nil), func(loop []byte) []byte {
		if structure.Get().Match(loop) || bytes.Contains(loop, []byte("content")) {
			return loop
		}
		return loopTag.Get().ReplaceAll(loop, nil)
	})
}

// includesPlainText reports whether a line includes one of a Jekyll site's own
// files that has neither a heading, an id nor a definition.
func (s *Site) includesPlainText(tree *checks.Tree, line []byte) bool {
	match := includeTag.Get().FindSubmatch(line)
	if match == nil || bytes.Count(line, []byte("{%")) > 1 {
		return false
	}
	included := Read(tree, path.Join(s.Pages, "_includes", string(match[1])))
	return included != "" && !structure.Get().MatchString(included)
}

// DefinesLabels reports whether the site may define any label of a reference link.
func (s *Site) DefinesLabels(tree *checks.Tree) bool {
	switch s.Kind {
	case MkDocs:
		return s.mentions("mkdocstrings", "autorefs", "auto_append")
	case Jekyll:
		return s.mentions("link_defs") || s.HasOwnPlugins(tree)
	case Other:
		return Entries(tree, s.Dir)["_pkgdown.yml"] != nil || Entries(tree, s.Dir)["Doxyfile"] != nil
	}
	return false
}

// HasOwnPlugins reports whether a Jekyll site has code that may rewrite any page.
func (s *Site) HasOwnPlugins(tree *checks.Tree) bool {
	return s.Kind == Jekyll && len(Entries(tree, path.Join(s.Pages, "_plugins"))) > 0
}

func (s *Site) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.Config, word) })
}

type makerKey struct{ *Site }

var pageMaker = lazy.Regexp(`gen-files|autonav|autoapi|monorepo|multirepo|mkdoxy|- simple\b|gallery|` +
	`autolinks|ezlinks|roamlinks|` +
	`\bFile(\.generated)?\(|jekyll-(archives|paginate|datapage|polyglot|multiple-lang|tagging)|Generator\b|pages <<|` +
	`typedoc|openapi|redocusaurus|remote-content|addRoute`)

// MakesPages reports whether the site has a plugin that adds pages of its own.
func (s *Site) MakesPages(tree *checks.Tree) bool {
	makes, _ := checks.Shared(tree, makerKey{s}, func() (bool, error) {
		code := []string{s.Config}
		for _, hook := range cast.ToStringSlice(s.Values["hooks"]) {
			code = append(code, Read(tree, path.Join(s.Dir, hook)))
		}
		for name := range maps.Keys(Entries(tree, path.Join(s.Pages, "_plugins"))) {
			code = append(code, Read(tree, path.Join(s.Pages, "_plugins", name)))
		}
		return slices.ContainsFunc(code, pageMaker.Get().MatchString), nil
	})
	return makes
}

// IsPart reports whether a file is meant to be included in other pages.
func (s *Site) IsPart(name string) bool {
	return s.Kind == Jekyll && (strings.Contains("/"+name, "/_includes/") || strings.Contains("/"+name, "/_layouts/"))
}

package markdownlint

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/gatepost/gatepost/checks/internal/generator"
	"github.com/gatepost/gatepost/checks/page"
	"github.com/gatepost/gatepost/internal/base/lazy"
)

var (
	lineFragment  = lazy.Regexp(`^L\d+(C\d+)?-L\d+(C\d+)?$|^L\d+$`)
	namedFragment = lazy.Regexp(`\{#([a-z\d]+(?:[-_][a-z\d]+)*)\}`)
)

// linkFragments is MD051. Where a generator makes the anchors, it leaves them to links.internal.
func linkFragments(l *linter) {
	links := slices.DeleteFunc(l.LinksOf(l.Document), func(link page.Link) bool {
		return len(link.URL) < 2 || link.URL[0] != '#' || link.Kind != page.Inline && link.Kind != page.Definition ||
			strings.HasPrefix(link.URL, "#tab/") && l.is(link.Pos.Line, inHeading) || strings.Contains(link.URL, "{{")
	})
	if len(links) == 0 || l.mayGetAnchors() {
		return
	}
	ignored, err := regexp.Compile(l.params.text("ignored_pattern", ""))
	if err != nil {
		l.pass.Incomplete("ignored_pattern is not a regular expression in Go's syntax: " + err.Error())
		return
	}
	exact, byLower := l.fragments()
	for _, link := range links {
		fragment := link.URL[1:]
		if decoded, err := url.PathUnescape(fragment); err == nil {
			fragment = decoded
		}
		meant, otherCase := byLower[strings.ToLower(fragment)]
		switch {
		case exact[fragment], lineFragment.Get().MatchString(fragment):
		case ignored.String() != "" && ignored.MatchString(fragment), otherCase && l.params.flag("ignore_case", false):
		case otherCase:
			l.mendf(link.Pos.Offset, replace(link.Pos.Offset, link.End, "#"+meant),
				"the anchor %.80q is written #%s in the page", link.URL, meant)
		case l.site.Kind == generator.GitHub || byLower[page.LettersOf(fragment)] == "":
			l.reportf(link.Pos.Offset, "the page has no heading or id for the anchor %.80q", link.URL)
		}
	}
}

// fragments returns the page's anchors, and the same by their lower case. In a
// generator's page, the latter also holds them by their letters alone.
func (l *linter) fragments() (exact map[string]bool, byLower map[string]string) {
	outline := l.OutlineOf(l.Document)
	anchors := slices.Concat([]string{"top"}, outline.Anchors(page.GitHubSlug, "-"), outline.IDs)
	if l.site.Kind != generator.GitHub {
		anchors = append(anchors, outline.Extra...)
	}
	for _, heading := range outline.Headings {
		for _, match := range namedFragment.Get().FindAllStringSubmatch(heading.Text, -1) {
			anchors = append(anchors, match[1])
		}
	}
	exact, byLower = map[string]bool{}, map[string]string{}
	for _, anchor := range anchors {
		exact[anchor], byLower[strings.ToLower(anchor)] = true, anchor
		if l.site.Kind != generator.GitHub {
			exact[page.LettersOf(anchor)], byLower[page.LettersOf(anchor)] = true, anchor
		}
	}
	return exact, byLower
}

// isTab tells DocFX's tabs, which are written as headings.
func (d *document) isTab(heading *ast.Heading) bool {
	link, isLink := heading.FirstChild().(*ast.Link)
	return isLink && heading.ChildCount() == 1 && strings.HasPrefix(string(link.Destination), "#tab/")
}
